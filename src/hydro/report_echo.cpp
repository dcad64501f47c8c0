#include "hydro/report_echo.h"

#include <fmt/format.h>

#include <string_view>

#include "hydro/deck_keys.h"
#include "hydro/deck_words.h"
#include "hydro/fortran.h"

namespace whorl::hydro {
namespace {

template <class Value>
std::string line(std::string_view name, const Value& value) {
    return fmt::format(" {:>25}{:>12}\n", name, value);
}

std::string line(std::string_view name, double value) {
    return line(name, fortran_e(value, 12, 4));
}

std::string input_lines(const Input& input) {
    std::string text = " Clover will run from the following input:-\n\n";
    for (const std::string_view written : split_lines(input.text)) {
        text += fmt::format("{}\n", written);
    }
    if (!input.overrides.empty() || input.steps) text += "\n From the command line:\n";
    for (const auto& [key, value] : input.overrides) text += fmt::format(" {}={}\n", key, value);
    if (input.steps) text += fmt::format(" --steps {}\n", *input.steps);
    return text;
}

std::string geometry_lines(const Region& region) {
    const std::string xmin = line("state xmin ", region.xmin);
    const std::string ymin = line("state ymin ", region.ymin);
    switch (region.geometry) {
        case RECTANGLE:
            return " state geometry rectangular\n" + xmin + line("state xmax ", region.xmax) +
                   ymin + line("state ymax ", region.ymax);
        case CIRCLE:
            return "   state geometry circular\n" + xmin + ymin +
                   line("state radius ", region.radius);
        case POINT: return "      state geometry point\n" + xmin + ymin;
        default: return {};
    }
}

std::string state_lines(const State& state) {
    const Region& region = state.region;
    std::string text = fmt::format(" Reading specification for state {:12}\n\n", state.number);
    text += line("state density ", region.density);
    text += line("state energy ", region.energy);
    if (region.xvel != 0) text += line("xvel ", region.xvel);
    if (region.yvel != 0) text += line("yvel ", region.yvel);
    return text + geometry_lines(region) + "\n";
}

std::string setting_lines(const Deck& deck) {
    const Problem& problem = deck.problem;
    std::string text;
    text += line("x_cells", problem.nx);
    text += line("y_cells", problem.ny);
    text += line("xmin", problem.xmin);
    text += line("ymin", problem.ymin);
    text += line("xmax", problem.xmax);
    text += line("ymax", problem.ymax);
    text += line("initial_timestep ", problem.initial_timestep);
    text += line("timestep_rise", problem.limits.rise);
    text += line("max_timestep", problem.limits.longest);
    if (!deck.input.steps) text += line("end_time", deck.end_time);
    text += line("end_step", deck.input.steps.value_or(deck.end_step));
    text += line("summary_frequency", problem.summary_frequency);
    text += line("visit_frequency", deck.visit_frequency);
    if (deck.test_problem != 0) text += line("test_problem", deck.test_problem);
    text += line("walls", walls_words.at(static_cast<std::size_t>(problem.walls)));
    text += line("kernels", traversal_words.at(static_cast<std::size_t>(problem.traversal)));
    if (problem.profile) text += fmt::format(" {:>25}\n", "Profiler on");
    return text;
}

}  // namespace

std::string echo(const Deck& deck) {
    std::string text = input_lines(deck.input) + "\n Reading input file\n\n";
    for (const State& state : deck.states) text += state_lines(state);
    return text + setting_lines(deck) + "\n Input read finished.\n";
}

}  // namespace whorl::hydro
