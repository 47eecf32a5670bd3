#pragma once

#include <graze/composite/triangle_mesh.hpp>
#include <graze/cook/detail/saved/bytes.hpp>

// A mesh is its vertices and indices. The hint has the links of its tree and the order of its triangles, but no boxes:
// those are quicker to work out than to check.

namespace graze::detail {

inline constexpr std::uint32_t mesh_layout = 1;

/// Gives the corners of a mesh one vertex for each place, in the order in which they come.
template <class T>
void index_corners(const BasicTriangleMesh<T>& mesh, std::vector<Vec<3, T>>& vertices,
                   std::vector<std::uint32_t>& indices) {
    constexpr std::uint32_t vacant = largest<std::uint32_t>;
    const auto bits_of = [](const Vec<3, T>& p) {
        return std::array{std::bit_cast<Bits<T>>(p.x), std::bit_cast<Bits<T>>(p.y), std::bit_cast<Bits<T>>(p.z)};
    };
    std::vector<std::uint32_t> table(std::bit_ceil(4 * mesh.triangle_count()), vacant);
    indices.reserve(3 * mesh.triangle_count());
    for (std::size_t i = 0; i < mesh.triangle_count(); ++i) {
        const Triangle<3, T> triangle = mesh.triangle(i);
        for (const Vec<3, T>& p : {triangle.a, triangle.b, triangle.c}) {
            std::uint64_t hash = 0;
            for (const Bits<T> word : bits_of(p))
                hash = std::rotl((hash ^ word) * std::uint64_t{0x9e3779b97f4a7c15}, 31);
            auto place = static_cast<std::size_t>(hash * std::uint64_t{0x9e3779b97f4a7c15} >> 32) & (table.size() - 1);
            while (table[place] != vacant && bits_of(vertices[table[place]]) != bits_of(p))
                place = (place + 1) & (table.size() - 1);
            if (table[place] == vacant) {
                table[place] = static_cast<std::uint32_t>(vertices.size());
                vertices.push_back(p);
            }
            indices.push_back(table[place]);
        }
    }
}

template <class T>
void put_mesh(ByteWriter& out, const BasicTriangleMesh<T>& mesh) {
    const MeshOptions<T> options = mesh.options();
    std::vector<Vec<3, T>> vertices;
    std::vector<std::uint32_t> indices;
    if (!options.deformable) index_corners(mesh, vertices, indices);
    out.put_flags({options.cull_back_faces, options.deformable, !options.materials.empty()});
    put_points<3, T>(out, options.deformable ? mesh.vertices() : vertices);
    out.put_count(mesh.triangle_count());
    out.put_all<std::uint32_t>(options.deformable ? mesh.indices() : indices);
    out.put_all(options.materials);

    const MeshTree<T>& tree = Traits<BasicTriangleMesh<T>>::data(mesh).tree;
    out.put_hint(mesh_layout, [&] {
        out.put(tree.root.bits);
        out.put_count(tree.nodes.size());
        for (const TreeNode<3, T>& node : tree.nodes)
            for (const TreeLink child : node.children) out.put(child.bits);
        indices.resize(tree.places.size());
        for (std::uint32_t i = 0; i < indices.size(); ++i) indices[(tree.places[i] >> 8) + (tree.places[i] & 15)] = i;
        out.put_all<std::uint32_t>(indices);
    });
}

/// Makes a tree as a hint says, checking all that a query relies on.
template <class T>
class TreeFromHint {
public:
    TreeFromHint(MeshTree<T>& tree, std::span<const Vec<3, T>> vertices, SavedArray<std::uint32_t> indices)
        : tree_(tree), vertices_(vertices), indices_(indices), count_(static_cast<std::uint32_t>(indices.size / 3)) {}

    /// The bounds, or nothing if the hint is not sound.
    [[nodiscard]] std::optional<Aabb<3, T>> make(ByteReader hint) {
        tree_.root.bits = hint.take<std::uint32_t>();
        links_ = hint.take_all<std::uint32_t>(8 * std::uint64_t{hint.take<std::uint32_t>()});
        order_ = hint.take_all<std::uint32_t>(count_);
        if (!hint.is_done() || links_.size / 8 > count_) return std::nullopt;
        tree_.nodes.reserve(links_.size / 8);
        tree_.numbers.reserve(MeshLeaf<T>::rows * count_ + 8);
        tree_.places.assign(count_, vacant);
        const Aabb<3, T> bounds = add(tree_.root, 0);
        if (!is_sound_ || placed_ != count_) return std::nullopt;
        tree_.numbers.resize(tree_.numbers.size() + 8);
        return bounds;
    }

private:
    static constexpr std::uint32_t vacant = largest<std::uint32_t>;

    /// Nodes must be numbered as they are first met, and leaves must not overlap.
    [[nodiscard]] Aabb<3, T> add(TreeLink link, int depth) {
        auto all = Aabb<3, T>::empty();
        if (link.bits == 0) return all;
        if (!link.is_node()) return add_leaf(link);
        is_sound_ = is_sound_ && link.node() == tree_.nodes.size() && link.node() < links_.size / 8 &&
                    depth < WideTree<3, T>::max_depth;
        if (!is_sound_) return all;
        tree_.nodes.emplace_back();
        for (int lane = 0; lane < 8; ++lane) {
            const TreeLink child{links_[8 * link.node() + static_cast<std::size_t>(lane)]};
            const Aabb<3, T> box = add(child, depth + 1);
            tree_.nodes[link.node()].set(lane, child, box);
            all = merge(all, box);
        }
        is_sound_ = is_sound_ && is_ordered(all);
        return all;
    }

    [[nodiscard]] Aabb<3, T> add_leaf(TreeLink link) {
        const std::size_t first = link.first();
        const std::size_t size = link.count();
        auto box = Aabb<3, T>::empty();
        is_sound_ = is_sound_ && size - 1 < MeshTree<T>::max_leaf && first + size <= count_;
        if (!is_sound_) return box;
        // Grown as it is filled, the array is cleared while it is in the cache.
        tree_.numbers.resize(greater(tree_.numbers.size(), MeshLeaf<T>::rows * (first + size)));
        T* column = tree_.numbers.data() + MeshLeaf<T>::rows * first;
        for (std::size_t lane = 0; lane < size; ++lane, ++column) {
            const std::uint32_t triangle = order_[first + lane];
            if (triangle >= count_ || tree_.places[triangle] != vacant) {
                is_sound_ = false;
                break;
            }
            tree_.places[triangle] = static_cast<std::uint32_t>(first << 8 | (size - 1) << 4 | lane);
            const auto put = [&](std::size_t k) GRAZE_DETAIL_LAMBDA {
                const Vec<3, T> corner = vertices_[indices_[3 * std::size_t{triangle} + k]];
                column[3 * k * size] = corner.x;
                column[(3 * k + 1) * size] = corner.y;
                column[(3 * k + 2) * size] = corner.z;
                return corner;
            };
            box = merge(box, bounds_of(Triangle<3, T>{put(0), put(1), put(2)}));
            column[9 * size] = static_cast<T>(triangle);
        }
        placed_ += size;
        return box;
    }

    MeshTree<T>& tree_;
    std::span<const Vec<3, T>> vertices_;
    SavedArray<std::uint32_t> indices_;
    SavedArray<std::uint32_t> links_;
    SavedArray<std::uint32_t> order_;
    std::uint32_t count_;
    std::size_t placed_ = 0;
    bool is_sound_ = true;
};

template <class T>
[[nodiscard]] Result<BasicTriangleMesh<T>> take_mesh(ByteReader& in, std::pmr::memory_resource* memory) {
    using Mesh = BasicTriangleMesh<T>;
    const auto [culls, is_deformable, has_materials] = in.take_flags<3>();
    auto vertices = take_points<3, T>(in, memory);
    const std::uint64_t count = in.take<std::uint32_t>();
    const auto indices = in.take_all<std::uint32_t>(3 * count);
    auto materials = in.take_all<std::uint32_t>(has_materials ? count : 0).copy(memory);
    const ByteReader hint = in.take_hint(mesh_layout);
    std::uint32_t last = 0;
    for (std::size_t i = 0; i < indices.size; ++i) last = greater(indices[i], last);
    if (!in.require(count - 1 < Mesh::max_triangles && last < vertices.size() && vertices.size() <= Mesh::max_vertices))
        return damaged_contents;

    auto data = make_shared_in<MeshData<T>>(memory, memory);
    const auto bounds = TreeFromHint<T>(data->tree, vertices, indices).make(hint);
    if (!bounds)
        return Mesh::from_triangles(vertices, indices.copy(memory), {0, culls, materials, is_deformable}, memory);
    data->bounds = *bounds;
    data->cull_back_faces = culls;
    data->materials = std::move(materials);
    if (is_deformable) {
        data->vertices = std::move(vertices);
        data->indices = indices.copy(memory);
    }
    return Traits<Mesh>::adopt(data);
}

} // namespace graze::detail
