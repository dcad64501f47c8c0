#pragma once

#include <filesystem>
#include <optional>

#include "core/resumable.h"
#include "equations/case.h"
#include "expr/evaluator.h"
#include "stencil/inquest.h"

namespace whorl::equations {

/// By which `State::read` gives what the case adds to a field's rate.
inline std::string rate_name(const std::string& field) { return "the rate of " + field; }

/// The fields of a case in a stepper's volumes, and all that is done with them but the stage.
/// Patches and samplings are along the user's axes.
class State {
public:
    /// The case and the stepper outlive it.
    State(device::Device& device, const Case& of_case, stencil::Stepper& stepper,
          const Patch& block);

    /// Between the start of a stage's ghosts and its launch: finds the auxiliary fields.
    void prepare_stage(const StageWeights& weights);

    /// These three change the fields, and `refresh` must follow. `load` takes those that the file
    /// has if the case extends MHD, and else all. Bad values throw InputError.
    void load(const std::filesystem::path& path);
    void set_initial_values();
    void recall(const Recall& recall);
    /// Throws InputError unless `write` may take these whole fields.
    void check(const NamedValues& arrays) const;
    void write(const NamedValues& arrays);

    /// All ranks together, whenever the fields have changed. The rest needs it.
    void refresh();

    /// The evolved ones first, without MHD's.
    [[nodiscard]] std::vector<Field> fields() const;
    [[nodiscard]] std::vector<Field> evolved() const;
    [[nodiscard]] bool has(const std::string& name) const { return formulas_.contains(name); }
    [[nodiscard]] std::vector<double> read(const std::string& name, const Slab& slab);
    [[nodiscard]] std::vector<float> sample(const std::string& name, const Sampling& sampling);
    [[nodiscard]] Location locate(const std::string& name);
    [[nodiscard]] std::map<std::string, Location> locations() const;

    /// All ranks together.
    [[nodiscard]] std::vector<double> diagnostics();
    [[nodiscard]] double stable_dt();
    [[nodiscard]] stencil::Inquest inquest();

private:
    struct Pass {
        stencil::Stage stage;
        std::vector<std::byte> model;
        stencil::Slots slots;
    };

    [[nodiscard]] int index_of(const std::string& name) const;
    [[nodiscard]] Location location_in(const grid::Volume& volume, int field) const;
    [[nodiscard]] io::Shape shape() const {
        return io::shape_of(system_.space.mesh, Centering::cell);
    }
    void look();
    void find_auxiliaries();
    void set_initial_value(const InitialValue& initial);
    void fill(int field, const std::function<std::vector<double>(const Patch&)>& values_of);

    const Case& case_;
    const System& system_;
    stencil::Stepper& stepper_;
    Patch block_;
    expr::Evaluator evaluator_;
    std::vector<Pass> passes_;
    device::Buffer<Storage> no_table_;
    device::Buffer<double> no_maxima_;
    std::map<std::string, Id> formulas_;  ///< of all that `fields` has, and of the rates
    std::vector<bool> is_loaded_;
};

}  // namespace whorl::equations
