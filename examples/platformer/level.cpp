#include "platformer/level.hpp"

#include "platformer/art.hpp"

#include <algorithm>
#include <optional>

namespace platformer {
namespace {

constexpr std::string_view meadow_text = R"(



                                                   ###                                                    o o o
                                                   ###
                                                   ####                                                      s
                                                   ####                                                /########34
                                          C o o    ####                                             C /###########34  G
                                        ########===####                                         :  #####################
                                v    oo ########   ####                                         :o #####################
                                    ====######## o ####                  oo          ooo        :  #####################
               o o o                    ########===####           v      ===T=                  :o #####################
   oo                      ooo      oo  ########   ###                      L   o               :  #####################
  ====            s                ==== ######## o             o  o  o      L                   :  #####################
            12######\                   ########===                         L       oo          :  #####################
   P  o o 12#########\           ^     o########     o o  t               C LR               ^  H  #####################
###########################   ##############################H----------  ###############################################
###########################   ##############################             ###############################################
###########################   ##############################             ###############################################
###########################   ##############################             ###############################################
)";

/// A breaking wave of stone, from its left foot: a ramp, a bowl, and a crest that hangs over the bowl.
std::vector<Vec2> rock_at(Vec2 foot) {
    std::vector<Vec2> outline{{0, 0},     {28, -20},  {50, -37},  {68, -40},  {80, -28},  {94, -16},  {114, -10},
                              {136, -12}, {152, -22}, {156, -36}, {148, -47}, {134, -51}, {118, -50}, {114, -57},
                              {138, -68}, {166, -66}, {188, -50}, {206, -28}, {228, 0}};
    for (Vec2& point : outline) point += foot;
    return outline;
}

std::optional<Kind> kind_of(char letter) {
    switch (letter) {
    case 'P': return Kind::player;
    case 's': return Kind::snail;
    case 'v': return Kind::bat;
    case 't': return Kind::turret;
    case '^': return Kind::spikes;
    case 'H': return Kind::platform;
    case 'o': return Kind::coin;
    case 'C': return Kind::checkpoint;
    case 'G': return Kind::goal;
    default: return std::nullopt;
    }
}

using Lines = std::vector<std::string_view>;

Lines lines_of(std::string_view text) {
    Lines lines;
    while (!text.empty()) {
        lines.push_back(text.substr(0, text.find('\n')));
        text.remove_prefix(std::min(lines.back().size() + 1, text.size()));
    }
    return lines;
}

Vec2 track_from(const Lines& lines, std::size_t column, std::size_t row) {
    const auto is = [&](char letter, std::size_t x, std::size_t y) {
        return x < lines[y].size() && lines[y][x] == letter;
    };
    std::size_t right = 0, rise = 0;
    while (is('-', column + right + 1, row)) ++right;
    while (rise < row && is(':', column, row - rise - 1)) ++rise;
    return Vec2(right, rise) * Vec2(tile_size, -tile_size);
}

Actor actor_in(const Lines& lines, std::size_t column, std::size_t row, Kind kind) {
    const Vec2 corner = Vec2(column, row) * tile_size;
    const Vec2 size = frames_of(kind)[0].size();
    Actor actor{.kind = kind, .position = corner + tile_size / 2, .facing = is_enemy(kind) ? -1.0f : 1.0f};
    if (kind == Kind::platform) {
        actor.position = corner + size / 2.0f;
        actor.travel = track_from(lines, column, row);
    } else if (kind != Kind::coin) {
        actor.position.y = corner.y + tile_size - size.y / 2;
    }
    actor.home = actor.position;
    return actor;
}

} // namespace

char Level::tile_at(Vec2 point) const {
    if (point.x < 0 || point.y < 0 || point.x >= size().x || point.y >= size().y) return ' ';
    return tiles[static_cast<std::size_t>(point.y / tile_size) * columns +
                 static_cast<std::size_t>(point.x / tile_size)];
}

const GroundTile* ground_tile(char letter) {
    for (const GroundTile& tile : ground_tiles)
        if (tile.letter == letter) return &tile;
    return nullptr;
}

graze::Result<Level> read_level(std::string_view text) {
    const Lines lines = lines_of(text);
    Level level{.rows = lines.size()};
    for (const std::string_view line : lines) level.columns = std::max(level.columns, line.size());
    level.tiles.assign(level.columns * level.rows, ' ');

    int players = 0;
    for (std::size_t row = 0; row < lines.size(); ++row) {
        for (std::size_t column = 0; column < lines[row].size(); ++column) {
            const char letter = lines[row][column];
            if (ground_tile(letter) || letter == plank_tile || is_ladder(letter)) {
                level.tiles[row * level.columns + column] = letter;
            } else if (const std::optional<Kind> kind = kind_of(letter)) {
                level.actors.push_back(actor_in(lines, column, row, *kind));
                if (kind == Kind::player && ++players == 1) std::swap(level.actors.front(), level.actors.back());
            } else if (letter == 'R') {
                level.rocks.push_back(rock_at(Vec2(column, row + 1) * tile_size));
            } else if (letter != ' ' && letter != '-' && letter != ':') {
                return graze::Error{graze::ErrorCode::unsupported, "the level has a letter that means nothing", row};
            }
        }
    }
    if (players != 1) return graze::Error{graze::ErrorCode::wrong_count, "a level needs exactly one player, P"};
    return level;
}

Level meadow() { return *read_level(meadow_text.substr(1)); }

} // namespace platformer
