#include "whorl/network.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <numeric>

#include "run/sweep_report.h"
#include "support/scratch.h"

namespace whorl {
namespace {

class HostedNetwork : public testing::Test {
protected:
    Network make(std::vector<std::string> overrides = {}, int shaders = 0, int memories = 0) {
        scratch.write("mesh.cfg",
                      "topology = mesh; k = 4; routing_function = dor; num_vcs = 1; vc_buf_size = "
                      "4; flit_size = 32;");
        return Network({.config = scratch / "mesh.cfg",
                        .overrides = std::move(overrides),
                        .shaders = shaders,
                        .memories = memories});
    }

    /// The cycles until a message is there to be taken.
    static std::int64_t time_of(Network& network, const Message& message) {
        const std::int64_t start = network.cycle();
        network.push(message);
        while (!network.pop(message.destination)) network.advance();
        return network.cycle() - 1 - start;
    }

    Scratch scratch;
};

TEST_F(HostedNetwork, TakesTheZeroLoadLatency) {
    Network network = make();
    EXPECT_FALSE(network.busy());
    EXPECT_EQ(time_of(network, {.source = 0, .destination = 15, .bytes = 65}), 5 * 7 + 2 + 2);
    EXPECT_FALSE(network.busy());
}

TEST_F(HostedNetwork, HoldsASenderUpUntilItsMessagesAreTaken) {
    Network network = make();
    std::uint64_t sent = 0;
    for (int cycle = 0; cycle < 3000; ++cycle, network.advance()) {
        if (network.has_room(0, 32))
            network.push({.source = 0, .destination = 1, .bytes = 32, .payload = sent++});
    }
    // The input buffer, two routers' buffers, the ejection buffer and the boundary buffer.
    EXPECT_EQ(sent, 9 + 4 + 4 + 4 + 16);
    EXPECT_THROW(network.push({.source = 0, .destination = 1, .bytes = 32}), InputError);
    std::vector<std::uint64_t> payloads;
    for (; network.busy(); network.advance()) {
        if (const auto message = network.pop(1)) payloads.push_back(message->payload);
    }
    std::vector<std::uint64_t> in_order(sent);
    std::iota(in_order.begin(), in_order.end(), 0);
    EXPECT_EQ(payloads, in_order);
}

TEST_F(HostedNetwork, PlacesMemoriesAsGpgpuSimDoes) {
    Network network = make({"num_vcs=16", "subnets=2"}, 8, 8);
    // Shader 0 is node 0, and the last memory node 14.
    EXPECT_EQ(time_of(network, {.source = 0, .destination = 15, .kind = PacketKind::read_request}),
              5 * 6 + 2);
    EXPECT_EQ(time_of(network, {.source = 8, .destination = 0, .kind = PacketKind::read_reply}),
              5 * 2 + 2);
    EXPECT_THROW(make({"num_vcs=16"}, 9, 3), InputError);
}

TEST_F(HostedNetwork, HandsBackWhatIsLost) {
    Network network = make({"dead_links=0-1"});
    network.push({.source = 0, .destination = 2, .payload = 7});
    while (network.busy()) network.advance();
    EXPECT_FALSE(network.pop(2));
    EXPECT_EQ(network.pop_lost().value().payload, 7);
    EXPECT_FALSE(network.pop_lost());
}

TEST_F(HostedNetwork, RefusesWhatCannotBe) {
    Network network = make();
    EXPECT_THROW(network.push({.source = 0, .destination = 16}), InputError);
    EXPECT_THROW(network.pop(-1), InputError);
    EXPECT_THROW(static_cast<void>(network.has_room(0, SIZE_MAX)), InputError);
    EXPECT_FALSE(network.busy());
}

TEST(SweepEstimate, HasStudentsInterval) {
    const runner::Estimate few = runner::estimate(std::vector<double>{1, 2, 3, 4, 5});
    EXPECT_EQ(few.mean, 3);
    EXPECT_NEAR(few.margin, 1.963, 0.001);
    std::vector<double> many(11);
    std::iota(many.begin(), many.end(), 0);
    EXPECT_NEAR(runner::estimate(many).margin, 2.228, 0.005);
}

}  // namespace
}  // namespace whorl
