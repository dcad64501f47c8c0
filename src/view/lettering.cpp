#include "view/lettering.h"

#define STBTT_STATIC
#define STB_TRUETYPE_IMPLEMENTATION
#include <stb_truetype.h>

#include <bit>
#include <cmath>
#include <cstdint>
#include <stdexcept>
#include <vector>

namespace whorl::embedded {
std::string_view font();
}

namespace whorl::view {
namespace {

const stbtt_fontinfo* font() {
    static const stbtt_fontinfo info = [] {
        stbtt_fontinfo loaded{};
        const auto* bytes = reinterpret_cast<const unsigned char*>(embedded::font().data());
        if (stbtt_InitFont(&loaded, bytes, 0) == 0) {
            throw std::logic_error("the built-in font is not TrueType");
        }
        return loaded;
    }();
    return &info;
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

float pixels_per_unit(int size) {
    return stbtt_ScaleForMappingEmToPixels(font(), static_cast<float>(size));
}

/// Whole pixels, so that a digit looks the same wherever it stands.
int advance(int code_point, float scale) {
    int units = 0;
    stbtt_GetCodepointHMetrics(font(), code_point, &units, nullptr);
    return static_cast<int>(std::lround(scale * static_cast<float>(units)));
}

/// How much of each pixel a character covers. The box counts from the pen, with y downwards.
struct Glyph {
    int left = 0, top = 0, right = 0, bottom = 0;
    std::vector<std::uint8_t> coverage;
};

Glyph rasterise(int code_point, float scale) {
    Glyph glyph;
    stbtt_GetCodepointBitmapBox(font(), code_point, scale, scale, &glyph.left, &glyph.top,
                                &glyph.right, &glyph.bottom);
    const int width = glyph.right - glyph.left;
    const int height = glyph.bottom - glyph.top;
    glyph.coverage.resize(static_cast<std::size_t>(width) * height);
    stbtt_MakeCodepointBitmap(font(), glyph.coverage.data(), width, height, width, scale, scale,
                              code_point);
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
    for (const int code_point : code_points(text))
        sum += advance(code_point, pixels_per_unit(size));
    return sum;
}

void Lettering::draw(io::Image& image, std::string_view text, Align align, int x, int y) const {
    const float scale = pixels_per_unit(size);
    if (align == Align::centre) x -= width(text) / 2;
    if (align == Align::right) x -= width(text);
    const int baseline = y - rasterise('1', scale).top / 2;
    for (const int code_point : code_points(text)) {
        stamp(image, rasterise(code_point, scale), colour, x, baseline);
        x += advance(code_point, scale);
    }
}

}  // namespace whorl::view
