#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>

#include "network/trial.h"

namespace whorl::network {
namespace {

Config config_of(const std::string& text) {
    return {input_of(text), [](const std::string& /*line*/) {}};
}

TEST(NetworkRandom, StartsAsKnuthsGeneratorDoes) {
    SharedStreams streams;
    streams.seed(0);
    EXPECT_EQ(streams.integers.next(), 58678820);
    EXPECT_EQ(streams.integers.next(), 248994738);
}

TEST(NetworkRandom, SkippingDrawsWhatSingleDrawsWould) {
    SharedStreams skipping;
    skipping.seed(7);
    SharedStreams drawing = skipping;
    const Odds odds(0.01);
    for (int round = 0; round < 200; ++round) {
        int failures = 0;
        while (failures < 150 && !Random(drawing).chance(odds)) ++failures;
        ASSERT_EQ(skipping.fractions.count_until_below(odds.threshold, 150), failures);
    }
}

TEST(NetworkTally, GivesQuantilesExactlyAndLargeOnesClosely) {
    Tally tally;
    for (int value = 1; value <= 1000; ++value) tally.add(value);
    EXPECT_EQ(tally.quantile(0.5), 500);
    EXPECT_EQ(tally.quantile(0.999), 999);
    EXPECT_THAT(tally.histogram(3), testing::ElementsAre(0, 1, 999));
    for (const std::int64_t large : {4096LL, 8191LL, 8192LL, 123'456'789'012LL}) {
        tally.add(large);
        EXPECT_LE(tally.quantile(1), large);
        EXPECT_GE(tally.quantile(1), 0.9995 * large);
    }
}

/// Of a matrix of four columns, by trying every set of them.
std::size_t largest_matching(const std::vector<Bid>& bids) {
    std::set<unsigned> takings{0};
    for (const Bid& bid : bids) {
        for (const unsigned taken : std::set(takings))
            bid.for_each_column([&](int column) { takings.insert(taken | 1U << column); });
    }
    return std::popcount(std::ranges::max(takings, {}, std::popcount<unsigned>));
}

TEST(NetworkAllocators, MatchOnlyWhatIsAskedAndNothingTwice) {
    for (const std::string name :
         {"islip", "islip(4)", "select(2)", "pim(2)", "loa", "wavefront", "rr_wavefront",
          "max_size", "separable_input_first(matrix)", "separable_output_first(tree(2,matrix))"}) {
        SCOPED_TRACE(name);
        const Matrix matrix{6, 4};
        const auto allocator =
            read_allocator(config_of("vc_allocator = " + name + ";"), "vc_allocator")(matrix);
        std::vector<std::uint16_t> memory(allocator->memory_size(matrix));
        std::uint64_t stream = 1;
        Dice dice(1);
        for (int round = 0; round < 300; ++round) {
            std::vector<Bid> bids;
            for (std::uint16_t row = 0; row < matrix.rows; ++row) {
                const auto columns =
                    static_cast<std::uint64_t>(dice.between(0, 15) & dice.between(0, 15));
                if (columns != 0)
                    bids.push_back(
                        {.columns = columns, .priority = dice.between(0, 1), .row = row});
            }
            allocator->allocate({matrix, bids, false, memory.data(), Random(stream)});
            std::set<int> given;
            for (const Bid& bid : bids)
                ASSERT_TRUE(bid.won == Bid::lost ||
                            (bid.asks_for(bid.won) && given.insert(bid.won).second));
            ASSERT_EQ(given.empty(), bids.empty());
            ASSERT_TRUE(name != "max_size" || given.size() == largest_matching(bids));
        }
    }
}

TEST(NetworkTopologies, ARadixForEachDimension) {
    const Topology mesh = make_topology(config_of("topology = mesh; k = 8x4x2;"));
    EXPECT_EQ(mesh.wiring.nodes(), 64);
    EXPECT_EQ(mesh.wiring.describe(mesh.wiring.port({9, 4})), "router 9 port 4 to router 41");
    EXPECT_EQ(mesh.capacity, 0.5);
    EXPECT_EQ(make_topology(config_of("topology = torus; k = {16,4};")).capacity, 0.5);
    Trial listed(
        "topology = torus; k = {4,4}; routing_function = dim_order; traffic = tornado; "
        "sample_period = 100;");
    Trial plain(
        "topology = torus; k = 4; routing_function = dim_order; traffic = tornado; sample_period = "
        "100;");
    listed.run();
    plain.run();
    EXPECT_EQ(listed.results(), plain.results());
}

TEST(NetworkDefects, TheSwitchMendsEach) {
    const std::string valiant =
        "topology = mesh; k = 4; routing_function = valiant; num_vcs = 2; vc_buf_size = 4; "
        "packet_size = 3;"
        "injection_rate = 0.3; sim_type = throughput; sample_period = 300;";
    EXPECT_EQ(Trial(valiant).run(), Experiment::Ending::deadlock);
    EXPECT_EQ(Trial(valiant + "repair_defects = 1;").run(), Experiment::Ending::complete);

    const std::string adaptive =
        "topology = mesh; routing_function = min_adapt; num_vcs = 4; packet_size = 4; traffic = "
        "transpose;"
        "injection_rate = 0.0625; sample_period = 500;";
    EXPECT_EQ(Trial(adaptive).run(), Experiment::Ending::unstable);
    Trial repaired(adaptive + "repair_defects = 1;");
    EXPECT_EQ(repaired.run(), Experiment::Ending::complete);
    EXPECT_NEAR(repaired.experiment.results()[0][PACKET_LATENCY].mean, 60.6, 0.05);

    const auto results = [](const std::string& keys) {
        Trial trial(
            "topology = mesh; k = 4; routing_function = dor; num_vcs = 4; injection_rate = 0.5; "
            "sample_period = 50;" +
            keys);
        trial.run();
        return trial.results();
    };
    EXPECT_EQ(results("alloc_iters = 3;"), results(""));
    EXPECT_EQ(results("alloc_iters = 3; repair_defects = 1;"),
              results("vc_allocator = islip(3); sw_allocator = islip(3);"));
    EXPECT_NE(results("alloc_iters = 3; repair_defects = 1;"), results(""));
}

}  // namespace
}  // namespace whorl::network
