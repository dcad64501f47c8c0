// libtiff's reading with ownership and exceptions. Private to this folder.
#pragma once

#include <tiffio.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace whorl::io {

/// A TIFF file in memory, open at one of its pages. Every failure throws InputError.
class TiffFile {
public:
    TiffFile(std::string name, std::span<const std::byte> content);
    ~TiffFile();

    /// Counts from 1.
    [[nodiscard]] std::int64_t page() const { return page_; }
    /// False after the last page.
    bool turn_page();
    void rewind();

    /// The page's value, else the format's default, else `absent`. `T` is the tag's type in
    /// libtiff.
    template <class T>
    [[nodiscard]] T tag(std::uint32_t name, T absent = {}) const {
        TIFFGetFieldDefaulted(tiff_.get(), name, &absent);
        return absent;
    }

    [[nodiscard]] bool is_tiled() const { return TIFFIsTiled(tiff_.get()) != 0; }
    [[nodiscard]] bool is_swapped() const { return TIFFIsByteSwapped(tiff_.get()) != 0; }
    /// Where the page's first strip lies in the file.
    [[nodiscard]] std::uint64_t data_offset() const { return TIFFGetStrileOffset(tiff_.get(), 0); }

    /// Fills `bytes` from a strip or a tile of the page, in this machine's byte order.
    void decode(std::uint32_t block, std::span<std::byte> bytes);

    /// Throws InputError with the file's name and the page.
    [[noreturn]] void refuse_page(std::string_view cause) const;

private:
    struct Channel;

    void check(bool succeeded);

    std::string name_;
    std::int64_t page_ = 1;
    std::unique_ptr<Channel> channel_;
    std::unique_ptr<TIFF, void (*)(TIFF*)> tiff_{nullptr, TIFFClose};
};

}  // namespace whorl::io
