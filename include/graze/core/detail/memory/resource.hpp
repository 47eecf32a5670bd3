#pragma once

#include <version>

// libc++ also leaves this undefined for an Apple system that lacks the code, where a program would fail at launch.
#ifndef __cpp_lib_memory_resource
#error "graze needs std::pmr: libc++ 16, Android NDK r26, or a deployment target of macOS 14 or iOS 17, or later"
#endif

#include <memory>
#include <memory_resource>
#include <utility>
#include <vector>

namespace graze::detail {

/// Null stands for the program's default resource.
[[nodiscard]] inline std::pmr::memory_resource* resource_or_default(std::pmr::memory_resource* memory) {
    return memory != nullptr ? memory : std::pmr::get_default_resource();
}

template <class X, class... Args>
[[nodiscard]] std::shared_ptr<X> make_shared_in(std::pmr::memory_resource* memory, Args&&... args) {
    return std::allocate_shared<X>(std::pmr::polymorphic_allocator<X>(resource_or_default(memory)),
                                   std::forward<Args>(args)...);
}

/// How many share an object. If that shows that the others have let go, all that they did with it is over: dropping the
/// copy orders it, which `use_count` alone does not.
template <class X>
[[nodiscard]] long holder_count(const std::shared_ptr<X>& shared) {
    return std::shared_ptr<X>(shared).use_count() - 1;
}

} // namespace graze::detail
