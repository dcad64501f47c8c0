// The formats whose header gives the counts.
#include <gmock/gmock.h>

#include "graphs/reading.h"
#include "graphs/writers.h"
#include "support/scratch.h"

namespace whorl::graphs {
namespace {

struct Sample {
    std::string name;
    std::string format;
    std::string (*write)(const Lists&);
    Vertex first_id;

    friend void PrintTo(const Sample& sample, std::ostream* out) { *out << sample.name; }
};

class Formats : public testing::TestWithParam<Sample> {
protected:
    [[nodiscard]] Reading read(std::string_view bytes, const ReadOptions& options = {}) const {
        scratch_.write(GetParam().name, bytes);
        return read_ids(scratch_ / GetParam().name, options);
    }

    static IdPairs arcs_of(const Lists& lists) {
        IdPairs arcs;
        for (const Edge arc : lists.arcs) {
            arcs.emplace_back(std::to_string(arc.from + GetParam().first_id),
                              std::to_string(arc.to + GetParam().first_id));
        }
        std::ranges::sort(arcs);
        return arcs;
    }

    std::mt19937 random{4};

private:
    Scratch scratch_;
};

TEST_P(Formats, GiveTheirArcsHoweverTheFileIsCut) {
    for (const std::size_t piece : {8, 24, 104, 4096, 1 << 19}) {
        const auto vertices = static_cast<Vertex>(2 + random() % 1500);
        const Lists lists = random_lists(random, vertices, static_cast<int>(random() % 900));
        const Reading reading = read(GetParam().write(lists), in_pieces(piece));
        EXPECT_EQ(reading.format, GetParam().format);
        EXPECT_EQ(reading.ids.size(), vertices);
        EXPECT_EQ(reading.edges, arcs_of(lists)) << "pieces of " << piece;
    }
}

// With ids of one digit, no cut leaves another valid id.
TEST_P(Formats, NeverGivePartOfATruncatedFile) {
    const Lists lists = random_lists(random, 9, 30);
    const std::string bytes = GetParam().write(lists);
    ReadOptions options;
    options.format = GetParam().format;
    std::size_t refused = 0;
    for (std::size_t size = 0; size < bytes.size(); ++size) {
        try {
            EXPECT_EQ(read(bytes.substr(0, size), options).edges, arcs_of(lists)) << size;
        } catch (const InputError& error) {
            EXPECT_THAT(error.what(), testing::HasSubstr(GetParam().name));
            ++refused;
        }
    }
    EXPECT_GT(refused + 6, bytes.size());
}

TEST_P(Formats, GiveOneAnswerForADamagedFileHoweverItIsCut) {
    const std::string whole = GetParam().write(random_lists(random, 40, 60));
    for (int round = 0; round < 100; ++round) {
        std::string bytes = whole;
        constexpr std::string_view noise{"0189 \n-.e%x\0\xff", 13};
        bytes[random() % bytes.size()] = noise[random() % noise.size()];
        const auto outcome = [&](const ReadOptions& options) {
            try {
                return testing::PrintToString(read(bytes, options).edges);
            } catch (const InputError& error) {
                return std::string(error.what());
            }
        };
        ASSERT_EQ(outcome(in_pieces(32)), outcome({})) << "round " << round;
    }
}

INSTANTIATE_TEST_SUITE_P(Counted, Formats,
                         testing::Values(Sample{"graph.mtx", "mtx", matrix_market, 1},
                                         Sample{"graph.gr", "dimacs", dimacs, 1},
                                         Sample{"plain.graph", "metis", metis<false>, 1},
                                         Sample{"weighted.graph", "metis", metis<true>, 1},
                                         Sample{"plain", "adjacency", adjacency<false>, 0},
                                         Sample{"weighted", "adjacency", adjacency<true>, 0},
                                         Sample{"plain.sg", "sg", gap<false, false>, 0},
                                         Sample{"directed.sg", "sg", gap<true, false>, 0},
                                         Sample{"directed.wsg", "wsg", gap<true, true>, 0},
                                         Sample{"plain.egr", "egr", ecl<false>, 0},
                                         Sample{"weighted.egr", "egr", ecl<true>, 0}));

}  // namespace
}  // namespace whorl::graphs
