#include "hydro/deck_keys.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>

#include "hydro/verdict.h"

namespace whorl::hydro {
namespace {

int cell_count(const Setting& s) { return static_cast<int>(s.integer(1, most_cells_per_axis)); }

int test_problem_number(const Setting& s) {
    const auto number = parse_integer(s.value);
    std::string allowed = "0 for none, or one of";
    for (const TestProblem& test : test_problems) {
        if (number == test.number) return test.number;
        allowed += fmt::format(" {}", test.number);
    }
    if (number != 0) s.refuse(allowed);
    return 0;
}

void ignore_count(Deck& /*deck*/, const Setting& s) { static_cast<void>(s.integer(1)); }
void ignore(Deck& /*deck*/, const Setting& /*setting*/) {}

using S = const Setting&;

// clang-format off
constexpr auto keys_of_deck = std::to_array<Key<Deck>>({
    {"x_cells",           [](Deck& d, S s) { d.problem.nx = cell_count(s); }},
    {"y_cells",           [](Deck& d, S s) { d.problem.ny = cell_count(s); }},
    {"xmin",              [](Deck& d, S s) { d.problem.xmin = s.real(any_real); }},
    {"ymin",              [](Deck& d, S s) { d.problem.ymin = s.real(any_real); }},
    {"xmax",              [](Deck& d, S s) { d.problem.xmax = s.real(any_real); }},
    {"ymax",              [](Deck& d, S s) { d.problem.ymax = s.real(any_real); }},
    {"initial_timestep",  [](Deck& d, S s) { d.problem.initial_timestep = s.real(positive); }},
    {"timestep_rise",     [](Deck& d, S s) { d.problem.limits.rise = s.real(positive); }},
    {"max_timestep",      [](Deck& d, S s) { d.problem.limits.longest = s.real(positive); }},
    {"end_time",          [](Deck& d, S s) { d.end_time = s.real(not_negative); }},
    {"end_step",          [](Deck& d, S s) { d.end_step = s.integer(0); }},
    {"summary_frequency", [](Deck& d, S s) { d.problem.summary_frequency = s.integer(0); }},
    {"visit_frequency",   [](Deck& d, S s) { d.visit_frequency = s.integer(0); }},
    {"test_problem",      [](Deck& d, S s) { d.test_problem = test_problem_number(s); }},
    {"profiler_on",       [](Deck& d, S s) { d.problem.profile = s.flag(); }, true},
    // Whorl's own.
    {"walls",   [](Deck& d, S s) { d.problem.walls = static_cast<Walls>(s.choice(walls_words)); }},
    {"kernels", [](Deck& d, S s) {
        d.problem.traversal = static_cast<Traversal>(s.choice(traversal_words)); }},
    // These tell CloverLeaf or one of its ports how to run, and change no answer.
    {"tiles_per_chunk",     ignore_count},
    {"tiles_per_problem",   ignore_count},
    {"use_fortran_kernels", ignore, true},
    {"use_c_kernels",       ignore, true},
    {"use_oa_kernels",      ignore, true},
    {"use_cuda_kernels",    ignore, true},
    {"use_opencl_kernels",  ignore, true},
    {"use_vector_loops",    ignore, true},
    {"cuda_device",         ignore},
    {"opencl_vendor",       ignore},
    {"opencl_type",         ignore},
    {"ratio",               ignore},
});

constexpr auto keys_of_state = std::to_array<Key<Region>>({
    {"density",  [](Region& r, S s) { r.density = s.real(density_range); }},
    {"energy",   [](Region& r, S s) { r.energy = s.real(energy_range); }},
    {"xvel",     [](Region& r, S s) { r.xvel = s.real(velocity_range); }},
    {"yvel",     [](Region& r, S s) { r.yvel = s.real(velocity_range); }},
    {"xmin",     [](Region& r, S s) { r.xmin = s.real(any_real); }},
    {"ymin",     [](Region& r, S s) { r.ymin = s.real(any_real); }},
    {"xmax",     [](Region& r, S s) { r.xmax = s.real(any_real); }},
    {"ymax",     [](Region& r, S s) { r.ymax = s.real(any_real); }},
    {"radius",   [](Region& r, S s) { r.radius = s.real(not_negative); }},
    {"geometry", [](Region& r, S s) {
        r.geometry = RECTANGLE + static_cast<int>(s.choice(geometry_words)); }},
});
// clang-format on

}  // namespace

std::span<const Key<Deck>> deck_keys() { return keys_of_deck; }
std::span<const Key<Region>> state_keys() { return keys_of_state; }

bool is_3d_word(std::string_view word) {
    constexpr auto words =
        std::to_array<std::string_view>({"z_cells", "zmin", "zmax", "zvel", "cuboid", "sphere"});
    return std::ranges::find(words, word) != words.end() || word.ends_with("d_tile_decomposition");
}

}  // namespace whorl::hydro
