// libpng compresses each frame as a picture of its own, whose chunks are then put into one file.
#include "io/animation.h"

#include <zlib.h>

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "core/file.h"

namespace whorl::io {
namespace {

constexpr std::string_view png_signature = "\x89PNG\r\n\x1A\n";

struct PngChunk {
    std::string_view type, data;
};

std::string big_endian(std::uint64_t value, int bytes = 4) {
    std::string text;
    while (bytes-- > 0) text += static_cast<char>(value >> 8 * bytes);
    return text;
}

/// Each has a length, a type, its data and a checksum.
std::vector<PngChunk> chunks_of(std::string_view png) {
    std::vector<PngChunk> chunks;
    for (png.remove_prefix(png_signature.size()); !png.empty();) {
        std::size_t length = 0;
        for (const unsigned char byte : png.substr(0, 4)) length = length << 8 | byte;
        chunks.push_back({png.substr(4, 4), png.substr(8, length)});
        png.remove_prefix(length + 12);
    }
    return chunks;
}

class AnimationFile {
public:
    AnimationFile(const std::filesystem::path& path, std::size_t frames, int frames_per_second)
        : path_(path), file_(path), frames_(frames), frames_per_second_(frames_per_second) {}

    void add(const Image& image) {
        const bool is_first = sequence_ == 0;
        const std::string png = encode_png(path_, image);
        const std::string size = big_endian(image.width()) + big_endian(image.height());
        if (is_first) begin(png, size);
        if (size != size_) throw std::logic_error("the frames of an animation differ in size");

        const std::string no_offset(8, '\0');
        const std::string delay = big_endian(1, 2) + big_endian(frames_per_second_, 2);
        const std::string replace_all(2, '\0');
        write("fcTL", big_endian(sequence_++) + size + no_offset + delay + replace_all);
        std::string pixels;
        for (const auto& [type, data] : chunks_of(png)) {
            if (type == "IDAT") pixels += data;
        }
        if (is_first) return write("IDAT", pixels);
        write("fdAT", big_endian(sequence_++) + pixels);
    }

    void close() {
        write("IEND", "");
        file_.close();
    }

private:
    void begin(std::string_view first_png, const std::string& size) {
        size_ = size;
        file_.write(png_signature);
        for (const auto& [type, data] : chunks_of(first_png)) {
            if (type == "IDAT") break;
            write(type, data);
        }
        constexpr int for_ever = 0;
        write("acTL", big_endian(frames_) + big_endian(for_ever));
    }

    void write(std::string_view type, std::string_view data) {
        const std::string body = std::string(type).append(data);
        file_.write(big_endian(data.size()));
        file_.write(body);
        file_.write(
            big_endian(crc32_z(0, reinterpret_cast<const Bytef*>(body.data()), body.size())));
    }

    std::filesystem::path path_;
    OutputFile file_;
    std::size_t frames_;
    int frames_per_second_;
    std::string size_;
    std::uint32_t sequence_ = 0;
};

}  // namespace

void write_animation(const std::filesystem::path& path, std::size_t frames, int frames_per_second,
                     const std::function<Image(std::size_t)>& draw) {
    write_whole(path, [&](const std::filesystem::path& temporary) {
        AnimationFile file(temporary, frames, frames_per_second);
        for (std::size_t frame = 0; frame < frames; ++frame) file.add(draw(frame));
        file.close();
    });
}

}  // namespace whorl::io
