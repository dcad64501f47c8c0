#include "network/random.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace whorl::network {
namespace {

constexpr int short_lag = 37;
/// Of so many numbers of the recurrence, only the first hundred are handed out.
constexpr int block_stride = 1009;
constexpr int warm_up_numbers = 1990;
/// The stream of a generator that is used before it is seeded.
constexpr std::int64_t default_seed = 314159;

template <class Word>
constexpr bool holds_fractions = sizeof(Word) == 8;

template <class Word>
constexpr Word modulus = Word{1} << (holds_fractions<Word> ? 52 : 30);

/// The bits above the modulus are left to overflow, and are cleared when a number is handed out.
template <class Word>
Word combine(Word older, Word newer) {
    return holds_fractions<Word> ? older + newer : older - newer;
}

/// Moves the recurrence on by `Count` numbers.
template <int Count, class Word>
[[gnu::always_inline]] inline void run_on(std::array<Word, 100>& lags) {
    std::array<Word, Count + 100> numbers;
    std::ranges::copy(lags, numbers.begin());
    for (int j = 100; j < Count + 100; ++j) {
        numbers[j] = combine(numbers[j - 100], numbers[j - short_lag]);
    }
    std::copy(numbers.begin() + Count, numbers.end(), lags.begin());
}

void next_block(std::array<std::uint32_t, 100>& lags) { run_on<block_stride>(lags); }

// Every node draws a fraction in every cycle, which is much of the work at a low load.
#ifdef __x86_64__
[[gnu::target_clones("avx2", "default")]]
#endif
void next_block(std::array<std::uint64_t, 100>& lags) {
    run_on<block_stride>(lags);
}

}  // namespace

Odds::Odds(double probability)
    : threshold(std::ceil(std::ldexp(std::clamp(probability, 0.0, 1.0), 52))) {}

template <class Word>
void LaggedFibonacci<Word>::seed(std::int64_t seed) {
    constexpr int gap = long_lag - short_lag;
    auto exponent = static_cast<std::uint32_t>(seed) & (modulus<std::uint32_t> - 1);
    Word bits =
        holds_fractions<Word> ? 2 * (Word{exponent} + 2) : (exponent + 2) & (modulus<Word> - 2);
    std::array<Word, 2 * long_lag - 1> x{};
    for (int j = 0; j < long_lag; ++j) {
        x[j] = bits;
        bits *= 2;
        if (bits >= modulus<Word>) bits -= modulus<Word> - 2;
    }
    ++x[1];
    for (auto rounds = std::bit_width(exponent) + 69; rounds > 0; --rounds, exponent /= 2) {
        for (std::size_t j = long_lag - 1; j > 0; --j) {
            x[2 * j] = x[j];
            x[2 * j - 1] = 0;
        }
        for (int j = 2 * long_lag - 2; j >= long_lag; --j) {
            x[j - gap] = combine(x[j - gap], x[j]);
            x[j - long_lag] = combine(x[j - long_lag], x[j]);
        }
        if (exponent % 2 == 1) {
            std::shift_right(x.begin(), x.begin() + long_lag + 1, 1);
            x[0] = x[long_lag];
            x[short_lag] = combine(x[short_lag], x[long_lag]);
        }
    }
    std::rotate_copy(x.begin(), x.begin() + short_lag, x.begin() + long_lag, lags_.begin());
    run_on<warm_up_numbers>(lags_);
    used_ = long_lag;
    is_seeded_ = true;
}

template <class Word>
void LaggedFibonacci<Word>::refill() {
    if (!is_seeded_) seed(default_seed);
    for (int j = 0; j < long_lag; ++j) block_[j] = lags_[j] & (modulus<Word> - 1);
    next_block(lags_);
    used_ = 0;
}

template <class Word>
int LaggedFibonacci<Word>::count_until_below(Word threshold, int most) {
    int count = 0;
    while (count < most) {
        if (used_ == long_lag) refill();
        const Word* first = &block_[used_];
        const Word* last = first + std::min(most - count, long_lag - used_);
        const Word* hit = std::find_if(first, last, [=](Word drawn) { return drawn < threshold; });
        count += static_cast<int>(hit - first);
        used_ += static_cast<int>(hit - first);
        if (hit != last) {
            ++used_;
            break;
        }
    }
    return count;
}

template class LaggedFibonacci<std::uint32_t>;
template class LaggedFibonacci<std::uint64_t>;

void SharedStreams::seed(std::int64_t seed) {
    integers.seed(seed);
    fractions.seed(seed);
}

std::uint64_t Random::first_state(std::int64_t seed, std::uint64_t stream) {
    return mix(mix(static_cast<std::uint64_t>(seed) + 1) + stream);
}

}  // namespace whorl::network
