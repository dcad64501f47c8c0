#include "io/tiff.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdarg>
#include <cstdio>
#include <mutex>
#include <utility>

#include "whorl/error.h"

namespace whorl::io {
namespace {

/// The first that libtiff has reported on this thread since they were cleared.
thread_local std::string tiff_error, tiff_warning;

void keep_first_message(std::string& kept, const char* format, va_list values) {
    if (!kept.empty()) return;
    std::array<char, 256> text{};
    std::vsnprintf(text.data(), text.size(), format, values);
    kept = text.data();
}

}  // namespace

/// Takes libtiff's messages, then gives the program that embeds us its own handlers back. Before
/// libtiff 4.5 there is only one pair for the whole process.
class TiffMessages {
public:
    TiffMessages() { tiff_error = tiff_warning = ""; }
    TiffMessages(const TiffMessages&) = delete;
    TiffMessages& operator=(const TiffMessages&) = delete;
    ~TiffMessages() {
        TIFFSetErrorHandler(on_error_);
        TIFFSetWarningHandler(on_warning_);
    }

private:
    static void keep_error(const char* /*module*/, const char* format, va_list values) {
        keep_first_message(tiff_error, format, values);
    }
    static void keep_warning(const char* /*module*/, const char* format, va_list values) {
        keep_first_message(tiff_warning, format, values);
    }

    static inline std::mutex handlers;
    std::scoped_lock<std::mutex> lock_{handlers};
    TIFFErrorHandler on_error_ = TIFFSetErrorHandler(keep_error);
    TIFFErrorHandler on_warning_ = TIFFSetWarningHandler(keep_warning);
};

/// The file as libtiff sees it.
struct TiffFile::Channel {
    std::span<const std::byte> content;
    std::uint64_t place = 0;
    /// libtiff takes a link to the next page that is cut off for the end, and so we watch for it.
    bool overran = false;
    TiffMessages messages;

    static Channel& of(thandle_t handle) { return *static_cast<Channel*>(handle); }

    static tmsize_t read(thandle_t handle, void* to, tmsize_t wanted) {
        Channel& file = of(handle);
        const auto rest = file.content.subspan(std::min(file.place, file.content.size()));
        const tmsize_t count = std::min(wanted, std::ssize(rest));
        std::copy_n(rest.begin(), count, static_cast<std::byte*>(to));
        file.place += count;
        file.overran |= count < wanted;
        return count;
    }

    static toff_t seek(thandle_t handle, toff_t offset, int whence) {
        Channel& file = of(handle);
        if (whence == SEEK_CUR) offset += file.place;
        if (whence == SEEK_END) offset += file.content.size();
        return file.place = offset;
    }

    static toff_t size(thandle_t handle) { return of(handle).content.size(); }
    static tmsize_t write(thandle_t /*handle*/, void* /*from*/, tmsize_t /*count*/) { return -1; }
    static int close(thandle_t /*handle*/) { return 0; }
};

TiffFile::TiffFile(std::string name, std::span<const std::byte> content)
    : name_(std::move(name)), channel_(std::make_unique<Channel>()) {
    channel_->content = content;
    tiff_.reset(TIFFClientOpen("TIFF", "rm", channel_.get(), Channel::read, Channel::write,
                               Channel::seek, Channel::close, Channel::size, nullptr, nullptr));
    check(tiff_ != nullptr);
}

TiffFile::~TiffFile() = default;

bool TiffFile::turn_page() {
    if (TIFFLastDirectory(tiff_.get()) != 0) return false;
    ++page_;
    check(TIFFReadDirectory(tiff_.get()) != 0);
    return true;
}

void TiffFile::rewind() {
    page_ = 1;
    check(TIFFSetDirectory(tiff_.get(), 0) != 0);
}

void TiffFile::decode(std::uint32_t block, std::span<std::byte> bytes) {
    tiff_error = tiff_warning = "";
    const auto read = is_tiled() ? TIFFReadEncodedTile : TIFFReadEncodedStrip;
    const tmsize_t count = read(tiff_.get(), block, bytes.data(), std::ssize(bytes));
    // Some decoders only warn of damage, and make up the rest.
    check(count == std::ssize(bytes) && tiff_error.empty() && tiff_warning.empty());
}

void TiffFile::refuse_page(std::string_view cause) const {
    throw InputError(fmt::format("{}: page {}: {}", name_, page_, cause));
}

void TiffFile::check(bool succeeded) {
    if (channel_->overran) {
        refuse_page(fmt::format("the file breaks off at byte {}", channel_->content.size()));
    }
    const std::string& cause = tiff_error.empty() ? tiff_warning : tiff_error;
    if (!succeeded) refuse_page("cannot read: " + (cause.empty() ? "it is damaged" : cause));
    tiff_error = tiff_warning = "";
}

}  // namespace whorl::io
