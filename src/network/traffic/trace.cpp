#include "network/traffic/trace.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "network/input/word_lines.h"

namespace whorl::network {
namespace {

constexpr std::string_view trace_layout =
    "a line has time, source, destination, bytes, and any messages that it waits for";

/// Columns in another order would give wrong answers without an error.
void check_header(const WordLines& lines) {
    constexpr std::array<std::array<std::string_view, 3>, 4> names{{{"time", "cycle", "t"},
                                                                    {"source", "src", "from"},
                                                                    {"destination", "dest", "dst"},
                                                                    {"bytes", "size", "length"}}};
    for (std::size_t column = 0; column < names.size(); ++column) {
        const std::string word = lower_case(lines.words()[column]);
        if (std::ranges::count(names[column], word) > 0 || (column == 2 && word == "to")) continue;
        lines.refuse(fmt::format("'{:.40}' is neither a number nor the heading {}; {}", word,
                                 names[column][0], trace_layout));
    }
}

}  // namespace

Trace read_trace(const std::filesystem::path& path, int nodes) {
    constexpr std::int64_t latest = 1'000'000'000'000;
    constexpr std::int64_t largest = 1'000'000'000'000;
    WordLines lines(path);
    Trace trace;
    for (bool is_first = true; lines.next();) {
        if (is_first && lines.words().front() == "sep=") continue;  // Excel's note of its separator
        const std::size_t words = lines.words().size();
        if (words < 4)
            lines.refuse(fmt::format("there are only {} values; {}", words, trace_layout));
        if (std::exchange(is_first, false) && !parse_real(lines.words().front())) {
            check_header(lines);
            continue;
        }
        const std::size_t number = trace.messages.size();
        trace.messages.push_back({lines.integer(0, "time", 0, latest),
                                  static_cast<int>(lines.integer(1, "source", 0, nodes - 1)),
                                  static_cast<int>(lines.integer(2, "destination", 0, nodes - 1)),
                                  lines.integer(3, "number of bytes", 0, largest)});
        if (number == 0 && words > 4)
            lines.refuse("the first message has no earlier one to wait for");
        for (std::size_t place = 4; place < words; ++place) {
            const auto awaited = lines.integer(place, "earlier message that this waits for", 0,
                                               static_cast<std::int64_t>(number) - 1);
            trace.dependencies.push_back({static_cast<std::size_t>(awaited), number});
        }
    }
    if (trace.messages.empty())
        throw InputError(
            located({lines.where().source}, fmt::format("there is no message; {}", trace_layout)));
    std::ranges::sort(trace.dependencies, {}, &Trace::Dependency::awaited);
    return trace;
}

}  // namespace whorl::network
