#include "run/placement.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <utility>
#include <vector>

#include "core/environment.h"
#include "device/cpu/team.h"
#include "device/host.h"

namespace whorl::runner {
namespace {

/// The values of this node's ranks, and the place of this rank's among them.
template <class T>
std::pair<std::vector<T>, int> pool_on_node(Ranks& ranks, const T& own) {
    struct Entry {
        int node, rank;
        T value;
    };
    std::vector<T> values;
    int place = 0;
    for (const Entry& entry : ranks.pool(std::vector{Entry{ranks.node(), ranks.rank(), own}})) {
        if (entry.node != ranks.node()) continue;
        values.push_back(entry.value);
        place += entry.rank < ranks.rank() ? 1 : 0;
    }
    return {values, place};
}

}  // namespace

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
    const cpu_set_t own = device::cpu::allowed_cores();
    const auto [seats, place] = pool_on_node(ranks, own);
    NodeShare share{place};
    if (std::getenv("OMP_NUM_THREADS") != nullptr) return share;

    double cores = 0;
    for (int core = 0; core < CPU_SETSIZE; ++core) {
        const auto has_it = [&](const cpu_set_t& seat) { return CPU_ISSET(core, &seat) != 0; };
        if (has_it(own)) cores += 1 / static_cast<double>(std::ranges::count_if(seats, has_it));
    }
    cores = std::min(cores, device::host::core_quota() / static_cast<double>(seats.size()));
    constexpr double rounding = 1e-6;
    share.threads = std::max(1, static_cast<int>(cores + rounding));
    return share;
}

void form_crews(Ranks& ranks, const std::shared_ptr<device::Device>& device) {
    if (ranks.is_alone()) return;
    const bool joins = ranks.on_node() > 1 && environment("WHORL_CREW") != "off";
    const auto [tickets, place] =
        pool_on_node(ranks, joins ? device->crew_ticket() : device::Ticket{});
    device->join_crew(tickets, place);
    ranks.pass_time_with([own = std::weak_ptr(device)] {
        const auto alive = own.lock();
        return alive && alive->make_way();
    });
}

}  // namespace whorl::runner
