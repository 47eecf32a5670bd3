// Fuzzes `load`. The input picks a saved shape or world, and changes its bytes; the size and checksum are then put
// right, so that what is inside gets read. Whatever loads must take queries and steps, and save again.

#include "cook/specimens.hpp"
#include "input.hpp"
#include "support/counting_memory.hpp"

namespace {

using Bytes = std::vector<std::byte>;
using fuzz::Real;
using namespace graze;

void require(bool holds, const char* what) {
    if (holds) return;
    std::fprintf(stderr, "broken: %s\n", what);
    std::abort();
}

/// The world comes first.
template <int D>
const std::vector<Bytes>& originals() {
    static const std::vector<Bytes> all = [] {
        World<D, Real> world = test::specimen_world<D, Real>();
        test::stir(world, 9, test::specimens<D, Real>());
        std::vector<Bytes> saved{*save(world)};
        for (const auto& [name, shape] : test::specimens<D, Real>()) saved.push_back(*save(shape));
        return saved;
    }();
    return all;
}

/// Each change is a place, in three bytes, a kind and a value.
Bytes changed(Bytes bytes, std::span<const std::uint8_t> changes) {
    constexpr std::size_t header = detail::saved_header_size;
    bytes.resize(bytes.size() - 8);
    for (; changes.size() >= 5 && bytes.size() > header; changes = changes.subspan(5)) {
        const std::size_t place = changes[0] | std::size_t{changes[1]} << 8 | std::size_t{changes[2]} << 16;
        const auto at = bytes.begin() + static_cast<std::ptrdiff_t>(header + place % (bytes.size() - header));
        const std::ptrdiff_t run = std::min<std::ptrdiff_t>(changes[4] % 16, bytes.end() - at);
        switch (changes[3] % 8) {
        case 0: bytes.erase(at, at + run); break;
        case 1: bytes.insert(at, changes[4] % 16, std::byte{0}); break;
        case 2: std::fill_n(at, run, changes[4] < 128 ? std::byte{0} : std::byte{255}); break;
        case 3: *at = static_cast<std::byte>(static_cast<int>(*at) + changes[4] % 5 - 2); break;
        case 4: *at ^= static_cast<std::byte>(1 << changes[4] % 8); break;
        default: *at = std::byte{changes[4]};
        }
    }
    detail::ByteWriter out{std::move(bytes)};
    detail::end_frame(out);
    return std::move(out.bytes);
}

template <int D>
void run(std::size_t choice, std::span<const std::uint8_t> changes) {
    const bool is_world = choice % 4 == 0;
    const Bytes bytes = changed(originals<D>()[is_world ? 0 : 1 + choice % (originals<D>().size() - 1)], changes);
    const Ray<D, Real> ray{Vec<D, Real>(-3), test::wave_vector<D, Real>(choice) + Vec<D, Real>(3)};
    expect::CountingMemory memory;
    const auto check_memory = [&] { require(memory.peak < 1000 * bytes.size() + 65536, "a load takes little memory"); };
    if (is_world) {
        auto world = load<World<D, Real>>(bytes, &memory);
        check_memory();
        if (!world) return;
        world->for_each_collider([&](ColliderId id) { world->for_each_contact_of(id, [](const auto&) {}); });
        static_cast<void>(world->raycast(ray));
        collide(*world);
        world->for_each_collider(
            [&](ColliderId id) { static_cast<void>(world->set_pose(id, {ray.point_at(Real(id.index))})); });
        static_cast<void>(world->add(Ball<D, Real>{ray.origin, 1}));
        collide(*world);
        require(load<World<D, Real>>(*save(*world)).has_value(), "a world that was loaded saves and loads again");
    } else {
        const auto shape = load<AnyShape<D, Real>>(bytes, &memory);
        check_memory();
        if (!shape) return;
        static_cast<void>(raycast(ray, *shape));
        static_cast<void>(collide(*shape, AnyShape<D, Real>(Aabb<D, Real>{Vec<D, Real>(-1), Vec<D, Real>(1)})));
        require(load<AnyShape<D, Real>>(*save(*shape)).has_value(), "a shape that was loaded saves and loads again");
    }
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    if (size == 0) return 0;
    // More changes than this leave nothing that loads.
    const std::span changes(data + 1, std::min<std::size_t>(size - 1, 40));
    data[0] % 2 == 0 ? run<2>(data[0] / 2U, changes) : run<3>(data[0] / 2U, changes);
    return 0;
}
