#pragma once

#include <exception>
#include <span>
#include <vector>

#include "device/cpu/team.h"
#include "network/engine/routers.h"
#include "network/engine/terminals.h"

namespace whorl::network {

/// Advances a network cycle by cycle. The results do not depend on the number of threads.
class Engine {
public:
    enum class Window {
        warming_up,  ///< all packets and rates count
        measuring,   ///< marked packets and rates count
        closed       ///< only marked packets count
    };

    /// `model` outlives it.
    Engine(const Model& model, int threads);

    void keep_outcomes() { fabric_.keeps_outcomes = true; }
    /// Throws Error `no_memory`.
    void count_pairs();
    void set_window(Window window);
    void clear_statistics();

    void run_cycle(Traffic& traffic);
    /// Lets cycles pass in which nothing is in flight, up to `cycle` or the next fault.
    void skip_to(Cycle cycle);
    /// Between cycles.
    void enqueue(const Packet& packet);

    // Between cycles, in this order. They read only into a new engine, of any number of threads.
    void keep(Archive& archive);
    void keep_bulk(Tapes& tapes);

    [[nodiscard]] Cycle now() const { return fabric_.now; }
    [[nodiscard]] const Fabric& fabric() const { return fabric_; }
    [[nodiscard]] int parts() const { return static_cast<int>(terminals_.size()); }
    [[nodiscard]] const Terminals& terminals_of(int node) const;
    /// The packets that have ended in the last cycle, by their ids, after `keep_outcomes`.
    [[nodiscard]] std::span<const Packet> outcomes() const { return outcomes_; }

    [[nodiscard]] Accounts accounts() const;
    [[nodiscard]] std::int64_t ended_flits() const;
    [[nodiscard]] InFlight in_flight(int traffic_class) const;
    [[nodiscard]] bool has_flits_in_flight() const;
    [[nodiscard]] bool has_credits_in_flight() const;
    [[nodiscard]] Latencies latencies(int traffic_class) const;
    /// The flits that each port's output has sent in the window, since the statistics were cleared.
    [[nodiscard]] std::vector<std::uint32_t> flits_by_port() const;

private:
    /// Brings the health and the routing to where so many faults have struck.
    void suffer_faults(std::size_t count);
    void strike();
    void discard_read_mail();
    template <class Work>
    void for_each_part(const Work& work);
    [[nodiscard]] std::vector<std::uint32_t> flits_so_far() const;

    Fabric fabric_;
    device::cpu::Team team_;
    std::vector<Terminals> terminals_;
    std::vector<Routers> routers_;
    std::vector<std::exception_ptr> failures_;
    std::size_t faults_struck_ = 0;
    std::vector<Packet> outcomes_;
    std::vector<std::uint32_t> flits_at_start_;
    std::vector<std::uint32_t> flits_at_end_;  ///< empty while the window is open
};

}  // namespace whorl::network
