// Loads a level, as an OBJ model or a height-map image, and probes it with rays, a capsule and height samples.

#include <graze/graze.hpp>

#include <support/height_map.hpp>
#include <support/obj_mesh.hpp>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <stdexcept>

namespace {

constexpr const char* usage = "usage: probe_level [LEVEL.obj | IMAGE [CELL_X CELL_Z [HEIGHT_SCALE]]]\n"
                              "IMAGE is a grey PGM, PNG or JPEG. With no file, the level is generated. y is up.";

template <class X>
X or_throw(graze::Result<X> result, const std::string& source) {
    if (!result) throw std::runtime_error(source + ": " + result.error().message);
    return *result;
}

/// At shares of the level's width and depth, and above all of it.
graze::Vec3 above(const graze::Aabb3& box, float across, float down) {
    const graze::Vec3 size = box.size();
    return box.min + graze::Vec3(size.x * across, size.y + glm::length(size) / 10, size.z * down);
}

void print_ground(const char* label, float height, const graze::Vec3& normal) {
    std::printf("  %-7s y = %9.3f, normal (%5.2f, %5.2f, %5.2f)", label, height, normal.x, normal.y, normal.z);
}

/// The same calls serve every kind of level.
void probe(const graze::AnyShape3& level) {
    const graze::Aabb3 box = graze::bounds(level);
    std::printf("from (%g, %g, %g) to (%g, %g, %g)\n\nrays from above:\n", box.min.x, box.min.y, box.min.z, box.max.x,
                box.max.y, box.max.z);
    graze::Vec3 drop = above(box, 0.5f, 0.5f);
    for (const float down : {0.21f, 0.77f, 0.48f}) {
        for (const float across : {0.17f, 0.83f, 0.52f}) {
            const graze::Vec3 origin = above(box, across, down);
            std::printf("  x = %9.3f, z = %9.3f:", origin.x, origin.z);
            if (const auto hit = graze::raycast(graze::Ray3{origin, {0, -1, 0}}, level)) {
                print_ground("hit", hit->point.y, hit->normal);
                std::printf(", triangle %u\n", hit->part.element);
                drop = origin;
            } else {
                std::printf("  nothing\n");
            }
        }
    }

    const float radius = glm::length(box.size()) / 200;
    const graze::Capsule3 capsule{{0, radius, 0}, {0, 3 * radius, 0}, radius};
    const graze::Vec3 fall(0, box.min.y - drop.y - radius, 0);
    std::printf("\na capsule of radius %g, dropped at x = %.3f, z = %.3f:\n", radius, drop.x, drop.z);
    const auto landing = graze::sweep(graze::at(capsule, graze::Pose3{drop}), fall, level);
    if (!landing) {
        std::printf("  falls through\n");
        return;
    }
    print_ground("lands", landing->point.y, landing->normal);
    std::printf(", triangle %u\n", landing->part.element);
    const graze::Pose3 sunk{drop + fall * landing->t - landing->normal * (radius / 20)};
    int count = 0;
    float depth = 0;
    graze::for_each_contact(level, graze::at(capsule, sunk), [&](const graze::Manifold<3>& contact) {
        ++count;
        depth = std::max(depth, contact.depth);
    });
    std::printf("  pressed in by %.3g: contacts %d, the deepest %.3g\n", radius / 20, count, depth);
}

void probe_terrain(const graze::HeightField& field) {
    std::printf("a height field of %zu x %zu samples, ", field.columns(), field.rows());
    probe(field);

    // A height field also answers with no ray at all.
    const graze::Vec3 place = above(graze::bounds(field), 0.52f, 0.48f);
    std::printf("\nsamples at x = %.3f, z = %.3f:\n", place.x, place.z);
    if (const auto ground = field.sample({place.x, place.z})) print_ground("exact", ground->height, ground->normal);
    std::printf("\n");
    if (const auto ground = field.sample_smooth({place.x, place.z}))
        print_ground("smooth", ground->height, ground->normal);
    std::printf("\n");
}

graze::HeightField hills() {
    constexpr int side = 129;
    std::vector<double> heights;
    for (int row = 0; row < side; ++row)
        for (int column = 0; column < side; ++column)
            heights.push_back(6 * std::sin(0.07 * column) * std::cos(0.05 * row) + std::sin(0.3 * (column + row)));
    return or_throw(graze::HeightField::from_samples(heights, side, side, {1, 1}), "the hills");
}

float positive_number(const char* word) {
    char* end = nullptr;
    const float number = std::strtof(word, &end);
    if (*end != '\0' || !std::isfinite(number) || number <= 0)
        throw std::runtime_error(std::string("'") + word + "' is not a number above zero\n" + usage);
    return number;
}

double area_of(const support::ObjMesh& model) {
    const auto at = [&](std::size_t i) { return glm::dvec3(model.vertices[model.indices[i]]); };
    double area = 0;
    for (std::size_t i = 0; i < model.indices.size(); i += 3)
        area += glm::length(glm::cross(at(i + 1) - at(i), at(i + 2) - at(i))) / 2;
    return area;
}

bool names_a_model(const std::string& path) {
    const std::string extension = std::filesystem::path(path).extension().string();
    return std::ranges::equal(extension, std::string_view(".obj"),
                              [](unsigned char given, char wanted) { return std::tolower(given) == wanted; });
}

void probe_file(int argc, char** argv) {
    const std::string path = argv[1];
    if (path.starts_with('-') || argc == 3 || argc > (names_a_model(path) ? 2 : 5)) throw std::runtime_error(usage);
    if (names_a_model(path)) {
        const support::ObjMesh model = support::read_obj_mesh(path);
        const auto mesh = or_throw(graze::TriangleMesh::from_triangles(model.vertices, model.indices), path);
        std::printf("a mesh of %zu triangles and area %g, ", model.indices.size() / 3, area_of(model));
        probe(mesh);
        return;
    }
    const graze::Vec2 cell =
        argc > 3 ? graze::Vec2{positive_number(argv[2]), positive_number(argv[3])} : graze::Vec2(1);
    const float scale = argc > 4 ? positive_number(argv[4]) : 1;
    const support::HeightMap map = support::read_height_map(path);
    probe_terrain(
        or_throw(graze::HeightField::from_samples(map.samples, map.columns, map.rows, cell, {.scale = scale}), path));
}

} // namespace

int main(int argc, char** argv) {
    try {
        if (argc == 1) probe_terrain(hills());
        else if (argv[1] == std::string_view("--help") || argv[1] == std::string_view("-h")) std::puts(usage);
        else probe_file(argc, argv);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "probe_level: %s\n", error.what());
        return 2;
    }
}
