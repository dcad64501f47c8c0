#include "graphs/separator.h"

#include <algorithm>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "core/text.h"
#include "graphs/fields.h"
#include "graphs/numbers.h"

namespace whorl::graphs {
namespace {

/// How well a separator does, from the weightiest point to the lightest.
using Merit = std::tuple<std::size_t, bool, bool, std::size_t, std::size_t>;

std::vector<std::string_view> leading_rows(std::string_view lines) {
    std::vector<std::string_view> rows;
    while (!lines.empty() && rows.size() < 200) {
        const std::string_view line = lines.substr(0, lines.find('\n'));
        // A quote that is never closed hides the last newline.
        lines.remove_prefix(std::min(line.size() + 1, lines.size()));
        const bool is_empty = line.find_first_not_of(" \t\r,;") == std::string_view::npos;
        if (!is_empty && !is_comment(line)) rows.push_back(trimmed(line));
    }
    return rows;
}

Merit merit_of(char separator, std::string text) {
    if (separator != any_blanks) hide_quoted_newlines(text, separator);
    const std::vector<std::string_view> lines = leading_rows(text);
    Fields fields(separator);
    std::size_t integer_rows = 0;
    std::size_t divided_rows = 0;
    std::size_t tight = 0;  // a comma within a name has a blank after it
    std::map<std::size_t, std::size_t> rows_of_width;
    std::size_t even_rows = 0;
    for (const std::string_view line : lines) {
        const bool occurs =
            separator == any_blanks ||
            line.substr(0, line.find(" {")).find(separator) != std::string_view::npos;
        if (!occurs || !fields.split(line).empty() || fields.filled() < 2) continue;
        ++divided_rows;
        even_rows = std::max(even_rows, ++rows_of_width[fields.size()]);
        if (canonical_integer(fields[0]) && canonical_integer(fields[1])) ++integer_rows;
        for (std::size_t at = 0; at + 1 < line.size(); ++at) {
            if (line[at] == separator && line[at + 1] != ' ') ++tight;
        }
    }
    const bool divides_most = divided_rows > 0 && 2 * divided_rows >= lines.size();
    // Blanks and bars are common within names, and a tab never is.
    const bool is_usual = separator != any_blanks && separator != '|';
    return {2 * integer_rows >= lines.size() ? integer_rows : 0, divides_most && separator == '\t',
            divides_most && is_usual, even_rows, is_usual && divides_most ? tight : 0};
}

}  // namespace

char find_separator(std::string_view lines) {
    // Of equals, the first.
    char best = any_blanks;
    Merit best_merit = merit_of(best, std::string(lines));
    for (const char separator : {'\t', ';', ',', '|'}) {
        const Merit merit = merit_of(separator, std::string(lines));
        if (merit > best_merit) std::tie(best, best_merit) = std::tie(separator, merit);
    }
    return best;
}

}  // namespace whorl::graphs
