#include "equations/case_grid.h"

#include <fmt/format.h>

#include <array>
#include <cmath>

namespace whorl::equations {
namespace {

/// By the number of dimensions.
constexpr std::array<std::int64_t, 3> most_cells_per_axis{1 << 24, 1 << 20, 1 << 15};

/// One for each axis. A single formula stands for all.
std::vector<expr::Formula> along_axes(const Item& item, std::size_t axes) {
    std::vector<expr::Formula> all = item.formula().items();
    if (all.size() == 1) all.resize(axes, all.front());
    if (all.size() == axes) return all;
    expr::refuse(item.place,
                 fmt::format("{} has {} numbers, and cells has {}", item.key, all.size(), axes));
}

}  // namespace

std::int64_t whole_number(expr::Scope& scope, const expr::Formula& formula, std::string_view what,
                          std::int64_t low, std::int64_t high) {
    const double number = scope.number_of(formula, what);
    if (number == std::round(number) && number >= static_cast<double>(low) &&
        number <= static_cast<double>(high))
        return static_cast<std::int64_t>(number);
    expr::refuse(formula.place(), fmt::format("{} is {}; it must be a whole number from {} to {}",
                                              what, number, low, high));
}

double positive_number(expr::Scope& scope, const expr::Formula& formula, std::string_view what) {
    const double number = scope.number_of(formula, what);
    if (number > 0) return number;
    expr::refuse(formula.place(), fmt::format("{} is {}; it must be above 0", what, number));
}

expr::Space read_space(const Item& grid, expr::Scope& scope) {
    grid.allow_only({"cells", "size", "origin", "order"});
    const Item& counts = grid.require("cells", "[64, 64]");
    const std::vector<expr::Formula> cells = counts.formula().items();
    if (cells.empty() || cells.size() > 3)
        expr::refuse(counts.place, "cells must have one, two or three numbers");
    const std::vector<expr::Formula> sizes =
        along_axes(grid.require("size", "[1, 1]"), cells.size());

    expr::Space space;
    for (std::size_t axis = 0; axis < cells.size(); ++axis) {
        if (cells.size() > 1 && scope.number_of(cells[axis], "cells") == 1)
            expr::refuse(
                cells[axis].place(),
                "an axis has at least 4 cells; leave it out for a grid of fewer dimensions");
        Axis& along = space.mesh.emplace_back();
        along.cells = whole_number(scope, cells[axis], "cells", LONGEST_REACH,
                                   most_cells_per_axis.at(cells.size() - 1));
        along.spacing =
            positive_number(scope, sizes[axis], "size") / static_cast<double>(along.cells);
        if (!std::isnormal(along.spacing * along.spacing))
            expr::refuse(sizes[axis].place(),
                         "the square of a cell's size is beyond the range of numbers");
        if (const Item* origin = grid.find("origin"))
            along.origin = scope.number_of(along_axes(*origin, cells.size())[axis], "origin");
    }
    if (const Item* order = grid.find("order")) {
        const double number = scope.number_of(order->formula(), "order");
        if (!expr::is_order(number)) expr::refuse(order->place, "order must be 2, 4, 6 or 8");
        space.order = static_cast<int>(number);
    }
    return space;
}

Schedule read_schedule(const Item& document, expr::Scope& scope) {
    constexpr std::int64_t most_steps = 1'000'000'000'000'000;
    Schedule schedule;
    for (const Item& entry : document.entries_of("time")) {
        if (entry.key == "steps")
            schedule.steps = whole_number(scope, entry.formula(), entry.key, 0, most_steps);
        if (entry.key == "end") schedule.end = positive_number(scope, entry.formula(), entry.key);
        if (entry.key == "report_every")
            schedule.report_every = whole_number(scope, entry.formula(), entry.key, 1, most_steps);
    }
    return schedule;
}

}  // namespace whorl::equations
