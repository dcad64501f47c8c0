#include "run/picture_options.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string>

#include "core/error.h"
#include "core/spheres.h"
#include "core/text.h"
#include "run/save_names.h"

namespace whorl::runner {
namespace {

Field pictured_field(const std::string& name, const std::vector<Field>& fields) {
    for (const Field& field : fields) {
        if (name.empty() || field.name == name) return field;
    }
    const std::vector<std::string_view> names = column_of(fields, &Field::name);
    throw InputError(fmt::format("--field {}: no such field{}; use {}", name,
                                 suggestion(name, names), alternatives(names)));
}

io::Slice pictured_slice(const std::string& text, const Mesh& mesh, Centering centering) {
    const auto refusal = [&](std::string_view cause) {
        return InputError(fmt::format("--slice {}: {}", text, cause));
    };
    if (mesh.size() != 3) throw refusal("only a 3D grid has slices");
    const std::vector<std::string_view> parts = split(text, '=');
    const std::string letter = lower_case(trimmed(parts.front()));
    const std::optional<std::int64_t> index = parse_integer(trimmed(parts.back()));
    if (parts.size() != 2 || !index || (letter != "x" && letter != "y" && letter != "z")) {
        throw refusal("use x, y or z and the whole number of a plane, such as z=0");
    }
    const int axis = letter.front() - 'x';
    const std::int64_t planes = io::shape_of(mesh, centering)[2 - axis];
    if (*index < 0 || *index >= planes) {
        throw refusal(fmt::format("the planes along {} go from 0 to {}", letter, planes - 1));
    }
    return {axis, *index};
}

view::Style::Range pictured_range(const std::string& text, bool is_logarithmic) {
    const auto refusal = [&](std::string_view cause) {
        return InputError(fmt::format("--range {}: {}", text, cause));
    };
    const std::vector<std::string_view> parts = split(text, ':');
    const double low = parse_real(trimmed(parts.front())).value_or(NAN);
    const double high = parse_real(trimmed(parts.back())).value_or(NAN);
    if (parts.size() != 2 || !std::isfinite(low) || !std::isfinite(high)) {
        throw refusal("use two finite numbers, LOW:HIGH, such as 0.5:2");
    }
    if (low >= high) throw refusal("LOW must be less than HIGH");
    if (is_logarithmic && low <= 0) throw refusal("with --log, LOW must be above 0");
    return {low, high};
}

/// Empty if none is given.
std::string_view first_picture_option(const RunOptions& options) {
    if (!options.field.empty()) return "--field";
    if (!options.slice.empty()) return "--slice";
    if (!options.range.empty()) return "--range";
    return options.log ? "--log" : "";
}

}  // namespace

void check_pictures_are_saved(const RunOptions& options) {
    const std::string_view option = first_picture_option(options);
    if (option.empty() || std::ranges::any_of(options.saves, is_picture)) return;
    throw InputError(fmt::format("{} chooses what pictures show; add --save NAME.png", option));
}

RunOptions without_saves(RunOptions options) {
    options.saves.clear();
    options.every = 0;
    options.field = options.slice = options.range = "";
    options.log = false;
    return options;
}

view::Style style_of(const RunOptions& options, const Mesh& mesh,
                     const std::vector<Field>& fields) {
    if (fields.empty()) {
        const std::string_view option = first_picture_option(options);
        if (option.empty()) return {};
        throw InputError(
            fmt::format("{}: a network's picture always shows the load of its links", option));
    }
    view::Style style{.field = pictured_field(options.field, fields),
                      .is_logarithmic = options.log};
    if (!options.slice.empty())
        style.slice = pictured_slice(options.slice, mesh, style.field.centering);
    if (!options.range.empty()) style.range = pictured_range(options.range, options.log);
    const bool shows_structures = style.field.name == structure_field;
    if ((style.field.name == own_colour || shows_structures) &&
        (style.range || style.is_logarithmic)) {
        throw InputError(fmt::format(
            "{}: the {} own colours have no scale; choose a quantity with --field",
            style.range ? "--range" : "--log", shows_structures ? "structures'" : "particles'"));
    }
    return style;
}

}  // namespace whorl::runner
