#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "grains/model/comparison.h"
#include "grains/model/region.h"
#include "grains/output/column.h"
#include "grains/output/files.h"
#include "grains/output/number_format.h"

namespace whorl::grains {

/// What a dump is written from.
struct Frame {
    const Particles& particles;
    Ranks& ranks;
    const Box& box;
    std::int64_t step;
    double time;
    std::optional<Region> region;  ///< the dump's, where it is now
    std::function<Column(const std::string&)> column;
    std::function<PairColumn(const std::string&)> pair_column;
};

/// Its rows are always in the order of the ids.
struct Dump {
    enum class Style { atom, custom, xyz, local };
    struct Threshold {
        void keep(auto& archive) { archive("column", column)("test", test); }

        std::string column;
        Comparison test;
    };

    /// `custom` and `local` have their own.
    [[nodiscard]] std::vector<std::string> column_names() const;
    [[nodiscard]] bool is_due(std::int64_t step, bool opens_run) const;
    /// In a check it only looks up the columns and names the file.
    void write(const Frame& frame, Files& files);

    void keep(auto& archive) {
        archive("id", id)("group", group)("style", style)("every", every)("file_name", file_name);
        archive("columns", columns)("formats", formats)("pad", pad)("delay", delay);
        archive("appends", appends)("writes_first", writes_first)("writes_time", writes_time);
        archive("is_scaled", is_scaled)("has_images", has_images)("region_name", region);
        archive("region", nameless_region)("label", label);
        archive("thresholds", thresholds)("last_step", last_step)("has_begun", has_begun);
    }

    std::string id;
    Groups group = GROUP_ALL;
    Style style = Style::custom;
    std::int64_t every = 1;
    std::string file_name;
    std::vector<std::string> columns;

    Formats formats;
    std::int64_t pad = 0, delay = 0;
    bool appends = false, writes_first = false, writes_time = false;
    bool is_scaled = true, has_images = false;  ///< of the style `atom`
    std::string label = "ENTRIES";              ///< of the style `local`
    std::optional<std::string> region;
    std::optional<Region> nameless_region;  ///< as older checkpoints have it
    std::vector<Threshold> thresholds;

    std::optional<std::int64_t> last_step;
    bool has_begun = false;  ///< its file, which a resumed run opens again
    std::optional<OutputFile> file;
};

}  // namespace whorl::grains
