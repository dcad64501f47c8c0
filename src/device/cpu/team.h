#pragma once

#include <sched.h>

#include <atomic>
#include <chrono>
#include <cstddef>
#include <functional>
#include <vector>

#include "device/device.h"

namespace whorl::device::cpu {

/// The bytes that a kernel may take from its thread's stack, where its GROUP_ARRAYs lie.
inline constexpr std::size_t group_memory = std::size_t{600} * 1024;

/// OMP_NUM_THREADS if it is set, else the cores that the affinity mask and the quota allow.
int default_threads();

/// For the host's own work beside a device, in one of so many processes on a machine.
int host_threads(const Properties& device, int processes);

/// Those of OpenMP's places, or without places those of the calling thread.
cpu_set_t allowed_cores();

/// Lets the calling thread use all of OpenMP's places. Under OMP_PROC_BIND a thread that is not
/// OpenMP's own would share the one core of the thread that made it.
void unbind_thread();

/// OpenMP threads that share out numbered tasks.
///
/// Each thread has a contiguous range, the same for the same count, so that it meets the memory
/// that it touched first and that is thus on its own NUMA node. One that runs out helps the others.
class Team {
public:
    using Clock = std::chrono::steady_clock;
    /// Since when there have been tasks that no thread has taken.
    struct alignas(128) Vacancy {
        static constexpr Clock::time_point none = Clock::time_point::max();
        std::atomic<Clock::time_point> since = none;
    };

    /// Throws InputError if a thread's stack is too small for a kernel's GROUP_ARRAYs.
    explicit Team(int threads);

    [[nodiscard]] int threads() const { return static_cast<int>(ranges_.size()); }

    /// Calls `task`, which must not throw, once with each number below `count`, and waits.
    void run(int count, const std::function<void(int)>& task);

    /// From now on, or with null no longer, other threads may help.
    void post_vacancies(Vacancy* vacancy) { vacancy_ = vacancy; }
    /// For such a thread, at any time: takes tasks while there are any, but only one after `end`.
    void help_until(Clock::time_point end);

private:
    /// Two cache lines to itself, because they are prefetched in pairs.
    struct alignas(128) Range {
        std::atomic<int> next = 0;
        int end = 0;
    };

    /// Returns whether it has done one.
    bool take_from(Range& range);
    void work_from(int first_range);

    std::vector<Range> ranges_;
    const std::function<void(int)>* task_ = nullptr;
    Vacancy* vacancy_ = nullptr;
    alignas(128) std::atomic<int> helpers_ = 0;
};

}  // namespace whorl::device::cpu
