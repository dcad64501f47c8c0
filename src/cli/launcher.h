#pragma once

#include <memory>

#include "core/ranks.h"

namespace whorl::cli {

inline constexpr const char* own_program = "/proc/self/exe";

/// Open MPI binds a job of one or two ranks to a core each unless told otherwise, which would leave
/// their threads no room. This starts the program again on the launcher's cores, as OpenMP counts
/// them only once.
void undo_default_binding(char** argv);

/// This process's place in a job of mpirun or srun. Outside such a job no MPI is loaded.
class Launcher {
public:
    Launcher();

    /// Starts MPI. Throws InputError unless it sees the very job that the launcher has started.
    void join();
    [[nodiscard]] Ranks& ranks() const { return ranks_ ? *ranks_ : Ranks::alone(); }
    /// It is known before `join`.
    [[nodiscard]] bool is_first() const { return rank_ == 0; }
    [[nodiscard]] int count() const { return count_; }

    /// Returns this process's exit status. After a failure it ends all ranks instead.
    [[nodiscard]] int leave(int exit_status);

private:
    int rank_ = 0, count_ = 1;
    const char* told_by_ = "";
    Transport* transport_ = nullptr;
    std::unique_ptr<Ranks> ranks_;
};

}  // namespace whorl::cli
