#include "land.hpp"

#include <support/random.hpp>

#include <glm/common.hpp>

#include <algorithm>
#include <stdexcept>

namespace racing {
namespace {

/// Where a sample of the land falls between two samples of a coarser or finer grid.
struct Between {
    std::size_t before;
    std::size_t after;
    float share;
};

std::vector<Between> spread_over(std::size_t count, bool is_eased) {
    std::vector<Between> places;
    for (std::size_t i = 0; i < land_samples; ++i) {
        const std::size_t scaled = i * (count - 1);
        const std::size_t before = scaled / (land_samples - 1);
        const float share = static_cast<float>(scaled % (land_samples - 1)) / (land_samples - 1);
        places.push_back(
            {before, std::min(before + 1, count - 1), is_eased ? glm::smoothstep(0.0f, 1.0f, share) : share});
    }
    return places;
}

/// Adds a grid of `height(index)`, stretched to fit. Easing hides the creases of a coarse one.
template <class Height>
void add_layer(Land& land, std::size_t columns, std::size_t rows, bool is_eased, Height height) {
    const std::vector<Between> along_x = spread_over(columns, is_eased);
    float* sample = land.data();
    for (const Between& z : spread_over(rows, is_eased)) {
        for (const Between& x : along_x) {
            const auto in_row = [&](std::size_t row) {
                return glm::mix(height(row * columns + x.before), height(row * columns + x.after), x.share);
            };
            *sample++ += glm::mix(in_row(z.before), in_row(z.after), z.share);
        }
    }
}

} // namespace

Land rolling_hills() {
    struct Octave {
        std::size_t side;
        float relief;
    };
    Land land(land_samples * land_samples);
    support::Random random(11);
    for (const Octave octave : {Octave{9, 42}, Octave{21, 14}, Octave{53, 3}}) {
        std::vector<float> heights(octave.side * octave.side);
        for (float& height : heights) height = random.between(0.0f, octave.relief);
        add_layer(land, octave.side, octave.side, true, [&](std::size_t i) { return heights[i]; });
    }
    return land;
}

Land land_from(const support::HeightMap& image) {
    if (image.samples.empty()) throw std::runtime_error("the image has no pixels");

    constexpr float relief = 70;
    const auto range = std::ranges::minmax(image.samples);
    const float scale = relief / static_cast<float>(std::max(range.max - range.min, 1));
    Land land(land_samples * land_samples);
    add_layer(land, image.columns, image.rows, false,
              [&](std::size_t i) { return static_cast<float>(image.samples[i] - range.min) * scale; });
    return land;
}

} // namespace racing
