#include "grains/script/variables.h"

#include <utility>

#include "grains/script/names.h"

namespace whorl::grains {
namespace {

bool is_list(Variable::Style style) {
    return style == Variable::Style::index || style == Variable::Style::loop;
}

}  // namespace

std::string Variable::text() const {
    return style == Style::loop ? fmt::format("{:0{}}", at, digits) : texts[at];
}

void Variables::define(const std::string& name, Variable variable) {
    if (const Variable* old = find(name)) {
        if (is_list(variable.style)) return;
        if (old->style != variable.style) {
            fault(
                "the variable {0} exists with another style; only one of style index yields to "
                "{0}=VALUE, and 'variable {0} delete' removes it",
                name);
        }
    }
    all_.insert_or_assign(name, std::move(variable));
}

Variable* Variables::find(const std::string& name) {
    const auto found = all_.find(name);
    return found == all_.end() ? nullptr : &found->second;
}

Variable& Variables::at(const std::string& name) {
    used_.insert(name);
    return named(all_, name, "variable");
}

void Variables::extend(const std::string& name, const std::string& text) {
    Variable& index =
        all_.try_emplace(name, Variable{.style = Variable::Style::index}).first->second;
    index.last = std::ssize(index.texts);
    index.texts.push_back(text);
}

bool Variables::advance(const std::vector<std::string>& names) {
    bool has_run_out = false;
    for (const std::string& name : names) {
        Variable& variable = at(name);
        if (!is_list(variable.style)) fault("next: {} must have the style index or loop", name);
        if (variable.at++ < variable.last) continue;
        remove(name);
        has_run_out = true;
    }
    return has_run_out;
}

Variables::Stream& Variables::stream(bool for_particles, double seed) {
    auto& stream = streams_[for_particles ? 1 : 0];
    if (stream) return *stream;
    if (seed < 1 || seed > Marsaglia::largest_seed) {
        fault<BadValue>("the seed is {}; it must be from 1 to {}", seed, Marsaglia::largest_seed);
    }
    return stream.emplace(Stream{Marsaglia(static_cast<std::int64_t>(seed))});
}

}  // namespace whorl::grains
