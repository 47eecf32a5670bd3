#pragma once

#include <concepts>

namespace graze::detail {

template <class Signature>
class CallRef;

/// Refers to a function object that outlives it. A search that takes one is compiled once, not once a callback.
template <class R, class... Args>
class CallRef<R(Args...)> {
public:
    template <std::invocable<Args...> F>
    CallRef(const F& fn)
        : target_(&fn),
          call_([](const void* target, Args... args) -> R { return (*static_cast<const F*>(target))(args...); }) {}

    R operator()(Args... args) const { return call_(target_, args...); }

private:
    const void* target_;
    R (*call_)(const void*, Args...);
};

} // namespace graze::detail
