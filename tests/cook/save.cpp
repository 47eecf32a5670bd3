#include "catch.hpp"
#include "cook/specimens.hpp"
#include "support/counting_memory.hpp"

#include <graze/shapes/custom.hpp>

#include <fstream>
#include <set>

using namespace graze;
using namespace graze::test;

namespace {

using Bytes = std::vector<std::byte>;

struct Blob {
    float size = 1;
    [[nodiscard]] Vec3 support(const Vec3& direction) const { return direction * size; }
};

Bytes read_saved(const std::string& name) {
    const std::string source = __FILE__;
    std::ifstream file(source.substr(0, source.rfind("save.cpp")) + "saved/" + name + ".v1.graze", std::ios::binary);
    const std::string text(std::istreambuf_iterator<char>(file), {});
    const auto bytes = std::as_bytes(std::span(text));
    return {bytes.begin(), bytes.end()};
}

/// Gives changed bytes the checksum that they should have.
Bytes repaired(Bytes bytes) {
    const std::uint64_t sum = detail::checksum_of(std::span(bytes).first(bytes.size() - 8));
    std::memcpy(&bytes[bytes.size() - 8], &sum, 8);
    return bytes;
}

template <int D>
void check_same_answers(const AnyShape<D>& a, const AnyShape<D>& b) {
    int found = 0;
    for (std::size_t i = 0; i < 40; ++i) {
        const AnyShape<D> probe = at(Aabb<D>{Vec<D>(-0.6f), Vec<D>(0.7f)}, wave_pose<D, float>(i));
        const Ray<D> ray{wave_vector<D, float>(i) * 4.0f,
                         wave_vector<D, float>(i + 40) - wave_vector<D, float>(i) * 4.0f};
        REQUIRE(collide(a, probe) == collide(b, probe));
        REQUIRE(raycast(ray, a) == raycast(ray, b));
        found += collide(a, probe).has_value();
    }
    CHECK(found > 0);
}

template <class A, class B>
bool have_same_results(const A& a, const B& b) {
    return std::ranges::equal(a.events(), b.events()) && std::ranges::equal(a.contacts(), b.contacts());
}

} // namespace

TEMPLATE_TEST_CASE_SIG("every type of shape loads as it was saved, and from a file of version 1", "", ((int D), D), 2,
                       3) {
    for (const auto& [name, shape] : specimens<D, float>()) {
        CAPTURE(name);
        const Bytes bytes = *save(shape);
        const auto loaded = load<AnyShape<D>>(bytes);
        REQUIRE(loaded);
        CHECK((*save(*loaded) == bytes));
        check_same_answers<D>(shape, *loaded);

        const auto old = load<AnyShape<D>>(read_saved(name + std::to_string(D)));
        REQUIRE(old);
        CHECK((*save(*old) == bytes));
    }
}

TEMPLATE_TEST_CASE_SIG("a world that is saved between any two calls goes on bit for bit", "", ((int D), D), 2, 3) {
    NamedShapes<D, float> shapes = convex_specimens<D, float>();
    shapes.push_back(specimens<D, float>().back());
    World<D> world;
    *world.set_contact_reuse(GENERATE(0.0f, 0.01f));
    std::vector<World<D>> copies;
    const auto add_copy = [&] {
        const Bytes bytes = *save(world);
        copies.push_back(*load<World<D>>(bytes));
        REQUIRE((*save(copies.back()) == bytes));
    };
    std::size_t reused = 0;
    for (std::size_t frame = 0; frame < 60; ++frame) {
        CAPTURE(frame);
        if (frame % 6 == 0) add_copy();
        if (frame % 7 != 5) stir(world, frame, shapes);
        for (World<D>& copy : copies)
            if (frame % 7 != 5) stir(copy, frame, shapes);
        if (frame % 6 == 3) add_copy();
        REQUIRE(have_same_results(copies.back(), world));
        collide(world);
        reused += world.statistics().sleeping_pairs;
        for (World<D>& copy : copies) {
            collide(copy);
            REQUIRE(have_same_results(copy, world));
            REQUIRE(copy.statistics() == world.statistics());
        }
        if (copies.size() > 3) copies.erase(copies.begin());
    }
    CHECK(reused > 0);
}

TEMPLATE_TEST_CASE_SIG("a world of version 1 loads, and with no hint still fires no trigger again", "", ((int D), D), 2,
                       3) {
    Bytes bytes = read_saved("world" + std::to_string(D));
    if (GENERATE(false, true)) {
        // The hint is last, and begins with its layout and its size.
        std::size_t at = bytes.size() - 20;
        while (detail::ByteReader(std::span(bytes).subspan(at + 4)).take<std::uint64_t>() != bytes.size() - 20 - at)
            --at;
        bytes[at] = std::byte{99};
    }
    auto world = load<World<D>>(repaired(bytes));
    REQUIRE(world);
    CHECK(world->size() == 16);
    const auto open_pairs = [&](Phase other) {
        std::set<std::uint64_t> open;
        for (const Event& event : world->events())
            if (event.phase == Phase::stay || event.phase == other) open.insert(event.user_a << 32 | event.user_b);
        return open;
    };
    const auto before = open_pairs(Phase::begin);
    REQUIRE(before.size() > 10);
    collide(*world);
    CHECK(open_pairs(Phase::end) == before);
    CHECK(world->statistics().begins == 0);
}

TEST_CASE("a shape that is shared is saved once, and stays shared") {
    const TriangleMesh mesh = bumpy_mesh<float>(20, true);
    World3 world;
    for (std::size_t i = 0; i < 10; ++i) *world.add(scaled(mesh, 1 + wave<float>(i) / 2), {.is_static = true});
    const Bytes bytes = *save(world);
    CHECK(bytes.size() < save(mesh)->size() + 2000);
    const World3 loaded = *load<World3>(bytes);
    std::set<const Vec3*> places;
    loaded.for_each_collider(
        [&](ColliderId id) { places.insert(loaded.shape(id)->get<Scaled<TriangleMesh>>()->shape.vertices().data()); });
    CHECK(places.size() == 1);
}

TEST_CASE("a loaded hull has its faces in the same order, and a mesh with no hint is built again") {
    std::vector<Vec3> lattice;
    for (std::size_t i = 0; i < 200; ++i) lattice.push_back(glm::floor(wave_vector<3, float>(i) * 2.0f + 0.5f));
    const ConvexHull hull = *ConvexHull::from_points(lattice);
    const ConvexHull loaded = *load<ConvexHull>(*save(hull));
    REQUIRE(loaded.face_count() == hull.face_count());
    for (std::size_t i = 0; i < hull.face_count(); ++i) CHECK(std::ranges::equal(loaded.face(i), hull.face(i)));

    const TriangleMesh mesh = bumpy_mesh<float>(6, false);
    Bytes bytes = *save(mesh);
    bytes[bytes.size() - 17] ^= std::byte{1}; // The order of the triangles.
    const TriangleMesh rebuilt = *load<TriangleMesh>(repaired(bytes));
    CHECK((*save(rebuilt) == *save(mesh)));
}

TEST_CASE("bytes that are not right are refused, with the cause") {
    const Bytes bytes = *save(bumpy_mesh<float>(4, false));
    const auto fault = [](const Bytes& given) {
        const auto loaded = load<TriangleMesh>(given);
        REQUIRE(!loaded);
        return loaded.error().code;
    };
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        CAPTURE(i);
        REQUIRE(fault({bytes.begin(), bytes.begin() + static_cast<std::ptrdiff_t>(i)}) == ErrorCode::cut_short);
        Bytes changed = bytes;
        changed[i] ^= std::byte{0x80};
        const bool is_in_size = i >= 16 && i < 24;
        if (!is_in_size) REQUIRE(fault(changed) == (i < 4 ? ErrorCode::foreign_data : ErrorCode::damaged));
    }
    Bytes newer = bytes;
    newer[8] = std::byte{2};
    CHECK(fault(repaired(newer)) == ErrorCode::newer_version);
    Bytes as_text = bytes;
    as_text.erase(as_text.begin() + 4);
    CHECK(std::string_view(load<TriangleMesh>(as_text).error().message).ends_with("binary mode"));
    CHECK(fault(*save(Sphere{{0, 0, 0}, 1})) == ErrorCode::wrong_type);
    CHECK(fault(*save(Circle{{0, 0}, 1})) == ErrorCode::wrong_type);
    CHECK(fault(*save(World3())) == ErrorCode::wrong_type);
    CHECK(load<World3>(bytes).error().code == ErrorCode::wrong_type);
}

TEMPLATE_TEST_CASE_SIG("no count in saved bytes makes a load take far more memory than their size", "", ((int D), D), 2,
                       3) {
    std::vector<Bytes> files{*save(specimen_world<D, float>())};
    for (const auto& [name, shape] : specimens<D, float>()) files.push_back(*save(shape));
    for (const Bytes& bytes : files) {
        for (std::size_t i = 24; i < std::min<std::size_t>(bytes.size() - 8, 1200); i += i < 100 ? 1 : 7) {
            Bytes changed = bytes;
            changed[i] = std::byte{0x7f};
            expect::CountingMemory memory;
            if (&bytes == files.data()) static_cast<void>(load<World<D>>(repaired(changed), &memory));
            else static_cast<void>(load<AnyShape<D>>(repaired(changed), &memory));
            REQUIRE(memory.peak < 1000 * bytes.size() + 65536);
        }
    }
}

TEST_CASE("an invalid shape is not saved, nor one of the caller's own, which is named") {
    CHECK(save(Sphere{{0, 0, 0}, -1}).error().code == ErrorCode::negative_size);
    World3 world;
    *world.add(Sphere{{0, 0, 0}, 1});
    *world.add(*Compound3::from_shapes({scaled(Blob{}, 2.0f)}));
    const Error error = save(world).error();
    CHECK(error.code == ErrorCode::unsupported);
    CHECK(error.index == 1);
    CHECK(std::string_view(error.message).ends_with("Blob"));
}

TEST_CASE("an AnyShape gives back what it holds, a wrapper at a time or all at once") {
    const Cylinder drum{{1, 2, 3}, {4, 5, 6}, 7};
    const Pose3 pose = wave_pose<3, float>(1);
    CHECK(AnyShape3(drum).get<Cylinder>() == drum);
    CHECK(!AnyShape3(drum).get<Capsule3>());
    CHECK(!AnyShape3(Segment3{}).get<Capsule3>());
    CHECK(!AnyShape3().get<Sphere>());
    CHECK(AnyShape3(Vec3(1, 2, 3)).get<Vec3>() == Vec3(1, 2, 3));

    const AnyShape3 nest = at(rounded(scaled(at(Blob{3}, pose), Vec3(1, 2, 3)), 0.5f), pose);
    CHECK(!nest.get<Blob>());
    const auto whole = nest.get<Posed<Rounded<Scaled<Posed<Blob>>>>>();
    REQUIRE(whole);
    CHECK((whole->pose == pose && whole->shape.radius == 0.5f && whole->shape.shape.scale == Vec3(1, 2, 3)));
    CHECK(whole->shape.shape.shape.shape.size == 3);
    CHECK(bounds(*nest.get<Posed<AnyShape3>>()) == bounds(nest));
    CHECK(nest.get<Rounded<Posed<AnyShape3>>>());

    const AnyShape3 twice = at(AnyShape3(at(drum, {{1, 0, 0}})), {{0, 2, 0}});
    CHECK(twice.get<Posed<Cylinder>>()->pose.position == Vec3(1, 2, 0));

    const AnyShape3 held = bumpy_mesh<float>(2, true);
    TriangleMesh mesh = *held.get<TriangleMesh>();
    CHECK(mesh.vertices().data() == held.get<TriangleMesh>()->vertices().data());
    REQUIRE(mesh.set_vertices(std::vector<Vec3>(4, Vec3(9))));
    CHECK(bounds(held).max.x < 9);
}
