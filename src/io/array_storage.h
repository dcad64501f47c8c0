// What the readers of arrays share. Private to this folder.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>

#include "io/array.h"
#include "io/source.h"

namespace whorl::io {

/// Bytes that may be changed. They begin on a boundary that suits any element.
struct Storage {
    std::span<std::byte> bytes;
    std::shared_ptr<void> owner;
};

/// Throws InputError `NAME: cause`.
[[noreturn]] void refuse(const Array& array, std::string_view cause);

/// What its shape and element come to. Throws InputError if no machine could hold that.
std::size_t bytes_of(const Array& array);

/// Zeros for all of an array. Throws InputError if they are more than the memory that is left.
Storage storage_for(const Array& array);

/// All that a source holds: mapped if it is a plain file, which no change then reaches.
Storage content_of(Source& source);

/// `array`, with these bytes.
Array holding(Array array, Storage storage);

void swap_byte_order(std::span<std::byte> bytes, int element_bytes);

/// For booleans, of which NumPy takes any byte but 0 as true.
void make_zero_or_one(std::span<std::byte> bytes);

/// Reals of two bytes become reals of four. Any other array stays as it is.
Array widened(const Array& array);

}  // namespace whorl::io
