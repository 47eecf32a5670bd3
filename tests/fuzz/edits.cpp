#include "edits.hpp"
#include "specimen.hpp"

#include <graze/composite/compound.hpp>
#include <graze/composite/triangle_mesh.hpp>
#include <graze/cook/trace.hpp>

#include <algorithm>

namespace fuzz {

void edit_mask(Input& in, graze::BasicPixelMask<Real>& mask) {
    const graze::BasicPixelMask<Real> before = mask;
    const bool fills = in.one_in(2);
    in.say(fills ? "  filled by" : "  erased by");
    const Specimen<2> brush = draw_shape<2>(in, 0);
    const bool is_done = (fills ? mask.fill(brush.shape) : mask.erase(brush.shape)).has_value();
    in.require(is_done == validate(brush.shape).has_value(), "a mask is edited by any valid shape");

    // Any shape may be near a centre by the rounding of its bounds.
    const auto reached = expand(bounds(brush.shape), static_cast<Real>(1e-6 + 64 * epsilon * brush.reach));
    auto used = graze::Aabb<2, Real>::empty();
    for (std::size_t i = 0; i < mask.columns() * mask.rows(); ++i) {
        const std::size_t column = i % mask.columns();
        const std::size_t row = i / mask.columns();
        const Vec<2> corner(column, row);
        const bool is_solid = mask.is_solid(column, row);
        if (is_solid) used = merge(merge(used, corner), corner + Real(1));
        in.require(is_solid == before.is_solid(column, row) ||
                       (is_done && is_solid == fills && (!in.is_ordinary() || contains(reached, corner + Real(0.5)))),
                   "an edit changes only pixels under its shape, and not in a copy");
    }
    in.require(bounds(mask) == (used.min.x < used.max.x ? used : graze::Aabb<2, Real>{}),
               "a mask's bounds are the least");
}

void trace_mask(Input& in, const graze::BasicPixelMask<Real>& mask) {
    in.say("  traced within");
    const Real tolerance = in.length();
    const auto pieces = trace_outlines(mask, {tolerance}, &in.memory);
    in.require(pieces.has_value() == (tolerance >= 0 && tolerance < infinity),
               "a mask is traced to any finite tolerance");
    if (!pieces) return;
    for (const graze::TracedOutline<Real>& piece : *pieces)
        in.require(graze::Compound<2, Real>::from_outline(piece.points, piece.holes).has_value(),
                   "traced rings do not cross");
}

void deform_mesh(Input& in, graze::BasicTriangleMesh<Real>& mesh, std::vector<Vec<3>> vertices) {
    const graze::BasicTriangleMesh<Real> before = mesh;
    in.say("  deformed");
    for (Vec<3>& vertex : vertices)
        if (in.one_in(2)) vertex = in.point<3>();
    if (in.one_in(32)) vertices.pop_back();
    const bool is_fit =
        vertices.size() == mesh.vertices().size() && std::all_of(vertices.begin(), vertices.end(), is_finite<3>);
    in.require(mesh.set_vertices(vertices).has_value() == is_fit, "a deformable mesh takes as many finite vertices");
    auto used = graze::Aabb<3, Real>::empty();
    for (std::size_t i = 0; i < mesh.triangle_count(); ++i) {
        const auto corner = [&](std::size_t k) { return vertices[mesh.indices()[3 * i + k]]; };
        const auto wanted = is_fit ? graze::Triangle<3, Real>{corner(0), corner(1), corner(2)} : before.triangle(i);
        in.require(mesh.triangle(i) == wanted, "a mesh moves with its vertices if they are taken");
        used = merge(merge(merge(used, wanted.a), wanted.b), wanted.c);
    }
    in.require(bounds(mesh) == used, "a mesh's bounds are the least");
}

} // namespace fuzz
