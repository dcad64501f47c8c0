#include "device/cpu/team.h"

#include <omp.h>
#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>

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

void Team::run(int count, const std::function<void(int)>& task) {
    const int size = threads();
    if (count == 1 || size == 1) {
        for (int number = 0; number < count; ++number) task(number);
        return;
    }
    int begin = 0;
    for (int thread = 0; thread < size; ++thread) {
        Range& range = ranges_[thread];
        range.next.store(begin, std::memory_order_relaxed);
        range.end = begin = static_cast<int>(std::int64_t{count} * (thread + 1) / size);
    }
    // Always the whole team: libgomp ends the threads that a region leaves out.
#pragma omp parallel num_threads(size) default(none) firstprivate(size) shared(task)
    for (int visited = 0; visited < size; ++visited) {
        Range& range = ranges_[(omp_get_thread_num() + visited) % size];
        // Looking before taking leaves the cache line of a finished range shared.
        while (range.next.load(std::memory_order_relaxed) < range.end) {
            const int number = range.next.fetch_add(1, std::memory_order_relaxed);
            if (number < range.end) task(number);
        }
    }
}

}  // namespace whorl::device::cpu
