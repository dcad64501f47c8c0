#include "device/cpu/crew.h"

#include <sched.h>
#include <semaphore.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <new>
#include <utility>

#include "device/cpu/shared.h"

namespace whorl::device::cpu {
namespace {

using namespace std::chrono_literals;

/// A larger machine has several crews, each of neighbouring ranks, which tend to share a cache.
constexpr int most_seats = 16;

/// A shorter launch is not worth two changes of thread. And a longer one shows that the lender is
/// not merely about to get the message that has let its mate go on.
constexpr auto shortest_helped_launch = 40us;
/// After so long, and the task in hand, the lender looks for its messages again.
constexpr auto loan = 250us;

void wait_for(sem_t& semaphore) {
    while (sem_wait(&semaphore) != 0 && errno == EINTR) {
    }
}

}  // namespace

/// Between a mate and the thread that stands in for it.
struct alignas(128) Crew::Call {
    Call() {
        sem_init(&begun, 1, 0);
        sem_init(&ended, 1, 0);
    }

    sem_t begun{}, ended{};
    std::atomic<pid_t> thread = 0;
};

/// What a process shares with its mates.
struct Crew::Desk {
    Team::Vacancy vacancy;
    std::array<Call, most_seats> calls;  ///< by their seats
};

Crew::Crew(Team& team) : team_(team), own_(allocate_shared_pages(sizeof(Desk))) {
    if (own_.first) new (own_.first.get()) Desk;
}

Crew::~Crew() {
    if (stand_ins_.empty()) return;
    is_ending_ = true;
    for (Call& call : desk().calls) sem_post(&call.begun);
    stand_ins_.clear();
    team_.post_vacancies(nullptr);
    // For a mate that saw the last vacancy and calls only now.
    for (Call& call : desk().calls) sem_post(&call.ended);
}

Crew::Desk& Crew::desk() const { return *static_cast<Desk*>(own_.first.get()); }

int Crew::join(std::span<const Ticket> tickets, int place) {
    if (!own_.first) return 1;
    const auto all = static_cast<int>(tickets.size());
    const int crews = (all + most_seats - 1) / most_seats;
    const int size = (all + crews - 1) / crews;
    seat_ = place % size;
    const int first = place - seat_;
    const int seats = std::min(size, all - first);
    // Each begins with its next, so that the lenders spread out.
    for (int ahead = 1; ahead < seats; ++ahead) {
        const int seat = (seat_ + ahead) % seats;
        if (tickets[first + seat].bytes != sizeof(Desk)) continue;
        const SharedMemory theirs = open_shared_pages(tickets[first + seat]);
        if (!theirs.first) continue;
        mates_.push_back({std::static_pointer_cast<Desk>(theirs.first)});
        stand_ins_.emplace_back([this, seat] { stand_by(desk().calls[seat]); });
    }
    if (!mates_.empty()) team_.post_vacancies(&desk().vacancy);
    return 1 + static_cast<int>(mates_.size());
}

void Crew::stand_by(Call& call) {
    call.thread = gettid();
    for (wait_for(call.begun); !is_ending_; wait_for(call.begun)) {
        team_.help_until(Team::Clock::now() + loan);
        sem_post(&call.ended);
    }
}

bool Crew::lend_core() {
    const Team::Clock::time_point latest = Team::Clock::now() - shortest_helped_launch;
    const auto mate = std::ranges::find_if(mates_, [&](const Mate& one) {
        return one.desk->vacancy.since.load(std::memory_order_relaxed) < latest &&
               one.desk->calls[seat_].thread != 0;
    });
    if (mate == mates_.end()) return false;

    Call& call = mate->desk->calls[seat_];
    if (const int core = sched_getcpu(); std::exchange(mate->core, core) != core) {
        cpu_set_t here;
        CPU_ZERO(&here);
        CPU_SET(core, &here);
        // A batch system may confine each rank to its own cores.
        if (sched_setaffinity(call.thread, sizeof here, &here) != 0) {
            mates_.erase(mate);
            return false;
        }
    }
    sem_post(&call.begun);
    wait_for(call.ended);
    return true;
}

}  // namespace whorl::device::cpu
