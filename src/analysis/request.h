// The options of an analysis, parsed.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "expr/syntax.h"
#include "whorl/run.h"

namespace whorl::analysis {

struct Search {
    expr::Formula condition;
    std::optional<expr::Formula> link, weight, peak;
    int connectivity;
    double link_length;
    std::int64_t min_size;
    std::string words;  ///< of all its options, by which a resumed run knows it
};

struct Measure {
    enum class Kind { spectrum, profile, histogram };
    struct Range {
        double low, high;
    };

    /// Without a suffix.
    [[nodiscard]] std::string file_name() const;

    Kind kind;
    std::string name;
    expr::Place place;  ///< of the whole option
    expr::Formula formula{};
    std::vector<int> axes{};       ///< of a profile
    std::optional<Range> range{};  ///< of a histogram
    int bins = 64;                 ///< of that, or of a profile of particles
};

struct Request {
    std::optional<Search> search;
    std::vector<Measure> measures;
};

/// Whether there is anything to do. Throws InputError for an option that lacks its `find`.
bool is_wanted(const Analysis& options);

/// Throws InputError.
Request parse_request(const Analysis& options);

}  // namespace whorl::analysis
