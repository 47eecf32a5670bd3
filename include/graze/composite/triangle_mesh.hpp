#pragma once

#include <graze/composite/detail/edit_watch.hpp>
#include <graze/composite/detail/mesh/data.hpp>
#include <graze/composite/detail/mesh/weld.hpp>
#include <graze/core/detail/any_range.hpp>
#include <graze/core/detail/memory/resource.hpp>
#include <graze/shapes/any_shape.hpp>

#include <initializer_list>
#include <span>

namespace graze {

/// Choices for `BasicTriangleMesh::from_triangles`.
template <class T>
struct MeshOptions {
    /// Closes cracks: a vertex moves onto the first earlier one within this distance that has not itself moved.
    /// Vertices that are already equal need no welding.
    T weld_distance = 0;
    /// A triangle stops only what comes from the side where its corners run counter-clockwise.
    bool cull_back_faces = false;
    /// One number of the caller's for each triangle, or none at all. They are copied.
    std::span<const std::uint32_t> materials{};
    /// Keeps the vertices and indices, so that `set_vertices` can move them.
    bool deformable = false;
};

/// A surface of triangles, with no inside. `PartId::element` is a triangle's place in the caller's list.
/// Copies are cheap and share their data, until one is deformed: that one then takes a copy for itself.
template <Scalar T>
class BasicTriangleMesh {
public:
    /// The most triangles that a mesh may have: 16,777,216.
    static constexpr std::size_t max_triangles = detail::MeshTree<T>::max_triangles;
    /// The most vertices that may be given, used or not.
    static constexpr std::size_t max_vertices = 3 * max_triangles;

    /// Three indices, of any integer type, make a triangle. Triangles may repeat, have no area and meet in any way.
    /// `Error::index` is a place in the list that the message names. Takes O(n log n) time.
    template <RangeOfPoints<3, T> Vertices = std::initializer_list<Vec<3, T>>,
              RangeOf<std::int64_t> Indices = std::initializer_list<std::int64_t>>
    static Result<BasicTriangleMesh> from_triangles(Vertices&& vertices, Indices&& indices,
                                                    const MeshOptions<T>& options = {},
                                                    std::pmr::memory_resource* memory = nullptr) {
        static_assert(std::integral<std::remove_cvref_t<decltype(*std::begin(indices))>>,
                      "graze: the indices of a mesh must be integers");
        return build(detail::AnyRange<Vec<3, T>>(vertices), detail::AnyRange<std::uint64_t>(indices), options, memory);
    }

    // With no move operations a mesh is never left empty.
    BasicTriangleMesh(const BasicTriangleMesh&) = default;
    BasicTriangleMesh& operator=(const BasicTriangleMesh&) = default;
    ~BasicTriangleMesh() = default;

    /// As many as were given: none is dropped. The `i` of the calls below must be less than this.
    [[nodiscard]] std::size_t triangle_count() const { return data_->tree.places.size(); }

    /// In the mesh's own frame, after welding, with its corners in the order given.
    [[nodiscard]] Triangle<3, T> triangle(std::size_t i) const {
        GRAZE_ASSERT(i < triangle_count(), "the mesh has no such triangle");
        return data_->tree.triangle(i);
    }

    /// 0 if no materials were given.
    [[nodiscard]] std::uint32_t material(std::size_t i) const {
        GRAZE_ASSERT(i < triangle_count(), "the mesh has no such triangle");
        return data_->materials.empty() ? 0 : data_->materials[i];
    }

    /// The options that would build it again from its triangles. So `weld_distance` is 0: they are welded already.
    /// `materials` lasts until the mesh is deformed, assigned to or destroyed.
    [[nodiscard]] MeshOptions<T> options() const {
        return {0, data_->cull_back_faces, data_->materials, !data_->indices.empty()};
    }

    ///@{
    /// Of a deformable mesh; empty for any other. The vertices are as last given. Where one was welded, the indices
    /// name the one that it was welded to. Both last until the mesh is deformed, assigned to or destroyed.
    [[nodiscard]] std::span<const Vec<3, T>> vertices() const { return data_->vertices; }
    [[nodiscard]] std::span<const std::uint32_t> indices() const { return data_->indices; }
    ///@}

    /// Moves all the vertices of a deformable mesh, in linear time. They must be finite, and as many as it was built
    /// from. One that was welded follows the one that it was welded to. Answers stay right however far they move, but
    /// come slower if triangles that were neighbours part. Allocates only if the data is shared, or if the vertices are
    /// not an array of `Vec<3, T>`.
    template <RangeOfPoints<3, T> Vertices = std::initializer_list<Vec<3, T>>>
    Result<void> set_vertices(Vertices&& moved) {
        return deform(detail::AnyRange<Vec<3, T>>(moved));
    }

    /// The weights of the corners `a`, `b` and `c`, summing to 1, that give the nearest place in the triangle's plane
    /// to `point`, which is in the mesh's own frame. With no area, the nearest place on the longest edge.
    [[nodiscard]] Vec<3, T> barycentrics(std::size_t i, const Vec<3, T>& point) const {
        using Wide = detail::Wide<3>;
        const Triangle<3, T> own = triangle(i);
        const Wide corners[3] = {Wide(own.a), Wide(own.b), Wide(own.c)};
        const Wide edges[3] = {corners[1] - corners[0], corners[2] - corners[1], corners[0] - corners[2]};
        const Wide normal = detail::front_normal(own);
        if (normal != Wide(0)) {
            const Wide offset = Wide(point) - corners[0];
            const double area = detail::dot(normal, detail::cross(edges[2], edges[0]));
            const double b = detail::dot(normal, detail::cross(edges[2], offset)) / area;
            const double c = detail::dot(normal, detail::cross(edges[0], offset)) / area;
            return Vec<3, T>(Wide(1 - b - c, b, c));
        }
        const Wide lengths{detail::norm_squared(edges[0]), detail::norm_squared(edges[1]),
                           detail::norm_squared(edges[2])};
        const int k = detail::greatest_axis(lengths);
        const double along = lengths[k] > 0 ? detail::dot(Wide(point) - corners[k], edges[k]) / lengths[k] : 0;
        const auto share = static_cast<T>(detail::clamped(along, 0.0, 1.0));
        return detail::axis_vector<3, T>(k, 1 - share) + detail::axis_vector<3, T>((k + 1) % 3, share);
    }

private:
    friend struct detail::CompositeTraits<BasicTriangleMesh, 3, T>;
    friend struct detail::EditAccess;

    explicit BasicTriangleMesh(std::shared_ptr<detail::MeshData<T>> data) : data_(std::move(data)) {}

    static Result<BasicTriangleMesh> build(const detail::AnyRange<Vec<3, T>>& points,
                                           const detail::AnyRange<std::uint64_t>& corners,
                                           const MeshOptions<T>& options, std::pmr::memory_resource* memory);
    Result<void> deform(const detail::AnyRange<Vec<3, T>>& points);

    static constexpr const char* bad_vertex = "a vertex of the mesh is NaN or infinite";

    std::shared_ptr<detail::MeshData<T>> data_;
    detail::EditWatch<3, T> watch_;
};

template <class T>
struct detail::Traits<BasicTriangleMesh<T>> : detail::CompositeTraits<BasicTriangleMesh<T>, 3, T> {};

template <Scalar T>
Result<BasicTriangleMesh<T>>
BasicTriangleMesh<T>::build(const detail::AnyRange<Vec<3, T>>& points, const detail::AnyRange<std::uint64_t>& corners,
                            const MeshOptions<T>& options, std::pmr::memory_resource* memory) {
    const Error many_vertices{ErrorCode::too_large, "a mesh takes at most 50,331,648 vertices", max_vertices};
    const Error many_indices{ErrorCode::too_large, "a mesh takes the indices of at most 16,777,216 triangles",
                             3 * max_triangles};
    if (points.size > max_vertices) return many_vertices;
    if (corners.size > 3 * max_triangles) return many_indices;
    memory = detail::resource_or_default(memory);

    std::pmr::vector<Vec<3, T>> vertices(memory);
    if (const Result<void> read = detail::append_points(points, vertices, many_vertices, bad_vertex); !read)
        return read.error();
    std::pmr::vector<std::uint32_t> indices(memory);
    indices.reserve(corners.size.value_or(0));
    const Result<void> read = corners.read([&](std::uint64_t index) -> Result<void> {
        if (indices.size() == 3 * max_triangles) return many_indices;
        // A negative index has wrapped to a huge one.
        if (index >= vertices.size())
            return Error{ErrorCode::out_of_range, "an index of the mesh names no vertex", indices.size()};
        indices.push_back(static_cast<std::uint32_t>(index));
        return {};
    });
    if (!read) return read.error();

    const std::size_t count = indices.size() / 3;
    if (indices.empty()) return Error{ErrorCode::empty, "a mesh needs at least one triangle"};
    if (indices.size() % 3 != 0)
        return Error{ErrorCode::wrong_count, "the indices of a mesh must come in threes", 3 * count};
    if (!options.materials.empty() && options.materials.size() != count)
        return Error{ErrorCode::wrong_count, "the materials of a mesh must be one a triangle, or none",
                     detail::lesser(options.materials.size(), count)};
    if (!detail::is_finite(options.weld_distance))
        return Error{ErrorCode::not_finite, "the weld distance is NaN or infinite"};
    if (options.weld_distance < 0) return Error{ErrorCode::negative_size, "the weld distance is negative"};

    if (options.weld_distance > 0) detail::weld<T>(vertices, indices, options.weld_distance, memory);
    auto data = detail::make_shared_in<detail::MeshData<T>>(memory, memory);
    data->bounds = data->tree.build(vertices, indices);
    data->materials.assign(options.materials.begin(), options.materials.end());
    data->cull_back_faces = options.cull_back_faces;
    if (options.deformable) {
        data->vertices = std::move(vertices);
        data->indices = std::move(indices);
    }
    return BasicTriangleMesh(std::move(data));
}

template <Scalar T>
Result<void> BasicTriangleMesh<T>::deform(const detail::AnyRange<Vec<3, T>>& points) {
    const std::size_t count = data_->vertices.size();
    if (count == 0) return Error{ErrorCode::unsupported, "the mesh was not built with the option deformable"};
    const auto miscount = [&](std::size_t found) {
        return Error{ErrorCode::wrong_count, "the vertices must be as many as the mesh was built from",
                     detail::lesser(found, count)};
    };
    if (points.size && points.size != count) return miscount(*points.size);

    std::pmr::vector<Vec<3, T>> copied(data_->memory());
    std::span<const Vec<3, T>> moved = points.array;
    for (std::size_t i = 0; i < moved.size(); ++i)
        if (!detail::is_finite(moved[i])) return Error{ErrorCode::not_finite, bad_vertex, i};
    if (moved.empty()) {
        if (const Result<void> read = detail::append_points(points, copied, miscount(count), bad_vertex); !read)
            return read;
        moved = copied;
    }
    if (moved.size() != count) return miscount(moved.size());

    // `moved` may lie in the data that is let go.
    const auto shared = watch_.is_shared(data_) ? std::exchange(data_, data_->clone()) : nullptr;
    if (watch_.log != nullptr) {
        if (const Aabb<3, T> changed = data_->changed_by(moved); detail::is_ordered(changed)) watch_.note(changed);
    }
    data_->set_vertices(moved);
    return {};
}

#define GRAZE_DETAIL_MESH_CODE(EMIT, D)                                                                                \
    EMIT class BasicTriangleMesh<float>;                                                                               \
    EMIT AnyShape<3>::AnyShape(const TriangleMesh&, std::pmr::memory_resource*);
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_MESH_CODE)

} // namespace graze
