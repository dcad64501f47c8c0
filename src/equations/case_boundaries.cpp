#include "equations/case_boundaries.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "core/text.h"

namespace whorl::equations {
namespace {

using stencil::Rule;

/// Pairs of a field's index and a volume's axis.
std::set<std::pair<int, int>> differences_in(const expr::Graph& graph) {
    std::set<std::pair<int, int>> taken;
    for (Id id = 0; id < graph.size(); ++id) {
        const expr::Node& node = graph[id];
        for (int axis = 0; node.reads_field() && axis < 3; ++axis) {
            const bool is_along =
                node.entry != VALUE && ((node.entry - FIRST) % 3 == axis) == (node.entry < MIXED);
            if (is_along || node.offset[axis] != 0) taken.emplace(node.index, axis);
        }
    }
    return taken;
}

class BoundaryReader {
public:
    BoundaryReader(expr::Scope& scope, System& system) : scope_(scope), system_(system) {}

    void read(const Quantity& quantity, const Item& entry) {
        if (quantity.fields.begin()->second < system_.first_own)
            expr::refuse(entry.key_place, "the conf has the boundaries of this field");
        const bool is_by_axis = entry.kind == Item::Kind::table && entry.find("value") == nullptr &&
                                entry.find("gradient") == nullptr;
        if (is_by_axis) entry.allow_only({"x", "y", "z", "value", "gradient"});
        for (int axis = 0; axis < 3; ++axis) {
            const Item* sides = is_by_axis ? entry.find(expr::component_name(1, axis)) : &entry;
            if (sides && axis < system_.space.dimensions()) {
                read_axis(quantity, *sides, system_.space.turned(axis));
            } else if (sides && is_by_axis) {
                expr::refuse(sides->key_place, "the grid has no such axis");
            }
        }
    }

    void complete(const mhd::Conf* conf) {
        const std::set<std::pair<int, int>> differences = differences_in(system_.graph);
        for (int axis = 0; axis < 3; ++axis) {
            const bool has_walls =
                conf ? !conf->is_periodic(axis)
                     : std::ranges::any_of(system_.fields, [&](const StoredField& field) {
                           return field.boundaries[axis][0].rule != Rule::periodic;
                       });
            for (int index = system_.first_own; index < system_.end(); ++index)
                complete(index, axis, has_walls, differences.contains({index, axis}));
        }
    }

private:
    void complete(int index, int axis, bool has_walls, bool is_differenced) {
        StoredField& field = system_.fields[index];
        const std::string letter = expr::component_name(1, system_.space.turned(axis));
        if (const auto given = given_.find({index, axis}); given != given_.end()) {
            if ((field.boundaries[axis][0].rule != Rule::periodic) == has_walls) return;
            expr::refuse(
                given->second,
                fmt::format("{} is periodic for all fields or for none, and others have {} there",
                            letter, has_walls ? "walls" : "no walls"));
        }
        if (!has_walls) return;
        field.boundaries[axis].fill({Rule::symmetric});
        if (!is_differenced) return;
        expr::refuse(
            field.place,
            field.name.empty()
                ? fmt::format("this takes differences of a formula, which has no values beyond the "
                              "walls along {}; "
                              "name that formula under [auxiliary], and give it boundaries",
                              letter)
                : fmt::format(
                      R"({0} has walls, and {1} no boundary there; add one such as {1}.{0} = "symmetric" under [boundaries])",
                      letter, field.name));
    }

    void read_axis(const Quantity& quantity, const Item& sides, int axis) {
        const bool is_pair = sides.kind == Item::Kind::list;
        if (is_pair && sides.items.size() != 2)
            expr::refuse(sides.place,
                         "a list of boundaries has two: the low side's and the high side's");
        for (int side = 0; side < 2; ++side)
            read_side(quantity, is_pair ? sides.items[side] : sides, axis, side);
        for (const auto& [part, index] : quantity.fields) {
            const auto& [low, high] = system_.fields[index].boundaries[axis];
            if ((low.rule == Rule::periodic) != (high.rule == Rule::periodic))
                expr::refuse(sides.place, "periodic holds for both sides or for neither");
            given_[{index, axis}] = sides.place;
        }
    }

    void read_side(const Quantity& quantity, const Item& item, int axis, int side) {
        Rule rule{};
        std::vector<double> numbers(9);
        if (item.kind == Item::Kind::table) {
            item.allow_only({"value", "gradient"});
            if (item.items.size() != 1)
                expr::refuse(item.place, "a side has either a value or a gradient");
            const Item& fixed = item.items.front();
            rule = fixed.key == "value" ? Rule::fixed : Rule::slope;
            numbers =
                scope_.numbers_of(fixed.formula(), quantity.rank,
                                  fmt::format("the {} of {} at a wall", fixed.key, quantity.name));
        } else {
            const std::array rules{Rule::periodic, Rule::symmetric, Rule::antisymmetric};
            const std::size_t chosen = item.choice({"periodic", "symmetric", "antisymmetric"},
                                                   "{ value = 1 } or { gradient = 0 }");
            rule = rules.at(chosen);
        }
        for (const auto& [part, index] : quantity.fields)
            system_.fields[index].boundaries[axis][side] = {rule, numbers[part]};
    }

    expr::Scope& scope_;
    System& system_;
    std::map<std::pair<int, int>, expr::Place> given_;  ///< by field and axis
};

}  // namespace

void read_boundaries(const Item& document, const std::vector<Quantity>& quantities,
                     const mhd::Conf* conf, expr::Scope& scope, System& system) {
    // A component's own boundary comes after that of the whole, and so overrules it.
    std::vector<Quantity> all = quantities;
    for (int index = 0; index < system.end(); ++index) {
        const std::string& name = system.fields[index].name;
        if (!name.empty() && std::ranges::count(all, name, &Quantity::name) == 0)
            all.push_back({name, 0, {{0, index}}});
    }
    const std::vector<Item>& entries = document.entries_of("boundaries");
    for (const Item& entry : entries) {
        if (std::ranges::count(all, entry.key, &Quantity::name) > 0) continue;
        const std::vector<std::string_view> names = column_of(all, &Quantity::name);
        expr::refuse(entry.key_place,
                     fmt::format("this is no field{}; it may be {}", suggestion(entry.key, names),
                                 alternatives(names)));
    }
    BoundaryReader reader(scope, system);
    for (const Quantity& quantity : all) {
        const auto entry = std::ranges::find(entries, quantity.name, &Item::key);
        if (entry != entries.end()) reader.read(quantity, *entry);
    }
    reader.complete(conf);
}

}  // namespace whorl::equations
