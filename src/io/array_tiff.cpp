// A TIFF file's pages as one array. The values are the stored ones: no palette or inversion
// applies.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <string_view>

#include "core/text.h"
#include "io/array_formats.h"
#include "io/array_storage.h"
#include "io/tiff.h"

namespace whorl::io {
namespace {

struct PageForm {
    std::size_t height = 0;
    std::size_t width = 0;
    std::size_t bits = 0;
    Element element;

    bool operator==(const PageForm&) const = default;

    [[nodiscard]] std::string text() const {
        using enum Element::Kind;
        const char* sign = element.kind == signed_integer ? "signed " : "";
        return fmt::format("{} rows of {} {}{} of {} bits", height, width, sign,
                           element.kind == real ? "reals" : "integers", bits);
    }
};

PageForm form_of(const TiffFile& file) {
    if (const auto samples = file.tag<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL); samples != 1) {
        file.refuse_page(fmt::format(
            "a pixel has {} values, as in a colour image; save it as grey, with one", samples));
    }
    if (file.tag<std::uint32_t>(TIFFTAG_IMAGEDEPTH, 1) != 1) {
        file.refuse_page("the page has a depth of its own; save one page for each plane");
    }
    const auto bits = file.tag<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
    const auto format = file.tag<std::uint16_t>(TIFFTAG_SAMPLEFORMAT);
    using enum Element::Kind;
    Element element{bits == 1 ? boolean : unsigned_integer, std::max(bits / 8, 1)};
    if (format == SAMPLEFORMAT_INT) element.kind = signed_integer;
    if (format == SAMPLEFORMAT_IEEEFP) element.kind = real;
    if (format > SAMPLEFORMAT_VOID) file.refuse_page("the pixels are complex; they must be real");
    if (!std::has_single_bit(bits) || bits > 64 || (element.kind == signed_integer && bits < 8) ||
        (element.kind == real && bits < 16)) {
        file.refuse_page(fmt::format("a pixel has {} bits; save it with 8, 16, 32 or 64", bits));
    }
    return {file.tag<std::uint32_t>(TIFFTAG_IMAGELENGTH),
            file.tag<std::uint32_t>(TIFFTAG_IMAGEWIDTH), bits, element};
}

/// Thumbnails and transparency masks are no part of the stack.
template <class Visit>
void for_each_plane(TiffFile& file, const Visit& visit) {
    file.rewind();
    do {
        const auto role = file.tag<std::uint32_t>(TIFFTAG_SUBFILETYPE);
        if ((role & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) == 0) visit();
    } while (file.turn_page());
}

/// The number that follows `key`, or 1.
std::int64_t count_after(std::string_view text, std::string_view key) {
    const std::size_t place = text.find(key);
    if (place == std::string_view::npos) return 1;
    text.remove_prefix(place + key.size());
    return parse_integer(text.substr(0, text.find_first_not_of("0123456789"))).value_or(1);
}

/// The axes beyond a page's two that are longer than 1, if ImageJ, OME or tifffile describes them.
std::vector<std::int64_t> described_axes(std::string_view description) {
    constexpr std::string_view shape_key = R"("shape": [)";
    std::vector<std::int64_t> axes;
    const std::size_t shape = description.find(shape_key);
    if (description.starts_with('{') && shape != std::string_view::npos) {
        description.remove_prefix(shape + shape_key.size());
        for (const std::string_view word : split(split(description, ']').front(), ',')) {
            axes.push_back(parse_integer(trimmed(word)).value_or(1));
        }
        std::erase(axes, 1);
        axes.resize(std::max<std::size_t>(axes.size(), 2) - 2);
    } else {
        for (const char* key : {"\nchannels=", "\nslices=", "\nframes="}) {
            if (description.starts_with("ImageJ=")) axes.push_back(count_after(description, key));
        }
        for (const char* key : {" SizeC=\"", " SizeZ=\"", " SizeT=\""}) {
            axes.push_back(count_after(description, key));
        }
        std::erase(axes, 1);
    }
    return axes;
}

/// How many planes the first page announces; 1 if it does not.
std::int64_t announced_planes(const TiffFile& file) {
    const std::string_view description = file.tag<const char*>(TIFFTAG_IMAGEDESCRIPTION, "");
    const std::vector<std::int64_t> axes = described_axes(description);
    if (axes.size() > 1) {
        file.refuse_page(fmt::format("the stack has {} dimensions; save one channel at one time",
                                     axes.size() + 2));
    }
    if (description.starts_with("ImageJ=")) return count_after(description, "\nimages=");
    const bool one_directory = description.find(R"("truncated": true)") != std::string_view::npos;
    return one_directory && !axes.empty() ? axes.front() : 1;
}

/// Values of 1, 2 or 4 bits begin at a byte's high end.
void unpack_row(const std::byte* from, std::size_t count, std::size_t bits, std::byte* to) {
    if (bits >= 8) {
        std::copy_n(from, count * bits / 8, to);
        return;
    }
    for (std::size_t k = 0; k < count; ++k)
        to[k] = from[k * bits / 8] << k * bits % 8 >> (8 - bits);
}

/// A strip is a block as wide as the page. `block` grows to hold one block at a time.
void read_plane(TiffFile& file, const PageForm& form, const std::string& name, Storage& block,
                std::byte* to) {
    const bool tiled = file.is_tiled();
    const std::size_t width = tiled ? file.tag<std::uint32_t>(TIFFTAG_TILEWIDTH) : form.width;
    const std::size_t height =
        tiled ? file.tag<std::uint32_t>(TIFFTAG_TILELENGTH)
              : std::min<std::size_t>(file.tag<std::uint32_t>(TIFFTAG_ROWSPERSTRIP), form.height);
    if (width == 0 || height == 0) file.refuse_page("its strips or tiles have no size");
    const std::size_t row_bytes = (width * form.bits + 7) / 8;
    Array spare;
    spare.name = name;
    spare.shape = {static_cast<std::int64_t>(height), static_cast<std::int64_t>(row_bytes)};
    if (block.bytes.size() < bytes_of(spare)) block = storage_for(spare);

    std::uint32_t number = 0;
    for (std::size_t top = 0; top < form.height; top += height) {
        const std::size_t rows = std::min(height, form.height - top);
        for (std::size_t left = 0; left < form.width; left += width) {
            file.decode(number++, block.bytes.first((tiled ? height : rows) * row_bytes));
            for (std::size_t row = 0; row < rows; ++row) {
                unpack_row(&block.bytes[row * row_bytes], std::min(width, form.width - left),
                           form.bits, to + ((top + row) * form.width + left) * form.element.bytes);
            }
        }
    }
}

Storage read_planes(TiffFile& file, const PageForm& form, const Array& array) {
    Storage storage = storage_for(array);
    Storage block;
    std::byte* plane = storage.bytes.data();
    for_each_plane(file, [&] {
        read_plane(file, form, array.name, block, plane);
        plane += form.height * form.width * form.element.bytes;
    });
    return storage;
}

/// Past 4 GB, ImageJ describes only the first plane, and the others follow it bare.
Storage read_bare_planes(const TiffFile& file, std::span<const std::byte> content,
                         const Array& array) {
    const std::size_t bytes = bytes_of(array);
    if (content.size() < bytes || content.size() - bytes < file.data_offset()) {
        refuse(array,
               fmt::format("the file breaks off at byte {}, before the last of its {} planes",
                           content.size(), array.shape.front()));
    }
    Storage storage = storage_for(array);
    std::ranges::copy(content.subspan(file.data_offset(), bytes), storage.bytes.begin());
    if (file.is_swapped()) swap_byte_order(storage.bytes, array.element.bytes);
    return storage;
}

}  // namespace

Array read_tiff(Source& source) {
    const Storage content = content_of(source);
    TiffFile file(source.name(), content.bytes);
    const std::int64_t announced = announced_planes(file);
    PageForm form;
    std::int64_t planes = 0;
    for_each_plane(file, [&] {
        const PageForm own = form_of(file);
        if (planes++ == 0) form = own;
        if (own == form) return;
        file.refuse_page(fmt::format("it has {}, but those before have {}; all must be alike",
                                     own.text(), form.text()));
    });

    Array array;
    array.name = source.name();
    array.element = form.element;
    array.shape = {static_cast<std::int64_t>(form.height), static_cast<std::int64_t>(form.width)};
    if (const std::int64_t depth = std::max(planes, announced); depth > 1) {
        array.shape.insert(array.shape.begin(), depth);
    }
    if (planes == 0) refuse(array, "the file holds only thumbnails or transparency masks");
    if (planes >= announced) return widened(holding(array, read_planes(file, form, array)));
    if (file.page() > 1 || form.bits < 8 || file.is_tiled() ||
        file.tag<std::uint16_t>(TIFFTAG_COMPRESSION) != COMPRESSION_NONE) {
        refuse(array, fmt::format("the file announces {} planes, but holds {}", announced, planes));
    }
    return widened(holding(array, read_bare_planes(file, content.bytes, array)));
}

}  // namespace whorl::io
