#pragma once

#include <graze/core/detail/attributes.hpp>

#include <concepts>
#include <type_traits>
#include <utility>

namespace graze {

/// A function that is told of results. It returns `void`, or `bool` where `false` stops early.
template <class F, class... Args>
concept Callback = std::invocable<F&, Args...> && (std::is_void_v<std::invoke_result_t<F&, Args...>> ||
                                                   std::same_as<std::invoke_result_t<F&, Args...>, bool>);

namespace detail {

/// Calls a `Callback`, and says whether to go on.
template <class F, class... Args>
[[nodiscard]] GRAZE_DETAIL_INLINE bool notify(F& callback, Args&&... args) {
    if constexpr (std::is_void_v<std::invoke_result_t<F&, Args...>>) {
        callback(std::forward<Args>(args)...);
        return true;
    } else {
        return callback(std::forward<Args>(args)...);
    }
}

} // namespace detail
} // namespace graze
