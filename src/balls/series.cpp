#include "balls/series.h"

#include <nlohmann/json.hpp>

namespace whorl::balls {
namespace {

constexpr std::size_t most_rows = 4096;
constexpr double box_area = 4;

}  // namespace

void Series::add(Tally tally) {
    const std::int64_t frame = rows_.empty() ? 0 : rows_.back().frame + 1;
    if (!rows_.empty()) {
        tally.collisions += last().collisions;
        tally.virial += last().virial;
    }
    const auto is_dropped = [&](const Row& row) { return row.frame % every_ != 0; };
    if (!rows_.empty() && is_dropped(rows_.back())) rows_.pop_back();
    if (rows_.size() == most_rows) {
        every_ *= 2;
        std::erase_if(rows_, is_dropped);
    }
    rows_.push_back({frame, tally});
}

nlohmann::ordered_json Series::to_json() const {
    nlohmann::ordered_json columns = nlohmann::ordered_json::object();
    for (const Row* before = rows_.data(); const Row& row : rows_) {
        const Tally& now = row.tally;
        const double seconds = frame_seconds * static_cast<double>(row.frame - before->frame);
        const double colliding =
            seconds > 0 ? (now.virial - before->tally.virial) / (2 * seconds) : 0;
        columns["step"].push_back(row.frame);
        columns["time"].push_back(frame_seconds * static_cast<double>(row.frame));
        columns["energy"].push_back(now.kinetic_energy + now.potential_energy);
        columns["kinetic_energy"].push_back(now.kinetic_energy);
        columns["momentum_x"].push_back(now.momentum_x);
        columns["momentum_y"].push_back(now.momentum_y);
        columns["pressure"].push_back((now.kinetic_energy + colliding) / box_area);
        columns["collisions"].push_back(static_cast<std::int64_t>(now.collisions));
        before = &row;
    }
    return columns;
}

}  // namespace whorl::balls
