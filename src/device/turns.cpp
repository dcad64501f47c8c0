#include "device/turns.h"

#include <atomic>
#include <new>
#include <thread>
#include <utility>

#include "core/stopwatch.h"
#include "device/cpu/shared.h"

namespace whorl::device {
namespace {

/// In which the last holder can get from the end of a meeting to its next launch.
constexpr double head_start_seconds = 50e-6;
/// The holder may be compiling, or writing a file.
constexpr double longest_turn_seconds = 0.1;

}  // namespace

struct Turns::Board {
    struct alignas(8) Turn {
        int place = 0;
        int is_held = 0;
    };

    GpuName gpu;
    std::atomic<Turn> last{};
};

Turns::Turns(const GpuName& gpu) : own_(cpu::allocate_shared_pages(sizeof(Board))) {
    if (own_.first) new (own_.first.get()) Board{gpu};
}

void Turns::join(std::span<const Ticket> tickets, int place) {
    if (!own_.first) return;
    place_ = place;
    for (const Ticket& ticket : tickets) {
        if (ticket.bytes != sizeof(Board)) continue;
        const auto board = std::static_pointer_cast<Board>(cpu::open_shared_pages(ticket).first);
        if (!board || board->gpu != static_cast<Board*>(own_.first.get())->gpu) continue;
        board_ = board;
        return;
    }
}

bool Turns::take() {
    if (!board_ || std::exchange(has_turn_, true)) return true;
    for (const Stopwatch watch;; std::this_thread::yield()) {
        Board::Turn last = board_->last;
        const double delay = last.is_held != 0      ? longest_turn_seconds
                             : last.place == place_ ? 0
                                                    : head_start_seconds;
        if (watch.seconds() >= delay && board_->last.compare_exchange_strong(last, {place_, 1}))
            return last.is_held == 0;
    }
}

void Turns::pass() {
    Board::Turn own{place_, 1};
    if (std::exchange(has_turn_, false)) board_->last.compare_exchange_strong(own, {place_, 0});
}

}  // namespace whorl::device
