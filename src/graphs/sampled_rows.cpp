#include "graphs/sampled_rows.h"

#include <algorithm>
#include <utility>

#include "core/text.h"

namespace whorl::graphs {

constexpr std::size_t most_sampled_rows = 4096;

std::vector<std::string> cells_of(std::string_view line, Fields& fields) {
    // A row that cannot be split is a title, or is refused when its turn comes.
    if (!fields.split(line).empty()) return {std::string(line)};
    std::vector<std::string> cells;
    if (fields.filled() == 0) return cells;
    for (std::size_t k = 0; k < fields.size(); ++k) cells.emplace_back(fields[k]);
    return cells;
}

std::vector<SampledRow> sampled_rows(std::string text, char separator, std::uint64_t line) {
    if (separator != any_blanks) hide_quoted_newlines(text, separator);
    Fields fields(separator);
    std::vector<SampledRow> rows;
    for (std::size_t begin = 0; begin < text.size() && rows.size() < most_sampled_rows;) {
        const std::size_t end = std::min(text.find('\n', begin), text.size());
        const std::string_view row = std::string_view(text).substr(begin, end - begin);
        begin = end + 1;
        if (auto cells = cells_of(row, fields); !cells.empty() && !is_comment(row)) {
            rows.push_back({line, begin, std::move(cells)});
        }
        line += 1 + std::ranges::count(row, hidden_newline);
    }
    return rows;
}

bool name_the_ends(std::string_view first, std::string_view second) {
    const auto stem = [](std::string_view cell) {
        std::string word = lower_case(cell);
        std::erase_if(word, [](char letter) { return letter == '_' || letter == ' '; });
        for (const std::string_view ending : {"id", "node"}) {
            if (word.ends_with(ending)) word.resize(word.size() - ending.size());
        }
        return word;
    };
    const std::string from = stem(first);
    const std::string to = stem(second);
    if (from == "from") return to == "to";
    return (from == "source" || from == "src") &&
           (to == "target" || to == "dst" || to == "dest" || to == "destination");
}

std::optional<std::array<std::size_t, 2>> misplaced_ends(const std::vector<std::string>& header) {
    const std::size_t width = std::min<std::size_t>(header.size(), 64);
    std::optional<std::array<std::size_t, 2>> found;
    for (std::size_t from = 0; from < width; ++from) {
        for (std::size_t to = 0; to < width; ++to) {
            if (!name_the_ends(header[from], header[to])) continue;
            if (from + to == 1) return std::nullopt;
            if (!found) found = {from, to};
        }
    }
    return found;
}

}  // namespace whorl::graphs
