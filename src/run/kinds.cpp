// The kinds of input. This is the only file outside a solver's folder that names the solver.
#include "run/kinds.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <vector>

#include "balls/simulation.h"
#include "core/text.h"
#include "device/choice.h"
#include "device/cpu/team.h"
#include "equations/simulation.h"
#include "grains/simulation.h"
#include "grains/tuning.h"
#include "hydro/deck.h"
#include "hydro/simulation.h"
#include "hydro/tuning.h"
#include "mhd/simulation.h"
#include "mhd/tuning.h"
#include "network/simulation.h"
#include "run/input.h"

namespace whorl::runner {
namespace {

struct Kind {
    std::string_view name;  ///< what `--as` takes
    std::string_view looks;
    bool has_single_precision;
    bool takes_several_files = false;
    bool (*recognises)(std::string_view text);
    Job (*read)(const Input&, const Warn&);
};

/// The functions that this calls are those in the namespace of what a reader has returned.
template <class Parsed>
Job job_of(const Parsed& parsed) {
    Job job{.core_seconds = core_seconds(parsed),
            .is_divisible = true,
            .domain = domain_of(parsed),
            .make_simulation =
                [parsed](device::Device& device, const grid::Partition& partition) {
                    return make_simulation(parsed, device, partition);
                },
            .tunable = [parsed](device::Device& device) { return tunable(parsed, device); }};
    if constexpr (requires { routine_of(parsed); }) {
        job.routine = routine_of(parsed);
        job.resized = [parsed](const Patch::Corner& cells) {
            return job_of(resized(parsed, cells));
        };
    }
    return job;
}

template <auto Read>
Job read_with(const Input& input, const Warn& warn) {
    return job_of(Read(input, warn));
}

Job read_network(const Input& input, const Warn& warn) {
    const network::Prepared prepared = network::prepare(input, warn);
    return {.most_cpu_threads = prepared.most_threads,
            .make_simulation =
                [prepared](device::Device& device, const grid::Partition& /*partition*/) {
                    return make_simulation(prepared, device);
                },
            .tunable = [](device::Device& /*device*/) { return std::nullopt; }};
}

Job read_balls(const Input& input, const Warn& warn) {
    const balls::Setup setup = balls::read_setup(input, warn);
    return {.kind = balls_kind,
            .core_seconds = core_seconds(setup),
            .make_simulation =
                [setup](device::Device& device, const grid::Partition& /*partition*/) {
                    return make_simulation(setup, device);
                },
            .tunable = [](device::Device& /*device*/) { return std::nullopt; }};
}

constexpr std::array kinds{
    Kind{.name = "hydro",
         .looks = "a CloverLeaf deck (*clover ... *endclover)",
         .has_single_precision = false,
         .recognises = hydro::looks_like_deck,
         .read = read_with<hydro::read_deck>},
    // A case that extends MHD may have AC_ keys too.
    Kind{.name = "equations",
         .looks = "a case of your own equations ([equations] ...)",
         .has_single_precision = true,
         .recognises = equations::looks_like_case,
         .read = read_with<equations::read_case>},
    Kind{.name = "mhd",
         .looks = "an Astaroth conf (AC_KEY = VALUE)",
         .has_single_precision = true,
         .recognises = mhd::looks_like_conf,
         .read = read_with<mhd::read_conf>},
    Kind{.name = "network",
         .looks = "a BookSim configuration (key = value;)",
         .has_single_precision = false,
         .takes_several_files = true,
         .recognises = network::looks_like_config,
         .read = read_network},
    Kind{.name = "grains",
         .looks = "a LAMMPS script (atom_style sphere ...)",
         .has_single_precision = false,
         .recognises = grains::looks_like_script,
         .read = read_with<grains::read_script>},
};

const Kind& kind_named(std::string_view name) {
    for (const Kind& kind : kinds) {
        if (kind.name == name) return kind;
    }
    const auto names = column_of(kinds, &Kind::name);
    throw InputError(fmt::format("--as {}: no such kind of input{}; use {}", name,
                                 suggestion(name, names), alternatives(names)));
}

const Kind& kind_for(const Input& input, const RunOptions& options) {
    if (!options.kind.empty()) return kind_named(options.kind);
    for (const Kind& kind : kinds) {
        if (kind.recognises(input.text)) return kind;
    }
    throw InputError(fmt::format("{}: this does not look like {}; --as KIND names its kind",
                                 input.name, alternatives(column_of(kinds, &Kind::looks))));
}

}  // namespace

Job read_job(const Input& input, const RunOptions& options) {
    if (is_balls(options)) return read_balls(input, options.warn);
    const Kind& kind = kind_for(input, options);
    if (options.precision == Precision::float32 && !kind.has_single_precision) {
        throw InputError(
            fmt::format("--precision single: {} runs in double precision only", kind.name));
    }
    if (!kind.takes_several_files && !input.further_files.empty())
        refuse_as_override(input.further_files.front().name);
    Job job = kind.read(input, options.warn);
    job.kind = kind.name;
    return job;
}

std::string_view kind_name(const Input& input, const RunOptions& options) {
    return kind_for(input, options).name;
}

std::unique_ptr<device::Device> open_device(const Job& job, device::Request request,
                                            const Warn& warn) {
    if (!job.most_cpu_threads) return device::open(request);
    if (const std::string backend = request.name.substr(0, request.name.find(':'));
        backend == "cuda" || backend == "opencl") {
        warn(fmt::format("--device {}: a {} always runs on the CPU", request.name, job.kind));
        request.name = "cpu";
    }
    if (request.threads > *job.most_cpu_threads) {
        warn(
            fmt::format("--threads {}: this run has work for {}; threads need random_streams = "
                        "per_node and many routers",
                        request.threads, *job.most_cpu_threads));
    }
    request.threads =
        std::min(request.threads > 0 ? request.threads : device::cpu::default_threads(),
                 *job.most_cpu_threads);
    return device::open(request);
}

}  // namespace whorl::runner
