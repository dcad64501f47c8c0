#include "equations/extended.h"

#include <algorithm>
#include <iterator>

#include "core/wrapper.h"
#include "equations/breakdown.h"
#include "mhd/extension.h"
#include "mhd/simulation.h"

namespace whorl::equations {
namespace {

mhd::Extension extension_of(const Case& of_case, const Patch::Corner& corner) {
    const System& system = *of_case.system;
    mhd::Extension extension{{},
                             system.first_auxiliary - system.first_own,
                             system.ghosts,
                             of_case.modules->stage.stage_module(),
                             of_case.modules->stage.model(corner)};
    for (int field = system.first_own; field < system.end(); ++field)
        extension.boundaries.push_back(system.fields[field].boundaries);
    for (const Output& output : system.diagnostics) extension.columns.push_back(output.name);
    extension.rounds = system.rounds();
    return extension;
}

mhd::Conf with_extension(const Case& of_case, mhd::Extension extension) {
    mhd::Conf conf = of_case.conf.value();
    conf.problem.extension = std::make_shared<mhd::Extension>(std::move(extension));
    return conf;
}

/// MHD runs, and writes its own files. This adds the case's fields to what it tells.
class Extended final : public Wrapper, public Editable {
public:
    Extended(Case of_case, device::Device& device, const grid::Partition& partition)
        : case_(std::move(of_case)) {
        const Patch own = partition.block(case_.system->whole().high);
        mhd::Extension extension = extension_of(case_, own.low);
        extension.join = [this, &device, own](stencil::Stepper& stepper) {
            stepper_ = &stepper;
            state_.emplace(device, case_, stepper, own);
        };
        extension.complete_start = [this] { state_->set_initial_values(); };
        extension.prepare = [this](const StageWeights& weights) { state_->prepare_stage(weights); };
        extension.measure = [this] {
            state_->refresh();
            return state_->diagnostics();
        };
        inner =
            mhd::make_simulation(with_extension(case_, std::move(extension)), device, partition);
    }

    [[nodiscard]] Traits traits() const override {
        Traits all = inner->traits();
        all.vocabulary.numbers.merge(Vocabulary(case_.system->vocabulary).numbers);
        for (const auto& [name, text] : case_.system->vocabulary.formulas)
            all.vocabulary.formulas[name] = text;
        return all;
    }

    Location locate(const Field& field) override {
        return state_->has(field.name) ? state_->locate(field.name) : inner->locate(field);
    }

    [[nodiscard]] std::vector<Field> fields() const override {
        return joined<Field>({inner->fields(), state_->fields()});
    }

    [[nodiscard]] std::vector<std::filesystem::path> named_files(
        const std::filesystem::path& /*folder*/) const override {
        return {case_.conf->input.name};
    }

    std::vector<double> read(const Field& field, const Slab& slab) override {
        return state_->has(field.name) ? state_->read(field.name, slab) : inner->read(field, slab);
    }

    std::vector<float> sample(const Field& field, const Sampling& sampling) override {
        return state_->has(field.name) ? state_->sample(field.name, sampling)
                                       : inner->sample(field, sampling);
    }

    void load(const std::filesystem::path& initial) override {
        inner->load(initial);
        state_->load(initial);
    }

    void start(const Outlets& outlets) override {
        inner->start(outlets);
        require_first_dt(case_, stepper_->now());
        state_->refresh();
        stable_dt_ = state_->stable_dt();
    }

    void advance(std::int64_t steps) override {
        try {
            inner->advance(steps);
        } catch (const Error&) {
            if (is_to_blame()) throw breakdown(case_, *state_, stepper_->now(), stable_dt_);
            throw;
        }
        state_->refresh();
    }

    [[nodiscard]] Editable* editable() override { return this; }

    [[nodiscard]] std::vector<std::string> assignable() const override {
        std::vector<std::string> names = inner->editable()->assignable();
        std::ranges::transform(state_->evolved(), std::back_inserter(names), &Field::name);
        return names;
    }

    void assign(const NamedValues& arrays) override {
        state_->check(arrays);
        state_->write(arrays);
        inner->editable()->assign({});
        state_->refresh();
    }

    [[nodiscard]] std::map<std::string, Location> locations() override {
        std::map<std::string, Location> all = inner->editable()->locations();
        all.merge(state_->locations());
        return all;
    }

    [[nodiscard]] Json identity() const override {
        Json identity = Wrapper::identity();
        identity.update(case_.identity);
        return identity;
    }

    [[nodiscard]] Memento remember() override {
        Memento memento = Wrapper::remember();
        std::ranges::copy(state_->evolved(), std::back_inserter(memento.fields));
        memento.notes["stable_dt"] = stable_dt_;
        return memento;
    }

    void resume(const Recall& recall, const Outlets& outlets) override {
        state_->recall(recall);
        Wrapper::resume(recall, outlets);
        stable_dt_ = recall.notes().at("stable_dt");
        state_->refresh();
    }

private:
    /// For a breakdown: if dt was too long for the case's terms, or MHD's fields are sound.
    bool is_to_blame() {
        const stencil::Moment& now = stepper_->now();
        if (now.health == stencil::Health::sound) return false;
        return now.first_dt > stable_dt_ ||
               (now.health == stencil::Health::not_finite &&
                !state_->inquest().source_of_nans(inner->editable()->assignable()));
    }

    Case case_;
    stencil::Stepper* stepper_ = nullptr;
    std::optional<State> state_;
    double stable_dt_ = 0;
};

}  // namespace

mhd::Conf extended_conf(const Case& of_case) {
    return with_extension(of_case, extension_of(of_case, {}));
}

std::unique_ptr<Simulation> make_extended(Case of_case, device::Device& device,
                                          const grid::Partition& partition) {
    return std::make_unique<Extended>(std::move(of_case), device, partition);
}

}  // namespace whorl::equations
