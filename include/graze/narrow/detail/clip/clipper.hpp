#pragma once

#include <graze/narrow/detail/clip/contact_patch.hpp>
#include <graze/narrow/detail/clip/quad_clip.hpp>

namespace graze::detail {

/// Finds where two features cover each other when seen along the normal.
///
/// It speaks of a reference feature, which does the cutting, and an incident one. Either may be `a`'s. A point is
/// named for a vertex that it is at or beside, the incident feature's first, and else for the two edges that cross
/// there.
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
            if (incident.count > 2 && greater(reference.count, incident.count) <= 4 && quads()) return;
            Outline outline;
            if (reference.is_round) on_disc(outline);
            else if (incident.count == 2) segment_on_polygon(outline);
            else polygons(outline);
            add_by_name(outline);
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
        const double beside = naming_share * lesser(length, std::abs(to - from));
        for (unsigned end = 0; end < 2; ++end) {
            const double free = end == 0 ? from : to;
            const double held = clamped(free, 0.0, length);
            const double share = (held - from) / (to - from);
            const Wide<D> on_incident = incident.point[0] + (incident.point[1] - incident.point[0]) * share;
            const Wide<D> between = on_incident - reference.point[0] - edge * (held / length);
            const double gap = dot(between, normal);
            const std::uint32_t id =
                std::abs(held - free) <= beside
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
    /// The corners of what the two features share, on the incident one. Only those within the margin are held.
    struct Outline {
        static constexpr unsigned capacity = 2 * Feature<3>::capacity + 10;

        Wide<3> position[capacity];
        double gap[capacity];
        std::uint32_t id[capacity]; ///< For a corner that is beside no vertex.
        unsigned count = 0;
    };

    [[nodiscard]] GRAZE_DETAIL_INLINE bool is_in_margin(double gap) const {
        return reference_radius + incident_radius - gap >= -margin - tolerance;
    }

    /// `on_incident` is on that core, and `gap` is from the reference core to it.
    GRAZE_DETAIL_INLINE void add(const Wide<D>& on_incident, double gap, std::uint32_t id) const {
        const double depth = reference_radius + incident_radius - gap;
        out.add_if(is_in_margin(gap), on_incident + normal * (depth / 2 - incident_radius), greater(depth, 0 - margin),
                   std::rotl(id, id_turn));
    }

    GRAZE_DETAIL_INLINE void note(Outline& outline, const Wide<3>& on_incident, double gap, std::uint32_t id) const {
        GRAZE_ASSERT(outline.count < Outline::capacity, "an outline overflows");
        outline.position[outline.count] = on_incident;
        outline.gap[outline.count] = gap;
        outline.id[outline.count] = id;
        outline.count += static_cast<unsigned>(is_in_margin(gap));
    }

    /// The square of how near a corner must be to a vertex to be named for it.
    [[nodiscard]] GRAZE_DETAIL_INLINE double naming_squared() const {
        const double incident_area = incident.count == 2 ? squared(norm_squared(incident.point[1] - incident.point[0]))
                                                         : norm_squared(incident.area);
        return squared(naming_share) * root(lesser(norm_squared(reference.area), incident_area));
    }

    /// False if the sides are flush anywhere.
    [[nodiscard]] GRAZE_DETAIL_OUTLINE GRAZE_DETAIL_FLATTEN bool quads() const {
        return clip_quads(reference, incident, normal, naming_squared(),
                          reference_radius + incident_radius + margin + tolerance,
                          [&](const Wide<3>& on_incident, double gap, std::uint32_t id)
                              GRAZE_DETAIL_LAMBDA { add(on_incident, gap, id); });
    }

    /// Each vertex in turn takes the corners beside it, and keeps the deepest. The corners that are left come last.
    GRAZE_DETAIL_INLINE void add_by_name(const Outline& outline) const {
        const double beside_squared = naming_squared();
        std::uint64_t nameless = (std::uint64_t{1} << outline.count) - 1;
        const auto claim = [&](const Wide<3>& vertex, std::uint32_t id) GRAZE_DETAIL_LAMBDA {
            int deepest = -1;
            for (std::uint64_t rest = nameless; rest != 0; rest &= rest - 1) {
                const int i = std::countr_zero(rest);
                const Wide<3> offset = outline.position[i] - vertex;
                if (!(norm_squared(offset) - squared(dot(offset, normal)) <= beside_squared)) continue;
                nameless ^= std::uint64_t{1} << i;
                if (deepest < 0 || outline.gap[i] < outline.gap[deepest]) deepest = i;
            }
            if (deepest >= 0) add(outline.position[deepest], outline.gap[deepest], id);
        };
        for (unsigned i = 0; i < incident.count && nameless != 0; ++i) claim(incident.point[i], incident_vertex_id(i));
        for (unsigned i = 0; i < reference.count && nameless != 0; ++i)
            claim(reference.point[i], reference_vertex_id(i));
        for (; nameless != 0; nameless &= nameless - 1) {
            const int i = std::countr_zero(nameless);
            add(outline.position[i], outline.gap[i], outline.id[i]);
        }
    }

    [[nodiscard]] std::uint32_t incident_vertex_id(unsigned i) const {
        return contact_id(face_feature(reference.face), vertex_feature(incident.vertex[i]));
    }

    [[nodiscard]] std::uint32_t reference_vertex_id(unsigned i) const {
        return contact_id(vertex_feature(reference.vertex[i]), face_feature(incident.face));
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

    /// Where a point lands on a round feature when slid along the normal, in that feature's unit disc.
    [[nodiscard]] GRAZE_DETAIL_INLINE auto onto_disc(const Feature<3>& disc) const {
        const Wide<3> across = cross(disc.radii[1], normal);
        const double scale = 1 / dot(disc.radii[0], across);
        return [center = disc.center, x = across * scale, y = cross(normal, disc.radii[0]) * scale](const Wide<3>& p) {
            return Wide<2>(dot(p - center, x), dot(p - center, y));
        };
    }

    /// Whether a point lands on the incident polygon or disc when slid along the normal.
    [[nodiscard]] bool is_covered(const Wide<3>& p) const {
        if (incident.is_round) return norm_squared(onto_disc(incident)(p)) <= 1;
        const Wide<3> up = normal * std::copysign(1.0, dot(incident.area, normal));
        for (unsigned i = incident.count - 1, next = 0; next < incident.count; i = next++)
            if (dot(p - incident.point[i], cross(up, incident.point[next] - incident.point[i])) < 0) return false;
        return true;
    }

    /// Cuts the incident edges to the true rim. So a cap that covers another leaves it whole, however they are turned.
    void on_disc(Outline& outline) const {
        const Wide<3> slope = prism().slope;
        const auto place = onto_disc(reference);
        const bool is_segment = incident.count == 2;
        for (unsigned i = 0; i < (is_segment ? 1 : incident.count); ++i) {
            const Wide<3>& start = incident.point[i];
            const Wide<3>& end = incident.point[i + 1 == incident.count ? 0 : i + 1];
            const Wide<2> from = place(start);
            const Wide<2> way = place(end) - from;
            const double scale = 1 / (norm_squared(way) + smallest<double>);
            const double middle = -dot(from, way) * scale;
            const double room = 1 - norm_squared(from + way * middle);
            if (!(room >= 0)) continue;
            const double half = root(room * scale);
            const double range[2] = {greater(middle - half, 0.0), lesser(middle + half, 1.0)};
            if (!(range[0] <= range[1])) continue;
            for (unsigned k = 0; k < 2; ++k) {
                const Wide<3> p = start + (end - start) * range[k];
                note(outline, p, dot(p - reference.center, slope),
                     contact_id(edge_feature(k), edge_feature(incident.vertex[i])));
            }
        }
        if (is_segment) return;
        const Wide<3> incident_slope = incident.area * (1 / dot(incident.area, normal));
        for (unsigned i = 0; i < reference.count; ++i) {
            const Wide<3>& p = reference.point[i];
            const double gap = dot(incident.point[0] - p, incident_slope);
            if (is_in_margin(gap) && is_covered(p)) note(outline, p + normal * gap, gap, reference_vertex_id(i));
        }
    }

    GRAZE_DETAIL_INLINE void segment_on_polygon(Outline& outline) const {
        const Prism seen = prism();
        const Wide<3> way = incident.point[1] - incident.point[0];
        double range[2] = {0, 1};
        std::uint32_t id[2] = {incident_vertex_id(0), incident_vertex_id(1)};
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
        if (outside || !(range[0] <= range[1])) return;
        for (unsigned end = 0; end < 2; ++end) {
            const Wide<3> p = incident.point[0] + way * range[end];
            note(outline, p, dot(p - reference.point[0], seen.slope), id[end]);
        }
    }

    /// Sutherland and Hodgman's clipping (1974).
    void polygons(Outline& outline) const {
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
        for (unsigned i = 0; i < count; ++i)
            ring[i] = {incident.point[i], incident_vertex_id(i), edge_feature(incident.vertex[i])};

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
                    const std::uint32_t id = edge < from_reference
                                                 ? contact_id(edge_feature(reference.vertex[side]), edge)
                                                 : reference_vertex_id(edge - from_reference == next ? next : side);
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
            note(outline, ring[i].position, dot(ring[i].position - reference.point[0], seen.slope), ring[i].id);
    }
};

} // namespace graze::detail
