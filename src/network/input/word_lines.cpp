#include "network/input/word_lines.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace whorl::network {

WordLines::WordLines(const std::filesystem::path& path) : source_(path), where_{source_.name()} {
    const std::string_view start = source_.peek(byte_order_mark.size());
    if (starts_as_utf16(start)) refuse("the file is in UTF-16; save it as UTF-8");
    if (start == byte_order_mark) {
        buffer_.resize(byte_order_mark.size());
        start_ = source_.read(buffer_);
    }
}

bool WordLines::read_line(std::string_view& line) {
    if (!has_ended_ && buffer_.size() - start_ <= longest_line + 1) {
        buffer_.erase(0, start_);
        start_ = 0;
        const std::size_t kept = buffer_.size();
        buffer_.resize(2 * longest_line + 2);
        const std::size_t read = source_.read(std::span(buffer_).subspan(kept));
        has_ended_ = kept + read < buffer_.size();
        buffer_.resize(kept + read);
    }
    const std::string_view rest = std::string_view(buffer_).substr(start_);
    if (rest.empty()) return false;
    ++where_.line;
    line = {rest.begin(),
            std::ranges::find_if(rest, [](char c) { return c == '\n' || c == '\r'; })};
    if (line.find('\0') != std::string_view::npos) refuse("the file is binary; it should be text");
    if (line.size() > longest_line) refuse("the line is longer than 1 MiB");
    start_ +=
        std::min(rest.size(), line.size() + (rest.substr(line.size()).starts_with("\r\n") ? 2 : 1));
    return true;
}

bool WordLines::next() {
    constexpr std::string_view separators = " \t,;\"";
    words_.clear();
    for (std::string_view line; words_.empty() && read_line(line);) {
        line = line.substr(0, std::min(line.find('#'), line.find("//")));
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
    return !words_.empty();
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

void WordLines::refuse(std::string_view cause) const { throw InputError(located(where_, cause)); }

}  // namespace whorl::network
