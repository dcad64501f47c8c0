#include "analysis/survey.h"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "analysis/table.h"

namespace whorl::analysis {
namespace {

constexpr std::array<std::string_view, 4> event_names{"birth", "death", "merger", "split"};

}  // namespace

Survey::Survey(Finder& finder, const Outlets& outlets, bool continues)
    : finder_(finder),
      structures_(open_table(outlets, table_names[0], continues)),
      events_(open_table(outlets, table_names[1], continues)) {}

void Survey::write_structures(const Progress& now, const Sighting& sighting) {
    std::string text;
    const auto end = std::back_inserter(text);
    if (structures_.is_empty()) {
        text = "step,time,structure,size,mass,peak";
        for (const char axis : std::string_view("xyz", sighting.dimensions))
            fmt::format_to(end, ",{0},extent_{0},spans_{0}", axis);
        text += '\n';
    }
    const std::string when = fmt::format("{},{}", now.step, now.time);
    auto identity = tracker_.identities().begin();
    for (const Structure& one : sighting.structures) {
        fmt::format_to(end, FMT_COMPILE("{},{},{},{},{}"), when, *identity++, one.size, one.mass,
                       one.peak);
        for (int axis = 0; axis < sighting.dimensions; ++axis)
            fmt::format_to(end, FMT_COMPILE(",{},{},{}"), one.centroid[axis], one.extent[axis],
                           one.spans[axis] ? 1 : 0);
        text += '\n';
    }
    structures_.write(text);
    structures_.flush();
}

void Survey::look(const Progress& now) {
    Sighting sighting = finder_.look();
    const std::vector<Event> events =
        tracker_.follow(sighting.structures.size(), std::move(sighting.overlaps));
    finder_.name(tracker_.identities());
    write_structures(now, sighting);

    std::string text = events_.is_empty() ? "step,time,event,structure,from,overlap\n" : "";
    const std::string when = fmt::format("{},{}", now.step, now.time);
    for (const auto& [kind, structure, from, overlap] : events) {
        fmt::format_to(std::back_inserter(text), FMT_COMPILE("{},{},{},{},{}\n"), when,
                       event_names.at(static_cast<int>(kind)), structure, from, overlap);
    }
    events_.write(text);
    events_.flush();

    counts_["step"].push_back(now.step);
    counts_["time"].push_back(now.time);
    counts_["structures"].push_back(sighting.structures.size());
    for (int kind = 0; kind < std::ssize(event_names); ++kind)
        counts_[fmt::format("{}s", event_names.at(kind))].push_back(
            std::ranges::count(events, static_cast<Event::Kind>(kind), &Event::kind));
}

void Survey::close() {
    structures_.close();
    events_.close();
}

}  // namespace whorl::analysis
