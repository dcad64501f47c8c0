// Copies of the state in Astaroth's layout, as one rank would write them.
#pragma once

#include <filesystem>
#include <vector>

#include "core/simulation.h"
#include "mhd/conf.h"
#include "mhd/slabs.h"

namespace whorl::mhd {

/// Writes the snapshots and slices of a run into its folder.
class Dumps {
public:
    /// Writes `mesh_info.list`. `conf` outlives this. All ranks make the same calls, and `read`
    /// gives the first one whole planes.
    Dumps(const Conf& conf, Outlets outlets, SlabSource read, const Ranks& ranks);

    /// Whatever the conf wants of the first state.
    void write_first();
    /// To read takes the place of that.
    void keep(Archive& archive);

    /// Once after each batch.
    void write_if_due(const Epoch& now);

    /// No batch may go past this step, or on from this time.
    [[nodiscard]] Epoch next_due(std::int64_t step) const;

private:
    void write_snapshot(const Epoch& now);
    void warn_of_reuse(const std::filesystem::path& file, const Epoch& now);
    void write_slices(const Epoch& now) const;
    void write_raw(const std::filesystem::path& path, Variable variable,
                   const std::vector<Slab>& slabs) const;

    const Conf& conf_;
    Outlets outlets_;
    SlabSource read_;
    const Ranks& ranks_;
    bool has_warned_ = false;
    Timer snapshots_, slices_;
};

/// Throws InputError if the run would write its first snapshot over the one that it starts from.
void check_spares(const Conf& conf, const std::filesystem::path& folder);

}  // namespace whorl::mhd
