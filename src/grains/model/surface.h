#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "grains/model/pairs.h"
#include "grains/model/region.h"
#include "io/stl.h"

namespace whorl::grains {

/// For the types and for the molecules of a surface.
inline constexpr int most_surface_labels = 256;

/// The triangles of `fix surface/global`. Those of one molecule move together.
struct Surface {
    struct Input {
        void keep(Archive& archive) { archive("file", file)("type", type)("molecule", molecule); }

        std::string file;
        int type = 1, molecule = 1;
    };
    struct Model {
        void keep(Archive& archive) {
            archive("grain_types", grain_types)("surface_types", surface_types)("law", law);
        }

        TypeRange grain_types{}, surface_types{};
        ContactLaw law{};
    };
    /// For the triangles whose middle, as it was read, lies in the region. 0 changes nothing.
    struct Relabelling {
        void keep(Archive& archive) {
            archive("region", region)("type", type)("molecule", molecule);
        }

        Region region;
        int type = 0, molecule = 0;
    };
    using Molecules = std::map<int, std::shared_ptr<const Triangles>>;
    using Reader = std::function<const io::Stl&(const std::string&)>;

    /// A checkpoint does not hold the triangles; they are read again.
    void keep(Archive& archive) {
        archive("inputs", inputs)("models", models)("relabellings", relabellings)("drives", drives);
        archive("scale", scale)("shift", shift)("flat", flat)("types", types);
        archive("most_molecule", most_molecule)("interrupted", interrupted)("has_moved", has_moved);
    }

    [[nodiscard]] Triple placed(const Triple& corner) const;
    /// Those that have triangles.
    const Molecules& molecules(const Reader& read);
    void relabel(Relabelling more);
    /// The same motion goes on in its phase. Another begins `here`, where the molecule is.
    void set_drive(int molecule, Drive drive, const Placement& here, double time);
    /// Its index. Throws Fault if there is none.
    [[nodiscard]] std::size_t model_for(int grain_type, int surface_type) const;

    std::vector<Input> inputs;
    std::vector<Model> models;  ///< the later ones count
    std::vector<Relabelling> relabellings;
    std::map<int, Drive> drives;  ///< by molecule
    /// Those of a restart file, whose time 0 is when they are given again.
    std::map<int, Drive> interrupted;
    bool has_moved = false;
    double scale = 1;
    Triple shift{};
    double flat = 10;  ///< degrees
    int types = 1, most_molecule = 1;

private:
    Molecules molecules_;
};

}  // namespace whorl::grains
