#include "live/pacing.h"

#include <gtest/gtest.h>

namespace whorl::live {
namespace {

TEST(Allowance, HoldsGreedyWorkToItsShare) {
    for (const double cost : {1e-4, 1e-2, 0.5}) {
        Allowance allowance(0.025);
        double spent = 0;
        double now = 0;
        while (now < 1000) {
            now += 1e-3;
            if (!allowance.allows(now)) continue;
            allowance.charge(now, now + cost);
            now += cost;
            spent += cost;
        }
        EXPECT_NEAR(spent / now, 0.025, 0.001) << cost;
    }
}

TEST(Allowance, SavesUpOnlyALittle) {
    Allowance allowance(0.025);
    allowance.charge(1000, 1000.01);
    EXPECT_TRUE(allowance.allows(1000.01));
    allowance.charge(1000.01, 1000.02);
    EXPECT_FALSE(allowance.allows(1000.02));
}

/// Returns the time after so many steps of this cost.
double beat(Metronome& metronome, double now, int steps, double cost) {
    for (int step = 0; step < steps; ++step) {
        now += std::max(metronome.seconds_left(now), 0.0);
        metronome.note_step(now);
        now += cost;
    }
    return now;
}

TEST(Metronome, KeepsAQuickSolverToTheClock) {
    Metronome metronome(1.0 / 60);
    metronome.restart(5);
    EXPECT_NEAR(beat(metronome, 5, 600, 1e-3), 15, 0.02);
    EXPECT_FALSE(metronome.is_behind());
}

TEST(Metronome, TellsOfASlowOneAndDoesNotRushAfterwards) {
    Metronome metronome(1.0 / 60);
    metronome.restart(0);
    const double slow_until = beat(metronome, 0, 200, 1.0 / 15);
    EXPECT_TRUE(metronome.is_behind());
    EXPECT_NEAR(metronome.pace(), 0.25, 1e-6);
    EXPECT_NEAR(beat(metronome, slow_until, 600, 1e-3), slow_until + 10, 0.15);
    EXPECT_FALSE(metronome.is_behind());
}

}  // namespace
}  // namespace whorl::live
