#pragma once

#include <glm/vec2.hpp>

#include <cerrno>
#include <cmath>
#include <cstring>
#include <fstream>
#include <span>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>

namespace support {

/// A picture in pixels, y down. `style` is SVG attributes, such as `fill='none'`.
class Svg {
public:
    Svg(glm::vec2 size, std::string_view background) {
        out_ << "<svg xmlns='http://www.w3.org/2000/svg' width='" << size.x << "' height='" << size.y
             << "' viewBox='0 0 " << size.x << ' ' << size.y << "' font-family='Helvetica,Arial,sans-serif' "
             << "stroke-linecap='round' stroke-linejoin='round'>\n"
             << "<rect width='100%' height='100%' fill='" << background << "'/>\n";
    }

    void begin_group(std::string_view style) { out_ << "<g " << style << ">\n"; }
    void end_group() { out_ << "</g>\n"; }

    /// Until `end_panel`, coordinates start at `corner`, and nothing shows beyond `size`.
    void begin_panel(glm::vec2 corner, glm::vec2 size) {
        out_ << "<svg x='" << corner.x << "' y='" << corner.y << "' width='" << size.x << "' height='" << size.y
             << "'>\n";
    }
    void end_panel() { out_ << "</svg>\n"; }

    void polygon(std::span<const glm::vec2> points, std::string_view style = "") { path(points, "Z", style); }
    void polyline(std::span<const glm::vec2> points, std::string_view style = "") { path(points, "", style); }

    void line(glm::vec2 from, glm::vec2 to, std::string_view style = "") {
        const glm::vec2 ends[] = {from, to};
        polyline(ends, style);
    }

    void rectangle(glm::vec2 from, glm::vec2 to, std::string_view style = "") {
        const glm::vec2 corners[] = {from, {to.x, from.y}, to, {from.x, to.y}};
        polygon(corners, style);
    }

    void circle(glm::vec2 center, float radius, std::string_view style = "") {
        out_ << "<circle cx='" << tenths(center.x) << "' cy='" << tenths(center.y) << "' r='" << tenths(radius) << "' "
             << style << "/>\n";
    }

    void text(glm::vec2 at, std::string_view words, std::string_view style = "") {
        out_ << "<text x='" << tenths(at.x) << "' y='" << tenths(at.y) << "' " << style << '>';
        for (const char letter : words) {
            if (letter == '<') out_ << "&lt;";
            else if (letter == '&') out_ << "&amp;";
            else out_ << letter;
        }
        out_ << "</text>\n";
    }

    /// Throws std::runtime_error, with the cause, if the file cannot be written.
    void save(const std::string& path) const {
        std::ofstream file(path, std::ios::binary);
        file << out_.str() << "</svg>\n";
        file.close();
        if (!file) throw std::runtime_error("cannot write " + path + ": " + std::strerror(errno));
    }

private:
    static float tenths(float x) { return std::round(x * 10) / 10; }

    void path(std::span<const glm::vec2> points, std::string_view ending, std::string_view style) {
        out_ << "<path d='";
        char separator = 'M';
        for (const glm::vec2& point : points) {
            out_ << separator << tenths(point.x) << ',' << tenths(point.y);
            separator = ' ';
        }
        out_ << ending << "' " << style << "/>\n";
    }

    std::ostringstream out_;
};

} // namespace support
