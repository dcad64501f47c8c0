// What the ways of labelling edges share: files, streams and arrays in memory.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "components/algorithm.h"
#include "components/incremental.h"
#include "device/device.h"
#include "whorl/incremental.h"

namespace whorl::runner {

/// For edges that the host holds, `auto` is the CPU: it links them faster than a GPU gets them.
std::unique_ptr<device::Device> open_for_edges(const std::string& name, int threads);

/// Nothing if the name is empty.
std::optional<components::Algorithm> algorithm_named(const std::string& name);

/// The answers of the batches that end at `ends`.
std::vector<BatchAnswers> by_batch(const components::Answers& answers,
                                   std::span<const components::Batches::End> ends);

}  // namespace whorl::runner
