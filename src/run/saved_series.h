#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <vector>

#include "core/json.h"
#include "io/snapshot.h"

namespace whorl::runner {

/// Saved states of one run, in the order of their steps. It holds none of their values.
class SavedSeries {
public:
    struct Entry {
        std::filesystem::path path;
        std::int64_t step = 0;
        double time = 0;
    };

    /// A name that no file has may be a pattern. Throws InputError unless the files go together.
    explicit SavedSeries(const std::vector<std::filesystem::path>& names);

    [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
    [[nodiscard]] std::size_t size() const { return entries_.size(); }
    [[nodiscard]] std::vector<std::filesystem::path> paths() const;
    [[nodiscard]] io::Snapshot open(std::size_t number) const;
    /// The lists `step` and `time`.
    [[nodiscard]] Json table() const;

private:
    [[nodiscard]] io::Snapshot open_matching(const std::filesystem::path& path) const;

    std::vector<Entry> entries_;
    /// What the others must be like.
    std::filesystem::path model_path_;
    io::Snapshot model_;
};

}  // namespace whorl::runner
