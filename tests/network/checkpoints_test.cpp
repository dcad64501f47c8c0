#include <gtest/gtest.h>

#include <memory>

#include "core/resumable.h"
#include "network/tape.h"
#include "network/trial.h"

namespace whorl::network {
namespace {

/// A checkpoint that has not been in a file.
class Recollection final : public Recall {
public:
    explicit Recollection(Memento memento) : memento_(std::move(memento)) {}

    [[nodiscard]] const std::filesystem::path& path() const override { return path_; }
    [[nodiscard]] const Json& notes() const override { return memento_.notes; }
    [[nodiscard]] std::vector<double> field(const std::string& name,
                                            const Patch& /*points*/) const override {
        throw InputError("a network has no field " + name);
    }
    [[nodiscard]] std::int64_t row_count(const std::string& table) const override {
        return memento_.tables.at(table).count();
    }
    [[nodiscard]] Rows rows(const std::string& table, std::int64_t first,
                            std::int64_t count) const override {
        const auto begin = memento_.tables.at(table).values.begin() + first;
        return {1, {begin, begin + count}};
    }

private:
    std::filesystem::path path_ = "memory";
    Memento memento_;
};

/// Hands the run on to a new engine again and again, while another runs through.
void expect_relay_to_keep_up(const std::string& text, Dice& dice, int most_threads) {
    SCOPED_TRACE(text);
    Trial whole(text);
    auto leg = std::make_unique<Trial>(text);
    std::string report;
    while (!whole.experiment.is_over()) {
        const int cycles = dice.between(1, 10 + static_cast<int>(whole.engine.now()) / 2);
        for (int cycle = 0; cycle < cycles && !whole.experiment.is_over(); ++cycle) {
            whole.experiment.advance();
            leg->experiment.advance();
        }
        const Memento expected = whole.experiment.remember();
        const Memento kept = leg->experiment.remember();
        ASSERT_EQ(to_text(kept.notes), to_text(expected.notes));
        for (const auto& [name, table] : expected.tables)
            ASSERT_TRUE(kept.tables.at(name).values == table.values)
                << name << " at " << kept.steps;
        report += leg->report;
        leg = std::make_unique<Trial>(text, dice.between(1, most_threads), Recollection(kept));
    }
    whole.run();
    leg->run();
    EXPECT_EQ(report + leg->report, whole.report);
    Trial undisturbed(text);
    undisturbed.run();
    EXPECT_EQ(undisturbed.report, whole.report);
}

const std::string short_periods =
    "num_vcs = 4; packet_size = {{1,3,7}}; sample_period = 30; warmup_periods = 1; max_samples = "
    "2;";

TEST(NetworkCheckpoints, HoldAllOfAnyNetwork) {
    const Scratch scratch;
    for (unsigned seed = 0; seed < 100; ++seed) {
        Dice dice(seed);
        std::string text = short_periods + dice.topology(scratch);
        text += dice.router();
        text += dice.maybe({"sim_type = batch; batch_size = 6;", "sim_count = 2;",
                            "use_read_write = 1; num_vcs = 16;", "injection_process = on_off;"});
        text += dice.maybe({"priority = local_age; vc_priority_donation = 1;",
                            "vc_shuffle_requests = 1;", "random_streams = per_node;"});
        text += dice.maybe({"routing_function = fault_adaptive;"});
        if (seed % 2 == 0) text += dice.faults(dice.between(0, 50));
        expect_relay_to_keep_up(text, dice, 1);
    }
}

TEST(NetworkCheckpoints, DoNotDependOnTheThreads) {
    for (unsigned seed = 0; seed < 4; ++seed) {
        Dice dice(seed);
        std::string text = short_periods +
                           "k = 14x14; routing_function = valiant; random_streams = per_node;"
                           "injection_rate = 0.01; sim_type = throughput;" +
                           dice.router();
        text += dice.faults(40);
        expect_relay_to_keep_up(text, dice, 3);
    }
}

TEST(NetworkTape, HasTheBytesOfItsFormat) {
    Tape tape;
    tape(0, -1, 1, 64, true, -64);
    EXPECT_EQ(std::move(tape).close(), (std::vector<double>{0x02'0180'02'01'00, 0x7f}));
}

TEST(NetworkTape, KeepsAllOf64BitsAndRefusesToReadPastItsEnd) {
    const std::vector<std::int64_t> numbers{INT64_MIN, INT64_MAX, (std::int64_t{1} << 53) + 1};
    Tape written;
    for (const std::int64_t number : numbers) written.pass(number);
    Tape read(std::move(written).close(), "the tape");
    for (const std::int64_t number : numbers) EXPECT_EQ(read.pass(std::int64_t{0}), number);
    EXPECT_THROW(read(std::array<int, 7>{}), InputError);
}

}  // namespace
}  // namespace whorl::network
