#pragma once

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

} // namespace graze::detail
