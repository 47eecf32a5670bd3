#pragma once

#include <graze/query/detail/convex_casts.hpp>
#include <graze/query/detail/parts/sides.hpp>

#include <algorithm>

namespace graze::detail {

/// Makes one manifold of all the contacts of a body whose normals agree. Normals run from the level to the body.
///
/// A group keeps its deepest point, and the farthest one in each of a few directions that turn with the body. A point's
/// id is its direction, so it lasts while the body slides from part to part.
template <int D, class T>
class ContactMerger {
public:
    /// Takes a contact, and the index of its collider; false stops.
    using Visit = CallRef<bool(Manifold<D, T>&, std::uint32_t)>;

    ContactMerger(const AnyForm<D, T>& body, T margin, Visit visit) : body_(body), margin_(margin), visit_(visit) {}

    [[nodiscard]] bool add(Manifold<D, T>& m, const Part<D, T>& part);
    [[nodiscard]] bool finish();

private:
    /// Normals within 5 degrees agree.
    static constexpr T least_cosine = T(0.9962);
    static constexpr unsigned directions = D == 2 ? 2 : 8;

    struct Group {
        Manifold<D, T> deepest;
        std::uint32_t owner;
        Vec<D, T> normal; ///< Of its first contact.
        Wide<D> direction[directions];
        ContactPoint<D, T> farthest[directions];

        void offer(const ContactPoint<D, T>& p) {
            for (unsigned k = 0; k < directions; ++k)
                if (dot(Wide<D>(p.position) - Wide<D>(farthest[k].position), direction[k]) > 0) farthest[k] = p;
        }
    };
    /// Not initialised until it is needed.
    union Slot {
        Group group;
        Slot() {}
    };

    /// The directions lie askew to the body's axes, so that each corner of a box's face is the farthest in two.
    void aim(Group& group) const {
        const Wide<D> normal(group.normal);
        Wide<D> first = unit_or(perpendicular(normal), Wide<D>(0));
        if constexpr (D == 2) {
            group.direction[0] = first;
            group.direction[1] = -first;
        } else {
            for (const Wide<3>& axis : (has_parts(body_) ? body_.parts.linear : proxy_of(body_).linear).column) {
                const Wide<3> flat = axis - normal * dot(axis, normal);
                if (!(norm_squared(flat) > 0.4 * norm_squared(axis))) continue;
                first = unit_or(flat, first);
                break;
            }
            constexpr double cosines[] = {0.92, 0.38, -0.38, -0.92, -0.92, -0.38, 0.38, 0.92};
            for (unsigned k = 0; k < 8; ++k)
                group.direction[k] = first * cosines[k] + cross(normal, first) * cosines[(k + 6) % 8];
        }
    }

    /// A full manifold may have left out a corner of the body that lies on its part.
    void offer_corners(Group& group, const Manifold<D, T>& m, const Part<D, T>& part) const {
        const ConvexProxy<D, T> core = proxy_of(body_);
        const Wide<D> normal(m.normal);
        Feature<D> side;
        find_feature(side, core, -normal, core.support(-normal).point, nearness_for(1.0));
        const double top = top_along(part.form, normal);
        const Aabb<D, T> box = bounds_of(part.form);
        const T nearby = nearness_for(greatest_component(box.size())) + 8 * rounding_of(box);
        for (unsigned i = 0; i < side.count; ++i) {
            const Wide<D> corner = side.point[i] - normal * core.radius;
            const double depth = top - dot(corner, normal);
            const Vec<D, T> on_part(corner + normal * depth);
            if (depth >= -margin_ && contains(expand(box, nearby), on_part) && holds(part.form, on_part, nearby))
                group.offer({Vec<D, T>(corner + normal * (depth / 2)), lesser(static_cast<T>(depth), m.depth)});
        }
    }

    const AnyForm<D, T>& body_;
    T margin_;
    Visit visit_;
    std::size_t count_ = 0;
    Slot groups_[8];
};

template <int D, class T>
bool ContactMerger<D, T>::add(Manifold<D, T>& m, const Part<D, T>& part) {
    Group* group = nullptr;
    for (std::size_t i = 0; i < count_ && !group; ++i)
        if (groups_[i].group.owner == part.owner && dot(groups_[i].group.normal, m.normal) >= least_cosine)
            group = &groups_[i].group;
    if (!group) {
        if (count_ == std::size(groups_)) return visit_(m, part.owner);
        group = std::construct_at(&groups_[count_++].group, Group{m, part.owner, m.normal, {}, {}});
        aim(*group);
        for (ContactPoint<D, T>& p : group->farthest) p = m.points[0];
    }
    if (m.depth > group->deepest.depth) group->deepest = m;
    for (const ContactPoint<D, T>& p : m.points) group->offer(p);
    if (D == 3 && m.points.size() == 4 && !has_parts(body_) && !is_half_space(body_) && !is_half_space(part.form))
        offer_corners(*group, m, part);
    return true;
}

template <int D, class T>
bool ContactMerger<D, T>::finish() {
    const Aabb<D, T> box = bounds_of(body_);
    for (std::size_t i = 0; i < count_; ++i) {
        const Group& group = groups_[i].group;
        const Manifold<D, T>& deepest = group.deepest;
        const Wide<D> origin(deepest.points[0].position);
        const double rounding = 2 * double{epsilon<T>} * greatest_component(absolute(origin));
        const double size = is_half_space(body_) ? 0 : greatest_component(box.size());
        const double same = merge_share * size + rounding;
        const double level = level_share<T> * size + rounding;
        ContactPatch<D, double> patch;
        for (unsigned k = 0; k < directions; ++k) {
            const Wide<D> p = Wide<D>(group.farthest[k].position) - origin;
            const auto is_same = [&](const Wide<D>& other) { return norm(other - p) <= same; };
            patch.add_if(std::none_of(patch.position, patch.position + patch.count, is_same), p,
                         group.farthest[k].depth, k);
        }
        patch.add_if(patch.greatest_depth() < deepest.depth - level, Wide<D>(0), deepest.depth, directions);
        Manifold<D, T> m = *patch.reduce(deepest.normal, deepest.depth, origin, level, same);
        m.part_a = deepest.part_a;
        m.part_b = deepest.part_b;
        if (!visit_(m, group.owner)) return false;
    }
    return true;
}

} // namespace graze::detail
