#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/archive.h"
#include "grains/measure/chunks.h"
#include "grains/measure/readout.h"
#include "grains/measure/reduction.h"

namespace whorl::grains {

class Quantities;
struct Session;

struct Compute {
    enum class Style {
        ke,
        erotate,
        temp,
        temp_sphere,
        reduce,
        property_atom,
        ke_atom,
        erotate_atom,
        chunk_atom,
        contact_atom,
        stress_atom,
        pair_local  ///< and property/local
    };

    void keep(Archive& archive) {
        archive("style", style)("group", group)("extra_freedoms", extra_freedoms);
        archive("is_dynamic", is_dynamic)("count_in_run", count_in_run)("words", words);
        archive("region", region)("reduction", reduction)("chunking", chunking);
    }

    /// It must outlive neither this nor the quantities.
    [[nodiscard]] Readout readout(Quantities& quantities) const;
    /// Of a style up to `temp_sphere`.
    [[nodiscard]] double total(Session& session) const;
    /// Of a temperature.
    [[nodiscard]] double freedoms(Session& session) const;
    /// Whether a particle is in its group, and in its region as that is now.
    [[nodiscard]] std::function<bool(const Particle&)> scope(Session& session) const;

    Style style = Style::temp;
    Groups group = GROUP_ALL;
    std::optional<double> extra_freedoms{};  ///< that are taken off; by default the dimensions
    bool is_dynamic = false;                 ///< else a run keeps the count that it began with
    std::optional<double> count_in_run{};

    std::vector<std::string> words{};  ///< its inputs, or the names of its columns or terms
    std::optional<std::string> region{};
    Reduction reduction{};
    std::optional<Chunking> chunking{};
};

}  // namespace whorl::grains
