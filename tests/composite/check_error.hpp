#pragma once

#include "catch.hpp"

#include <graze/core/result.hpp>

namespace expect {

template <class X>
void check_error(const graze::Result<X>& result, graze::ErrorCode code, std::size_t index,
                 std::size_t other_index = 0) {
    REQUIRE(!result.has_value());
    CHECK(result.error().code == code);
    CHECK(result.error().index == index);
    CHECK(result.error().other_index == other_index);
}

} // namespace expect
