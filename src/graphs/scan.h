// The quick way through text: sixteen bytes are classified, and eight digits converted, at a time.
// It takes only what is plainly spelled and leaves all else to fields.h and numbers.h.
//
// Every text given here must be followed by `scan_padding` bytes that may be read.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>

#include "graphs/fields.h"
#include "graphs/numbers.h"

namespace whorl::graphs {

inline constexpr std::size_t scan_padding = 128;

static_assert(std::endian::native == std::endian::little);

template <typename Value>
Value load(const char* bytes) {
    Value value;
    std::memcpy(&value, bytes, sizeof value);
    return value;
}

using Bytes16 = unsigned char __attribute__((vector_size(16)));
using Flags16 = char __attribute__((vector_size(16)));

/// Bit k is set if `test` holds for byte k of the first `16 * blocks`.
template <typename Test>
std::uint64_t mask_where(const char* bytes, std::size_t blocks, Test test) {
    std::uint64_t mask = 0;
    for (std::size_t block = 0; block < blocks; ++block) {
        const auto flags = std::bit_cast<Flags16>(test(load<Bytes16>(bytes + 16 * block)));
#ifdef __SSE2__
        const std::uint64_t bits = __builtin_ia32_pmovmskb128(flags);
#else
        const auto gather = [](std::uint64_t eight) {
            return (eight & 0x8080808080808080) * 0x0002040810204081 >> 56;
        };
        const auto halves = std::bit_cast<std::array<std::uint64_t, 2> >(flags);
        const std::uint64_t bits = gather(halves[0]) | gather(halves[1]) << 8;
#endif
        mask |= bits << (16 * block);
    }
    return mask;
}

inline std::uint64_t non_digits(const char* bytes, std::size_t blocks) {
    return mask_where(bytes, blocks, [](Bytes16 some) { return some - '0' > 9; });
}

/// Of one to eight digits. Each product joins neighbours: to pairs, to fours, to all eight.
inline std::uint64_t short_value(const char* digits, unsigned count) {
    std::uint64_t word = load<std::uint64_t>(digits) << (64 - 8 * count);
    word = (word & 0x0F0F0F0F0F0F0F0F) * (10 << 8 | 1) >> 8;
    word = (word & 0x00FF00FF00FF00FF) * (100 << 16 | 1) >> 16;
    return (word & 0x0000FFFF0000FFFF) * (std::uint64_t{10'000} << 32 | 1) >> 32;
}

inline constexpr std::uint64_t not_plain = UINT64_MAX;

/// Of `count` digits; `not_plain` if they are none or too many, or start with a needless zero.
inline std::uint64_t digits_value(const char* digits, unsigned count) {
    if (digits[0] == '0' && count != 1) [[unlikely]]
        return not_plain;
    if (count - 1 < 8) [[likely]]
        return short_value(digits, count);
    if (count - 1 >= 16) return not_plain;
    return short_value(digits, count - 8) * 100'000'000 + short_value(digits + count - 8, 8);
}

/// As `whole_number`, for a word that no digit follows.
inline std::optional<std::uint64_t> word_value(std::string_view word) {
    const unsigned digits = std::countr_zero(non_digits(word.data(), 1));
    const std::uint64_t value =
        digits == word.size() ? digits_value(word.data(), digits) : not_plain;
    return value != not_plain ? value : whole_number(word);
}

/// Calls `visit` with each line, less its newline, and its number. `text` ends with a newline.
///
/// The ends of many lines are found first, so that no line waits for the one before it.
template <typename Visit>
void for_each_line(std::string_view text, std::uint64_t number, Visit visit) {
    constexpr std::size_t stretch = 4096;
    constexpr int usual_ends =
        5;  // in 64 bytes. So many are stored without a branch to mispredict.
    std::array<std::uint16_t, stretch + usual_ends> ends;
    const char* line = text.data();
    for (std::size_t done = 0; done < text.size(); done += stretch) {
        const char* const first = text.data() + done;
        const std::size_t size = std::min(stretch, text.size() - done);
        std::size_t count = 0;
        for (std::size_t at = 0; at < size; at += 64) {
            std::uint64_t mask =
                mask_where(first + at, 4, [](Bytes16 some) { return some == '\n'; });
            do {
                for (int k = 0; k < usual_ends; ++k, mask &= mask - 1) {
                    ends[count] =
                        static_cast<std::uint16_t>(at + std::countr_zero(mask | 1ULL << 63));
                    count += mask != 0 ? 1 : 0;
                }
            } while (mask != 0);
        }
        while (count > 0 && ends[count - 1] >= size) --count;
        for (std::size_t k = 0; k < count; ++k) {
            const char* const end = first + ends[k];
            visit(std::string_view(line, end - line), number++);
            line = end + 1;
        }
    }
}

/// A row that starts with two plain integers.
struct PlainRow {
    std::uint64_t from = not_plain;
    std::uint64_t to = not_plain;
    std::size_t fields = 0;
};

/// How many fields `rest` has, if each is bare, not empty and has one `separator` before it; else
/// 0.
inline std::size_t plain_fields(std::string_view rest, char separator) {
    if (rest.ends_with('\r')) rest.remove_suffix(1);
    if (rest.size() >= 64 || !rest.starts_with(separator) || rest.ends_with(separator)) return 0;
    const std::size_t blocks = (rest.size() + 15) / 16;
    const std::uint64_t within = (std::uint64_t{1} << rest.size()) - 1;
    const auto wanted = static_cast<unsigned char>(separator);
    std::uint64_t separators =
        within & mask_where(rest.data(), blocks, [&](Bytes16 some) { return some == wanted; });
    const std::uint64_t special = within & mask_where(rest.data(), blocks, [](Bytes16 some) {
                                      return some - '+' > 'z' - '+';
                                  });
    if ((special & ~separators) != 0 || (separators & separators >> 1) != 0) return 0;
    std::size_t count = 0;
    for (; separators != 0; separators &= separators - 1) ++count;
    return count;
}

/// If the row is not plain, an id is `not_plain`. `line` is followed by its newline.
[[gnu::always_inline]] inline PlainRow plain_row(std::string_view line, char separator) {
    const char* const start = line.data();
    constexpr unsigned window = 32;
    const std::uint64_t stops = non_digits(start, window / 16) | std::uint64_t{3} << window;
    const unsigned middle = std::countr_zero(stops);
    const unsigned end = std::countr_zero(stops & (stops - 1));
    const char found = start[middle];
    if (found != separator && (separator != any_blanks || found != '\t')) [[unlikely]]
        return {};
    std::size_t more = 0;
    if (end != line.size() && (end + 1 != line.size() || start[end] != '\r')) {
        more = plain_fields({start + end, line.size() - end}, found);
        if (more == 0) return {};
    }
    return {digits_value(start, middle), digits_value(start + middle + 1, end - middle - 1),
            2 + more};
}

}  // namespace whorl::graphs
