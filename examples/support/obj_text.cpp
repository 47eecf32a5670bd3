#include "obj_text.hpp"

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <sstream>
#include <stdexcept>
#include <string_view>
#include <vector>

namespace support {
namespace {

using Words = std::vector<std::string>;

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

/// Statements of the format that add nothing to a solid.
constexpr std::string_view ignored[] = {"vt",  "vn",       "vp",       "vc",         "vw",       "s",     "l",
                                        "p",   "mg",       "mtllib",   "usemtl",     "maplib",   "bevel", "usemap",
                                        "lod", "c_interp", "d_interp", "shadow_obj", "trace_obj"};

constexpr std::string_view free_form[] = {"cstype", "deg", "curv", "curv2", "surf", "bmat", "step", "parm"};

std::string read_text(const std::string& path) {
    const auto refuse = [&](const std::string& cause) { throw std::runtime_error(path + ": " + cause); };
    std::error_code unknown;
    if (std::filesystem::is_directory(path, unknown)) refuse("this is a directory, not an OBJ file");
    std::ifstream file(path, std::ios::binary);
    if (!file) refuse(std::strerror(errno));

    std::string text;
    char block[4096];
    while (file.read(block, sizeof block) || file.gcount() > 0) {
        const std::string_view got(block, static_cast<std::size_t>(file.gcount()));
        text += got;
        if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
            refuse("the text is UTF-16; save it as UTF-8");
        if (got.find('\0') != got.npos) refuse("this is binary or UTF-16 data; an OBJ file is ASCII or UTF-8 text");
    }
    if (file.bad()) refuse("reading failed");
    if (text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());
    if (text.ends_with('\x1A')) text.pop_back(); // The end-of-file mark of DOS.
    if (text.find_first_not_of(" \t\r\n") == text.npos) refuse("the file is empty");
    return text;
}

/// Takes a line that ends in LF, CR or both off the front of `text`.
std::string_view take_line(std::string_view& text) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(line.size());
    if (text.starts_with('\r')) text.remove_prefix(1);
    if (text.starts_with('\n')) text.remove_prefix(1);
    return line;
}

/// Appends the words of `line` before any comment, and says whether a backslash continues it.
bool append_words(std::string_view line, Words& words) {
    std::istringstream stream{std::string(line)};
    bool continues = false;
    for (std::string word; stream >> word && !word.starts_with('#');) {
        // Names may hold a '#', and numbers cannot.
        const bool is_number = !words.empty() && (words[0] == "v" || words[0] == "f");
        const std::size_t comment = is_number ? word.find('#') : word.npos;
        word = word.substr(0, comment);
        continues = word.ends_with('\\');
        if (continues) word.pop_back();
        if (!word.empty()) words.push_back(word);
        if (comment != word.npos) break;
    }
    return continues;
}

/// In quotes, short, and safe to print.
std::string shown(const std::string& word) {
    constexpr std::size_t longest = 32;
    std::string start = word.substr(0, longest);
    std::replace_if(start.begin(), start.end(), [](char c) { return c < ' ' || c > '~'; }, '?');
    return std::string("'").append(start).append(word.size() > longest ? "...'" : "'");
}

class Checker {
public:
    explicit Checker(const std::string& path) : path_(path) {}

    /// Says whether the statement bears on the geometry.
    bool check(const Words& words, std::size_t line) {
        line_ = line;
        const auto is_one_of = [&](const auto& list) { return std::ranges::find(list, words[0]) != std::end(list); };
        if (is_one_of(ignored)) return false;
        if (is_one_of(free_form)) refuse("free-form curves and surfaces are not supported; export polygons");

        if (words[0] == "v") check_vertex(words);
        else if (words[0] == "f") check_face(words);
        else if (words[0] != "o" && words[0] != "g") refuse(shown(words[0]) + " is not an OBJ statement");
        return true;
    }

    void finish() {
        if (face_count_ == 0) throw std::runtime_error(path_ + ": there are no faces ('f' lines)");
        line_ = greatest_index_line_;
        if (greatest_index_ > vertex_count_)
            refuse("a face uses vertex " + std::to_string(greatest_index_) + ", but the file has " +
                   std::to_string(vertex_count_));
    }

private:
    [[noreturn]] void refuse(const std::string& cause) const {
        throw std::runtime_error(path_ + ":" + std::to_string(line_) + ": " + cause);
    }

    void check_number(const std::string& word) const {
        if (word.find(',') != word.npos)
            refuse(shown(word) + " has a comma; OBJ puts a point in a number, and spaces between numbers");
        char* end = nullptr;
        const float value = std::strtof(word.c_str(), &end);
        if (*end != '\0' || word.find_first_of("xX") != word.npos) refuse(shown(word) + " is not a number");
        if (!std::isfinite(value)) refuse(shown(word) + " is not a finite single-precision number");
    }

    void check_vertex(const Words& words) {
        for (std::size_t i = 1; i < words.size(); ++i) check_number(words[i]);
        const std::size_t count = words.size() - 1;
        if (count < 3 || count == 5 || count > 7)
            refuse("a vertex is x y z, then perhaps a weight or a colour; the count of numbers here is " +
                   std::to_string(count));
        ++vertex_count_;
    }

    void check_face(const Words& words) {
        for (std::size_t i = 1; i < words.size(); ++i) check_corner(words[i]);
        if (words.size() < 4) refuse("a face needs 3 vertices, and this has " + std::to_string(words.size() - 1));
        ++face_count_;
    }

    void check_corner(const std::string& word) {
        int index = 0;
        const char* const last = word.data() + std::min(word.find('/'), word.size());
        const auto [end, error] = std::from_chars(word.data() + (word.starts_with('+') ? 1 : 0), last, index);
        if (error != std::errc{} || end != last || word.find_first_not_of("0123456789+-/") != word.npos)
            refuse(shown(word) + " is not a vertex index");
        if (index == 0) refuse("a face uses vertex 0, but OBJ counts from 1");
        if (index < -vertex_count_)
            refuse("a face uses vertex " + std::to_string(index) + ", but only " + std::to_string(vertex_count_) +
                   " come before it");
        if (index > greatest_index_) {
            greatest_index_ = index;
            greatest_index_line_ = line_;
        }
    }

    std::string path_;
    std::size_t line_ = 0;
    std::size_t face_count_ = 0;
    std::size_t greatest_index_line_ = 0;
    long long vertex_count_ = 0;
    long long greatest_index_ = 0;
};

} // namespace

std::string read_checked_obj(const std::string& path) {
    const std::string text = read_text(path);
    Checker checker(path);
    std::string checked;
    std::size_t line = 0;
    for (std::string_view rest = text; !rest.empty();) {
        const std::size_t first_line = ++line;
        Words words;
        while (append_words(take_line(rest), words) && !rest.empty()) ++line;
        if (words.empty() || !checker.check(words, first_line)) continue;

        checked.append(words[0]).append(" ");
        for (std::size_t i = 1; i < words.size(); ++i) checked.append(i > 1 ? " " : "").append(words[i]);
        checked += '\n';
    }
    checker.finish();
    return checked;
}

} // namespace support
