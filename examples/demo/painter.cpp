#include "painter.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cstdio>
#include <iterator>

namespace demo {
namespace {

constexpr unsigned palette[] = {0x5aa9e6, 0x52c7a5, 0xa78bdf, 0xf2c14e, 0x8fa6c4, 0xe79a6b};
constexpr float rim = 0.55f; // The brightness of an outline in 2D.

template <int D>
struct Painter {
    support::Svg& svg;
    const Camera<D>& camera;
    graze::Pose<D> pose;
    unsigned colour = 0;

    void operator()(const graze::Ball<D>& ball) const { round(ball.center, ball.center, ball.radius); }
    void operator()(const graze::Capsule<D>& capsule) const { round(capsule.a, capsule.b, capsule.radius); }
    void operator()(const graze::Triangle<D>& triangle) const { as_hull({triangle.a, triangle.b, triangle.c}); }

    void operator()(const graze::Obb<D>& box) const {
        std::vector<graze::Vec<D>> corners;
        for (int signs = 0; signs < 1 << D; ++signs) {
            graze::Vec<D> corner = box.half_extents;
            for (int k = 0; k < D; ++k) corner[k] *= (signs >> k & 1) != 0 ? 1.0f : -1.0f;
            corners.push_back(box.center + box.rotation * corner);
        }
        as_hull(corners);
    }

    void operator()(const graze::ConvexPolygon& polygon) const {
        std::vector<glm::vec2> outline;
        for (const auto& vertex : polygon.vertices()) outline.push_back(pixel(vertex));
        svg.polygon(outline, tinted("fill", 1) + tinted("stroke", outline.size() > 2 ? rim : 1));
    }

    void operator()(const graze::ConvexHull& hull) const {
        if (hull.face_count() == 0)
            svg.line(pixel(hull.vertices().front()), pixel(hull.vertices().back()), tinted("stroke", 1));

        const glm::vec3 light = glm::normalize(glm::vec3(-0.4f, 0.7f, 0.6f));
        for (std::size_t face = 0; face < hull.face_count(); ++face) {
            const glm::vec3 normal = camera.turned(pose.rotation * hull.face_normal(face));
            if (normal.z <= 0) continue;
            std::vector<glm::vec2> outline;
            for (const auto index : hull.face(face)) outline.push_back(pixel(hull.vertices()[index]));
            const float brightness = 0.7f + 0.38f * glm::dot(normal, light);
            svg.polygon(outline, tinted("fill", brightness) + tinted("stroke", brightness * 0.8f));
        }
    }

    void as_hull(const std::vector<graze::Vec<D>>& points) const { (*this)(*graze::Hull<D>::from_points(points)); }

    /// A line with round ends is the outline of a ball or a capsule. In 3D, narrower and brighter ones shade it.
    void round(const graze::Vec<D>& a, const graze::Vec<D>& b, float radius) const {
        const float width = 2 * radius * camera.scale;
        const auto stroke = [&](float part, float brightness) {
            const glm::vec2 shift = glm::vec2(-0.2f, -0.3f) * width * std::max(1 - part, 0.0f);
            char size[32];
            std::snprintf(size, sizeof size, "stroke-width='%.1f'", static_cast<double>(width * part));
            svg.line(pixel(a) + shift, pixel(b) + shift, tinted("stroke", brightness) + size);
        };
        if constexpr (D == 2) {
            stroke(1 + 1 / width, rim);
            stroke(1 - 1 / width, 1);
        } else {
            stroke(1, 0.6f);
            stroke(0.8f, 0.8f);
            stroke(0.5f, 1);
        }
    }

    [[nodiscard]] glm::vec2 pixel(const graze::Vec<D>& local) const { return camera.pixel(pose * local); }

    [[nodiscard]] std::string tinted(const char* attribute, float brightness) const {
        const glm::vec3 base(colour >> 16, colour >> 8 & 0xff, colour & 0xff);
        const glm::uvec3 lit(glm::min(base * brightness, 255.0f));
        char text[48];
        std::snprintf(text, sizeof text, "%s='#%02x%02x%02x' ", attribute, lit.x, lit.y, lit.z);
        return text;
    }
};

} // namespace

template <int D>
void paint(support::Svg& svg, const Camera<D>& camera, const Figure<D>& figure, const graze::Pose<D>& pose) {
    std::visit(Painter<D>{svg, camera, pose, palette[figure.colour % std::size(palette)]}, figure.shape);
}

template void paint(support::Svg&, const Camera<2>&, const Figure<2>&, const graze::Pose2&);
template void paint(support::Svg&, const Camera<3>&, const Figure<3>&, const graze::Pose3&);

} // namespace demo
