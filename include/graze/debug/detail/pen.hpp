#pragma once

#include <graze/core/detail/call_ref.hpp>
#include <graze/core/detail/math/matrix.hpp>
#include <graze/debug/line.hpp>

namespace graze::detail {

/// Clips lines, and hands on those that are finite and have a length. It draws nothing once it has been told to stop.
template <int D, class T>
class Pen {
public:
    using Sink = CallRef<bool(const Vec<D, T>&, const Vec<D, T>&, LineKind)>;

    Pen(Sink sink, const WireframeOptions<D, T>& options)
        : view(options.view.value_or(Aabb<D, T>{Vec<D, T>(-largest<T>), Vec<D, T>(largest<T>)})),
          segments((clamped(options.segments, 4, 1024) + 3) / 4 * 4), contacts(options.contacts), sink_(sink),
          clips_(options.view.has_value()), going_(is_ordered(view)) {
        if (clips_ && is_finite(view.size())) stage = Aabb<D, double>{Wide<D>(view.min), Wide<D>(view.max)};
        if (is_finite(options.marker_size) && options.marker_size > 0) marker = options.marker_size;
        else if (stage) marker = norm(stage->size()) / 150;
    }

    [[nodiscard]] bool is_going() const { return going_; }

    void line(Wide<D> from, Wide<D> to) {
        if (!going_ || !is_finite(from) || !is_finite(to) || (clips_ && !clip(from, to))) return;
        const Vec<D, T> a(from);
        const Vec<D, T> b(to);
        if (a != b && is_finite(a) && is_finite(b)) going_ = sink_(a, b, kind);
    }

    /// Starts at `center + x`, and turns towards `center + y`.
    void arc(const Wide<D>& center, const Wide<D>& x, const Wide<D>& y, double angle) {
        if (!is_finite(angle)) return;
        // The allowance keeps a quarter turn, as rounded, from taking one more step.
        const double share = clamped(angle / (2 * pi<double>), 0.0, 1.0);
        const int steps = clamped(static_cast<int>(std::ceil(share * segments - 1e-3)), 1, segments);
        Wide<D> last = center + x;
        for (int i = 1; i <= steps; ++i) {
            const double turn = i == steps && share == 1 ? 0 : angle * i / steps;
            const Wide<D> next = center + x * std::cos(turn) + y * std::sin(turn);
            line(last, next);
            last = next;
        }
    }

    void ring(const Wide<D>& center, const Wide<D>& x, const Wide<D>& y) { arc(center, x, y, 2 * pi<double>); }

    void mark(const Wide<D>& point) {
        for (int k = 0; k < D; ++k) line(point - axis_vector<D>(k, marker), point + axis_vector<D>(k, marker));
    }

    /// `length` is in markers.
    void arrow(const Wide<D>& from, const Wide<D>& direction, double length) {
        const Wide<D> along = unit_or(direction, Wide<D>(0)) * marker;
        const Wide<D> across = unit_or(perpendicular(along), Wide<D>(0)) * (marker / 2);
        const Wide<D> deepest = from + along * length;
        line(from, deepest);
        line(deepest, deepest - along + across);
        line(deepest, deepest - along - across);
        if constexpr (D == 3) {
            line(deepest, deepest - along + cross(along, across) / marker);
            line(deepest, deepest - along - cross(along, across) / marker);
        }
    }

    Aabb<D, T> view;
    /// The finite region that endless things are drawn across, if one is known.
    std::optional<Aabb<D, double>> stage;
    int segments;
    double marker = 0.05;
    bool contacts;
    LineKind kind = LineKind::shape;

private:
    /// Sutherland and Hodgman's method, a side at a time. False if nothing is left.
    bool clip(Wide<D>& from, Wide<D>& to) const {
        for (int side = 0; side < 2 * D; ++side) {
            const int k = side / 2;
            const bool is_high = side % 2 == 1;
            const double wall = is_high ? view.max[k] : view.min[k];
            const auto is_out = [&](const Wide<D>& point) { return is_high ? point[k] > wall : point[k] < wall; };
            if (is_out(from) && is_out(to)) return false;
            if (!is_out(from) && !is_out(to)) continue;
            Wide<D>& outer = is_out(from) ? from : to;
            const Wide<D>& kept = is_out(from) ? to : from;
            outer = kept + (outer - kept) * ((wall - kept[k]) / (outer[k] - kept[k]));
            outer[k] = wall;
        }
        return true;
    }

    Sink sink_;
    bool clips_;
    bool going_;
};

} // namespace graze::detail
