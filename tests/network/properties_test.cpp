#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "network/trial.h"

namespace whorl::network {
namespace {

using Ending = Experiment::Ending;

const std::string heavy_batch =
    "num_vcs = 4; sim_type = batch; batch_size = 12; packet_size = {{1,3,7}};";

/// Each credit in use stands for one flit on the link or in the buffer, or is on its way back.
void expect_conservation(const Engine& engine) {
    const Fabric& fabric = engine.fabric();
    std::vector<int> accounted(fabric.lane_index(static_cast<int>(fabric.outlets.size()), 0));
    std::int64_t flits = 0;
    for (const Part& part : fabric.parts) {
        part.flits.for_each([&](const FlitArrival& arrival) {
            ++accounted[fabric.lane_index(fabric.inlets[arrival.port].origin, arrival.flit.vc)];
            ++flits;
        });
        part.credits.for_each([&](const CreditArrival& credit) {
            ++accounted[fabric.lane_index(credit.port, credit.vc)];
        });
    }
    for (int port = 0; port < std::ssize(fabric.outlets); ++port) {
        const int target = fabric.outlets[port].target;
        for (int vc = 0; vc < fabric.settings.vcs; ++vc) {
            const int stored = target < 0 || fabric.is_node_port(target)
                                   ? 0
                                   : fabric.lanes[fabric.lane_index(target, vc)].flits;
            flits += stored;
            ASSERT_EQ(fabric.credits.used(port, vc),
                      accounted[fabric.lane_index(port, vc)] + stored);
        }
        ASSERT_LE(fabric.credits.used(port), fabric.settings.buffers.slots);
    }
    std::int64_t in_flight = 0;
    for (int number = 0; number < fabric.model.classes; ++number) {
        in_flight += engine.in_flight(number).flits;
        for (int node = 0; node < fabric.nodes(); ++node)
            flits += engine.terminals_of(node).queued_flits(node, number);
    }
    // A packet that is being dropped counts whole until its tail is.
    const bool is_dropping =
        std::ranges::count(fabric.lanes, Lane::State::discarding, &Lane::state) > 0;
    ASSERT_TRUE(is_dropping ? flits <= in_flight : flits == in_flight)
        << flits << " of " << in_flight;
}

void expect_empty(const Trial& trial) {
    const Fabric& fabric = trial.engine.fabric();
    for (int port = 0; port < std::ssize(fabric.outlets); ++port) {
        ASSERT_EQ(fabric.credits.used(port), 0);
        ASSERT_EQ(fabric.credits.free_vcs(port, 0), UINT64_MAX);
    }
    std::set<std::int64_t> ids;
    for (const Packet& packet : trial.packets) ids.insert(packet.id);
    EXPECT_EQ(ids.size(), trial.packets.size());
    EXPECT_EQ(ids.size(), trial.engine.accounts().generated);
}

/// By a search of its own, along the directions of the channels.
bool is_deliverable(const Health& health, const Packet& packet) {
    const Wiring& wiring = health.wiring();
    std::set<int> reached;
    if (health.can_send(packet.source))
        reached.insert(wiring.router_of(wiring.entry(packet.source)));
    for (std::size_t known = 0; std::exchange(known, reached.size()) != reached.size();) {
        for (int port = 0; port < wiring.ports(); ++port) {
            if (!reached.contains(wiring.router_of(port)) || health.is_dead(port) ||
                !wiring.target(port).is_router())
                continue;
            reached.insert(wiring.router_of(wiring.target(port).index));
        }
    }
    return reached.contains(wiring.router_of(wiring.exit(packet.destination)));
}

TEST(NetworkProperties, FlitsAndCreditsAreConserved) {
    const Scratch scratch;
    int complete = 0;
    for (unsigned seed = 0; seed < 150; ++seed) {
        Dice dice(seed);
        std::string text = heavy_batch + dice.topology(scratch);
        text += dice.router();
        if (seed % 3 > 0) text += dice.faults(seed % 3 == 1 ? 0 : 30);
        SCOPED_TRACE(text);
        Trial trial(text);
        const Ending ending = trial.run([&] {
            if (trial.engine.now() % 8 == 7) expect_conservation(trial.engine);
        });
        ASSERT_FALSE(HasFailure());
        if (ending == Ending::deadlock) {
            EXPECT_FALSE(trial.experiment.deadlock()->cycle.empty());
            continue;
        }
        expect_empty(trial);
        ++complete;
    }
    EXPECT_GT(complete, 130);
}

TEST(NetworkProperties, FaultAdaptiveDeliversAllThatCanBeDelivered) {
    const Scratch scratch;
    Accounts all;
    for (unsigned seed = 0; seed < 200; ++seed) {
        Dice dice(seed);
        const int cycle = seed % 2 == 0 ? 0 : dice.between(10, 60);
        std::string text = heavy_batch + dice.topology(scratch) +
                           "routing_function = fault_adaptive; num_vcs = 2;";
        text += dice.router();
        text += dice.faults(cycle);
        SCOPED_TRACE(text);
        Trial trial(text);
        ASSERT_EQ(trial.run(), Ending::complete);
        expect_empty(trial);
        for (const Packet& packet : trial.packets) {
            const bool can_arrive = is_deliverable(*trial.engine.fabric().health, packet);
            if (cycle == 0) {
                ASSERT_EQ(packet.fate == Fate::delivered, can_arrive);
                ASSERT_NE(packet.fate, Fate::no_route);
            } else if (packet.fate != Fate::delivered) {
                ASSERT_TRUE(!can_arrive || (packet.fate == Fate::cut && packet.injected < cycle));
            }
        }
        all.merge(trial.engine.accounts());
    }
    EXPECT_GT(all.restarted, 0);
    for (const Fate fate : {Fate::delivered, Fate::dead_source, Fate::unreachable, Fate::cut})
        EXPECT_GT(all.ended[static_cast<int>(fate)], 0);
}

TEST(NetworkProperties, ADeadLinkCarriesNothing) {
    const Scratch scratch;
    for (unsigned seed = 0; seed < 40; ++seed) {
        Dice dice(seed);
        std::string text = heavy_batch + dice.topology(scratch);
        text += dice.faults(25) + "random_dead_links = 2;";
        SCOPED_TRACE(text);
        Trial trial(text);
        std::vector<std::uint32_t> before;
        trial.run([&] {
            if (trial.engine.now() == 25) before = trial.engine.flits_by_port();
        });
        const std::vector<std::uint32_t> after = trial.engine.flits_by_port();
        for (int port = 0; port < trial.engine.fabric().router_ports; ++port) {
            ASSERT_TRUE(!trial.engine.fabric().health->is_dead(port) ||
                        after[port] == before[port]);
        }
    }
}

TEST(NetworkProperties, ZeroLoadLatencyFollowsTheFormula) {
    const Scratch scratch;
    int delivered = 0;
    for (unsigned seed = 0; seed < 150; ++seed) {
        Dice dice(seed);
        std::string text = "num_vcs = 4; vc_buf_size = 16; flit_size = 1;" + dice.topology(scratch);
        if (seed % 2 == 0) text += dice.faults(0) + "routing_function = fault_adaptive;";
        // A stage of several cycles is not pipelined, so only a lone flit shows its delay alone.
        const int flits = seed % 3 == 0 ? 1 : dice.between(2, 8);
        const int slowest = flits == 1 ? 3 : 1;
        const std::array delays{dice.between(0, 3), dice.between(1, 3), dice.between(1, slowest),
                                dice.between(0, slowest)};
        text += fmt::format(
            "routing_delay = {}; vc_alloc_delay = {}; sw_alloc_delay = {}; st_final_delay = {};",
            delays[0], delays[1], delays[2], delays[3]);
        const std::array ends{dice.between(0, 4), dice.between(0, 4)};
        scratch.write("one.trace", fmt::format("100 {} {} {}", ends[0], ends[1], flits));
        text += fmt::format("trace_file = \"{}\";", (scratch / "one.trace").string());
        SCOPED_TRACE(text);
        Trial trial(text);
        trial.run();
        if (trial.packets.at(0).fate != Fate::delivered) continue;

        const Wiring& wiring = trial.study.model.wiring();
        const std::vector<std::uint32_t> used = trial.engine.flits_by_port();
        int expected = 1 + wiring.origin(wiring.entry(ends[0])).latency + flits - 1;
        for (int port = 0; port < wiring.ports(); ++port) {
            expected +=
                static_cast<int>(used[port]) / flits *
                (wiring.target(port).latency + delays[0] + delays[1] + delays[2] + delays[3]);
        }
        ASSERT_EQ(trial.experiment.results()[0][PACKET_LATENCY].mean, expected);
        ++delivered;
    }
    EXPECT_GT(delivered, 120);
}

TEST(NetworkProperties, ThreadsDoNotChangeTheResults) {
    const std::vector<std::string> shapes{
        "topology = torus; k = 14x14; routing_function = valiant;",
        "topology = mesh; k = 7x5x6; routing_function = fault_adaptive; random_dead_links = 9; "
        "dead_from = 50;",
        "topology = dragonflynew; k = 3; n = 1; routing_function = ugal;",
        "topology = fattree; k = 2; n = 6; routing_function = anca; use_read_write = 1; num_vcs = "
        "16;"};
    for (unsigned seed = 0; seed < 8; ++seed) {
        const std::string text =
            "num_vcs = 4; packet_size = 3; random_streams = per_node; sample_period = 40; "
            "warmup_periods = 1; max_samples = 2;"
            "injection_rate = 0.02; sim_type = throughput;" +
            shapes[seed % shapes.size()] + Dice(seed).router();
        SCOPED_TRACE(text);
        Trial alone(text);
        Trial shared(text, 3);
        ASSERT_EQ(shared.engine.parts(), 3);
        ASSERT_EQ(alone.run(), shared.run());
        EXPECT_EQ(alone.report, shared.report);
        EXPECT_EQ(alone.engine.flits_by_port(), shared.engine.flits_by_port());
    }
}

// A tree of one group is a round robin that the engine serves router by router.
TEST(NetworkProperties, JoiningRoutersDoesNotChangeTheResults) {
    const Scratch scratch;
    for (unsigned seed = 0; seed < 60; ++seed) {
        Dice dice(seed);
        std::string text = heavy_batch + dice.topology(scratch);
        text += dice.router();
        const std::string allocator =
            "sw_allocator = " + dice.one_of({"separable_input_first", "separable_output_first"});
        SCOPED_TRACE(text + allocator);
        Trial joined(text + allocator + ";");
        Trial apart(text + allocator + "(tree(1,round_robin));");
        ASSERT_EQ(apart.engine.fabric().block_shift, 0);
        joined.run();
        apart.run();
        ASSERT_EQ(joined.results(), apart.results());
    }
}

TEST(NetworkDeadlock, ARingGivesItsCycle) {
    const Scratch scratch;
    scratch.write("ring.net",
                  "router 0 node 0 router 1\nrouter 1 node 1 router 2\nrouter 2 node 2 router "
                  "3\nrouter 3 node 3 router 4\nrouter 4 node 4 router 0\n");
    const std::string ring = fmt::format(
        "topology = anynet; network_file = \"{}\"; k = 5; n = 1; traffic = tornado; vc_buf_size = "
        "2;"
        "packet_size = 10; sim_type = batch; batch_size = 5;",
        (scratch / "ring.net").string());
    Trial trial(ring + "routing_function = min; num_vcs = 1;");
    ASSERT_EQ(trial.run(), Ending::deadlock);
    const Wiring& wiring = trial.study.model.wiring();
    const std::vector<Channel>& cycle = trial.experiment.deadlock()->cycle;
    ASSERT_EQ(cycle.size(), 5);
    for (std::size_t place = 0; place < 5; ++place) {
        EXPECT_EQ(wiring.router_of(wiring.target(cycle[place].port).index),
                  wiring.router_of(cycle[(place + 1) % 5].port));
    }
    EXPECT_EQ(Trial(ring + "routing_function = fault_adaptive; num_vcs = 2;").run(),
              Ending::complete);
}

TEST(NetworkDeadlock, OverloadIsNeverTakenForOne) {
    for (unsigned seed = 0; seed < 30; ++seed) {
        const std::string text =
            "topology = torus; k = 4; routing_function = dim_order; num_vcs = 2; packet_size = 5; "
            "injection_rate = 1;"
            "sample_period = 150; latency_thres = 50.0;" +
            Dice(seed).router();
        SCOPED_TRACE(text);
        Trial trial(text);
        EXPECT_EQ(trial.run([&] { ASSERT_TRUE(find_deadlock(trial.engine.fabric()).empty()); }),
                  Ending::unstable);
    }
}

}  // namespace
}  // namespace whorl::network
