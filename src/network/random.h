// Random numbers: BookSim's two streams, which a whole run shares, or a stream for each node.
#pragma once

#include <array>
#include <cstdint>

namespace whorl::network {

/// A probability, as the count of 52-bit fractions that lie below it.
struct Odds {
    Odds() = default;
    explicit Odds(double probability);

    std::uint64_t threshold = 0;
};

/// The lagged Fibonacci generator of Knuth's TAOCP 3.6, as revised in 2002. Its integers are
/// differences of 30 bits in a 32-bit Word, its fractions sums of 52 bits in a 64-bit one.
template <class Word>
class LaggedFibonacci {
public:
    static constexpr int long_lag = 100;
    using Lags = std::array<Word, long_lag>;

    void seed(std::int64_t seed);

    Word next() {
        if (used_ == long_lag) refill();
        return block_[used_++];
    }

    /// Draws up to `most` numbers, ending after one below `threshold`. Returns how many were not.
    int count_until_below(Word threshold, int most);

    /// What the next block of draws will be made from.
    Lags& lags() { return lags_; }

    void keep(auto& archive) {
        archive("block", block_)("lags", lags_)("used", used_)("is_seeded", is_seeded_);
    }

private:
    void refill();

    Lags block_{};
    Lags lags_{};
    int used_ = long_lag;
    bool is_seeded_ = false;
};

struct SharedStreams {
    LaggedFibonacci<std::uint32_t> integers;
    LaggedFibonacci<std::uint64_t> fractions;

    void seed(std::int64_t seed);
    void keep(auto& archive) { archive("integers", integers)("fractions", fractions); }

    /// Runs `draw` on integers from another seed. As in BookSim, the rest of the block in use then
    /// stays, and only later blocks come from the old state.
    template <class Draw>
    void borrow(std::int64_t seed, const Draw& draw) {
        const auto saved = integers.lags();
        integers.seed(seed);
        draw();
        integers.lags() = saved;
    }
};

/// The stream that a node or a router draws from. A copy draws from the same one.
class Random {
public:
    explicit Random(SharedStreams& shared) : shared_(&shared) {}
    /// SplitMix64 (Steele, Lea and Flood, 2014).
    explicit Random(std::uint64_t& state) : state_(&state) {}

    /// The first state of one of the streams of a seed.
    static std::uint64_t first_state(std::int64_t seed, std::uint64_t stream);

    /// From 0 to `count` - 1.
    int below(int count) {
        const auto range = static_cast<std::uint32_t>(count);
        if (shared_) return static_cast<int>(shared_->integers.next() % range);
        return static_cast<int>((next_own() >> 32) * range >> 32);
    }

    bool coin() { return below(2) == 1; }

    bool chance(Odds odds) {
        return (shared_ ? shared_->fractions.next() : next_own() >> 12) < odds.threshold;
    }

private:
    static std::uint64_t mix(std::uint64_t bits) {
        bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
        return bits ^ bits >> 31;
    }

    std::uint64_t next_own() { return mix(*state_ += 0x9E3779B97F4A7C15); }

    SharedStreams* shared_ = nullptr;
    std::uint64_t* state_ = nullptr;
};

}  // namespace whorl::network
