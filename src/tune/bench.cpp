#include "tune/bench.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <numeric>

#include "core/error.h"

namespace whorl::tune {
namespace {

double points_in(const Size& size) {
    return std::accumulate(size.begin(), size.end(), 1.0, std::multiplies{});
}

/// False if every axis is so short that half of it would tell little of the whole.
bool halve(Size& size) {
    const auto axis = std::find_if(size.rbegin(), size.rend(), [](int n) { return n >= 128; });
    if (axis == size.rend()) return false;
    *axis /= 2;
    return true;
}

}  // namespace

FittedBench fit_bench(const Tunable& tunable, const Machine& machine) {
    const double ample = machine.properties().backend == device::Backend::cpu ? 2.5e9 : 8e9;
    const double room = std::min(machine.available_bytes() / 2, ample);
    Size size = tunable.size;
    do {
        const double points = points_in(size);
        if (points * tunable.scratch_bytes_per_point > room) continue;
        try {
            return {tunable.make_bench(size), size, points * tunable.trial_bytes_per_point};
        } catch (const Error& error) {
            if (error.status() != "no_memory") throw;
        }
    } while (halve(size));
    throw Error("no_memory", fmt::format("{} has no room for the scratch data to tune {}",
                                         machine.properties().description, tunable.name));
}

}  // namespace whorl::tune
