#include "run/placement.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "device/cpu/team.h"
#include "device/host.h"

namespace whorl::runner {

std::optional<grid::Partition> find_partition(const Job& job, const Launch& launch,
                                              const Warn& warn) {
    Ranks& ranks = *launch.ranks;
    grid::Partition partition{.ranks = &ranks, .is_given = !launch.decomposition.empty()};
    if (partition.is_given)
        partition.decomposition = grid::parse_decomposition(launch.decomposition, ranks.count());

    int working = ranks.count();
    if (!job.is_divisible) {
        working = 1;
    } else if (job.domain && partition.is_given) {
        grid::check_thickness(partition.decomposition, *job.domain);
    } else if (job.domain) {
        partition.decomposition = grid::decompose(*job.domain, ranks.count());
        working = partition.decomposition.count();
    }
    if (working < ranks.count()) {
        warn(fmt::format("only {} of the {} ranks {}: {}", working, ranks.count(),
                         working == 1 ? "works" : "work",
                         job.is_divisible ? "more blocks would be thinner than their halo"
                                          : fmt::format("{} runs on one", job.kind)));
    }
    return ranks.narrow(working) ? std::optional(partition) : std::nullopt;
}

NodeShare share_node(Ranks& ranks) {
    if (ranks.is_alone()) return {};
    struct Seat {
        int node;
        cpu_set_t cores;
    };
    const Seat own{ranks.node(), device::cpu::allowed_cores()};
    std::vector<Seat> seats = ranks.pool(std::vector{own});
    const auto is_here = [&](const Seat& seat) { return seat.node == own.node; };
    NodeShare share{
        static_cast<int>(std::count_if(seats.begin(), seats.begin() + ranks.rank(), is_here))};
    std::erase_if(seats, std::not_fn(is_here));
    if (std::getenv("OMP_NUM_THREADS") != nullptr) return share;

    double cores = 0;
    for (int core = 0; core < CPU_SETSIZE; ++core) {
        const auto has_it = [&](const Seat& seat) { return CPU_ISSET(core, &seat.cores) != 0; };
        if (has_it(own)) cores += 1 / static_cast<double>(std::ranges::count_if(seats, has_it));
    }
    cores = std::min(cores, device::host::core_quota() / static_cast<double>(seats.size()));
    constexpr double rounding = 1e-6;
    share.threads = std::max(1, static_cast<int>(cores + rounding));
    return share;
}

}  // namespace whorl::runner
