#pragma once

#include <cstdint>
#include <vector>

#include "core/archive.h"

namespace whorl::analysis {

using Identity = std::uint32_t;

/// Cells or particles that are in a structure of this look, and were in one of the last.
struct Overlap {
    std::uint32_t number;  ///< in this look, from 1
    Identity earlier;
    std::int64_t size;
};

struct Event {
    enum class Kind { birth, death, merger, split };

    Kind kind;
    Identity structure;
    Identity from = 0;  ///< the earlier one that has merged into it, or of which it is a part
    std::int64_t overlap = 0;
};

/// A structure goes on as the one with which it shares most, if that too shares most with it.
/// Of equals the first counts. Any other structure gets a new identity.
class Tracker {
public:
    /// A pair may come more than once. The first look has no events.
    std::vector<Event> follow(std::size_t structures, std::vector<Overlap> overlaps);

    /// Of the last look's, by their numbers less 1.
    [[nodiscard]] const std::vector<Identity>& identities() const { return living_; }
    void keep(Archive& archive) {
        archive("living", living_)("last", last_)("has_looked", has_looked_);
    }

private:
    Identity fresh();

    std::vector<Identity> living_;
    Identity last_ = 0;
    bool has_looked_ = false;
};

}  // namespace whorl::analysis
