#pragma once

#include <graze/narrow/detail/clip/contact_patch.hpp>
#include <graze/narrow/detail/clip/feature.hpp>

namespace graze::detail {

/// Finds where two features cover each other when seen along the normal.
///
/// It speaks of a reference feature, which does the cutting, and an incident one. Either may be `a`'s; ids and
/// positions come out the same.
template <int D>
struct Clipper {
    const Feature<D>& reference;
    const Feature<D>& incident;
    Wide<D> normal; ///< Unit, from the reference to the incident feature.
    double reference_radius;
    double incident_radius;
    double margin;
    double tolerance;
    int id_turn; ///< 16 if the reference is `b`'s.
    ContactPatch<D, double>& out;

    GRAZE_DETAIL_INLINE void run() const {
        GRAZE_ASSERT(reference.count >= 2 && incident.count >= 2, "a point is given to the clipper");
        if (reference.count == 2) return segments();
        if constexpr (D == 3) {
            if (incident.count == 2) segment_on_polygon();
            else polygons();
        }
    }

    /// As `run`, where both features are known to be segments.
    void segments() const {
        const Wide<D> edge = reference.point[1] - reference.point[0];
        const Wide<D> along = edge - normal * dot(edge, normal);
        const double length = dot(along, along);
        const double from = dot(incident.point[0] - reference.point[0], along);
        const double to = dot(incident.point[1] - reference.point[0], along);
        if (!(length > 0.01 * norm_squared(edge)) || from == to) return;
        if (greater(from, to) < 0 || lesser(from, to) > length) return;

        const double radius = reference_radius + incident_radius;
        for (unsigned end = 0; end < 2; ++end) {
            const double free = end == 0 ? from : to;
            const double held = clamped(free, 0.0, length);
            const double share = (held - from) / (to - from);
            const Wide<D> on_incident = incident.point[0] + (incident.point[1] - incident.point[0]) * share;
            const Wide<D> between = on_incident - reference.point[0] - edge * (held / length);
            const double gap = dot(between, normal);
            const std::uint32_t id =
                held == free
                    ? contact_id(edge_feature(reference.vertex[0]), vertex_feature(incident.vertex[end]))
                    : contact_id(vertex_feature(reference.vertex[free > 0 ? 1 : 0]), edge_feature(incident.vertex[0]));
            // Segments in space may pass beside each other. Round ones still touch there, a little lower down.
            const Wide<D> aside = between - normal * gap;
            if (D == 2 || norm_squared(aside) <= squared(tolerance)) {
                add(on_incident, gap, id);
            } else if (norm_squared(aside) < 0.01 * squared(radius)) {
                const double drop = radius - root(squared(radius) - norm_squared(aside));
                add(on_incident + (normal * drop - aside) * (incident_radius / radius), gap + drop, id);
            }
        }
    }

private:
    /// `on_incident` is on that core, and `gap` is from the reference core to it.
    GRAZE_DETAIL_INLINE void add(const Wide<D>& on_incident, double gap, std::uint32_t id, bool wanted = true) const {
        const double depth = reference_radius + incident_radius - gap;
        out.add_if(wanted && depth >= -margin - tolerance, on_incident + normal * (depth / 2 - incident_radius),
                   greater(depth, 0 - margin), std::rotl(id, id_turn));
    }

    /// The reference polygon as seen along the normal.
    struct Prism {
        Wide<3> up;    ///< The normal, signed so that the polygon is counter-clockwise about it.
        Wide<3> slope; ///< Its dot product with an offset from the polygon is the gap along the normal.
    };

    [[nodiscard]] GRAZE_DETAIL_INLINE Prism prism() const {
        const double facing = dot(reference.area, normal);
        return {normal * std::copysign(1.0, facing), reference.area * (1 / facing)};
    }

    GRAZE_DETAIL_INLINE void segment_on_polygon() const {
        const Prism seen = prism();
        const Wide<3> way = incident.point[1] - incident.point[0];
        double range[2] = {0, 1};
        std::uint32_t id[2] = {contact_id(face_feature(reference.face), vertex_feature(incident.vertex[0])),
                               contact_id(face_feature(reference.face), vertex_feature(incident.vertex[1]))};
        bool outside = false;
        for (unsigned i = reference.count - 1, next = 0; next < reference.count; i = next++) {
            const Wide<3> inward = cross(seen.up, reference.point[next] - reference.point[i]);
            const double start = dot(incident.point[0] - reference.point[i], inward);
            const double end = start + dot(way, inward);
            const double crossing = start / (start - end);
            const std::uint32_t name = contact_id(edge_feature(reference.vertex[i]), edge_feature(incident.vertex[0]));
            const double enter = start < 0 ? crossing : 0;
            const double leave = end < 0 ? crossing : 1;
            outside |= greater(start, end) < 0;
            id[0] = enter > range[0] ? name : id[0];
            id[1] = leave < range[1] ? name : id[1];
            range[0] = greater(enter, range[0]);
            range[1] = lesser(leave, range[1]);
        }
        for (unsigned end = 0; end < 2; ++end) {
            const Wide<3> p = incident.point[0] + way * range[end];
            add(p, dot(p - reference.point[0], seen.slope), id[end], !outside && range[0] <= range[1]);
        }
    }

    /// Sutherland and Hodgman's clipping (1974).
    void polygons() const {
        struct Point {
            Wide<3> position;
            std::uint32_t id;
            std::uint32_t onward; ///< The edge that leaves it: the incident polygon's, or `from_reference` and a side.
        };
        constexpr std::uint32_t from_reference = 1U << 31;
        constexpr unsigned room = 2 * Feature<3>::capacity;
        Point buffers[2][room + 2];
        Point* ring = buffers[0];
        Point* kept = buffers[1];
        unsigned count = incident.count;
        for (unsigned i = 0; i < count; ++i) {
            ring[i] = {incident.point[i], contact_id(face_feature(reference.face), vertex_feature(incident.vertex[i])),
                       edge_feature(incident.vertex[i])};
        }

        const Prism seen = prism();
        for (unsigned side = reference.count - 1, next = 0; next < reference.count && count > 0; side = next++) {
            const Wide<3> inward = cross(seen.up, reference.point[next] - reference.point[side]);
            const auto height = [&](unsigned i) { return dot(ring[i].position - reference.point[side], inward); };
            unsigned kept_count = 0;
            double here = height(count - 1);
            for (unsigned i = count - 1, j = 0; j < count && kept_count < room; i = j++) {
                const double there = height(j);
                if ((here < 0) != (there < 0)) {
                    const std::uint32_t edge = ring[i].onward;
                    std::uint32_t id = contact_id(edge_feature(reference.vertex[side]), edge);
                    if (edge >= from_reference) {
                        const unsigned corner = edge - from_reference == next ? next : side;
                        id = contact_id(vertex_feature(reference.vertex[corner]), face_feature(incident.face));
                    }
                    const Wide<3> cut = (ring[j].position - ring[i].position) * (here / (here - there));
                    kept[kept_count++] = {ring[i].position + cut, id, there < 0 ? from_reference + side : edge};
                }
                kept[kept_count] = ring[j];
                kept_count += static_cast<unsigned>(there >= 0);
                here = there;
            }
            std::swap(ring, kept);
            count = kept_count;
        }
        for (unsigned i = 0; i < count; ++i)
            add(ring[i].position, dot(ring[i].position - reference.point[0], seen.slope), ring[i].id);
    }
};

} // namespace graze::detail
