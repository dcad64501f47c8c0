// NumPy's .npy: a magic word, a version, a length, a Python dictionary, and the elements.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <bit>

#include "core/file.h"
#include "core/text.h"
#include "io/array_file.h"
#include "io/array_formats.h"
#include "io/array_storage.h"

namespace whorl::io {
namespace {

constexpr char native_order = std::endian::native == std::endian::little ? '<' : '>';

struct NpyHeader {
    Array array;  ///< without its bytes, and with the element as it is stored
    std::size_t length = 0;
    bool swapped = false;
    bool fortran_order = false;
};

std::span<char> as_chars(std::span<std::byte> bytes) {
    return {reinterpret_cast<char*>(bytes.data()), bytes.size()};
}

/// Reads all of the header, and gives its dictionary.
std::string read_dictionary(Source& source, NpyHeader& header) {
    const auto take = [&](std::size_t count) {
        std::string bytes(count, '\0');
        if (source.read(bytes) < count) refuse(header.array, "the file breaks off in its header");
        header.length += count;
        return bytes;
    };
    if (!npy_magic.starts_with(source.peek(npy_magic.size()))) {
        refuse(header.array, "this is not an .npy file, as numpy.save writes one");
    }
    const int version = static_cast<unsigned char>(take(npy_magic.size() + 2)[npy_magic.size()]);
    if (version < 1 || version > 3) {
        refuse(header.array, fmt::format("the .npy version is {}; 1 to 3 are known", version));
    }
    std::size_t length = 0;
    for (int shift = 0; const char byte : take(version == 1 ? 2 : 4)) {
        length |= std::size_t{static_cast<unsigned char>(byte)} << shift;
        shift += 8;
    }
    if (length > std::size_t{1} << 20) {
        refuse(header.array, fmt::format("the header claims {} bytes; it is damaged", length));
    }
    std::string dictionary = take(length);
    std::ranges::replace(dictionary, '"', '\'');
    return dictionary;
}

/// The text from a key's value on.
std::string_view entry_of(const Array& array, std::string_view dictionary, std::string_view key) {
    const std::size_t colon = dictionary.find(':', dictionary.find(fmt::format("'{}'", key)));
    if (colon == std::string_view::npos) refuse(array, fmt::format("the header lacks '{}'", key));
    return trimmed(dictionary.substr(colon + 1));
}

void parse_element(std::string_view entry, NpyHeader& header) {
    if (!entry.starts_with('\'')) {
        refuse(header.array,
               "the array holds records with fields; save one plain array of numbers");
    }
    const std::string_view name = split(entry, '\'')[1];
    std::string_view type = name;
    if (type.find_first_of("<>|=") == 0) {
        header.swapped = type[0] == (native_order == '<' ? '>' : '<');
        type.remove_prefix(1);
    }
    constexpr std::array known{"b1", "i1", "i2", "i4", "i8", "u1",
                               "u2", "u4", "u8", "f2", "f4", "f8"};
    if (std::ranges::find(known, type) == known.end()) {
        refuse(header.array,
               fmt::format("the array's type is '{}'{}; booleans, integers and real numbers of up "
                           "to 64 bits are allowed",
                           name, type.starts_with('O') ? " (Python objects)" : ""));
    }
    using enum Element::Kind;
    constexpr std::array kinds{boolean, signed_integer, unsigned_integer, real};
    header.array.element = {kinds[std::string_view("biuf").find(type[0])], type[1] - '0'};
}

void parse_shape(std::string_view entry, Array& array) {
    const std::size_t end = entry.find(')');
    if (!entry.starts_with('(') || end == std::string_view::npos) {
        refuse(array, "the header's shape is not a tuple");
    }
    std::vector<std::string_view> words = split(entry.substr(1, end - 1), ',');
    if (trimmed(words.back()).empty()) words.pop_back();
    for (std::string_view word : words) {
        word = trimmed(word);
        if (word.ends_with('L')) word.remove_suffix(1);  // from Python 2
        const std::int64_t extent = parse_integer(word).value_or(-1);
        if (extent < 0) {
            refuse(array, fmt::format("the shape {} is not made of counts below 2^63",
                                      entry.substr(0, end + 1)));
        }
        array.shape.push_back(extent);
    }
}

NpyHeader read_npy_header(Source& source) {
    NpyHeader header;
    Array& array = header.array;
    array.name = source.name();
    const std::string dictionary = read_dictionary(source, header);
    parse_element(entry_of(array, dictionary, "descr"), header);
    parse_shape(entry_of(array, dictionary, "shape"), array);
    const std::string_view order = entry_of(array, dictionary, "fortran_order");
    header.fortran_order = order.starts_with("True");
    if (!header.fortran_order && !order.starts_with("False")) {
        refuse(array, "the header's fortran_order is neither True nor False");
    }
    return header;
}

Storage read_elements(Source& source, const NpyHeader& header) {
    const Array& array = header.array;
    const std::size_t needed = bytes_of(array);
    const auto require_all = [&](std::size_t present) {
        if (present == needed) return;
        const std::string claim = fmt::format("the shape ({}) needs {} bytes",
                                              fmt::join(array.shape, ", "), header.length + needed);
        if (present > needed) refuse(array, claim + ", but more follow; save one array in a file");
        refuse(array,
               fmt::format("the file breaks off at byte {}; {}", header.length + present, claim));
    };
    if (const std::optional<std::uint64_t> size = source.size()) {
        require_all(*size - header.length);
        if (!header.swapped && header.length % array.element.bytes == 0) {
            Storage file = content_of(source);
            file.bytes = file.bytes.subspan(header.length);
            return file;
        }
    }
    Storage storage = storage_for(array);
    const std::size_t present = source.read(as_chars(storage.bytes));
    require_all(present + source.peek(1).size());
    if (header.swapped) swap_byte_order(storage.bytes, array.element.bytes);
    return storage;
}

/// A matrix whose columns are `from_step` elements apart becomes one whose rows are `to_step`
/// apart. Whole cache lines pass through a tile, since such steps often fall on one cache set.
template <class Word>
void transpose_plane(const Word* from, std::size_t from_step, Word* to, std::size_t to_step,
                     std::size_t rows, std::size_t columns) {
    constexpr std::size_t side = 64;
    std::array<std::array<Word, side>, side> tile;
    for (std::size_t row = 0; row < rows; row += side) {
        const std::size_t height = std::min(side, rows - row);
        for (std::size_t column = 0; column < columns; column += side) {
            const std::size_t width = std::min(side, columns - column);
            for (std::size_t j = 0; j < width; ++j) {
                std::copy_n(from + (column + j) * from_step + row, height, tile[j].begin());
            }
            for (std::size_t i = 0; i < height; ++i) {
                Word* run = to + (row + i) * to_step + column;
                for (std::size_t j = 0; j < width; ++j) run[j] = tile[j][i];
            }
        }
    }
}

/// Transposes the plane of the first and the last axis at each place along the others.
template <class Word>
void reverse_axes(const Array& array, std::span<std::byte> to) {
    const std::size_t rows = array.shape.front();
    const std::size_t columns = array.shape.back();
    const std::size_t planes = to.size() / sizeof(Word) / rows / columns;
    for (std::size_t plane = 0; plane < planes; ++plane) {
        std::size_t stored = 0;
        for (std::size_t axis = array.shape.size() - 2, rest = plane; axis > 0; --axis) {
            stored = stored * array.shape[axis] + rest % array.shape[axis];
            rest /= array.shape[axis];
        }
        transpose_plane(reinterpret_cast<const Word*>(array.bytes.data()) + stored * rows,
                        planes * rows, reinterpret_cast<Word*>(to.data()) + plane * columns,
                        planes * columns, rows, columns);
    }
}

Array in_c_order(const Array& array) {
    if (array.shape.size() < 2 || array.bytes.empty()) return array;
    const Storage storage = storage_for(array);
    if (array.element.bytes == 1) reverse_axes<std::uint8_t>(array, storage.bytes);
    if (array.element.bytes == 2) reverse_axes<std::uint16_t>(array, storage.bytes);
    if (array.element.bytes == 4) reverse_axes<std::uint32_t>(array, storage.bytes);
    if (array.element.bytes == 8) reverse_axes<std::uint64_t>(array, storage.bytes);
    return holding(array, storage);
}

}  // namespace

Array read_npy(Source& source) {
    const NpyHeader header = read_npy_header(source);
    const Storage storage = read_elements(source, header);
    if (header.array.element.kind == Element::Kind::boolean) make_zero_or_one(storage.bytes);
    const Array stored = holding(header.array, storage);
    return widened(header.fortran_order ? in_c_order(stored) : stored);
}

void write_npy(const std::filesystem::path& path, std::span<const std::int64_t> shape,
               std::span<const std::byte> values, std::size_t width) {
    std::string dictionary =
        fmt::format("{{'descr': '{}u{}', 'fortran_order': False, 'shape': ({}{}), }}", native_order,
                    width, fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
    // After the magic word, the version and the length, the format pads to a multiple of 64.
    dictionary.append(63 - (npy_magic.size() + 4 + dictionary.size()) % 64, ' ') += '\n';
    const std::array<char, 4> version_and_length{1, 0, static_cast<char>(dictionary.size() & 0xFF),
                                                 static_cast<char>(dictionary.size() >> 8)};
    write_whole(path, [&](const std::filesystem::path& temporary) {
        OutputFile file(temporary);
        file.write(npy_magic);
        file.write({version_and_length.data(), version_and_length.size()});
        file.write(dictionary);
        if (!values.empty()) {
            file.write({reinterpret_cast<const char*>(values.data()), values.size_bytes()});
        }
        file.close();
    });
}

}  // namespace whorl::io
