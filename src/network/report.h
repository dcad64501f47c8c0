// BookSim's own layouts, for the scripts that read them.
#pragma once

#include <span>
#include <string>

#include "network/results.h"
#include "network/study.h"

namespace whorl::network {

/// Of one class, after a period or a batch.
std::string period_block(int traffic_class, const Sample& sample);
std::string batch_block(const Tally& batch_times);
/// The first flits that are still in flight.
std::string remaining_block(const Engine& engine);
/// With the lines of comma-separated results, if they are wanted. `overall` has an entry for each
/// class.
std::string overall_block(const Study& study, std::span<const Overall> overall);

/// What `stats_out` gets for one class, in MATLAB's language. Rates are counted over `cycles`.
std::string matlab_block(const Engine& engine, int traffic_class, Cycle cycles);

}  // namespace whorl::network
