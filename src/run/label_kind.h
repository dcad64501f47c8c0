// What an input of `label` holds, and which options go with that.
#pragma once

#include <array>
#include <cstddef>
#include <optional>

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

/// Which of so many `axes` are periodic. Throws InputError if another is named.
std::array<bool, 3> periodic_axes(const LabelOptions& options, std::size_t axes);

}  // namespace whorl::runner
