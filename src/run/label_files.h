#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "components/graph_file.h"
#include "components/mask_array.h"
#include "graphs/reader.h"
#include "run/census.h"
#include "run/label_kind.h"
#include "whorl/label.h"

namespace whorl::runner {

/// The files that `label` writes. Each `save` writes those of its kind that were asked for.
class LabelFiles {
public:
    /// Throws for a file that cannot be right or cannot be written. Writes nothing. `checkpoint`
    /// is called between the pieces of the writing, and may throw.
    LabelFiles(const LabelOptions& options, Subject subject, int threads,
               std::function<void()> checkpoint);

    /// Whether a file needs more than the sizes.
    [[nodiscard]] bool need_labels() const;

    /// Without `ids`, a vertex or a point goes by its number.
    void save_labels(std::span<const std::uint32_t> labels, std::span<const std::int64_t> shape,
                     const graphs::Vertices* ids = nullptr) const;
    void save_histogram(const Census& census, const std::string& caption,
                        std::string_view members) const;
    /// The forest, and the edges of the component `largest`. Drops the others from `graph`.
    void save_edges(components::LabelledGraph& graph, Vertex largest) const;
    void save_regions(std::span<const std::uint64_t> sizes,
                      std::span<const components::Reach> reaches, std::size_t axes) const;

private:
    void write_edges(const std::filesystem::path& name, std::span<const Edge> edges,
                     const graphs::Vertices& ids) const;
    /// Makes its folder.
    [[nodiscard]] std::filesystem::path prepare(const std::filesystem::path& name) const;

    const LabelOptions& options_;
    Subject subject_;
    int threads_;
    std::function<void()> checkpoint_;
};

}  // namespace whorl::runner
