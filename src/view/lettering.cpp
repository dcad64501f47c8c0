#include "view/lettering.h"

#include <ft2build.h>
#include FT_FREETYPE_H

#include <bit>
#include <cstdint>
#include <mutex>
#include <stdexcept>
#include <vector>

namespace whorl::embedded {
std::string_view font();
}

namespace whorl::view {
namespace {

FT_Face built_in_face() {
    static FT_FaceRec* const face = [] {
        FT_Library library = nullptr;
        FT_Face loaded = nullptr;
        const std::string_view file = embedded::font();
        if (FT_Init_FreeType(&library) != 0 ||
            FT_New_Memory_Face(library, reinterpret_cast<const FT_Byte*>(file.data()),
                               std::ssize(file), 0, &loaded) != 0) {
            throw std::logic_error("the built-in font cannot be read");
        }
        return loaded;
    }();
    return face;
}

std::vector<int> code_points(std::string_view text) {
    std::vector<int> points;
    for (const unsigned char byte : text) {
        const int marker_bits = std::countl_one(byte);
        const int payload = byte & (0x7F >> marker_bits);
        if (marker_bits == 1 && !points.empty()) {
            points.back() = points.back() << 6 | payload;
        } else {
            points.push_back(payload);
        }
    }
    return points;
}

/// How much of each pixel a character covers. The box counts from the pen, with y downwards.
struct Glyph {
    int left = 0, top = 0, right = 0, bottom = 0;
    int advance = 0;  ///< whole pixels, so that a digit looks the same wherever it stands
    std::vector<std::uint8_t> coverage{};
};

Glyph rasterise(int code_point, int size) {
    static std::mutex one_at_a_time;
    const std::scoped_lock lock(one_at_a_time);
    FT_Face face = built_in_face();
    // Hinting differs between FreeType's builds.
    if (FT_Set_Pixel_Sizes(face, 0, size) != 0 ||
        FT_Load_Char(face, code_point, FT_LOAD_RENDER | FT_LOAD_NO_HINTING | FT_LOAD_NO_BITMAP) !=
            0)
        return {};
    const FT_GlyphSlotRec& slot = *face->glyph;
    const auto width = static_cast<int>(slot.bitmap.width);
    const auto height = static_cast<int>(slot.bitmap.rows);
    Glyph glyph{slot.bitmap_left, -slot.bitmap_top, slot.bitmap_left + width,
                height - slot.bitmap_top, static_cast<int>((slot.advance.x + 32) / 64)};
    for (std::ptrdiff_t row = 0; row < height; ++row) {
        const std::uint8_t* first = slot.bitmap.buffer + row * slot.bitmap.pitch;
        glyph.coverage.insert(glyph.coverage.end(), first, first + width);
    }
    return glyph;
}

io::Rgb blend(io::Rgb paper, io::Rgb ink, int coverage) {
    const auto mix = [coverage](int under, int over) {
        return static_cast<std::uint8_t>((under * (255 - coverage) + over * coverage) / 255);
    };
    return {mix(paper.red, ink.red), mix(paper.green, ink.green), mix(paper.blue, ink.blue)};
}

void stamp(io::Image& image, const Glyph& glyph, io::Rgb ink, int pen_x, int pen_y) {
    auto coverage = glyph.coverage.begin();
    for (int y = pen_y + glyph.top; y < pen_y + glyph.bottom; ++y) {
        for (int x = pen_x + glyph.left; x < pen_x + glyph.right; ++x, ++coverage) {
            if (x < 0 || x >= image.width() || y < 0 || y >= image.height()) continue;
            image.at(x, y) = blend(image.at(x, y), ink, *coverage);
        }
    }
}

}  // namespace

int Lettering::width(std::string_view text) const {
    int sum = 0;
    for (const int code_point : code_points(text)) sum += rasterise(code_point, size).advance;
    return sum;
}

void Lettering::draw(io::Image& image, std::string_view text, Align align, int x, int y) const {
    if (align == Align::centre) x -= width(text) / 2;
    if (align == Align::right) x -= width(text);
    const int baseline = y - rasterise('1', size).top / 2;
    for (const int code_point : code_points(text)) {
        const Glyph glyph = rasterise(code_point, size);
        stamp(image, glyph, colour, x, baseline);
        x += glyph.advance;
    }
}

}  // namespace whorl::view
