#include "network/input/word_lines.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace whorl::network {

bool WordLines::next() {
    constexpr std::string_view separators = " \t,;\"";
    words_.clear();
    while (words_.empty()) {
        const std::optional<std::string_view> whole = lines_.next();
        if (!whole) return false;
        const std::string_view line =
            whole->substr(0, std::min(whole->find('#'), whole->find("//")));
        std::size_t end = 0;
        for (std::size_t begin = line.find_first_not_of(separators);
             begin != std::string_view::npos; begin = line.find_first_not_of(separators, end)) {
            const std::string_view gap = line.substr(end, begin - end);
            // Passing over an empty cell would shift the columns after it.
            if (std::ranges::count_if(gap, [](char c) { return c == ',' || c == ';'; }) >
                (words_.empty() ? 0 : 1)) {
                refuse("a cell is empty");
            }
            end = line.find_first_of(separators, begin);
            words_.push_back(line.substr(begin, end - begin));
        }
    }
    return true;
}

std::int64_t WordLines::integer(std::size_t place, std::string_view meaning, std::int64_t least,
                                std::int64_t most) const {
    // Spreadsheets and data frames write 12 as 12.0, and 1000000 as 1e6.
    const double number = parse_real(words_[place]).value_or(NAN);
    if (number >= least && number <= most && number == std::floor(number))
        return static_cast<std::int64_t>(number);
    refuse(fmt::format("the {} cannot be '{:.40}'; use a whole number from {} to {}", meaning,
                       words_[place], least, most));
}

}  // namespace whorl::network
