#pragma once

#include <nlohmann/json_fwd.hpp>

#include <cstdint>
#include <vector>

#include "balls/engine.h"

namespace whorl::balls {

/// A row for each frame. A long run keeps every second, then every fourth and so on, and its last.
class Series {
public:
    /// For each frame from 0 on.
    void add(Tally tally);

    [[nodiscard]] const Tally& first() const { return rows_.front().tally; }
    /// Its collisions and its virial are those of the whole run.
    [[nodiscard]] const Tally& last() const { return rows_.back().tally; }
    [[nodiscard]] nlohmann::ordered_json to_json() const;

    void keep(auto& archive) { archive("every", every_)("rows", rows_); }

private:
    struct Row {
        std::int64_t frame = 0;
        Tally tally;

        void keep(auto& archive) {
            archive("step", frame);
            tally.keep(archive);
        }
    };

    std::vector<Row> rows_;
    std::int64_t every_ = 1;
};

}  // namespace whorl::balls
