#pragma once

#include <graze/broad/detail/box_list.hpp>

namespace graze::detail {

/// Calls `store(change(load(i)))` for each i in [begin, end), taking four through each stage before the next. A load
/// can wait for the address of every earlier store, and in a scatter those are known late.
template <std::invocable<std::size_t> Load, class Change, class Store>
GRAZE_DETAIL_INLINE void in_fours(std::size_t begin, std::size_t end, Load load, Change change, Store store) {
    using Item = decltype(load(begin));
    for (; begin + 4 <= end; begin += 4) {
        const Item loaded[] = {load(begin), load(begin + 1), load(begin + 2), load(begin + 3)};
        const Item changed[] = {change(loaded[0]), change(loaded[1]), change(loaded[2]), change(loaded[3])};
        store(changed[0]);
        store(changed[1]);
        store(changed[2]);
        store(changed[3]);
    }
    for (; begin < end; ++begin) store(change(load(begin)));
}

/// An entry on its way through a counting sort: `key` names its bucket, and then its place.
struct Keyed {
    std::uint32_t key, entry;
};

/// Copies each item n to `to[starts[key_of(n)]++]`.
template <class X, std::invocable<std::size_t> KeyOf>
GRAZE_DETAIL_INLINE void scatter(const Buffer<X>& items, KeyOf key_of, std::uint32_t* starts, X* to) {
    const X* const from = items.data();
    const auto load = [&](std::size_t n) GRAZE_DETAIL_LAMBDA {
        return Keyed{static_cast<std::uint32_t>(key_of(n)), static_cast<std::uint32_t>(n)};
    };
    const auto place = [&](Keyed item) GRAZE_DETAIL_LAMBDA { return Keyed{starts[item.key]++, item.entry}; };
    in_fours(0, items.size(), load, place, [&](Keyed item) GRAZE_DETAIL_LAMBDA { to[item.key] = from[item.entry]; });
}

/// Replaces counts with their running total before each, from `first` on, and returns their sum. It works on whole
/// lanes, so up to `box_lanes - 1` more must be there.
GRAZE_DETAIL_INLINE std::uint32_t counts_to_starts(std::uint32_t* counts, std::uint32_t size, std::uint32_t first) {
    using I = Lanes<std::int32_t, box_lanes>;
    I total(static_cast<std::int32_t>(first));
    for (std::uint32_t i = 0; i < size; i += box_lanes) {
        auto* const eight = reinterpret_cast<std::int32_t*>(counts + i);
        // Each step doubles the runs that are summed, and the later half of a run adds the earlier half's sum.
        const I ones = I::load(eight);
        const I twos = ones + ones.flipped<1>();
        const I fours = twos + twos.flipped<2>();
        const I before = (ones.flipped<1>() & I::of(0, -1, 0, -1, 0, -1, 0, -1)) +
                         (twos.flipped<2>() & I::of(0, 0, -1, -1, 0, 0, -1, -1)) +
                         (fours.flipped<4>() & I::of(0, 0, 0, 0, -1, -1, -1, -1));
        (total + before).store(eight);
        total = total + (fours + fours.flipped<4>());
    }
    return static_cast<std::uint32_t>(total.first()) - first;
}

} // namespace graze::detail
