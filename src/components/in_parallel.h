#pragma once

#include <cstddef>

namespace whorl::components {

/// Calls `work`, which must not throw, with each index below `count` on the host's threads.
template <class Work>
void in_parallel(std::size_t count, int threads, const Work& work) {
    constexpr std::size_t share = 16384;
#pragma omp parallel for num_threads(threads) schedule(dynamic, share) if (count > share)
    for (std::size_t index = 0; index < count; ++index) work(index);
}

}  // namespace whorl::components
