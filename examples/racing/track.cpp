#include "track.hpp"

#include <support/random.hpp>

#include <glm/common.hpp>

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace racing {
namespace {

/// A uniform cubic B-spline round the corners of the circuit, as a fine polyline.
std::vector<glm::vec2> circuit() {
    const std::vector<glm::vec2> corners{{160, 60},  {240, 60},  {310, 60},  {385, 60},  {465, 65},  {465, 165},
                                         {375, 175}, {335, 250}, {440, 305}, {470, 410}, {385, 475}, {290, 445},
                                         {290, 345}, {240, 245}, {155, 285}, {205, 410}, {115, 480}, {40, 410},
                                         {60, 290},  {120, 205}, {40, 145},  {55, 60}};
    constexpr int pieces = 64;
    constexpr float inset = land_size / 4;
    std::vector<glm::vec2> points;
    for (std::size_t i = 0; i < corners.size(); ++i) {
        const auto corner = [&](std::size_t k) { return corners[(i + k) % corners.size()] + inset; };
        for (int piece = 0; piece < pieces; ++piece) {
            const float t = static_cast<float>(piece) / pieces, u = 1 - t;
            points.push_back((corner(0) * (u * u * u) + corner(1) * (4 - 3 * t * t * (1 + u)) +
                              corner(2) * (4 - 3 * u * u * (1 + t)) + corner(3) * (t * t * t)) /
                             6.0f);
        }
    }
    points.push_back(points.front());
    return points;
}

CenterLine center_line() {
    const std::vector<glm::vec2> points = circuit();
    std::vector<float> along{0};
    for (std::size_t i = 1; i < points.size(); ++i)
        along.push_back(along.back() + glm::distance(points[i - 1], points[i]));

    constexpr std::size_t count = 400;
    CenterLine line{std::vector<Station>(count), along.back() / count};
    for (std::size_t i = 0, k = 0; i < count; ++i) {
        const float wanted = line.spacing * static_cast<float>(i);
        while (along[k + 1] < wanted) ++k;
        line.stations[i].position = glm::mix(points[k], points[k + 1], (wanted - along[k]) / (along[k + 1] - along[k]));
    }
    for (std::size_t i = 0; i < count; ++i) {
        Station& station = line.stations[i];
        const glm::vec2 in = station.position - line.stations[(i + count - 1) % count].position;
        const glm::vec2 out = line.stations[(i + 1) % count].position - station.position;
        station.forward = glm::normalize(in + out);
        station.curvature = glm::dot(out - in, station.left()) / (line.spacing * line.spacing);
    }
    return line;
}

void smooth_loop(std::vector<float>& values, int passes) {
    const std::size_t count = values.size();
    for (int pass = 0; pass < passes; ++pass) {
        const std::vector<float> old = values;
        for (std::size_t i = 0; i < count; ++i)
            values[i] = (old[(i + count - 1) % count] + 2 * old[i] + old[(i + 1) % count]) / 4;
    }
}

std::size_t sample_near(float coordinate) {
    return static_cast<std::size_t>(std::lround(std::clamp(coordinate, 0.0f, land_size) / land_cell));
}

/// The road's height at each station.
std::vector<float> road_profile(const CenterLine& line, const Land& land) {
    std::vector<float> heights;
    for (const Station& station : line.stations)
        heights.push_back(land[sample_near(station.position.y) * land_samples + sample_near(station.position.x)]);
    smooth_loop(heights, 20);

    // Midway between the highest road that only cuts and the lowest that only fills, neither of which is too steep.
    constexpr float steepest = 0.13f;
    std::vector<float> profile;
    for (std::size_t i = 0; i < heights.size(); ++i) {
        float cut = heights[i], filled = heights[i];
        for (std::size_t k = 0; k < heights.size(); ++k) {
            const float rise = steepest * std::abs(line.lead(line.spacing * static_cast<float>(i),
                                                             line.spacing * static_cast<float>(k)));
            cut = std::min(cut, heights[k] + rise);
            filled = std::max(filled, heights[k] - rise);
        }
        profile.push_back((cut + filled) / 2);
    }
    smooth_loop(profile, 30);
    return profile;
}

/// Each station spreads its own banked plane over the land with a Gaussian weight. The weighted mean is a road with no
/// creases, and the sum of the weights tells how far away that road is.
void lay_road(const CenterLine& line, Land& land) {
    constexpr float spread = 6, reach = 6 * spread, level_width = barrier_offset + 2.5f, bank_width = 30;
    const auto weight = [](float distance) { return std::exp(-distance * distance / (2 * spread * spread)); };
    const auto coordinate = [](std::size_t sample) { return static_cast<float>(sample) * land_cell; };

    const std::vector<float> profile = road_profile(line, land);
    std::vector<float> banks;
    for (const Station& station : line.stations) banks.push_back(std::clamp(-5 * station.curvature, -0.12f, 0.12f));
    smooth_loop(banks, 20);

    std::vector<float> weights(land.size()), sums(land.size()), weights_x(land_samples);
    for (std::size_t i = 0; i < profile.size(); ++i) {
        const glm::vec2 center = line.stations[i].position, slope = line.stations[i].left() * banks[i];
        const std::size_t first = sample_near(center.x - reach), last = sample_near(center.x + reach);
        for (std::size_t x = first; x <= last; ++x) weights_x[x] = weight(coordinate(x) - center.x);
        for (std::size_t z = sample_near(center.y - reach); z <= sample_near(center.y + reach); ++z) {
            const float weight_z = weight(coordinate(z) - center.y);
            for (std::size_t x = first; x <= last; ++x) {
                const float height = profile[i] + glm::dot(slope, glm::vec2(coordinate(x), coordinate(z)) - center);
                weights[z * land_samples + x] += weights_x[x] * weight_z;
                sums[z * land_samples + x] += weights_x[x] * weight_z * height;
            }
        }
    }

    const float weight_on_line = spread * std::sqrt(support::tau) / line.spacing;
    for (std::size_t i = 0; i < land.size(); ++i) {
        if (weights[i] == 0) continue;
        const float distance = spread * std::sqrt(std::max(-2 * std::log(weights[i] / weight_on_line), 0.0f));
        // Swells give the suspension work on the road, and more on the verges.
        const float swell =
            std::sin(coordinate(i % land_samples) * 0.5f) * std::sin(coordinate(i / land_samples) * 0.4f);
        const float road = sums[i] / weights[i] + swell * (0.025f + 0.05f * glm::smoothstep(8.0f, 10.0f, distance));
        land[i] = glm::mix(road, land[i], glm::smoothstep(level_width, bank_width, distance));
    }
}

/// An upright box that stands between two points, and reaches into the ground however that slopes.
graze::Obb3 panel(const Track& track, glm::vec2 from, glm::vec2 to, float thickness, float height) {
    constexpr float footing = 2;
    const glm::vec3 foot = track.on_ground((from + to) / 2.0f);
    return {foot + glm::vec3(0, (height - footing) / 2, 0),
            glm::vec3(thickness, height + footing, glm::distance(from, to)) / 2.0f, facing(to - from)};
}

void add_barriers(Track& track) {
    // In a bend, boxes that met only at their middles would leave a notch on the outside.
    constexpr float overlap = 0.05f;
    const std::vector<Station>& stations = track.line.stations;
    for (const float offset : {barrier_offset, -barrier_offset}) {
        for (std::size_t i = 0; i < stations.size(); ++i) {
            const std::size_t before_start = stations.size() - i;
            if (offset < 0 && before_start > 14 && before_start <= 17) continue;
            graze::Obb3 box =
                panel(track, stations[i].beside(offset), stations[(i + 1) % stations.size()].beside(offset),
                      barrier_thickness, barrier_height);
            box.half_extents.z += overlap;
            track.barriers.push_back(box);
        }
    }
}

} // namespace

Station CenterLine::at(float along) const {
    const float place = glm::mod(along, length()) / spacing;
    const auto index = static_cast<std::size_t>(place);
    const Station &a = stations[index % stations.size()], &b = stations[(index + 1) % stations.size()];
    const float share = glm::fract(place);
    return {glm::mix(a.position, b.position, share), glm::normalize(glm::mix(a.forward, b.forward, share)),
            glm::mix(a.curvature, b.curvature, share)};
}

TrackPlace CenterLine::locate(glm::vec2 point) const {
    const auto nearest = std::ranges::min_element(stations, {}, [&](const Station& station) {
        return glm::dot(point - station.position, point - station.position);
    });
    const glm::vec2 away = point - nearest->position;
    const float along = static_cast<float>(nearest - stations.begin()) * spacing + glm::dot(away, nearest->forward);
    return {glm::mod(along, length()), glm::dot(away, nearest->left())};
}

float CenterLine::lead(float from, float to) const { return std::remainder(to - from, length()); }

glm::vec3 Track::on_ground(glm::vec2 point) const {
    return {point.x, ground.sample_smooth(glm::clamp(point, 0.0f, land_size))->height, point.y};
}

float Track::checkpoint_along(std::size_t index) const {
    return line.length() * static_cast<float>(index) / checkpoint_count;
}

Track build_track(Land land) {
    CenterLine line = center_line();
    lay_road(line, land);
    const auto ground = graze::HeightField::from_samples(land, land_samples, land_samples, glm::vec2(land_cell));
    if (!ground) throw std::runtime_error(ground.error().message);

    Track track{std::move(line), *ground, {}, {}};
    add_barriers(track);
    for (std::size_t i = 0; i < checkpoint_count; ++i) {
        const Station station = track.line.at(track.checkpoint_along(i));
        track.checkpoints.push_back(
            panel(track, station.beside(-barrier_offset), station.beside(barrier_offset), 0.2f, barrier_height));
    }
    return track;
}

graze::Rotation3 facing(glm::vec2 direction) {
    return graze::Rotation3::from_axis_angle({0, 1, 0}, std::atan2(direction.x, direction.y));
}

} // namespace racing
