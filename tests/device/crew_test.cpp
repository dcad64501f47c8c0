// Threads stand for the processes of a machine.
#include "device/cpu/crew.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <thread>
#include <vector>

#include "core/stopwatch.h"
#include "device/turns.h"

namespace whorl::device {
namespace {

constexpr double patience_seconds = 60;

struct Member {
    explicit Member(int threads) : team(threads) {}

    cpu::Team team;
    cpu::Crew crew{team};
};

TEST(Crew, AWaitingMateHelpsAndEachTaskIsDoneOnce) {
    for (const int threads : {1, 2}) {
        Member slow(threads);
        Member idle(1);
        const std::vector tickets{slow.crew.ticket(), idle.crew.ticket()};
        ASSERT_EQ(slow.crew.join(tickets, 0), 2);
        ASSERT_EQ(idle.crew.join(tickets, 1), 2);
        EXPECT_FALSE(idle.crew.lend_core());
        const std::jthread lender([&](const std::stop_token& stop) {
            while (!stop.stop_requested()) {
                if (!idle.crew.lend_core()) std::this_thread::yield();
            }
        });

        for (int launch = 0; launch < 5; ++launch) {
            std::vector<int> done(50);
            std::atomic<int> begun = 0;
            const Stopwatch watch;
            // The team's own threads get no further until one more has come.
            slow.team.run(static_cast<int>(done.size()), [&](int task) {
                for (++begun; begun <= threads && watch.seconds() < patience_seconds;)
                    std::this_thread::yield();
                ++std::atomic_ref(done[task]);
            });
            ASSERT_LT(watch.seconds(), patience_seconds);
            EXPECT_EQ(std::ranges::count(done, 1), done.size());
        }
    }
}

TEST(Crew, HasAtMostSixteenAndOnlyThoseWithATicket) {
    std::vector<std::unique_ptr<Member>> members;
    std::vector<Ticket> tickets(19);
    for (Ticket& ticket : tickets)
        ticket = members.emplace_back(std::make_unique<Member>(1))->crew.ticket();
    tickets[3] = {};
    EXPECT_EQ(members[0]->crew.join(tickets, 0), 9);
    EXPECT_EQ(members[10]->crew.join(tickets, 10), 9);
    EXPECT_EQ(members[18]->crew.join(std::span(tickets).last(1), 0), 1);
}

TEST(Turns, OneThatIsKeptHoldsUpOnlyThoseOfTheSameGpuAndNotForEver) {
    Turns first({'a'});
    Turns apart({'b'});
    Turns second({'a'});
    const std::vector tickets{first.ticket(), apart.ticket(), second.ticket()};
    for (int place = 0; Turns * turns : {&first, &apart, &second}) turns->join(tickets, place++);

    EXPECT_TRUE(first.take());
    EXPECT_TRUE(apart.take());
    first.pass();
    EXPECT_TRUE(second.take());
    EXPECT_FALSE(first.take());
    second.pass();
    EXPECT_FALSE(second.take());
}

}  // namespace
}  // namespace whorl::device
