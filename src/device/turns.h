#pragma once

#include <array>
#include <memory>
#include <span>

#include "device/device.h"

namespace whorl::device {

/// Processes that share a GPU take it in turns, each until it has to wait for a message.
///
/// The GPU serves one process at a time, and an H200 takes 0.14 ms to change to another. Left alone
/// it changes twice or more between two meetings of two ranks. Here the last to have it goes first
/// after a meeting, so that it changes once. Nothing but speed depends on this.
class Turns {
public:
    using GpuName = std::array<char, 16>;

    explicit Turns(const GpuName& gpu);
    Turns(const Turns&) = delete;
    Turns& operator=(const Turns&) = delete;
    ~Turns() { pass(); }

    [[nodiscard]] const Ticket& ticket() const { return own_.ticket; }
    /// `tickets` are those of all processes of the machine.
    void join(std::span<const Ticket> tickets, int place);

    /// Before each launch. Returns false if it has lost patience with a process that keeps its
    /// turn.
    bool take();
    void pass();

private:
    struct Board;

    SharedMemory own_;
    std::shared_ptr<Board> board_;  ///< of the first process with this GPU
    int place_ = 0;
    bool has_turn_ = false;
};

}  // namespace whorl::device
