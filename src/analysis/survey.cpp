#include "analysis/survey.h"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>

#include "analysis/table.h"

namespace whorl::analysis {
namespace {

constexpr std::array<std::string_view, 4> event_names{"birth", "death", "merger", "split"};

}  // namespace

Survey::Survey(Finder& finder, const Outlets& outlets, bool continues, int threads)
    : finder_(finder),
      structures_(open_table(outlets, table_names[0], continues)),
      events_(open_table(outlets, table_names[1], continues)),
      team_(threads) {}

/// On a GPU, spelling the numbers would take longer than finding them.
template <class AddRow>
void Survey::write(OutputFile& table, std::string_view heading, std::size_t rows,
                   const Progress& now, const AddRow& add_row) {
    const std::size_t parts = std::min<std::size_t>(1 + rows / 256, team_.threads());
    const std::string when = fmt::format("{},{},", now.step, now.time);
    std::vector<fmt::memory_buffer> texts(parts);
    team_.run(static_cast<int>(parts), [&](std::size_t part) {
        for (std::size_t row = rows * part / parts; row < rows * (part + 1) / parts; ++row) {
            texts[part].append(when);
            add_row(row, fmt::appender(texts[part]));
            texts[part].push_back('\n');
        }
    });
    std::string text = table.is_empty() ? fmt::format("step,time,{}\n", heading) : "";
    for (const fmt::memory_buffer& part : texts) text.append(part.data(), part.size());
    table.write(text);
    table.flush();
}

void Survey::look(const Progress& now) {
    Sighting sighting = finder_.look();
    const std::vector<Event> events =
        tracker_.follow(sighting.structures.size(), std::move(sighting.overlaps));
    finder_.name(tracker_.identities());

    std::string heading = "structure,size,mass,peak";
    for (const char axis : std::string_view("xyz", sighting.dimensions))
        heading += fmt::format(",{0},extent_{0},spans_{0}", axis);
    write(structures_, heading, sighting.structures.size(), now,
          [&](std::size_t row, fmt::appender end) {
              const Structure& one = sighting.structures[row];
              fmt::format_to(end, FMT_COMPILE("{},{},{},{}"), tracker_.identities()[row], one.size,
                             one.mass, one.peak);
              for (int axis = 0; axis < sighting.dimensions; ++axis)
                  fmt::format_to(end, FMT_COMPILE(",{},{},{}"), one.centroid[axis],
                                 one.extent[axis], one.spans[axis] ? 1 : 0);
          });
    write(events_, "event,structure,from,overlap", events.size(), now,
          [&](std::size_t row, fmt::appender end) {
              const Event& event = events[row];
              fmt::format_to(end, FMT_COMPILE("{},{},{},{}"),
                             event_names[static_cast<int>(event.kind)], event.structure, event.from,
                             event.overlap);
          });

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
