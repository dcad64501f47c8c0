#pragma once

#include <filesystem>

#include "core/resumable.h"
#include "io/snapshot.h"

namespace whorl::io {

/// A file whose seal and pieces have been verified. Every failure throws InputError with its name;
/// so does a later format.
class CheckpointFile final : public Recall {
public:
    explicit CheckpointFile(std::filesystem::path path);

    /// All of them. The simulation's are those under `solver`.
    [[nodiscard]] const Json& run_notes() const { return notes_; }

    [[nodiscard]] const std::filesystem::path& path() const override { return path_; }
    [[nodiscard]] const Json& notes() const override { return notes_.at("solver"); }
    [[nodiscard]] std::vector<double> field(const std::string& name,
                                            const Patch& points) const override;
    [[nodiscard]] std::int64_t row_count(const std::string& table) const override;
    [[nodiscard]] Rows rows(const std::string& table, std::int64_t first,
                            std::int64_t count) const override;

private:
    [[nodiscard]] Shape table_shape(const std::string& table) const;

    std::filesystem::path path_;
    Json notes_;
};

}  // namespace whorl::io
