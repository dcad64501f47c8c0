// What `label` found, as text and as JSON.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "run/census.h"
#include "run/label_kind.h"
#include "whorl/label.h"

namespace whorl::runner {

struct Findings {
    Subject subject = Subject::graph;
    std::string format;
    std::vector<std::int64_t> shape;  ///< of the labels
    std::uint64_t edges = 0;          ///< of a graph as listed, or the insertions of a stream
    std::uint64_t queries = 0;
    std::string batches;  ///< the elements of their JSON list

    std::string device;
    std::string algorithm;  ///< empty where there is no choice
    RunResult::Seconds seconds;

    Census census;
    std::vector<std::uint32_t> labels;
};

/// `vertices`, `cells` or `points`.
std::string_view members_of(Subject subject);

/// `24 components; the largest has 7066 vertices (99.3%)`.
std::string headline(const Findings& findings);

void append_json(std::span<const BatchAnswers> batches, std::string& elements);

/// `input` is the name of the source.
LabelResult report(Findings findings, const std::string& input, const LabelOptions& options);

}  // namespace whorl::runner
