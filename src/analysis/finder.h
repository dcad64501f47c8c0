#pragma once

#include <span>
#include <vector>

#include "analysis/joiner.h"
#include "analysis/request.h"
#include "analysis/tracker.h"
#include "core/resumable.h"
#include "expr/scope.h"

namespace whorl::analysis {

/// Only the first rank's has anything.
struct Sighting {
    int dimensions = 3;
    std::vector<Structure> structures{};
    std::vector<Overlap> overlaps{};
};

/// Finds the structures of a state, and remembers where they were. All ranks call it together.
class Finder {
public:
    virtual ~Finder() = default;

    virtual Sighting look() = 0;
    /// The first rank gives one for each structure of that look.
    virtual void name(std::span<const Identity> identities) = 0;
    virtual void remember(Memento& memento) const = 0;
    virtual void recall(const Recall& recall) = 0;
};

/// A search's formulas. The peak is the greatest of `sense` times that formula, times `sense`.
struct Criteria {
    /// The first of `weights` that the scope has is the usual weight, and else that is 1.
    Criteria(const Search& search, expr::Scope& scope, std::initializer_list<const char*> weights);

    expr::Scalar condition, weight, peak;
    double sense = 1;
};

}  // namespace whorl::analysis
