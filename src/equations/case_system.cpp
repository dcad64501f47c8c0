#include "equations/case_system.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <set>

#include "core/text.h"
#include "equations/case_boundaries.h"
#include "equations/case_grid.h"
#include "mhd/model.h"
#include "mhd/names.h"
#include "mhd/series.h"
#include "mhd/vocabulary.h"

namespace whorl::equations {
namespace {

using expr::refuse;
using expr::Scalar;
using expr::Value;

/// Those that are not always zero, or else the first.
std::vector<int> living_parts(const Value& value) {
    std::vector<int> parts;
    for (int part = 0; part < std::ssize(value.parts); ++part) {
        if (!value[part].is_zero()) parts.push_back(part);
    }
    return parts.empty() ? std::vector{0} : parts;
}

class SystemReader {
public:
    SystemReader(const Item& document, const mhd::Conf* conf, System& system)
        : document_(document),
          conf_(conf),
          scope_(system.graph),
          system_(system),
          graph_(system.graph) {}

    void read() {
        if (conf_) adopt_mhd();
        declare_parameters();
        system_.space =
            conf_ ? expr::Space{mhd::mesh_of(conf_->problem), mhd::order}
                  : read_space(document_.require("grid", "{ cells = [64, 64], size = [1, 1] }"),
                               scope_);
        scope_.set_space(system_.space, std::bind_front(&SystemReader::hidden_field, this),
                         conf_ ? conf_->first.time : 0);
        declare_fields();
        declare_formulas();

        // These come first, so that no output changes a bit of a step.
        read_rates();
        read_dt();
        plan_passes();
        read_initial();
        read_outputs();
        system_.schedule = read_schedule(document_, scope_);
        for (const char* table : {"parameters", "definitions", "auxiliary"}) {
            for (const Item& entry : document_.entries_of(table))
                scope_.value_named(entry.key, entry.key_place);
        }
        read_boundaries(document_, quantities_, conf_, scope_, system_);
        count_ghosts();
        note_vocabulary();
    }

private:
    [[nodiscard]] Scalar at(Id id) const { return {&graph_, id}; }

    Value value_of(const Quantity& quantity) {
        return Value::made(quantity.rank, [&](int part) {
            return at(quantity.fields.contains(part) ? graph_.entry(quantity.fields.at(part), VALUE)
                                                     : expr::Graph::zero);
        });
    }

    int add_field(StoredField field) {
        const int index = system_.end();
        if (field.slot == most_slots)
            refuse(field.place,
                   fmt::format("a case may store {} numbers for a cell, and this is one more",
                               most_slots));
        field.value = graph_.entry(index, VALUE);
        field.greatest_magnitude = graph_.reduction(OP_GREATEST, graph_.apply(OP_ABS, field.value));
        if (field.slot >= 0) next_slot_ = field.slot + 1;
        system_.fields.push_back(std::move(field));
        return index;
    }

    /// In saved files.
    std::string claim_output(const std::string& name, const expr::Place& place) {
        if (!saved_names_.insert(name).second)
            refuse(place, fmt::format("another field is saved as {}", name));
        return name;
    }

    Quantity add_quantity(const Item& entry, int rank, const std::vector<int>& parts) {
        Quantity quantity{entry.key, rank};
        for (const int part : parts) {
            const std::string name =
                claim_output(entry.key + expr::component_name(rank, part), entry.key_place);
            quantity.fields[part] = add_field({name, next_slot_, rank > 0, entry.key_place});
        }
        return quantities_.emplace_back(quantity);
    }

    void adopt_mhd() {
        const mhd::Switches& on = conf_->problem.switches;
        for (const mhd::Variable variable : mhd::all_variables) {
            const std::string name = mhd::field_name(variable);
            saved_names_.insert(name);
            if (variable > mhd::Variable::shock) continue;
            const int index = add_field({name, on.has(variable) ? mhd::slot_of(on, variable) : -1});
            if (on.has(variable) && mhd::is_evolved(variable))
                scope_.provide(name, at(graph_.entry(index, VALUE)));
        }
        system_.first_own = system_.end();
        scope_.provide(mhd::vocabulary_of(*conf_));
        for (const char* name : {"lnrho", "u", "A", "entropy"}) {
            if (!scope_.has(name)) continue;
            const Value value = scope_.value_named(name, document_.place);
            Quantity& quantity = quantities_.emplace_back(Quantity{name, value.rank()});
            for (const int part : living_parts(value))
                quantity.fields[part] = value[part].node().index;
        }
    }

    void declare_parameters() {
        for (const Item& entry : document_.entries_of("parameters"))
            scope_.define_parameter(entry.key, entry.key_place, entry.formula());
    }

    void declare_fields() {
        if (!conf_ && document_.require("fields", R"({ c = "scalar" })").entries().empty())
            refuse(document_.find("fields")->key_place, "a case needs at least one field");
        for (const Item& entry : document_.entries_of("fields")) {
            const auto kind = static_cast<int>(
                entry.choice({"scalar", "vector", "tensor", "vector3", "tensor3"}));
            const int rank = kind > 2 ? kind - 2 : kind;
            const int axes = kind > 2 ? 3 : system_.space.dimensions();
            std::vector<int> parts;
            for (int part = 0; part < std::array{1, 3, 9}.at(rank); ++part) {
                if (part % 3 < axes && part / 3 < axes) parts.push_back(part);
            }
            scope_.claim(entry.key, entry.key_place);
            scope_.provide(entry.key, value_of(add_quantity(entry, rank, parts)));
        }
        system_.first_auxiliary = system_.end();
        // The components go by their saved names too, unless the case has a better use for those.
        for (int index = system_.first_own; index < system_.end(); ++index)
            scope_.offer(system_.fields[index].name, at(graph_.entry(index, VALUE)));
    }

    std::vector<expr::Tap> taps_of(const Item& stencil) {
        const int axes = system_.space.dimensions();
        const std::vector<expr::Formula> rows = stencil.formula().items();
        if (rows.empty()) refuse(stencil.place, "a stencil needs at least one row");
        std::vector<expr::Tap> taps;
        for (const expr::Formula& row : rows) {
            const std::vector<expr::Formula> items = row.items();
            if (std::ssize(items) != axes + 1)
                refuse(row.place(), fmt::format("a row of a stencil is a list of {}: the cells "
                                                "along each axis, then the weight",
                                                axes + 1));
            expr::Tap& tap = taps.emplace_back(expr::Tap{{}, items.back()});
            for (int axis = 0; axis < axes; ++axis)
                tap.cells[axis] = static_cast<int>(
                    whole_number(scope_, items[axis], "an offset", -LONGEST_REACH, LONGEST_REACH));
        }
        return taps;
    }

    void declare_formulas() {
        for (const Item& entry : document_.entries_of("definitions"))
            scope_.define(entry.key, entry.key_place, entry.formula());
        for (const Item& entry : document_.entries_of("auxiliary")) {
            scope_.define(entry.key, entry.key_place, entry.formula(),
                          [this, &entry](const Value& value) {
                              require_local(value, "an auxiliary field");
                              const Quantity quantity =
                                  add_quantity(entry, value.rank(), living_parts(value));
                              for (const auto& [part, index] : quantity.fields)
                                  system_.auxiliaries[index] = value[part].id;
                              return value_of(quantity);
                          });
        }
        for (const Item& entry : document_.entries_of("derived")) {
            // One that only repeats a definition's name saves that.
            if (trimmed(entry.text) != entry.key)
                scope_.define(entry.key, entry.key_place, entry.formula());
        }
        for (const Item& entry : document_.entries_of("stencils"))
            scope_.define_stencil(entry.key, entry.key_place, taps_of(entry));
    }

    int hidden_field(Scalar formula, const expr::Place& place) {
        for (const auto& [index, id] : system_.auxiliaries) {
            if (id == formula.id) return index;
        }
        const int index = add_field({"", next_slot_, false, place});
        system_.auxiliaries[index] = formula.id;
        return index;
    }

    void require_local(const Value& value, std::string_view what) const {
        scope_.forbid_noise(value, what);
        scope_.forbid_reductions(value, what);
    }

    /// The evolved quantity that an entry's key names.
    [[nodiscard]] const Quantity& target_of(const Item& entry) const {
        std::vector<std::string_view> names;
        for (const Quantity& quantity : quantities_) {
            if (quantity.fields.begin()->second >= system_.first_auxiliary) continue;
            if (quantity.name == entry.key) return quantity;
            names.push_back(quantity.name);
        }
        refuse(entry.key_place,
               fmt::format("this is no field{}; it may be {}, or one that is added to fields",
                           suggestion(entry.key, names), alternatives(names)));
    }

    static Formulas formulas_for(const Quantity& quantity, const Value& value,
                                 const expr::Place& place) {
        Formulas formulas;
        for (int part = 0; part < std::ssize(value.parts); ++part) {
            if (quantity.fields.contains(part)) {
                formulas[quantity.fields.at(part)] = value[part].id;
            } else if (!value[part].is_zero()) {
                refuse(
                    place,
                    fmt::format(
                        R"(this has a component {}, which {} lacks; leave it out, or declare that as "{}3")",
                        expr::component_name(value.rank(), part), quantity.name,
                        value.rank() == 1 ? "vector" : "tensor"));
            }
        }
        return formulas;
    }

    void read_rate(const Item& entry, bool is_term) {
        const Quantity quantity = target_of(entry);
        if ((quantity.fields.begin()->second < system_.first_own) != is_term) {
            refuse(entry.key_place,
                   is_term ? "this field is the case's own; its whole rate goes under [equations]"
                           : "MHD has the equation of this field; more for it goes under [terms]");
        }
        const Value value =
            scope_.value_of(entry.formula(), quantity.rank, "the rate of " + quantity.name);
        require_local(value, "a rate");
        system_.rates.merge(formulas_for(quantity, value, entry.place));
    }

    void read_rates() {
        for (const Item& entry : document_.entries_of("equations")) read_rate(entry, false);
        for (const Item& entry : document_.entries_of("terms")) read_rate(entry, true);
        for (const Item& entry : document_.entries_of("fields")) {
            if (system_.rates.contains(target_of(entry).fields.begin()->second)) continue;
            refuse(
                entry.key_place,
                fmt::format(R"(the field {0} has no equation; add {0} = "..." under [equations])",
                            entry.key));
        }
    }

    Id least_with(Id limit) {
        return system_.limit == expr::no_node ? limit : graph_.apply(OP_MIN, system_.limit, limit);
    }

    void read_dt() {
        const Item* time = document_.find("time");
        const Item* dt = time ? time->find("dt") : nullptr;
        if (!dt) return;
        system_.dt_place = dt->place;
        const std::vector<expr::Formula> limits = dt->formula().items();
        if (limits.empty()) refuse(dt->place, "dt needs at least one limit");
        for (const expr::Formula& formula : limits) {
            const Value limit = scope_.value_of(formula, 0, "dt");
            require_local(limit, "a limit of dt, of which the least holds,");
            const Id id = limit[0].id;
            if (limit.level() > expr::Level::constant) {
                system_.limit = least_with(id);
            } else if (conf_) {
                // MHD's clock takes only limits that a stage has measured.
                positive_number(scope_, formula, "dt");
                system_.limit = least_with(id);
            } else if (limits.size() == 1 || graph_[id].number != stencil::never) {
                system_.longest_dt =
                    std::min(system_.longest_dt, positive_number(scope_, formula, "dt"));
            }
        }
    }

    /// With those that auxiliaries read for it.
    [[nodiscard]] std::set<int> fields_behind(std::vector<Id> roots) const {
        std::set<int> found;
        while (!roots.empty()) {
            for (const Id id : graph_.all_behind(std::exchange(roots, {}))) {
                const expr::Node& node = graph_[id];
                if (node.reads_field() && found.insert(node.index).second &&
                    node.index >= system_.first_auxiliary)
                    roots.push_back(system_.auxiliaries.at(node.index));
            }
        }
        return found;
    }

    void plan_passes() {
        for (const auto& [index, formula] : system_.auxiliaries) {
            const std::set<int> read = fields_behind({formula});
            if (system_.passes.empty() ||
                read.lower_bound(system_.passes.back().begin()->first) != read.end())
                system_.passes.emplace_back();
            system_.passes.back()[index] = formula;
        }
    }

    void read_initial() {
        const std::vector<Item>& entries = document_.entries_of("initial");
        std::map<int, std::string> awaited;
        for (const Item& entry : entries) {
            for (const auto& [part, index] : target_of(entry).fields) {
                if (index >= system_.first_own) awaited[index] = entry.key;
            }
        }
        for (const Item& entry : entries) {
            const Quantity quantity = target_of(entry);
            const Value value = scope_.value_of(entry.formula(), quantity.rank,
                                                "the initial value of " + quantity.name);
            for (const int index : fields_behind(value.ids())) {
                if (!awaited.contains(index)) continue;
                refuse(entry.place, fmt::format("this reads {}, which has no value yet; initial "
                                                "values are set from the top down",
                                                awaited.at(index)));
            }
            system_.initial.push_back({formulas_for(quantity, value, entry.place), entry.place});
            for (const auto& [part, index] : quantity.fields) awaited.erase(index);
        }
    }

    void add_default_diagnostics() {
        for (const Item& entry : document_.entries_of("fields")) {
            const Value value = value_of(target_of(entry));
            const Scalar size =
                value.rank() == 0 ? value[0] : applied(OP_SQRT, contracted(value, value));
            if (value.rank() == 0)
                system_.diagnostics.push_back(
                    {entry.key + "_min", graph_.reduction(OP_LEAST, size.id)});
            system_.diagnostics.push_back(
                {entry.key + "_max", graph_.reduction(OP_GREATEST, size.id)});
        }
    }

    void read_diagnostic(const Item& entry) {
        expr::require_name(entry.key, entry.key_place);
        const Value value = scope_.value_of(entry.formula());
        if (value.level() == expr::Level::varying) {
            refuse(entry.place,
                   "a diagnostic is one number for the whole grid; put this within min, max, mean, "
                   "rms or integral");
        }
        for (const int part : living_parts(value)) {
            const std::string name = entry.key + expr::component_name(value.rank(), part);
            const std::vector<std::string> own =
                conf_ ? mhd::column_names(*conf_) : std::vector<std::string>{"time", "dt"};
            if (name == "step" ||
                std::ranges::count(own, name) +
                        std::ranges::count(system_.diagnostics, name, &Output::name) >
                    0)
                refuse(entry.key_place, fmt::format("the series has a column {} already", name));
            system_.diagnostics.push_back({name, value[part].id});
        }
    }

    void read_outputs() {
        if (!document_.find("diagnostics")) add_default_diagnostics();
        for (const Item& entry : document_.entries_of("diagnostics")) read_diagnostic(entry);
        for (const Item& entry : document_.entries_of("derived")) {
            const Value value = scope_.value_named(entry.key, entry.place);
            for (const int part : living_parts(value)) {
                system_.derived.push_back(
                    {claim_output(entry.key + expr::component_name(value.rank(), part),
                                  entry.key_place),
                     value[part].id, value.rank() > 0});
            }
        }
    }

    /// In terms of the saved fields.
    void note_vocabulary() {
        for (const char* table : {"parameters", "definitions", "fields", "auxiliary", "derived"}) {
            for (const Item& entry : document_.entries_of(table)) {
                const Value value = scope_.value_named(entry.key, entry.key_place);
                const auto part_of = [&](int part) {
                    if (value[part].node().level <= expr::Level::constant)
                        return fmt::to_string(value[part].node().number);
                    return entry.key + expr::component_name(value.rank(), part);
                };
                const auto row_at = [&](int first) {
                    return fmt::format("[{}, {}, {}]", part_of(first), part_of(first + 1),
                                       part_of(first + 2));
                };
                std::string& text = system_.vocabulary.formulas[entry.key];
                if (table == std::string_view("definitions")) text = entry.spelt();
                if (!text.empty()) continue;
                text = value.rank() == 0 ? part_of(0) : row_at(0);
                if (value.rank() == 2)
                    text = fmt::format("[{}, {}, {}]", text, row_at(3), row_at(6));
            }
        }
    }

    void count_ghosts() {
        system_.ghosts = system_.space.order / 2;
        for (Id id = 0; id < graph_.size(); ++id) {
            for (const int cells : graph_[id].offset)
                system_.ghosts = std::max(system_.ghosts, std::abs(cells));
        }
    }

    const Item& document_;
    const mhd::Conf* conf_;
    expr::Scope scope_;
    System& system_;
    expr::Graph& graph_;
    std::vector<Quantity> quantities_;
    std::set<std::string> saved_names_;
    int next_slot_ = 0;
};

}  // namespace

void read_system(const Item& document, const mhd::Conf* conf, System& system) {
    SystemReader(document, conf, system).read();
}

}  // namespace whorl::equations
