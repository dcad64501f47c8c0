#pragma once

#include <array>
#include <string_view>

#include "analysis/finder.h"
#include "device/cpu/team.h"

namespace whorl::analysis {

/// Structures over time: `structures.csv`, `events.csv`, and their counts.
class Survey {
public:
    static constexpr std::array<std::string_view, 2> table_names{"structures", "events"};

    /// Without `continues` its files begin anew.
    Survey(Finder& finder, const Outlets& outlets, bool continues, int threads);

    /// All ranks together.
    void look(const Progress& now);
    void close();

    void keep(Archive& archive) { archive("tracker", tracker_)("counts", counts_); }
    [[nodiscard]] std::optional<std::int64_t> last_step() const {
        return counts_.empty() ? std::nullopt
                               : std::optional(counts_.at("step").back().get<std::int64_t>());
    }
    /// A list for each column, with an entry for each look.
    [[nodiscard]] const Json& counts() const { return counts_; }

private:
    template <class AddRow>
    void write(OutputFile& table, std::string_view heading, std::size_t rows, const Progress& now,
               const AddRow& add_row);

    Finder& finder_;
    Tracker tracker_;
    OutputFile structures_, events_;
    device::cpu::Team team_;
    Json counts_ = Json::object();
};

}  // namespace whorl::analysis
