#pragma once

#include "incident.hpp"

#include <fstream>
#include <span>
#include <string>

namespace racing {

/// A CSV file with a line for each incident. Every member throws std::runtime_error, with the path and the cause, if
/// the file cannot be opened or written.
class Log {
public:
    explicit Log(std::string path);

    /// The lines are in the file when it returns.
    void record(double time, std::span<const Incident> incidents);

private:
    void flush();

    std::string path_;
    std::ofstream file_;
};

} // namespace racing
