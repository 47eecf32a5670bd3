#pragma once

#include <graze/core/detail/call_ref.hpp>
#include <graze/fwd.hpp>

#include <cstddef>
#include <type_traits>

namespace graze {

/// One numbered piece of work, which an executor calls as `task(index)`. It is cheap to copy, and is
/// valid until the executor returns.
using Task = detail::CallRef<void(std::size_t)>;

/// A parallel for: `executor(count, task)` calls `task(i)` once for each i below `count`, on any threads and in any
/// order, and returns when all have finished. Tasks do not allocate, block, throw or call the executor.
template <class E>
concept Executor = requires(E& executor, std::size_t count, const Task& task) { executor(count, task); };

namespace detail {

/// The caller's executor, or none.
class Workers {
public:
    Workers() = default;

    /// The casts serve a plain function as well as an object.
    template <Executor E>
        requires(!std::same_as<std::remove_const_t<E>, Workers>)
    explicit Workers(E& executor)
        : executor_(reinterpret_cast<const void*>(&executor)),
          call_([](const void* target, std::size_t count, const Task& task) {
              (*reinterpret_cast<E*>(const_cast<void*>(target)))(count, task);
          }) {}

    [[nodiscard]] bool are_parallel() const { return call_ != nullptr; }

    template <std::invocable<std::size_t> F>
    void run(std::size_t count, const F& task) const {
        if (are_parallel() && count > 1) return call_(executor_, count, Task(task));
        for (std::size_t i = 0; i < count; ++i) task(i);
    }

private:
    const void* executor_ = nullptr;
    void (*call_)(const void*, std::size_t, const Task&) = nullptr;
};

} // namespace detail
} // namespace graze
