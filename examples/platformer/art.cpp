#include "platformer/art.hpp"

#include <array>
#include <sstream>
#include <string>

namespace platformer {
namespace {

// A sheet has its frames side by side, with a space between them. A letter is a colour, and a dot is clear.

constexpr const char* player_art = R"(
.....k.....k.... .....k.....k.... .....k.....k.... .....k.....k.... .....k.....k.... ....k......k.... ....k......k....
....kok...kok... ....kok...kok... ....kok...kok... ....kok...kok... ....kok...kok... ...kok....kok... ...kok....kok...
....ksokkkosk... ....ksokkkosk... ....ksokkkosk... ....ksokkkosk... ....ksokkkosk... .k.kOokkkkoOk... ...kOokkkkoOk.k.
....koooooook... ....koooooook... ....koooooook... ....koooooook... ....koooooook... kskkooooooook... ...kooooooookksk
...koooooooook.. ...koooooooook.. ...koooooooook.. ...koooooooook.. ...koooooooook.. kskooooooooook.. ..kooooooooooksk
...kooookookok.. ...kooookookok.. ...kooookookok.. ...kooookookok.. ...kooookookok.. kbkooooooooook.. ..kooooooooookbk
...kooookookokk. ...kooookookokk. ...kooookookokk. ...kooookookokk. ...kooookookokk. kbkOooooooooOkk. .kkOooooooooOkbk
.k.kssoossssssk. .k.kssoossssssk. .k.kssoossssssk. .k.kssoossssssk. .k.kssoossssssk. .kbkOOooooOOkksk kskkOOooooOOkbk.
kwk.kssssssskk.. kwk.kssssssskk.. kwk.kssssssskk.. kwk.kssssssskk.. kwk.kssssssskk.. ..kbkkkkkkkkbbsk ksbbkkkkkkkkbk..
kwwk.kbbbbbkkkkk kwwk.kbbbbbkkkkk kwwk.kbbbbbkkkkk kwwk.kbbbbbkkkkk kwwk.kbbbbbkkkkk ...kbbbbbbbbkkk. .kkkbbbbbbbbk...
kowokBbbbssgggyk kowokBbbbssgggyk kowokBbbbssgggyk kowokBbbbssgggyk kowokBbbbssgggyk ....kbbkkbbk.... ....kbbkkbbk....
.koookBbbkkGkkkk .koookBbbkkGkkkk .koookBbbkkGkkkk .koookBbbkkGkkkk .koookBbbkkGkkkk ....kBkookBk.... ....kBkookBk....
..kkkkbbbbkkk... ..kkkkbbbbkkk... ..kkkkbbbbkkk... ..kkkkbbbbkkk... ..kkkkbbbbkkk... ...kOBkookBk.... ....kBkookBOk...
.....kBkBBk..... ...kOBBkkBOk.... ....kBBkkBBk.... .....kBBBk...... ...kOBBkBBk..... ...kkkkwwkBk.... ....kBkwwkkkk...
.....kOkkOOk.... ...kkkk..kOk.... ...kOOk..kOOk... ......kOOk...... ...kkkk.kOOk.... ......kwwkOOk... ...kOOkwwk......
.....kkkkkkk.... ..........k..... ...kkk....kkk... ......kkkk...... ........kkkk.... .......kkkkkk... ...kkkkkk.......
)";

constexpr const char* snail_art = R"(
................ ................
................ ................
................ ................
...kkkkk........ ................
..kpppppk...kk.. ...kkkkk.....kk.
.kpqqqqppk.kwkk. ..kpppppk...kwkk
kpqppppqpPkkwwk. .kpqqqqppk..kwwk
kpqpPPppqPk.kk.. kpqppppqpPk..kk.
kpppPqppqPk.ky.. kpqpPPppqPk.ky..
kPppPpppPPkkyyk. kpppPqppqPkkyyk.
kPppPPPPPpkyyyyk kPppPpppPPkyyyyk
.kPpppppPkyyyyyk kPppPPPPPpkyyyyk
..kPPPPPkyyyyRk. .kPpppppPkyyyyRk
.kykkkkkyyyyyk.. ..kPPPPPkyyyyyk.
kYYYYYYYYYYYYk.. .kYkkkkkYYYYYk..
.kkkkkkkkkkkk... ..kkkkkkkkkkk...
)";

constexpr const char* bat_art = R"(
k......................k ........................
kk....................kk ........................
kpkk................kkpk ........................
kpppkk...k....k...kkpppk .........k....k.........
kPppppk.kPk..kPk.kppppPk ........kPk..kPk........
.kPppppkkPPkkPPkkppppPk. ........kPPkkPPk........
.kPPppppPPPPPPPPppppPPk. .....kkkPPPPPPPPkkk.....
..kkPppPPyPPPPyPPppPkk.. ...kkpppPyPPPPyPpppkk...
....kPPkPPPPPPPPkPPk.... ..kppppPPPPPPPPPPppppk..
.....kk.kPwPPwPk.kk..... .kpppppkkPwPPwPkkpppppk.
.........kkkkkk......... .kpppPk..kkkkkk..kPpppk.
........................ kppPkk............kkPppk
........................ kpPk................kPpk
........................ kPk..................kPk
........................ kk....................kk
........................ ........................
)";

constexpr const char* turret_art = R"(
................ ................
................ ................
................ ................
....kkkkk....... ....kkkkk.......
...kgwwggk...... ...kgwwggk......
..kgwgggggk..... ..kgwgggggk.....
.kggggkkkggk.... .kggggrrrggk....
.kggggkbkggk.... .kggggryrggk....
.kggggkkkggkkkkk .kggggrrrggkkk..
.kGggggggGkgggGk .kGggggggGkgrk..
.kGGgggggGkGGGGk .kGGgggggGkryk..
.kGGGGGGGGkGGGGk .kGGGGGGGGkGrk..
..kGGGGGGGGkkkkk ..kGGGGGGGGkkk..
..kkkkkkkkkk.... ..kkkkkkkkkk....
.kGgGGgGGgGGk... .kGgGGgGGgGGk...
.kkkkkkkkkkkk... .kkkkkkkkkkkk...
)";

constexpr const char* spikes_art = R"(
...k.......k....
...k.......k....
..kwk.....kwk...
..kwk.....kwk...
..kwGk....kwGk..
.kwgGk...kwgGk..
.kwgGGk..kwgGGk.
kwggGGGkkwggGGGk
)";

constexpr const char* platform_art = R"(
.kkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkk.
kwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwk
kgyyykkkyyykkkyyykkkyyykkkyyykkkyyykkkyyykkkyygk
kgyykkkyyykkkyyykkkyyykkkyyykkkyyykkkyyykkkyyygk
kGGGGGGGGGGGGGGGGGGGGGGGGGGGGGGGGGGGGGGGGGGGGGGk
.kkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkk.
......kGggGk........................kGggGk......
.......bwwb..........................bwwb.......
)";

constexpr const char* coin_art = R"(
...kkkk... ....kk.... ....kk.... ....kk....
..kyyyyk.. ...kyyk... ...kwyk... ...kyyk...
.kywwyyYk. ..kywyYk.. ...kwyk... ..kYywyk..
kywyYYyyYk ..kwyYYk.. ...kwYk... ..kYYywk..
kywyYyyyYk ..kwyYYk.. ...kyYk... ..kYYywk..
kyyyYyyyYk ..kyyYYk.. ...kyYk... ..kYYyyk..
kyyyYyyyYk ..kyyYYk.. ...kyYk... ..kYYyyk..
.kyyyyyYk. ..kyyyYk.. ...kyYk... ..kYyyyk..
..kYYYYk.. ...kYYk... ...kYYk... ...kYYk...
...kkkk... ....kk.... ....kk.... ....kk....
)";

constexpr const char* checkpoint_art = R"(
....kk.... ....kk....
..kkGGkk.. ..kkGGkk..
.kGGGGGGk. .kGGGGGGk.
.kPPPPPPk. .koyyyyok.
.kPPGGPPk. .koywwyok.
.kPPGGPPk. .koywwyok.
.kPPPPPPk. .koyyyyok.
.kGGGGGGk. .kGGGGGGk.
..kkGGkk.. ..kkGGkk..
...kgGk... ...kgGk...
...kgGk... ...kgGk...
...kgGk... ...kgGk...
...kgGk... ...kgGk...
...kgGk... ...kgGk...
...kgGk... ...kgGk...
...kgGk... ...kgGk...
...kgGk... ...kgGk...
...kgGk... ...kgGk...
..kggGGk.. ..kggGGk..
.kkkkkkkk. .kkkkkkkk.
)";

constexpr const char* goal_art = R"(
.kk............. .kk.............
kyyk............ kyyk............
kyYk............ kyYk............
kwGkkkk...kkk... kwGkkkkkkk...kkk
kwGkrrrkkkrrrkkk kwGkrrrwwwkkkwwk
kwGkrrrwwwrrrwwk kwGkrrrwwwrrrwwk
kwGkrrrwwwrrrwwk kwGkrrrwwwrrrwwk
kwGkwwwwwwwwwwwk kwGkwwwrrrrrrrrk
kwGkwwwrrrwwwrrk kwGkwwwrrrwwwrrk
kwGkwwwrrrwwwrrk kwGkwwwrrrwwwrrk
kwGkrrrrrrrrrrrk kwGkrrrwwwwwwwwk
kwGkrrrwwwrrrwwk kwGkrrrwwwrrrwwk
kwGkrrrwwwrrrwwk kwGkrrrwwwrrrwwk
kwGkkkkwwwkkkwwk kwGkkkkkkkrrrkkk
kwGk...kkk...kkk kwGk......kkk...
kwGk............ kwGk............
kwGk............ kwGk............
kwGk............ kwGk............
kwGk............ kwGk............
kwGk............ kwGk............
kwGk............ kwGk............
kwGk............ kwGk............
kwGk............ kwGk............
kwGk............ kwGk............
kwGk............ kwGk............
kwGk............ kwGk............
kwGk............ kwGk............
kwGk............ kwGk............
)";

constexpr const char* player_bullet_art = R"(
.yy.
ywwy
ywwy
.yy.
)";

constexpr const char* enemy_bullet_art = R"(
.RR.
RrwR
RrrR
.RR.
)";

/// As 0xRRGGBBAA. A capital is the darker shade.
std::uint32_t color_of(char letter) {
    switch (letter) {
    case 'k': return 0x221c35ff;
    case 'w': return 0xffffffff;
    case 's': return 0xffe9c9ff;
    case 'g': return 0xb8c4d6ff;
    case 'G': return 0x6b7694ff;
    case 'o': return 0xf58a2eff;
    case 'O': return 0xb8541fff;
    case 'y': return 0xffd83dff;
    case 'Y': return 0xd99a1eff;
    case 'r': return 0xf0443cff;
    case 'R': return 0x9e2238ff;
    case 'q': return 0xe9b0f5ff;
    case 'p': return 0xb05cd6ff;
    case 'P': return 0x613a8fff;
    case 'b': return 0x3f9bf0ff;
    case 'B': return 0x2a5bb8ff;
    default: return 0;
    }
}

std::vector<Picture> cut(const char* sheet) {
    std::vector<Picture> frames;
    std::istringstream lines(sheet);
    for (std::string line; std::getline(lines, line);) {
        std::istringstream rows(line);
        std::size_t index = 0;
        for (std::string row; rows >> row; ++index) {
            if (index == frames.size()) frames.push_back({.width = row.size()});
            Picture& frame = frames[index];
            ++frame.height;
            for (const char letter : row)
                for (const int shift : {24, 16, 8, 0})
                    frame.rgba.push_back(static_cast<std::uint8_t>(color_of(letter) >> shift));
        }
    }
    return frames;
}

} // namespace

const std::vector<Picture>& frames_of(Kind kind) {
    static const std::array<std::vector<Picture>, kind_count> sprites{
        cut(player_art), cut(snail_art),         cut(bat_art),         cut(turret_art),
        cut(spikes_art), cut(platform_art),      cut(coin_art),        cut(checkpoint_art),
        cut(goal_art),   cut(player_bullet_art), cut(enemy_bullet_art)};
    return sprites[static_cast<std::size_t>(kind)];
}

} // namespace platformer
