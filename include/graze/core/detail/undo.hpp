#pragma once

#include <concepts>
#include <utility>

namespace graze::detail {

/// Calls a function if an exception leaves its scope before `dismiss`. It needs no `try`, so it builds without them.
template <std::invocable F>
class Undo {
public:
    explicit Undo(F undo) : undo_(std::move(undo)) {}
    Undo(const Undo&) = delete;
    Undo& operator=(const Undo&) = delete;
    ~Undo() { // NOLINT(bugprone-exception-escape)
        if (is_armed_) undo_();
    }

    void dismiss() { is_armed_ = false; }

private:
    F undo_;
    bool is_armed_ = true;
};

} // namespace graze::detail
