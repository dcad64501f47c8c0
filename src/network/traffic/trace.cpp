#include "network/traffic/trace.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "network/input/word_lines.h"

namespace whorl::network {
namespace {

constexpr std::string_view trace_layout =
    "a line has time, source, destination, bytes, and any messages that it waits for";

constexpr std::size_t column_count = 4;
/// Where time, source, destination and bytes stand in a line.
using Places = std::array<std::size_t, column_count>;

Places places_in_heading(const WordLines& lines) {
    constexpr std::array<std::array<std::string_view, 4>, column_count> names{
        {{"time", "cycle", "t"},
         {"source", "src", "from"},
         {"destination", "dest", "dst", "to"},
         {"bytes", "size", "length"}}};
    const auto heading = std::span(lines.words()).first(column_count);
    Places places{};
    for (std::size_t column = 0; column < column_count; ++column) {
        const auto found = std::ranges::find_first_of(heading, names[column], {}, lower_case);
        if (found == heading.end()) {
            lines.refuse(
                fmt::format("'{:.40}' is no number, and no heading of the first four is {}; {}",
                            heading.front(), names[column].front(), trace_layout));
        }
        places[column] = static_cast<std::size_t>(found - heading.begin());
    }
    return places;
}

}  // namespace

Trace read_trace(const std::filesystem::path& path, int nodes) {
    constexpr std::int64_t latest = 1'000'000'000'000;
    constexpr std::int64_t largest = 1'000'000'000'000;
    WordLines lines(path);
    Trace trace;
    Places places{0, 1, 2, 3};
    for (bool is_first = true; lines.next();) {
        if (is_first && lines.words().front() == "sep=") continue;  // Excel's note of its separator
        const std::size_t words = lines.words().size();
        if (words < 4)
            lines.refuse(fmt::format("there are only {} values; {}", words, trace_layout));
        if (std::exchange(is_first, false) && !parse_real(lines.words().front())) {
            places = places_in_heading(lines);
            continue;
        }
        const std::size_t number = trace.messages.size();
        trace.messages.push_back(
            {lines.integer(places[0], "time", 0, latest),
             static_cast<int>(lines.integer(places[1], "source", 0, nodes - 1)),
             static_cast<int>(lines.integer(places[2], "destination", 0, nodes - 1)),
             lines.integer(places[3], "number of bytes", 0, largest)});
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
