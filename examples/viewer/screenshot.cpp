#include "viewer/screenshot.hpp"

#include "viewer/gl.hpp"

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#include <stb_image_write.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <vector>

namespace viewer {
namespace {

[[noreturn]] void fail_to_write(const std::string& path) {
    throw std::runtime_error("cannot write the screenshot '" + path + "': " + std::strerror(errno));
}

} // namespace

void check_screenshot_path(const std::string& path) {
    if (!path.ends_with(".png") && !path.ends_with(".PNG"))
        throw std::runtime_error("--screenshot takes a name that ends in .png, not '" + path + "'");
    std::error_code ignored;
    const bool existed = std::filesystem::exists(std::filesystem::symlink_status(path, ignored));
    if (!std::ofstream(path, std::ios::app)) fail_to_write(path);
    if (!existed) std::filesystem::remove(path, ignored);
}

void save_screenshot(const std::string& path) {
    const glm::ivec2 size = viewport_size();
    std::vector<unsigned char> pixels(3 * static_cast<std::size_t>(size.x) * static_cast<std::size_t>(size.y));
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, size.x, size.y, GL_RGB, GL_UNSIGNED_BYTE, pixels.data());

    std::ofstream file(path, std::ios::binary);
    const auto write = [](void* stream, void* data, int count) {
        static_cast<std::ofstream*>(stream)->write(static_cast<const char*>(data), count);
    };
    stbi_flip_vertically_on_write(1);
    const int encoded = stbi_write_png_to_func(write, &file, size.x, size.y, 3, pixels.data(), 3 * size.x);
    if (encoded == 0 || !file.flush()) fail_to_write(path);
}

} // namespace viewer
