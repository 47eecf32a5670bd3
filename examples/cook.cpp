// Cuts an OBJ model into convex parts, so that it can be a moving body, and saves and draws them.

#include <graze/cook/decompose.hpp>
#include <graze/cook/save.hpp>
#include <graze/debug/svg.hpp>
#include <graze/graze.hpp>

#include <support/obj_mesh.hpp>

#include <cstdio>
#include <fstream>
#include <stdexcept>
#include <string>

namespace {

constexpr const char* usage =
    "usage: cook [MODEL.obj [NAME]]\n"
    "With NAME, it writes the parts to NAME.graze and NAME.svg. With no model, it cooks a tray.";

template <class X>
X or_throw(graze::Result<X> result) {
    if (!result) throw std::runtime_error(result.error().message);
    return *result;
}

/// A square with four sloping sides.
support::ObjMesh tray() {
    return {{{-1, 0, -1}, {1, 0, -1}, {1, 0, 1}, {-1, 0, 1}, {-2, 1, -2}, {2, 1, -2}, {2, 1, 2}, {-2, 1, 2}},
            {0, 1, 2, 0, 2, 3, 0, 4, 5, 0, 5, 1, 1, 5, 6, 1, 6, 2, 2, 6, 7, 2, 7, 3, 3, 7, 4, 3, 4, 0}};
}

void draw(const graze::Compound3& parts, const std::string& path) {
    constexpr const char* colors[] = {"crimson", "royalblue", "seagreen", "darkorange", "purple", "teal", "sienna"};
    graze::Svg3 svg = or_throw(graze::Svg3::from_view(graze::bounds(parts)));
    for (std::size_t i = 0; i < parts.child_count(); ++i) svg.add(parts.child(i), colors[i % std::size(colors)]);
    if (!(std::ofstream(path) << svg << std::flush)) throw std::runtime_error("cannot write " + path);
}

/// A game takes them back with `graze::load<graze::Compound3>(bytes)`.
void store(const graze::Compound3& parts, const std::string& path) {
    const std::vector<std::byte> bytes = or_throw(graze::save(parts));
    std::ofstream file(path, std::ios::binary);
    file.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
    if (!file.flush()) throw std::runtime_error("cannot write " + path);
}

} // namespace

int main(int argc, char** argv) {
    try {
        if (argc > 3 || (argc > 1 && argv[1][0] == '-')) throw std::runtime_error(usage);
        const support::ObjMesh model = argc > 1 ? support::read_obj_mesh(argv[1]) : tray();
        const auto mesh = or_throw(graze::TriangleMesh::from_triangles(model.vertices, model.indices));
        const auto parts = or_throw(graze::decompose(mesh, {.max_parts = 16, .max_vertices = 32}));
        std::printf("%zu triangles became %zu parts\n", mesh.triangle_count(), parts.child_count());
        if (argc > 2) {
            const std::string name = argv[2];
            store(parts, name + ".graze");
            draw(parts, name + ".svg");
        }
    } catch (const std::exception& error) {
        std::fprintf(stderr, "cook: %s\n", error.what());
        return 2;
    }
}
