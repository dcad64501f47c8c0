#include "io/image.h"

#include <fmt/format.h>
#include <png.h>

#include <string>

#include "core/error.h"
#include "core/file.h"

namespace whorl::io {

static_assert(sizeof(Rgb) == PNG_IMAGE_PIXEL_SIZE(PNG_FORMAT_RGB));

std::string encode_png(const std::filesystem::path& path, const Image& image) {
    png_image png{};
    png.version = PNG_IMAGE_VERSION;
    png.width = image.width();
    png.height = image.height();
    png.format = PNG_FORMAT_RGB;

    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
    std::string bytes(size, '\0');
    if (png_image_write_to_memory(&png, bytes.data(), &size, 0, &image.at(0, 0), 0, nullptr) == 0) {
        throw Error("write_failed",
                    fmt::format("{}: cannot write: {}", path.string(), png.message));
    }
    bytes.resize(size);
    return bytes;
}

void write_png(const std::filesystem::path& path, const Image& image) {
    write_whole(path, encode_png(path, image));
}

}  // namespace whorl::io
