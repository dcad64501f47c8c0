#pragma once

#include <memory>
#include <span>
#include <thread>
#include <vector>

#include "device/cpu/team.h"
#include "device/device.h"

namespace whorl::device::cpu {

/// Processes of one machine that lend each other their cores, so that the slowest does not hold up
/// the rest. Each keeps a sleeping thread for each mate. A mate that has to wait wakes that thread
/// on its own core and sleeps in its stead, while the thread takes tasks of its process's team.
///
/// So no more threads run than before, and the arrays need not be shared memory, which commonly has
/// no huge pages.
class Crew {
public:
    explicit Crew(Team& team);
    Crew(const Crew&) = delete;
    Crew& operator=(const Crew&) = delete;
    ~Crew();

    [[nodiscard]] const Ticket& ticket() const { return own_.ticket; }
    /// `tickets` are those of all processes of the machine. Returns the size of the crew.
    int join(std::span<const Ticket> tickets, int place);
    /// Returns false at once if no mate has tasks to spare, and else after a short while.
    bool lend_core();

private:
    struct Call;
    struct Desk;
    struct Mate {
        std::shared_ptr<Desk> desk;
        int core = -1;  ///< where its thread for this process was last put
    };

    [[nodiscard]] Desk& desk() const;
    void stand_by(Call& call);

    Team& team_;
    SharedMemory own_;
    int seat_ = 0;
    std::vector<Mate> mates_;
    std::vector<std::jthread> stand_ins_;
    std::atomic<bool> is_ending_ = false;
};

}  // namespace whorl::device::cpu
