// Rays at the mesh and the terrain on Embree 3: one at a time, on one thread, with its default settings. It is a ray
// tracer, and shows the ceiling.

#include <peers/race.hpp>
#include <workloads/level_rows.hpp>

#include <embree3/rtcore.h>

#include <cstring>

namespace bench::with_embree {
namespace {

using Scene = std::unique_ptr<RTCSceneTy, void (*)(RTCScene)>;

RTCDevice device() {
    static const std::unique_ptr<RTCDeviceTy, void (*)(RTCDevice)> one(rtcNewDevice("threads=1"), rtcReleaseDevice);
    return one.get();
}

void fill(RTCGeometry geometry, RTCBufferType type, RTCFormat format, const void* items, std::size_t size,
          std::size_t count) {
    std::memcpy(rtcSetNewGeometryBuffer(geometry, type, 0, format, size, count), items, size * count);
}

/// The terrain becomes a grid, which needs only the vertices.
Scene to_scene(const Soup& soup, bool is_grid) {
    RTCGeometry geometry = rtcNewGeometry(device(), is_grid ? RTC_GEOMETRY_TYPE_GRID : RTC_GEOMETRY_TYPE_TRIANGLE);
    const RTCGrid grid{0, terrain_side, terrain_side, terrain_side};
    if (is_grid) fill(geometry, RTC_BUFFER_TYPE_GRID, RTC_FORMAT_GRID, &grid, sizeof grid, 1);
    else
        fill(geometry, RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT3, soup.indices.data(), 3 * sizeof(std::uint32_t),
             soup.indices.size() / 3);
    fill(geometry, RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT3, soup.vertices.data(), sizeof(glm::vec3),
         soup.vertices.size());
    rtcCommitGeometry(geometry);

    Scene scene(rtcNewScene(device()), rtcReleaseScene);
    rtcAttachGeometry(scene.get(), geometry);
    rtcReleaseGeometry(geometry);
    rtcCommitScene(scene.get());
    return scene;
}

constexpr auto raycast = [](const Scene& scene, const Line& line) {
    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    const glm::vec3 &from = line.origin, &move = line.move;
    RTCRayHit query{{from.x, from.y, from.z, 0, move.x, move.y, move.z, 0, 1, ~0U, 0, 0}, {}};
    query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
    rtcIntersect1(scene.get(), &context, &query);
    return query.hit.geomID == RTC_INVALID_GEOMETRY_ID ? Found{} : Found{1, query.ray.tfar};
};

std::unique_ptr<Job> level_row_job(const LevelRow& row) {
    const bool is_grid = row.ground == Ground::terrain;
    return ray_job(
        row, [is_grid, soup = is_grid ? terrain_as_soup() : soup_of(row)] { return to_scene(soup, is_grid); }, raycast);
}

[[maybe_unused]] const bool entered = [] {
    const auto runs = [](const LevelRow& row) { return row.probe == Probe::build || row.probe == Probe::ray; };
    peers::enter("Embree", level_rows, runs, level_row_job);
    return true;
}();

} // namespace
} // namespace bench::with_embree
