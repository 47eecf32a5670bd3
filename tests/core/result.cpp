#include "catch.hpp"

#include <graze/core/result.hpp>

#include <memory>
#include <string>

using namespace graze;

TEST_CASE("A Result holds a value, which can be changed and moved out") {
    Result<std::unique_ptr<int>> result = std::make_unique<int>(3);
    REQUIRE(result.has_value());
    **result += 1;
    CHECK(*result->get() == 4);
    const std::unique_ptr<int> taken = *std::move(result);
    CHECK(*taken == 4);
}

TEST_CASE("A Result that holds false is still a success") { CHECK(static_cast<bool>(Result<bool>(false))); }

TEST_CASE("A failed Result keeps its code, message and index") {
    const Result<int> failed = Error{ErrorCode::too_large, "too many", 7};
    CHECK_FALSE(failed.has_value());
    const Result<void> passed_on = failed.error();
    CHECK_FALSE(static_cast<bool>(passed_on));
    CHECK(passed_on.error().code == ErrorCode::too_large);
    CHECK(std::string(passed_on.error().message) == "too many");
    CHECK(passed_on.error().index == 7);
    CHECK(Result<void>().has_value());
}
