#include "network/engine/engine.h"

#include <algorithm>

#include "core/archive.h"
#include "device/capacity.h"
#include "network/engine/excision.h"
#include "network/engine/packet_roll.h"

namespace whorl::network {

Engine::Engine(const Model& model, int threads)
    : fabric_(model, threads), team_(static_cast<int>(fabric_.parts.size())) {
    for (Part& part : fabric_.parts) {
        terminals_.emplace_back(fabric_, part, terminals_.size());
        routers_.emplace_back(fabric_, part);
    }
    failures_.resize(fabric_.parts.size());
    if (model.has_faults() || model.routing.reconfigure) {
        fabric_.health.emplace(model.wiring(), model.faults.flagged);
        const std::vector<Fault>& faults = model.faults.faults;
        suffer_faults(!faults.empty() && faults.front().cycle == 0 ? 1 : 0);
    }
    clear_statistics();
}

void Engine::count_pairs() {
    const double pairs = 1.0 * fabric_.nodes() * fabric_.nodes() * fabric_.model.classes;
    device::require_host_room(pairs * sizeof(PairCounts), "pair_stats");
    fabric_.pair_counts.resize(static_cast<std::size_t>(pairs));
}

void Engine::set_window(Window window) {
    fabric_.measures_unmarked = window == Window::warming_up;
    fabric_.counts_rates = window != Window::closed;
    flits_at_end_ = window == Window::closed ? flits_so_far() : std::vector<std::uint32_t>{};
}

void Engine::clear_statistics() {
    for (Part& part : fabric_.parts) std::ranges::fill(part.latencies, Latencies{});
    std::ranges::fill(fabric_.node_counts, NodeCounts{});
    std::ranges::fill(fabric_.pair_counts, PairCounts{});
    flits_at_start_ = flits_so_far();
}

template <class Work>
void Engine::for_each_part(const Work& work) {
    if (parts() == 1) return work(0);
    team_.run(parts(), [&](int part) {
        try {
            work(part);
        } catch (...) {
            failures_[part] = std::current_exception();
        }
    });
    for (const std::exception_ptr& failure : failures_) {
        if (failure) std::rethrow_exception(failure);
    }
}

void Engine::suffer_faults(std::size_t count) {
    if (!fabric_.health) return;
    const Model& model = fabric_.model;
    while (faults_struck_ < count) fabric_.health->suffer(model.faults.faults.at(faults_struck_++));
    if (model.routing.reconfigure) model.routing.reconfigure(*fabric_.health);
}

void Engine::strike() {
    const std::vector<Fault>& faults = fabric_.model.faults.faults;
    if (!fabric_.health || faults_struck_ == faults.size() || faults[faults_struck_].cycle > now())
        return;
    discard_read_mail();
    suffer_faults(faults_struck_ + 1);
    excise_casualties(fabric_, *fabric_.health, routers_, terminals_);
}

void Engine::discard_read_mail() {
    for (Part& part : fabric_.parts) fabric_.discard_mail(part);
}

void Engine::run_cycle(Traffic& traffic) {
    strike();
    for (Part& part : fabric_.parts) {
        fabric_.packets.restock(
            part.stock,
            static_cast<std::size_t>(part.end_node - part.first_node) * fabric_.model.classes);
    }
    for_each_part([&](int part) {
        if (parts() > 1) fabric_.discard_mail(fabric_.parts[part]);
        terminals_[part].run_cycle(traffic);
        routers_[part].run_cycle();
    });
    ++fabric_.now;
    fabric_.clock.end_cycle();

    if (!fabric_.keeps_outcomes) return;
    outcomes_.clear();
    for (Part& part : fabric_.parts) {
        outcomes_.insert(outcomes_.end(), part.outcomes.begin(), part.outcomes.end());
        part.outcomes.clear();
    }
    std::ranges::sort(outcomes_, {}, &Packet::id);
}

void Engine::skip_to(Cycle cycle) {
    const std::vector<Fault>& faults = fabric_.model.faults.faults;
    if (faults_struck_ < faults.size()) cycle = std::min(cycle, faults[faults_struck_].cycle);
    discard_read_mail();
    fabric_.now = std::max(now(), cycle);
}

void Engine::enqueue(const Packet& packet) {
    Terminals& terminals = terminals_[terminals_of(packet.source).part_number()];
    std::vector<PacketSlot>& stock = fabric_.parts[terminals.part_number()].stock;
    if (stock.empty()) fabric_.packets.restock(stock, 1);
    terminals.enqueue(packet);
}

void Engine::keep(Archive& archive) {
    fabric_.keep(archive);
    std::size_t struck = faults_struck_;
    Accounts all_accounts = accounts();
    std::vector<InFlight> all_in_flight;
    std::vector<Latencies> all_latencies;
    for (int traffic_class = 0; traffic_class < fabric_.model.classes; ++traffic_class) {
        all_in_flight.push_back(in_flight(traffic_class));
        all_latencies.push_back(latencies(traffic_class));
    }
    archive("faults_struck", struck)("accounts", all_accounts);
    archive("in_flight", all_in_flight)("latencies", all_latencies);
    if (!archive.is_reading()) return;
    if (struck > faults_struck_) suffer_faults(struck);
    Part& first = fabric_.parts.front();
    first.accounts = all_accounts;
    first.in_flight = std::move(all_in_flight);
    first.latencies = std::move(all_latencies);
}

void Engine::keep_bulk(Tapes& tapes) {
    PacketRoll roll(fabric_, tapes["packets"]);
    for (Terminals& part : terminals_) part.keep_bulk(tapes["nodes"], roll);
    for (Routers& part : routers_) part.keep_bulk(tapes, roll);
    fabric_.keep_bulk(tapes, roll);
    Tape& window = tapes["window"];
    window(flits_at_start_);
    window.keep_list(flits_at_end_);
}

const Terminals& Engine::terminals_of(int node) const {
    return *std::ranges::upper_bound(terminals_, node, {}, &Terminals::end_node);
}

Accounts Engine::accounts() const {
    Accounts sum;
    for (const Part& part : fabric_.parts) sum.merge(part.accounts);
    return sum;
}

std::int64_t Engine::ended_flits() const {
    std::int64_t sum = 0;
    for (const Part& part : fabric_.parts) sum += part.accounts.ended_flits;
    return sum;
}

InFlight Engine::in_flight(int traffic_class) const {
    InFlight sum;
    for (const Part& part : fabric_.parts) sum.merge(part.in_flight[traffic_class]);
    return sum;
}

bool Engine::has_flits_in_flight() const {
    for (int traffic_class = 0; traffic_class < fabric_.model.classes; ++traffic_class) {
        if (in_flight(traffic_class).flits > 0) return true;
    }
    return false;
}

bool Engine::has_credits_in_flight() const {
    for (int port = 0; port < std::ssize(fabric_.outlets); ++port) {
        if (fabric_.credits.used(port) > 0) return true;
    }
    return false;
}

Latencies Engine::latencies(int traffic_class) const {
    Latencies sum;
    for (const Part& part : fabric_.parts) sum.merge(part.latencies[traffic_class]);
    return sum;
}

std::vector<std::uint32_t> Engine::flits_so_far() const {
    std::vector<std::uint32_t> flits(fabric_.outlets.size());
    std::ranges::transform(fabric_.outlets, flits.begin(), &Outlet::flits);
    return flits;
}

std::vector<std::uint32_t> Engine::flits_by_port() const {
    std::vector<std::uint32_t> flits = flits_at_end_.empty() ? flits_so_far() : flits_at_end_;
    std::ranges::transform(flits, flits_at_start_, flits.begin(), std::minus{});
    return flits;
}

}  // namespace whorl::network
