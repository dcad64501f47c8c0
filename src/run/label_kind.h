// What an input of `label` holds, and which options go with that.
#pragma once

#include <array>
#include <cstddef>
#include <optional>

#include "components/mask_rule.h"
#include "components/point_array.h"
#include "io/array_file.h"
#include "io/source.h"
#include "whorl/label.h"

namespace whorl::runner {

enum class Subject { graph, stream, mask, points };

struct LabelKind {
    Subject subject = Subject::graph;
    io::ArrayFormat array_format = io::ArrayFormat::npy;  ///< of a mask or points
};

/// Throws InputError for an option that does not apply to it.
LabelKind find_label_kind(io::Source& source, const LabelOptions& options);

/// What `--as` calls it.
std::string_view name_of(io::ArrayFormat format);

// These throw InputError if a periodic axis is named that the array lacks.
components::MaskRule mask_rule_of(const LabelOptions& options, std::size_t axes);
components::PointRule point_rule_of(const LabelOptions& options,
                                    std::span<const std::int64_t> shape);

}  // namespace whorl::runner
