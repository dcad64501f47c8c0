#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace whorl::io {

/// A colour in sRGB.
struct Rgb {
    std::uint8_t red = 0;
    std::uint8_t green = 0;
    std::uint8_t blue = 0;

    bool operator==(const Rgb&) const = default;
};

/// Pixels in rows, from the top left.
class Image {
public:
    Image(int width, int height, Rgb colour)
        : width_(width), height_(height), pixels_(index(0, height), colour) {}

    [[nodiscard]] int width() const { return width_; }
    [[nodiscard]] int height() const { return height_; }
    [[nodiscard]] const Rgb& at(int x, int y) const { return pixels_[index(x, y)]; }
    Rgb& at(int x, int y) { return pixels_[index(x, y)]; }

private:
    [[nodiscard]] std::size_t index(int x, int y) const {
        return static_cast<std::size_t>(y) * width_ + x;
    }

    int width_;
    int height_;
    std::vector<Rgb> pixels_;
};

/// The bytes of a PNG file. `path` is for the message of an Error `write_failed`.
std::string encode_png(const std::filesystem::path& path, const Image& image);

/// The file appears whole or not at all. Throws Error `write_failed`.
void write_png(const std::filesystem::path& path, const Image& image);

}  // namespace whorl::io
