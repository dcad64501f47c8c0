#include "equations/state.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "equations/stability.h"
#include "io/field_file.h"

namespace whorl::equations {

State::State(device::Device& device, const Case& of_case, stencil::Stepper& stepper,
             const Patch& block)
    : case_(of_case),
      system_(*of_case.system),
      stepper_(stepper),
      block_(block),
      evaluator_(device, system_.graph, system_.space, block, stepper.ranks),
      no_table_(device, 0),
      no_maxima_(device, 0),
      is_loaded_(system_.fields.size()) {
    for (std::size_t n = 0; n < system_.passes.size(); ++n) {
        const WrittenStage& written = case_.modules->passes[n];
        const stencil::Load load{stepper.state.layout(), system_.precision, system_.space.order,
                                 written.live_values};
        const int first = system_.fields[system_.passes[n].begin()->first].slot;
        // The other strategies would copy what the pass is writing.
        passes_.push_back({{device,
                            written.stage_module(),
                            load,
                            {.strategy = stencil::Strategy::cached},
                            system_.space.spacing()},
                           written.model(system_.space.turned(block.low)),
                           {first, first + static_cast<int>(system_.passes[n].size())}});
    }
    for (int field = system_.first_own; field < system_.end(); ++field) {
        if (!system_.fields[field].name.empty())
            formulas_[system_.fields[field].name] = system_.fields[field].value;
    }
    for (const Output& output : system_.derived) formulas_[output.name] = output.formula;
    for (const auto& [field, rate] : system_.rates)
        formulas_[rate_name(system_.fields[field].name)] = rate;
    std::fill_n(is_loaded_.begin(), system_.first_own, case_.starts_from_file);
}

void State::prepare_stage(const StageWeights& weights) {
    for (const Pass& pass : passes_) {
        stepper_.ghosts.finish();
        pass.stage({0, 0, weights.lead, 1, 0}, {pass.model, no_table_}, stepper_.clock,
                   stepper_.state, stepper_.state, no_maxima_);
        stepper_.ghosts.begin(stepper_.clock, pass.slots, stepper_.state);
    }
}

int State::index_of(const std::string& name) const {
    return static_cast<int>(std::ranges::find(system_.fields, name, &StoredField::name) -
                            system_.fields.begin());
}

Location State::location_in(const grid::Volume& volume, int field) const {
    const int slot = system_.fields[field].slot;
    return slot < 0 ? Location() : volume.location(slot, system_.space.dimensions());
}

void State::look() {
    std::vector<Location> all(system_.fields.size());
    for (int field = 0; field < system_.end(); ++field)
        all[field] = location_in(stepper_.state, field);
    evaluator_.look_at(all, stepper_.now().time);
}

void State::find_auxiliaries() {
    look();
    stepper_.fill_ghosts(stepper_.state);
    for (const auto& [field, formula] : system_.auxiliaries) {
        const int slot = system_.fields[field].slot;
        evaluator_.store(formula, location_in(stepper_.state, field));
        stepper_.ghosts.begin(stepper_.clock, {slot, slot + 1}, stepper_.state);
        stepper_.ghosts.finish();
    }
}

void State::refresh() {
    find_auxiliaries();
    for (const Output& output : system_.derived) evaluator_.reduce({&output.formula, 1});
}

void State::fill(int field, const std::function<std::vector<double>(const Patch&)>& values_of) {
    for (const Slab& slab :
         io::slabs_of(io::shape_of(mesh_of(block_, system_.space.mesh), Centering::cell))) {
        stepper_.state.write(system_.fields[field].slot, static_cast<int>(slab.first),
                             values_of(block_.across({block_.low[2] + slab.first, slab.planes})));
    }
}

void State::load(const std::filesystem::path& path) {
    for (int field = system_.first_own; field < system_.first_auxiliary; ++field) {
        const std::string& name = system_.fields[field].name;
        if (case_.conf && (std::filesystem::is_directory(path) || !io::has_field(path, name)))
            continue;
        fill(field, [&](const Patch& cells) {
            const Slab slab{cells.low[2], cells.length(2)};
            const std::vector<double> planes = io::read_field(path, name, shape(), slab);
            stencil::require_finite(path, name, system_.precision, shape(), slab, planes);
            std::vector<double> values(cells.size());
            paste<double>(planes, system_.whole().across(slab), values, cells);
            return values;
        });
        is_loaded_[field] = true;
    }
}

void State::set_initial_value(const InitialValue& initial) {
    find_auxiliaries();
    // By way of the spare volume, since a component of MHD's may be made of the old ones.
    std::vector<Location> made(system_.fields.size());
    for (const auto& [field, formula] : initial.formulas) {
        evaluator_.reduce({&formula, 1});
        evaluator_.store(formula, made[field] = location_in(stepper_.spare, field));
    }
    evaluator_.look_at(made, 0);
    for (const auto& [field, formula] : initial.formulas) {
        const StoredField& stored = system_.fields[field];
        evaluator_.reduce({&stored.greatest_magnitude, 1});
        evaluator_.store(stored.value, location_in(stepper_.state, field));
        evaluator_.store(expr::Graph::zero, made[field]);
        if (!std::isfinite(evaluator_.number(stored.greatest_magnitude))) {
            expr::refuse(initial.place,
                         fmt::format("by this {}; an initial value must be finite",
                                     inquest().source_of_nans({stored.name}).value_or("")));
        }
    }
}

void State::set_initial_values() {
    for (const InitialValue& initial : system_.initial) {
        if (!is_loaded_[initial.formulas.begin()->first]) set_initial_value(initial);
    }
}

void State::recall(const Recall& recall) {
    for (int field = system_.first_own; field < system_.first_auxiliary; ++field)
        fill(field,
             [&](const Patch& cells) { return recall.field(system_.fields[field].name, cells); });
}

void State::check(const NamedValues& arrays) const {
    for (const auto& [name, values] : arrays)
        stencil::require_finite(assignment, name, system_.precision, shape(), {}, values);
}

void State::write(const NamedValues& arrays) {
    for (const auto& [name, values] : arrays)
        stepper_.state.write(system_.fields.at(index_of(name)).slot, 0, values);
}

std::vector<Field> State::fields() const {
    std::vector<Field> all;
    for (const StoredField& field : std::span(system_.fields).subspan(system_.first_own)) {
        if (!field.name.empty()) all.push_back({field.name, Centering::cell, field.is_signed});
    }
    for (const Output& output : system_.derived)
        all.push_back({output.name, Centering::cell, output.is_signed});
    return all;
}

std::vector<Field> State::evolved() const {
    std::vector<Field> all = fields();
    all.resize(system_.first_auxiliary - system_.first_own);
    return all;
}

std::vector<double> State::read(const std::string& name, const Slab& slab) {
    const int field = index_of(name);
    if (field == system_.end()) {
        Sampling cells = evaluator_.all_cells();
        cells[2] = {slab.first, 1, slab.planes};
        return evaluator_.values(formulas_.at(name), cells);
    }
    std::vector<double> values(block_.across(slab).size());
    if (!values.empty())
        stepper_.state.read(system_.fields[field].slot, static_cast<int>(slab.first), values);
    return values;
}

std::vector<float> State::sample(const std::string& name, const Sampling& sampling) {
    const std::vector<double> values = evaluator_.values(formulas_.at(name), sampling);
    return {values.begin(), values.end()};
}

Location State::locate(const std::string& name) {
    const int field = index_of(name);
    return field == system_.end() ? evaluator_.packed(formulas_.at(name), evaluator_.all_cells())
                                  : location_in(stepper_.state, field);
}

std::map<std::string, Location> State::locations() const {
    std::map<std::string, Location> all;
    for (int field = system_.first_own; field < system_.first_auxiliary; ++field)
        all.emplace(system_.fields[field].name, location_in(stepper_.state, field));
    return all;
}

std::vector<double> State::diagnostics() {
    std::vector<Id> formulas(system_.diagnostics.size());
    std::ranges::transform(system_.diagnostics, formulas.begin(), &Output::formula);
    evaluator_.reduce(formulas);
    std::vector<double> numbers(formulas.size());
    std::ranges::transform(formulas, numbers.begin(), [&](Id id) { return evaluator_.number(id); });
    return numbers;
}

double State::stable_dt() {
    return equations::stable_dt(system_, evaluator_, block_, stepper_.ranks);
}

stencil::Inquest State::inquest() {
    return {shape(), [this](const std::string& name, const Slab& slab) {
                return stepper_.ranks.broadcast(
                    gather_slab(stepper_.ranks, system_.whole().across(slab), block_,
                                [&](const Slab& own) { return read(name, own); }));
            }};
}

}  // namespace whorl::equations
