#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/archive.h"
#include "core/patch.h"

namespace whorl::hydro {

/// Gives the first rank these points of one of the state's planes, and the others none.
using ReadPlane = std::function<std::vector<double>(int plane, const Patch& points)>;

/// CloverLeaf's VTK files as one rank would write them, and their list `clover.visit`.
class VtkDumps {
public:
    VtkDumps(std::filesystem::path folder, Mesh mesh, const Ranks& ranks = Ranks::alone());

    /// Holds some rows at a time. A step that comes twice is listed twice, as in CloverLeaf.
    void dump(std::int64_t step, const ReadPlane& read);

    void keep(Archive& archive) { archive("list", list_)("last_step", last_step_); }

private:
    std::filesystem::path folder_;
    Mesh mesh_;
    const Ranks* ranks_;
    std::string list_ = "!NBLOCKS     1\n";
    std::optional<std::int64_t> last_step_;
};

}  // namespace whorl::hydro
