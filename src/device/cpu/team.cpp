#include "device/cpu/team.h"

#include <omp.h>
#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <thread>

#include "core/error.h"
#include "device/host.h"

namespace whorl::device::cpu {
namespace {

/// With room for a kernel's callers and spilled registers.
constexpr std::size_t needed_stack = group_memory + std::size_t{168} * 1024;
constexpr std::size_t ample_stack = std::size_t{2} << 20;

/// Threads get the stack of `ulimit -s` by default, and only 128 KB from some C libraries.
void raise_default_stack() {
    pthread_attr_t attributes;
    if (pthread_getattr_default_np(&attributes) != 0) return;
    std::size_t size = 0;
    if (pthread_attr_getstacksize(&attributes, &size) == 0 && size < ample_stack &&
        pthread_attr_setstacksize(&attributes, ample_stack) == 0) {
        pthread_setattr_default_np(&attributes);
    }
    pthread_attr_destroy(&attributes);
}

bool own_stack_suffices() {
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0) return true;
    std::size_t size = needed_stack;
    pthread_attr_getstacksize(&attributes, &size);
    pthread_attr_destroy(&attributes);
    return size >= needed_stack;
}

}  // namespace

int default_threads() {
    if (std::getenv("OMP_NUM_THREADS") != nullptr) return omp_get_max_threads();
    // Not sched_getaffinity: under OMP_PROC_BIND this thread is bound to one core already.
    const double cores = std::min<double>(omp_get_num_procs(), std::ceil(host::core_quota()));
    return std::max(1, static_cast<int>(cores));
}

int host_threads(const Properties& device, int processes) {
    return device.backend == Backend::cpu ? device.units
                                          : std::max(default_threads() / processes, 1);
}

cpu_set_t allowed_cores() {
    cpu_set_t allowed;
    CPU_ZERO(&allowed);
    for (int place = 0; place < omp_get_num_places(); ++place) {
        std::vector<int> cores(omp_get_place_num_procs(place));
        omp_get_place_proc_ids(place, cores.data());
        for (const int core : cores) CPU_SET(core, &allowed);
    }
    if (CPU_COUNT(&allowed) == 0) sched_getaffinity(0, sizeof allowed, &allowed);
    return allowed;
}

void unbind_thread() {
    const cpu_set_t allowed = allowed_cores();
    sched_setaffinity(0, sizeof allowed, &allowed);
}

Team::Team(int threads) : ranges_(static_cast<std::size_t>(threads)) {
    raise_default_stack();
    bool stacks_suffice = true;
#pragma omp parallel num_threads(threads) default(none) reduction(&& : stacks_suffice)
    stacks_suffice = own_stack_suffices();
    if (!stacks_suffice) {
        throw InputError(
            "a thread's stack is too small; OMP_STACKSIZE and `ulimit -s` must allow 1 MB");
    }
}

bool Team::take_from(Range& range) {
    // Looking before taking leaves the cache line of a finished range shared.
    if (range.next.load(std::memory_order_relaxed) >= range.end) return false;
    const int number = range.next.fetch_add(1, std::memory_order_relaxed);
    if (number >= range.end) return false;
    (*task_)(number);
    return true;
}

void Team::work_from(int first_range) {
    for (int visited = 0; visited < threads(); ++visited) {
        while (take_from(ranges_[(first_range + visited) % threads()])) {
        }
    }
}

void Team::run(int count, const std::function<void(int)>& task) {
    const int size = threads();
    if (count <= 1 || (size == 1 && vacancy_ == nullptr)) {
        for (int number = 0; number < count; ++number) task(number);
        return;
    }
    task_ = &task;
    int begin = 0;
    for (int thread = 0; thread < size; ++thread) {
        Range& range = ranges_[thread];
        range.next.store(begin, std::memory_order_relaxed);
        range.end = begin = static_cast<int>(std::int64_t{count} * (thread + 1) / size);
    }
    if (vacancy_ != nullptr) vacancy_->since = Clock::now();
    if (size == 1) {
        work_from(0);
    } else {
        // Always the whole team: libgomp ends the threads that a region leaves out.
#pragma omp parallel num_threads(size) default(none)
        work_from(omp_get_thread_num());
    }
    if (vacancy_ == nullptr) return;
    // A helper that has not been counted by now will see that there is no vacancy.
    vacancy_->since = Vacancy::none;
    while (helpers_ > 0) std::this_thread::yield();
}

void Team::help_until(Clock::time_point end) {
    ++helpers_;
    while (vacancy_->since.load() != Vacancy::none) {
        if (std::ranges::none_of(ranges_, [this](Range& range) { return take_from(range); }))
            vacancy_->since = Vacancy::none;
        if (Clock::now() >= end) break;
    }
    --helpers_;
}

}  // namespace whorl::device::cpu
