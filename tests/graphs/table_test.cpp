// Edge lists and CSV files, whose vertices are the ids that occur.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <functional>
#include <random>
#include <set>

#include "graphs/reading.h"
#include "support/scratch.h"

namespace whorl::graphs {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

Reading read_table(std::string_view bytes, const ReadOptions& options = {}) {
    const Scratch scratch;
    scratch.write("edges.txt", bytes);
    return read_ids(scratch / "edges.txt", options);
}

/// Each kind gives the id of vertex k, which grows with k.
std::vector<std::function<std::string(std::int64_t)>> kinds_of_id() {
    return {[](std::int64_t k) { return fmt::format("{}", k); },
            [](std::int64_t k) { return fmt::format("{}", 7 * k - 1000); },
            [](std::int64_t k) { return fmt::format("{}", k << 40); },
            [](std::int64_t k) { return fmt::format("{}", k < 450 ? k : k * k * k * k); },
            [](std::int64_t k) { return fmt::format("{}000000000000000000000", k + 1); },
            [](std::int64_t k) { return fmt::format("gene-{:03}", k); }};
}

TEST(Tables, GiveTheirIdsInOrderAndTheirEdgesHoweverTheFileIsCut) {
    std::mt19937 random(11);
    for (const auto& id : kinds_of_id()) {
        for (const char* row : {"{} {}\n", "{}\t{}\t0.5\r\n", "{},{}\n", "\"{}\";\"{}\";\"a\nb\"\n",
                                "  {}   {} \n\n# note\n", "{} {}\r"}) {
            std::string text;
            std::set<std::int64_t> used;
            IdPairs edges;
            for (int k = 0; k < 400; ++k) {
                const auto from = static_cast<std::int64_t>(random() % 500);
                const auto to = static_cast<std::int64_t>(random() % 500);
                used.insert({from, to});
                edges.emplace_back(id(from), id(to));
                text += fmt::format(fmt::runtime(row), id(from), id(to));
            }
            std::ranges::sort(edges);
            std::vector<std::string> ids(used.size());
            std::ranges::transform(used, ids.begin(), id);
            SCOPED_TRACE(text.substr(0, 100));
            Reading reading;
            ASSERT_NO_THROW(reading = read_table(text, in_pieces(8 << random() % 10)));
            ASSERT_EQ(reading.ids, ids);
            ASSERT_EQ(reading.edges, edges);
        }
    }
}

TEST(Tables, TakeAllSpellingsOfAnIntegerForOneId) {
    const Reading reading = read_table("007 1e3\n7.0 +8\n1000 -0\n");
    EXPECT_THAT(reading.ids, ElementsAre("0", "7", "8", "1000"));
    EXPECT_EQ(reading.edges, (IdPairs{{"1000", "0"}, {"7", "1000"}, {"7", "8"}}));
}

TEST(Tables, KeepSpellingsApartOnceANameOccurs) {
    std::string text = "007 7\n";
    for (int k = 0; k < 5000; ++k) text += "7 10\n";
    EXPECT_THAT(read_table(text + "x 7\n", in_pieces(64)).ids, ElementsAre("007", "10", "7", "x"));
}

TEST(Tables, NameTheFirstFaultyLineWhicheverThreadMeetsIt) {
    std::string text;
    for (int line = 1; line < 9000; ++line) text += line % 4321 == 0 ? "5\n" : "1 2\n";
    EXPECT_THAT([&] { read_table(text, in_pieces(256)); },
                ThrowsMessage<InputError>(HasSubstr("edges.txt:4321: ")));
}

TEST(Tables, KeepTheVerticesOfRowsOutsideTheThresholds) {
    ReadOptions options;
    options.columns = {"right", "left"};
    options.weight_column = "score";
    options.min_weight = 0.5;
    options.max_weight = 0.75;
    const Reading reading =
        read_table("score;left;right\n0,5;a;b\n0,49;b;c\n0,75;c;d\n1;d;e\n", options);
    EXPECT_THAT(reading.ids, ElementsAre("a", "b", "c", "d", "e"));
    EXPECT_EQ(reading.edges, (IdPairs{{"b", "a"}, {"d", "c"}}));
}

TEST(Tables, RefuseAnEndlessLine) {
    EXPECT_THAT([] { read_table("1 2\n3 4\n" + std::string(17 << 20, '5')); },
                ThrowsMessage<InputError>(HasSubstr("edges.txt:3: this line is longer than")));
}

}  // namespace
}  // namespace whorl::graphs
