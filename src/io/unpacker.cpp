#include "io/unpacker.h"

#include <fmt/format.h>
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <new>
#include <utility>

#include "core/error.h"

namespace whorl::io {
namespace {

class GzipUnpacker final : public Unpacker {
public:
    GzipUnpacker() {
        constexpr int gzip_wrapper = 16;
        if (inflateInit2(&stream_, MAX_WBITS + gzip_wrapper) != Z_OK) throw std::bad_alloc();
    }
    GzipUnpacker(const GzipUnpacker&) = delete;
    GzipUnpacker& operator=(const GzipUnpacker&) = delete;
    ~GzipUnpacker() override { inflateEnd(&stream_); }

    std::string_view unpack(std::string_view& packed, std::span<char>& room) override {
        if (whole_) {
            // gzip itself allows zeros after a member, since tapes were padded with them.
            packed.remove_prefix(std::min(packed.find_first_not_of('\0'), packed.size()));
            if (packed.empty()) return {};
            inflateReset(&stream_);
        }
        stream_.next_in = reinterpret_cast<const Bytef*>(packed.data());
        stream_.avail_in = static_cast<uInt>(packed.size());
        stream_.next_out = reinterpret_cast<Bytef*>(room.data());
        stream_.avail_out = static_cast<uInt>(std::min<std::size_t>(room.size(), UINT_MAX));
        const int status = inflate(&stream_, Z_NO_FLUSH);
        packed.remove_prefix(packed.size() - stream_.avail_in);
        room = room.subspan(reinterpret_cast<char*>(stream_.next_out) - room.data());
        whole_ = status == Z_STREAM_END;
        if (status == Z_OK || status == Z_STREAM_END || status == Z_BUF_ERROR) return {};
        return stream_.msg != nullptr ? stream_.msg : zError(status);
    }

    [[nodiscard]] bool is_whole() const override { return whole_; }
    [[nodiscard]] std::string_view format() const override { return "gzip"; }

private:
    z_stream stream_{};
    bool whole_ = false;
};

class ZstdUnpacker final : public Unpacker {
public:
    ZstdUnpacker() {
        if (!context_) throw std::bad_alloc();
        // `zstd --long=31` writes windows that are refused by default.
        ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax,
                               ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
    }

    std::string_view unpack(std::string_view& packed, std::span<char>& room) override {
        ZSTD_inBuffer from{packed.data(), packed.size(), 0};
        ZSTD_outBuffer to{room.data(), room.size(), 0};
        const std::size_t status = ZSTD_decompressStream(context_.get(), &to, &from);
        if (ZSTD_isError(status) != 0) return ZSTD_getErrorName(status);
        packed.remove_prefix(from.pos);
        room = room.subspan(to.pos);
        whole_ = status == 0;
        return {};
    }

    [[nodiscard]] bool is_whole() const override { return whole_; }
    [[nodiscard]] std::string_view format() const override { return "zstd"; }

private:
    std::unique_ptr<ZSTD_DCtx, std::size_t (*)(ZSTD_DCtx*)> context_{ZSTD_createDCtx(),
                                                                     ZSTD_freeDCtx};
    bool whole_ = false;
};

/// Its magic number has sixteen values.
bool starts_skippable_frame(std::string_view start) {
    return start.size() >= 4 && (start[0] & 0xF0) == 0x50 && start.substr(1, 3) == "\x2A\x4D\x18";
}

/// The command that unpacks a stream that we cannot; else nothing.
std::string_view foreign_unpacker(std::string_view start) {
    if (start.starts_with("BZh") && start.size() >= 4 && start.substr(4).starts_with("1AY&SY")) {
        return "bzip2 -dc";
    }
    constexpr std::array<std::pair<std::string_view, std::string_view>, 3> commands{
        {{"\3757zXZ", "xz -dc"}, {"\x04\x22\x4D\x18", "lz4 -dc"}, {"PK\x03\x04", "unzip -p"}}};
    for (const auto& [magic, command] : commands) {
        if (start.starts_with(magic)) return command;
    }
    return {};
}

}  // namespace

std::unique_ptr<Unpacker> Unpacker::for_stream(std::string_view start, const std::string& name) {
    if (start.starts_with("\x1F\x8B\x08")) return std::make_unique<GzipUnpacker>();
    if (start.starts_with("\x28\xB5\x2F\xFD") || starts_skippable_frame(start)) {
        return std::make_unique<ZstdUnpacker>();
    }
    if (const std::string_view command = foreign_unpacker(start); !command.empty()) {
        throw InputError(
            fmt::format("{}: is packed, but not by gzip or zstd; unpack it first, as with `{}`",
                        name, command));
    }
    return nullptr;
}

}  // namespace whorl::io
