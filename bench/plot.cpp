#include "results.hpp"

#include <support/svg.hpp>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>

namespace bench {
namespace {

constexpr float left = 64, top = 44, panel_width = 160, panel_height = 180, gap = 18, row_height = 280;
constexpr float inset = 16; // Keeps the first and last size off a panel's sides.
constexpr const char* small_text = "font-size='11' fill='#5b6472' ";

/// Okabe and Ito's colours, which stay apart for the colour-blind, after a grey for the reference.
constexpr const char* palette[] = {"#8a919c", "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"};

/// A logarithmic axis.
struct Axis {
    float low = std::numeric_limits<float>::max(), high = std::numeric_limits<float>::lowest(); ///< Powers of ten.

    void include(double value) {
        low = std::min(low, static_cast<float>(std::log10(value)));
        high = std::max(high, static_cast<float>(std::log10(value)));
    }

    /// 0 at `low`, 1 at `high`.
    [[nodiscard]] float fraction(double value) const {
        return high > low ? (static_cast<float>(std::log10(value)) - low) / (high - low) : 0.5f;
    }
};

std::string short_number(double value) {
    std::ostringstream text;
    if (value >= 1e6) text << value / 1e6 << 'M';
    else if (value >= 1e3) text << value / 1e3 << 'k';
    else text << value;
    return text.str();
}

std::string short_time(double nanoseconds) {
    return nanoseconds < 1e3 ? short_number(nanoseconds) + " ns" : short_number(nanoseconds / 1e3) + " \xC2\xB5s";
}

std::string coloured(const char* attribute, std::size_t strategy) {
    return std::string(attribute) + "='" + palette[strategy % std::size(palette)] + "' ";
}

/// The panels of one league, which share their axes.
class Row {
public:
    Row(support::Svg& svg, const League& league) : svg_(svg), league_(league) {
        for (const Contest& contest : league.contests) {
            for (const auto& [size, seconds] : contest.seconds) {
                sizes_.include(size);
                for (const auto& entry : seconds) times_.include(nanoseconds(entry.second, size));
            }
        }
        times_.low = std::floor(times_.low);
        times_.high = std::floor(times_.high) + 1;
    }

    void draw(float y) {
        svg_.text({left, y + 16}, league_.name, "font-size='14' font-weight='bold'");
        glm::vec2 key(left + 110, y + 12);
        for (std::size_t i = 0; i < league_.strategies.size(); ++i) {
            svg_.circle(key, 4.5f, coloured("fill", i));
            svg_.text(key + glm::vec2(9, 4), league_.strategies[i], "font-size='12'");
            key.x += 30 + 7 * static_cast<float>(league_.strategies[i].size());
        }

        corner_ = {left, y + 48};
        for (const Contest& contest : league_.contests) {
            draw_frame(contest);
            for (std::size_t i = 0; i < league_.strategies.size(); ++i) draw_series(contest, i);
            corner_.x += panel_width + gap;
        }
    }

private:
    /// For one search, or for one box of a frame.
    [[nodiscard]] double nanoseconds(double seconds, int size) const {
        return seconds * 1e9 / (league_.times_searches() ? 1 : size);
    }
    [[nodiscard]] float x_of(int size) const {
        return corner_.x + inset + sizes_.fraction(size) * (panel_width - 2 * inset);
    }
    [[nodiscard]] float y_of(double time) const { return corner_.y + (1 - times_.fraction(time)) * panel_height; }

    void draw_frame(const Contest& contest) {
        svg_.rectangle(corner_, corner_ + glm::vec2(panel_width, panel_height), "fill='#f5f6f8'");
        svg_.text(corner_ + glm::vec2(panel_width / 2, -7), contest.scene, "font-size='12' text-anchor='middle'");
        for (auto power = static_cast<int>(times_.low); power <= static_cast<int>(times_.high); ++power) {
            const double time = std::pow(10, power);
            svg_.line({corner_.x, y_of(time)}, {corner_.x + panel_width, y_of(time)}, "stroke='#d9dde3'");
            if (corner_.x == left)
                svg_.text({left - 6, y_of(time) + 4}, short_time(time), small_text + std::string("text-anchor='end'"));
        }
        for (const auto& entry : contest.seconds)
            svg_.text({x_of(entry.first), corner_.y + panel_height + 15}, short_number(entry.first),
                      small_text + std::string("text-anchor='middle'"));
    }

    void draw_series(const Contest& contest, std::size_t strategy) {
        std::vector<glm::vec2> points;
        for (const auto& [size, seconds] : contest.seconds)
            if (const auto found = seconds.find(league_.strategies[strategy]); found != seconds.end())
                points.emplace_back(x_of(size), y_of(nanoseconds(found->second, size)));
        if (points.size() > 1) svg_.polyline(points, coloured("stroke", strategy) + "fill='none' stroke-width='2'");
        for (const glm::vec2& point : points) svg_.circle(point, 3, coloured("fill", strategy));
    }

    support::Svg& svg_;
    const League& league_;
    Axis sizes_, times_;
    glm::vec2 corner_{0};
};

} // namespace

void write_plot(const Results& results, const std::string& path) {
    std::size_t columns = 4; // Room for the title and the key.
    for (const League& league : results.leagues) columns = std::max(columns, league.contests.size());

    support::Svg svg({left + static_cast<float>(columns) * (panel_width + gap),
                      top + static_cast<float>(results.leagues.size()) * row_height - 16},
                     "#ffffff");
    svg.begin_group("fill='#1c2330'");
    svg.text({left, 26},
             "Time for each box of a frame, or for one search, against the number of boxes. Lower is faster.",
             "font-size='15'");
    float y = top;
    for (const League& league : results.leagues) {
        Row(svg, league).draw(y);
        y += row_height;
    }
    svg.end_group();
    svg.save(path);
}

} // namespace bench
