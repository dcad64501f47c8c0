#include "equations/case.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/precision.h"
#include "core/text.h"
#include "equations/case_system.h"
#include "equations/document.h"

namespace whorl::equations {
namespace {

constexpr auto tables = std::to_array<std::string_view>(
    {"extends", "parameters", "fields", "time", "definitions", "auxiliary", "stencils", "equations",
     "initial", "boundaries", "diagnostics", "derived", "grid", "terms"});

/// Returns those that are for the conf which the case extends.
std::vector<Override> apply_overrides(Item& document, const std::vector<Override>& overrides) {
    std::vector<Override> left;
    for (const Override& change : overrides) {
        std::vector<std::string_view> keys =
            column_of(document.entries_of("parameters"), &Item::key);
        if (std::ranges::count(keys, change.key) > 0) {
            apply_override(document, {"parameters." + change.key, change.value});
        } else if (document.find("extends")
                       ? std::ranges::count(tables, split(change.key, '.').front()) > 0
                       : change.key.find('.') != std::string::npos) {
            apply_override(document, change);
        } else if (document.find("extends")) {
            left.push_back(change);
        } else {
            keys.insert(keys.end(), {"grid.cells", "grid.order", "time.dt", "time.end"});
            throw InputError(fmt::format(
                "{}={}: there is no such parameter{}; a key may be {}, or any other of a table",
                change.key, change.value, suggestion(change.key, keys), alternatives(keys)));
        }
    }
    return left;
}

mhd::Conf read_extended(const Item& extends, Input input, std::vector<Override> overrides,
                        const Warn& warn) {
    if (extends.text.empty())
        expr::refuse(extends.place, "extends must name an Astaroth conf, in quotes");
    const auto path = find_named_file(extends.text, input.name);
    if (!path)
        expr::refuse(extends.place,
                     "there is no such file, in the working folder or beside the case");
    input.name = path->string();
    input.text = read_text(input.name);
    input.overrides = std::move(overrides);
    if (!mhd::looks_like_conf(input.text))
        expr::refuse(extends.place,
                     "this file does not look like an Astaroth conf (AC_KEY = VALUE)");
    return mhd::read_conf(input, warn);
}

void settle_end(Schedule& schedule, const Input& input, const Warn& warn) {
    if (input.steps) schedule = {input.steps, stencil::never, schedule.report_every};
    if (!schedule.steps && schedule.end == stencil::never)
        warn(located(
            {input.name},
            "without time.end, time.steps or --steps, the run goes on until it is stopped"));
}

Json identity_of(const Item& document, Precision precision) {
    Json identity{{"kind", "equations"}, {"--precision", precision_name(precision)}};
    identity.update(flattened(document));
    for (const char* key : {"time.end", "time.steps", "extends"}) identity.erase(key);
    return identity;
}

}  // namespace

bool looks_like_case(std::string_view text) {
    constexpr auto keys =
        std::to_array<std::string_view>({"equations", "fields", "grid", "extends"});
    while (!text.empty()) {
        const std::string_view line = trimmed(take_first_line(text));
        const bool is_heading = line.starts_with('[');
        const std::size_t end = line.find_first_of(is_heading ? "]" : "=.");
        if (end == std::string_view::npos) continue;
        if (std::ranges::count(keys, trimmed(line.substr(0, end).substr(is_heading ? 1 : 0))) > 0)
            return true;
    }
    return false;
}

Case read_case(const Input& input, const Warn& warn) try {
    Item document = read_document(input.name, input.text);
    std::vector<Override> for_conf = apply_overrides(document, input.overrides);
    const auto system = std::make_shared<System>();
    system->precision = input.precision;
    Case result{input.name, !input.initial.empty(), system, nullptr};

    const Item* time = document.find("time");
    const Item* extends = document.find("extends");
    std::vector<std::string_view> allowed(tables.begin(), tables.end());
    std::erase(allowed, extends ? "grid" : "terms");
    document.allow_only(allowed);
    if (extends) {
        if (time) time->allow_only({"dt"});
        result.conf = read_extended(*extends, input, std::move(for_conf), warn);
    } else {
        if (time) time->allow_only({"dt", "end", "steps", "report_every"});
    }

    const mhd::Conf* conf = result.conf ? &*result.conf : nullptr;
    read_system(document, conf, *system);
    result.modules =
        std::make_shared<Modules>(*system, conf ? &conf->problem : nullptr, input.name);
    if (!conf) settle_end(system->schedule, input, warn);
    result.identity = identity_of(document, input.precision);
    return result;
} catch (const expr::Graph::Full& full) {
    throw InputError(located({input.name}, full.what()));
}

}  // namespace whorl::equations
