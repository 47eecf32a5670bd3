#pragma once

#include <graze/cook/detail/saved/bytes.hpp>
#include <graze/shapes/any_shape.hpp>

// A nest of poses and radii is saved as one of each, which rounds in another way. A hint has the numbers that the nest
// gave, so that a loaded shape answers bit for bit.

namespace graze::detail {

inline constexpr std::uint32_t placing_layout = 1;

/// Calls `use(number, scale)` for each number of a form that a wrapper may change. Where any value makes a valid shape,
/// `scale` is infinite; else it is the size against which the number is rounded.
template <int D, class T, class Use>
void each_placed_number(AnyForm<D, T>& form, const Use& use) {
    const auto group = [&](auto& x, double scale) { each_number(x, [&](auto& number) { use(number, scale); }); };
    const auto map = [&](Matrix<D, double>& linear) {
        for (Wide<D>& column : linear.column) group(column, norm(column));
    };
    const double any = infinity<double>;
    switch (form.kind) {
    case Kind::parts:
        map(form.parts.linear);
        group(form.parts.rotation, 1);
        return group(form.parts.position, any);
    case Kind::half_space:
        group(form.half_space.normal, norm(Wide<D>(form.half_space.normal)));
        return group(form.half_space.offset, any);
    case Kind::proxy:
        map(form.proxy.linear);
        group(form.proxy.radius, form.proxy.radius);
        return group(form.proxy.position, any);
    case Kind::hull: group(form.hull.pose.rotation, 1); return group(form.hull.pose.position, any);
    case Kind::triangle: return group(form.triangle, any);
    case Kind::obb: group(form.obb.rotation, 1); return group(form.obb.center, any);
    case Kind::aabb: return;
    case Kind::capsule:
        group(form.capsule.radius, form.capsule.radius);
        group(form.capsule.a, any);
        return group(form.capsule.b, any);
    case Kind::ball: group(form.ball.radius, form.ball.radius); return group(form.ball.center, any);
    }
}

template <int D, class T>
[[nodiscard]] std::vector<std::byte> placing_of(const AnyShape<D, T>& shape) {
    ByteWriter out;
    AnyForm<D, T> form = form_of(shape);
    out.put(has_parts(form) ? static_cast<std::uint8_t>(form.parts.placing) : std::uint8_t{0});
    each_placed_number(form, [&](auto number, double) { out.put(number); });
    return std::move(out.bytes);
}

/// It takes the hint only if that differs from the shape by rounding, and by where it is.
template <int D, class T>
void take_placing(ByteReader hint, AnyShape<D, T>& shape) {
    AnyForm<D, T> form = form_of(shape);
    const auto placing = static_cast<typename Parts<D, T>::Placing>(hint.take<std::uint8_t>());
    if (has_parts(form) && placing <= Parts<D, T>::Placing::rigid && placing > form.parts.placing)
        form.parts.placing = placing;
    each_placed_number(form, [&]<class Number>(Number& number, double scale) {
        const auto saved = hint.take<Number>();
        hint.require(is_finite(saved) && std::abs(double{saved}) < double{largest<T>} / 16 &&
                     std::abs(double{saved} - double{number}) <= 1e-4 * scale);
        number = saved;
    });
    if (hint.is_done()) Traits<AnyShape<D, T>>::form_to_change(shape) = form;
}

} // namespace graze::detail
