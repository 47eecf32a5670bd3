#include "obj_file.hpp"

#include "read_bytes.hpp"

#include <tiny_obj_loader.h>

#include <algorithm>
#include <cmath>
#include <sstream>
#include <stdexcept>
#include <string_view>

namespace support {
namespace {

constexpr std::size_t all = std::string_view::npos;
constexpr std::string_view digits = "0123456789", blanks = " \t\x1A";

struct Reading {
    std::string path;
    ObjFile file{};
    std::vector<std::size_t> vertex_lines{}, face_lines{};

    [[noreturn]] void refuse(std::size_t line, std::string cause) const {
        std::replace_if(cause.begin(), cause.end(), [](char c) { return c < ' ' || c > '~'; }, '?');
        throw std::runtime_error(path + ":" + std::to_string(line) + ": " + cause);
    }
};

/// Takes up to `most` characters of `set` off the front of `text`, and counts them.
std::size_t skip(std::string_view& text, std::string_view set, std::size_t most = all) {
    const std::size_t count = std::min({text.find_first_not_of(set), text.size(), most});
    text.remove_prefix(count);
    return count;
}

std::string_view take_until(std::string_view& text, std::string_view set) {
    const std::string_view front = text.substr(0, text.find_first_of(set));
    text.remove_prefix(front.size());
    return front;
}

/// A comment may follow a digit at once. Names may hold a '#', and so does "-1.#IND", which is no number.
std::string_view take_word(std::string_view& line) {
    const std::string_view word = take_until(line, blanks);
    const std::size_t mark = word.find_first_not_of("0123456789+-./eE");
    if (mark == all || word[mark] != '#' || mark == 0 || word[mark - 1] == '.') return word;
    line = {};
    return word.substr(0, mark);
}

bool is_number(std::string_view word) {
    skip(word, "+-", 1);
    const std::size_t whole = skip(word, digits);
    skip(word, ".", 1);
    if (whole + skip(word, digits) == 0) return false;
    if (skip(word, "eE", 1) == 0) return word.empty();
    skip(word, "+-", 1);
    return skip(word, digits, 3) > 0 && word.empty();
}

bool is_index(std::string_view word) {
    skip(word, "+-", 1);
    return skip(word, digits, 9) > 0 && (word.empty() || word[0] == '/');
}

/// tinyobjloader reports nothing: it reads a misspelt or missing number as 0, takes a comment or a backslash for a
/// number, and passes over a misspelt `v`, which shifts every later index. This keeps those from it.
std::string screened(std::string_view text, Reading& reading) {
    std::string kept;
    std::vector<std::string_view> words;
    for (std::size_t line = 1; !text.empty(); ++line) {
        std::string_view rest = take_until(text, "\r\n");
        text.remove_prefix(text.starts_with("\r\n") ? 2 : text.empty() ? 0 : 1);
        if (rest.starts_with("\xEF\xBB\xBF")) rest.remove_prefix(3);
        const std::size_t earlier = words.size();
        while (skip(rest, blanks), !rest.empty() && rest[0] != '#') words.push_back(take_word(rest));
        if (words.size() > earlier && words.back().ends_with('\\')) {
            words.back().remove_suffix(1);
            if (words.back().empty()) words.pop_back();
            if (!text.empty()) continue;
        }
        if (words.empty()) continue;

        const auto require = [&](bool holds, std::string_view word, const char* fault) {
            if (!holds) reading.refuse(line, std::string("'").append(word.substr(0, 32)).append("' ").append(fault));
        };
        const std::string_view key = words[0];
        const std::size_t count = words.size() - 1;
        const auto is_letter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); };
        require(std::ranges::all_of(key.substr(0, 2), is_letter) ? key != "V" && key != "F" : key.ends_with("_interp"),
                key, "is not an OBJ statement, in ASCII or UTF-8 text");
        require(key != "surf" && key != "call", key, "adds a free-form surface or another file; export polygons");
        if (key == "v") {
            for (std::size_t i = 1; i <= count; ++i)
                require(is_number(words[i]), words[i], "is not a number such as -1.5 or 2e-3");
            require(count >= 3 && count != 5 && count <= 7, key, "takes x y z, then perhaps a weight or a colour");
            reading.vertex_lines.push_back(line);
        } else if (key == "f") {
            for (std::size_t i = 1; i <= count; ++i) require(is_index(words[i]), words[i], "is not a vertex index");
            require(count >= 3, key, "takes at least 3 vertices");
            reading.face_lines.push_back(line);
        }
        kept.append(key).append(" ");
        for (std::size_t i = 1; i <= count; ++i) kept.append(i > 1 ? " " : "").append(words[i]);
        kept += '\n';
        words.clear();
    }
    return kept;
}

// Its other interfaces give no line, limit a face to 255 corners, and do not tell an `o` from a `g`.
tinyobj::callback_t callbacks() {
    tinyobj::callback_t on;
    on.vertex_cb = [](void* state, float x, float y, float z, float) {
        Reading& reading = *static_cast<Reading*>(state);
        if (!std::isfinite(x) || !std::isfinite(y) || !std::isfinite(z))
            reading.refuse(reading.vertex_lines[reading.file.vertices.size()], "a number is too large for a float");
        reading.file.vertices.emplace_back(x, y, z);
    };
    on.index_cb = [](void* state, tinyobj::index_t* corners, int count) {
        Reading& reading = *static_cast<Reading*>(state);
        ObjFile::Face face{{}, reading.face_lines[reading.file.faces.size()]};
        for (int i = 0; i < count; ++i) {
            const int index = corners[i].vertex_index;
            const auto vertex = index < 0 ? std::ssize(reading.file.vertices) + index : index - 1;
            if (vertex < 0 || vertex >= std::ssize(reading.vertex_lines))
                reading.refuse(face.line, "a face uses vertex " + std::to_string(index) + ", but the file has 1 to " +
                                              std::to_string(reading.vertex_lines.size()));
            face.corners.push_back(static_cast<std::uint32_t>(vertex));
        }
        reading.file.faces.push_back(std::move(face));
    };
    on.object_cb = [](void* state, const char* name) {
        ObjFile& file = static_cast<Reading*>(state)->file;
        file.objects.push_back({name, file.faces.size()});
    };
    on.group_cb = [](void* state, const char** names, int count) {
        ObjFile& file = static_cast<Reading*>(state)->file;
        file.groups.push_back({"", file.faces.size()});
        for (int i = 0; i < count; ++i) file.groups.back().name.append(i > 0 ? " " : "").append(names[i]);
    };
    return on;
}

} // namespace

ObjFile read_obj_file(const std::string& path) {
    Reading reading{path};
    std::istringstream text(screened(read_bytes(path), reading));
    tinyobj::LoadObjWithCallback(text, callbacks(), &reading);
    if (reading.file.faces.empty()) throw std::runtime_error(path + ": there are no faces ('f' lines)");
    return std::move(reading.file);
}

} // namespace support
