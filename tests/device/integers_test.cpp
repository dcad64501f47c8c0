// The dialect's operations on whole numbers, and the prefix sums that are made of them.
#include <algorithm>
#include <bit>
#include <numeric>
#include <random>
#include <vector>

#include "device/scan.h"
#include "fixtures.h"
#include "support/nvrtc.h"

namespace whorl::kernels {
extern const device::Module device_scan;
extern const device::Module integer_probes;
}  // namespace whorl::kernels

namespace whorl::device {
namespace {

using Word = std::uint32_t;
using Words = std::vector<Word>;
using whorl::test::Nvrtc;

Words random_words(std::size_t count, Word kept_bits = ~0U) {
    std::mt19937 random(count);
    Words words(count);
    for (Word& word : words) word = static_cast<Word>(random()) & kept_bits;
    return words;
}

std::uint64_t full_sum(std::span<const Word> words) {
    return std::accumulate(words.begin(), words.end(), std::uint64_t{0});
}

struct Tally {
    Word tickets = 0;
    Word least = ~0U;
    Word greatest = 0;
    Word any = 0;
    Word chained = 0;

    [[nodiscard]] Words words() const { return {tickets, least, greatest, any, chained}; }
};

class Integers : public OnDevice {
protected:
    static constexpr int contenders = 40 * gpu_group_size;

    std::shared_ptr<Program> program() {
        return device().build(kernels::integer_probes, {gpu_group_size, 1, {}});
    }

    Buffer<Word> upload(const Words& words) {
        Buffer<Word> buffer(device(), words.size());
        buffer.write(words);
        return buffer;
    }

    /// `launch` lets every value contend for one tally.
    template <class Launch>
    void expect_no_lost_update(const Launch& launch) {
        const Words values = random_words(contenders, 0xF0FF'F7F0);
        Buffer<Word> swapped = upload(values);
        Buffer<Word> tally = upload(Tally{}.words());
        launch(values, swapped, tally);
        const Tally expected{contenders, std::ranges::min(values), std::ranges::max(values),
                             0xF0FF'F7F0, static_cast<Word>(full_sum(values))};
        EXPECT_EQ(tally.read(0, tally.size()), expected.words());
        Words tickets = swapped.read(0, contenders);
        std::ranges::sort(tickets);
        for (Word k = 0; k < contenders; ++k) ASSERT_EQ(tickets[k], k);
    }

    void expect_scanned(Scan& scan, std::size_t count) {
        Words expected = random_words(count + 1);
        Buffer<Word> values = upload(expected);
        scan(values, count);
        const std::span<Word> scanned = std::span(expected).first(count);
        EXPECT_EQ(scan.total(), full_sum(scanned)) << count;
        std::exclusive_scan(scanned.begin(), scanned.end(), scanned.begin(), Word{0});
        EXPECT_TRUE(values.read(0, count + 1) == expected) << count;
    }
};

TEST_P(Integers, FindsAndCountsOnes) {
    Words words = random_words(100);
    for (int place = 0; place < 32; ++place) {
        words.insert(words.end(), {1U << place, ~0U << place, ~0U >> place});
    }
    Buffer<int> facts(device(), words.size());
    const Kernel<int, const Word*, int*> describe(*program(), "describe_bits");
    describe(1, static_cast<int>(words.size()), upload(words), facts);
    std::vector<int> expected;
    for (const Word word : words) {
        expected.push_back(std::popcount(word) | std::countr_zero(word) << 8 |
                           (31 - std::countl_zero(word)) << 16);
    }
    EXPECT_EQ(facts.read(0, words.size()), expected);
}

TEST_P(Integers, LosesNoUpdateInDeviceMemory) {
    const Kernel<Word*, Word*, std::uint64_t*> contend(*program(), "contend_globally");
    expect_no_lost_update([&](const Words& values, Buffer<Word>& swapped, Buffer<Word>& tally) {
        Buffer<std::uint64_t> sum(device(), 1);
        contend(contenders / group_size(), swapped, tally, sum);
        EXPECT_EQ(sum.read(0, 1).front(), full_sum(values));
    });
}

TEST_P(Integers, LosesNoUpdateInGroupMemory) {
    const Kernel<int, Word*, Word*> contend(*program(), "contend_locally");
    expect_no_lost_update([&](const Words& /*values*/, Buffer<Word>& swapped, Buffer<Word>& tally) {
        contend(1, contenders, swapped, tally);
    });
}

TEST_P(Integers, ScansTheSmallestCaseOfSeveralPieces) {
    Scan scan(device());
    expect_scanned(scan, 2100);
}

TEST_P(Integers, ScansAnyLengthAndNothingBeyond) {
    Scan scan(device());
    EXPECT_EQ(scan.total(), 0);
    for (const std::size_t count : {600'001, 0, 1, 255, 1024, 1025, 32768, 32769}) {
        expect_scanned(scan, count);
    }
}

INSTANTIATE_TEST_SUITE_P(, Integers, testing::ValuesIn(test::device_names()), test::device_label);

TEST_F(Nvrtc, CompilesTheIntegersAndTheScan) {
    EXPECT_THAT(cuda::compile(kernels::integer_probes, {}, hopper).log,
                testing::HasSubstr("contend_locally"));
    EXPECT_THAT(cuda::compile(kernels::device_scan, {256, 1, {}}, hopper).log,
                testing::HasSubstr("scan_pieces"));
}

}  // namespace
}  // namespace whorl::device
