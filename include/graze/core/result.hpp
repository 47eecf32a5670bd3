#pragma once

#include <graze/fwd.hpp>

#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <utility>

namespace graze {

/// Why something was refused. Later releases may add codes at the end.
enum class ErrorCode {
    not_finite,       ///< A number is NaN or infinite.
    inside_out,       ///< A box's `min` is above its `max`.
    negative_size,    ///< A radius, half extent or length is below zero.
    invalid_rotation, ///< A rotation does not have length 1.
    zero_direction,   ///< A normal or an axis is needed, and has no length.
    empty,            ///< There is nothing to build from.
    too_large,        ///< A stated limit is exceeded.
    out_of_range,     ///< An index or coordinate is not among those that exist.
    wrong_count,      ///< A list is not of the length that the other arguments call for.
    self_crossing,    ///< An outline crosses itself or a hole.
    stale_id,         ///< The id is null, or its collider was removed.
    unsupported,      ///< The request makes no sense for this kind of shape.
    cancelled,        ///< The caller's progress callback asked to stop.
    foreign_data,     ///< The bytes were not made by `save`.
    cut_short,        ///< Saved bytes end before they should.
    damaged,          ///< Saved bytes have been changed.
    newer_version,    ///< The bytes were saved by a later release, in a form that this one does not know.
    wrong_type,       ///< Saved bytes hold something else than was asked for.
};

/// A cause, for programs and for people.
struct Error {
    ErrorCode code{};            ///< The kind of fault.
    const char* message = "";    ///< A sentence that names the fault. It is a literal, and never dangles.
    std::size_t index = 0;       ///< Where the input is a list, the place of the first element at fault.
    std::size_t other_index = 0; ///< With `self_crossing`, the edge that edge `index` meets.
};

namespace detail {

[[noreturn]] inline void stop_at_misread(const char* message) {
    std::fprintf(stderr, "graze: used * or -> on a failed Result: %s\n", message);
    std::abort();
}

} // namespace detail

/// A value, or the reason why there is none. Reading a value that is not there prints the reason and aborts.
template <class X>
class [[nodiscard]] Result {
public:
    ///@{
    /// Implicit, so that a function can return either.
    Result(X value) : value_(std::move(value)) {}
    Result(const Error& error) : error_(error) {}
    ///@}

    ///@{
    /// Whether the call succeeded, whatever the value.
    [[nodiscard]] bool has_value() const { return value_.has_value(); }
    explicit operator bool() const { return has_value(); }
    ///@}

    ///@{
    /// The value. If there is none, prints the error's message to `stderr` and aborts, in every build. So
    /// `*world.add(wall);` insists on success where the value is not needed.
    [[nodiscard]] const X& operator*() const& { return checked(*this); }
    [[nodiscard]] X& operator*() & { return checked(*this); }
    X operator*() && { return std::move(checked(*this)); }
    const X* operator->() const { return &checked(*this); }
    X* operator->() { return &checked(*this); }
    ///@}

    /// Means something only if there is no value.
    [[nodiscard]] const Error& error() const { return error_; }

private:
    template <class Self>
    static auto& checked(Self& self) {
        if (!self.value_.has_value()) detail::stop_at_misread(self.error_.message);
        return *self.value_;
    }

    std::optional<X> value_;
    Error error_;
};

/// Success, or the reason for a failure.
template <>
class [[nodiscard]] Result<void> {
public:
    /// Success.
    Result() = default;
    /// Failure.
    Result(const Error& error) : error_(error), failed_(true) {}

    ///@{
    /// Whether the call succeeded.
    [[nodiscard]] bool has_value() const { return !failed_; }
    explicit operator bool() const { return has_value(); }
    ///@}

    /// Insists on success, as in `*world.remove(id);`. After a failure, prints the error's message to `stderr` and
    /// aborts, in every build.
    void operator*() const {
        if (failed_) detail::stop_at_misread(error_.message);
    }

    /// Means something only after a failure.
    [[nodiscard]] const Error& error() const { return error_; }

private:
    Error error_;
    bool failed_ = false;
};

} // namespace graze
