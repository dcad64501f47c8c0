#include "cli/launcher.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <sched.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <filesystem>
#include <string_view>
#include <thread>

#include "core/environment.h"
#include "core/text.h"

namespace whorl::cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* plug_in_name = "libwhorl-mpi.so";

/// How launchers tell a process of its job. An mpirun within a Slurm job inherits srun's, so those
/// come last.
constexpr std::array<std::array<const char*, 2>, 4> count_and_rank_variables{{
    {"OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK"},
    {"MV2_COMM_WORLD_SIZE", "MV2_COMM_WORLD_RANK"},
    {"PMI_SIZE", "PMI_RANK"},
    {"SLURM_STEP_NUM_TASKS", "SLURM_PROCID"},
}};

int number_in(const char* name) {
    return static_cast<int>(parse_integer(environment(name)).value_or(0));
}

fs::path plug_in_path() {
    if (!environment("WHORL_MPI").empty()) return fs::absolute(environment("WHORL_MPI"));
    std::error_code absent;
    const fs::path folder = fs::read_symlink(own_program, absent).parent_path();
    if (fs::exists(folder / plug_in_name, absent)) return folder / plug_in_name;
    return folder / WHORL_LIBRARIES_FROM_PROGRAM / plug_in_name;
}

Transport& open_transport() {
    const fs::path path = plug_in_path();
    // MPI's own plug-ins look for its symbols among the global ones.
    void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_GLOBAL);
    void* entry = library == nullptr ? nullptr : dlsym(library, "whorl_open_transport");
    if (entry == nullptr) {
        throw InputError(
            fmt::format("cannot load the plug-in for MPI: {}; WHORL_MPI names one "
                        "that is built for your MPI library",
                        dlerror()));
    }
    Transport* transport =
        reinterpret_cast<decltype(&whorl_open_transport)>(entry)(transport_version);
    if (transport != nullptr) return *transport;
    throw InputError(
        fmt::format("{}: it is for another version of Whorl; build it again", path.string()));
}

}  // namespace

void undo_default_binding(char** argv) {
    if (environment("OMPI_MCA_orte_bound_at_launch").empty() ||
        number_in("OMPI_COMM_WORLD_SIZE") > 2)
        return;
    for (const char* choice :
         {"OMPI_MCA_hwloc_base_binding_policy", "OMPI_MCA_hwloc_base_cpu_list",
          "OMPI_MCA_rmaps_base_mapping_policy", "OMPI_MCA_orte_rankfile",
          "OMPI_MCA_rmaps_base_cpus_per_rank", "OMP_PROC_BIND", "OMP_PLACES"}) {
        if (!environment(choice).empty()) return;
    }
    cpu_set_t before;
    cpu_set_t after;
    if (sched_getaffinity(0, sizeof before, &before) != 0 ||
        sched_getaffinity(getppid(), sizeof after, &after) != 0 ||
        CPU_COUNT(&after) <= CPU_COUNT(&before) || sched_setaffinity(0, sizeof after, &after) != 0)
        return;
    sched_getaffinity(0, sizeof after, &after);
    std::error_code absent;
    if (CPU_COUNT(&after) > CPU_COUNT(&before))
        execv(fs::read_symlink(own_program, absent).c_str(), argv);
}

Launcher::Launcher() {
    if (environment("WHORL_MPI") == "off") return;
    for (const auto& [count, rank] : count_and_rank_variables) {
        if (number_in(count) == 0) continue;
        count_ = number_in(count);
        rank_ = number_in(rank);
        told_by_ = count;
        return;
    }
}

void Launcher::join() {
    if (count_ == 1) return;
    Transport& transport = open_transport();
    const Transport::Standing standing = transport.standing();
    if (standing.count < count_) {
        transport.close();
        throw InputError(fmt::format(
            "the launcher has started {} processes ({}), but {} sees {}; use that library's own "
            "launcher, or let WHORL_MPI name a plug-in built for this one. WHORL_MPI=off runs them "
            "as lone copies",
            count_, told_by_, transport.library(), standing.count));
    }
    transport_ = &transport;
    ranks_ = std::make_unique<Ranks>(transport);
    rank_ = standing.rank;
    count_ = standing.count;
}

int Launcher::leave(int exit_status) {
    if (transport_ == nullptr) {
        // A launcher kills all processes when one fails, and the first has yet to say why.
        if (!is_first() && exit_status != 0) std::this_thread::sleep_for(std::chrono::seconds(2));
        return exit_status;
    }
    if (ranks_->has_failed()) transport_->abort(exit_status);
    transport_->close();
    return is_first() ? exit_status : 0;
}

}  // namespace whorl::cli
