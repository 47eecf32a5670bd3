#pragma once

#include <cstddef>
#include <string>

namespace bench {

struct MatrixOptions {
    /// Dimensions, queries and shapes, with commas between. If it names none of a kind, all of that kind run.
    std::string words;
    std::size_t cases = 1024; ///< For each pair of convex shapes.
};

/// Times every query on every pair of shape types, and prints a Markdown table for each query and dimension.
/// Throws std::invalid_argument if the words choose nothing, or if one of them is unknown.
void print_query_matrix(const MatrixOptions& options);

} // namespace bench
