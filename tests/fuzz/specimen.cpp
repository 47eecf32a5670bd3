#include "specimen.hpp"

#include <graze/shapes/at.hpp>
#include <graze/shapes/cone.hpp>
#include <graze/shapes/custom.hpp>
#include <graze/shapes/cylinder.hpp>
#include <graze/shapes/point.hpp>
#include <graze/shapes/rounded.hpp>
#include <graze/shapes/scaled.hpp>
#include <graze/shapes/segment.hpp>

#include <algorithm>

namespace fuzz {

namespace {

/// A shape that the library knows only by its support function.
template <int D>
struct Diamond {
    Vec<D> half;

    [[nodiscard]] Vec<D> support(const Vec<D>& direction) const {
        int axis = 0;
        for (int k = 1; k < D; ++k)
            if (std::abs(direction[k] * half[k]) > std::abs(direction[axis] * half[axis])) axis = k;
        Vec<D> tip = half * Real(0);
        tip[axis] = std::copysign(half[axis], direction[axis]);
        return tip;
    }
};

template <int D>
Vec<D> draw_lengths(Input& in) {
    Vec<D> lengths(0);
    for (int k = 0; k < D; ++k) lengths[k] = in.length();
    return lengths;
}

template <int D>
Specimen<D> draw_primitive(Input& in) {
    const std::size_t not_finite = in.not_finite();
    Specimen<D> s;
    switch (in.below(D == 2 ? 9 : 11)) {
    case 0:
        in.say("ball");
        s.shape = graze::Ball<D, Real>{in.point<D>(), in.length()};
        break;
    case 1: {
        in.say("box between");
        const Vec<D> first = in.point<D>();
        const Vec<D> second = in.point<D>();
        graze::Aabb<D, Real> box{first, second};
        if (!in.one_in(16))
            for (int k = 0; k < D; ++k)
                if (box.max[k] < box.min[k]) std::swap(box.min[k], box.max[k]);
        s.shape = box;
        break;
    }
    case 2:
        in.say("turned box");
        s.shape = graze::Obb<D, Real>{in.point<D>(), draw_lengths<D>(in), in.rotation<D>()};
        break;
    case 3:
        in.say("capsule");
        s.shape = graze::Capsule<D, Real>{in.point<D>(), in.point<D>(), in.length()};
        break;
    case 4:
        in.say("segment");
        s.shape = graze::Segment<D, Real>{in.point<D>(), in.point<D>()};
        break;
    case 5:
        in.say("triangle");
        s.shape = graze::Triangle<D, Real>{in.point<D>(), in.point<D>(), in.point<D>()};
        break;
    case 6:
        in.say("point");
        s.shape = in.point<D>();
        break;
    case 7:
        in.say("half-space");
        s.shape = graze::HalfSpace<D, Real>{in.factors<D>(), in.coordinate()};
        s.is_endless = true;
        break;
    case 8:
        in.say("diamond");
        s.shape = {Diamond<D>{draw_lengths<D>(in)}, &in.memory};
        s.is_curved = true; // A support function does not say that it is not.
        break;
    default:
        if constexpr (D == 3) {
            const bool is_cone = in.one_in(2);
            in.say(is_cone ? "cone" : "cylinder");
            if (is_cone) s.shape = graze::BasicCone<Real>{in.point<3>(), in.point<3>(), in.length()};
            else s.shape = graze::BasicCylinder<Real>{in.point<3>(), in.point<3>(), in.length()};
            s.is_curved = true;
        }
    }
    in.require(in.not_finite() == not_finite || !validate(s.shape), "a shape with a NaN or an infinity is invalid");
    measure(in, s);
    return s;
}

template <int D>
bool has_radius(const Specimen<D>& s) {
    return s.has_parts || (!s.is_endless && graze::detail::proxy_of(graze::detail::form_of(s.shape)).radius > 0);
}

} // namespace

template <int D>
void measure(Input& in, Specimen<D>& s) {
    if (!validate(s.shape)) return;
    if (s.is_endless) {
        const graze::HalfSpace<D, Real>& plane = graze::detail::form_of(s.shape).half_space;
        in.note_size(length_of(plane.normal));
        s.reach = std::max(s.reach, std::abs(plane.offset) / length_of(plane.normal));
    } else {
        const graze::Aabb<D, Real> box = bounds(s.shape);
        s.diameter = length_of(box.size());
        s.reach = std::max({s.reach, reach_of(box.min), reach_of(box.max)});
        in.note_size(s.diameter);
        // Bounds are padded, which must not give a point a size.
        if (s.diameter <= 32 * epsilon * s.reach) s.diameter = 0;
    }
    in.note_size(s.reach);
}

template <int D>
Specimen<D> posed(Input& in, Specimen<D> s, const Pose<D>& pose) {
    s.shape = graze::AnyShape<D, Real>(at(s.shape, pose));
    s.reach = std::max(s.reach, reach_of(pose.position));
    measure(in, s);
    return s;
}

template <int D>
Specimen<D> draw_wrapped(Input& in, Specimen<D> s) {
    for (int count = 0; count < 4; ++count) {
        const std::uint32_t kind = in.below(10);
        const std::size_t not_finite = in.not_finite();
        const bool was_valid = validate(s.shape).has_value();
        if (kind < 5) break;
        if (kind < 8) {
            in.say("  at");
            s = posed(in, s, in.pose<D>());
        } else if (kind == 8) {
            in.say("  scaled");
            const Vec<D> factors = in.one_in(4) ? Vec<D>(in.factor()) : in.factors<D>();
            s.is_smooth |= was_valid && has_radius(s);
            s.is_curved |= s.is_smooth;
            s.shape = graze::AnyShape<D, Real>(scaled(s.shape, factors), &in.memory);
            s.reach *= reach_of(factors);
            if (D == 3 && s.has_parts) s.stretch *= reach_of(factors) * reach_of(Real(1) / factors);
        } else {
            in.say("  rounded");
            s.shape = graze::AnyShape<D, Real>(rounded(s.shape, in.length()));
            s.is_curved = true;
        }
        in.require((was_valid && in.not_finite() == not_finite) || !validate(s.shape),
                   "a wrapper is invalid if its shape or one of its numbers is");
        measure(in, s);
    }
    return s;
}

template <int D>
Specimen<D> draw_shape(Input& in, int depth) {
    return draw_wrapped<D>(in, in.one_in(3) ? draw_built<D>(in, 6, depth) : draw_primitive<D>(in));
}

template void measure(Input&, Specimen<2>&);
template void measure(Input&, Specimen<3>&);
template Specimen<2> posed(Input&, Specimen<2>, const Pose<2>&);
template Specimen<3> posed(Input&, Specimen<3>, const Pose<3>&);
template Specimen<2> draw_wrapped(Input&, Specimen<2>);
template Specimen<3> draw_wrapped(Input&, Specimen<3>);
template Specimen<2> draw_shape(Input&, int);
template Specimen<3> draw_shape(Input&, int);

} // namespace fuzz
