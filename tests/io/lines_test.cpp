#include "io/lines.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "support/scratch.h"

namespace whorl::io {
namespace {

std::vector<std::string> lines_in(std::string_view text) {
    const Scratch scratch;
    scratch.write("text", text);
    Source source(scratch / "text");
    Lines lines(source);
    std::vector<std::string> all;
    while (const auto line = lines.next()) all.emplace_back(*line);
    return all;
}

TEST(Lines, EndInAnyWayWhereverAPieceEnds) {
    for (std::size_t length = 65533; length < 65538; ++length) {
        const std::string first(length, 'a');
        for (const std::string end : {"\n", "\r\n", "\r"}) {
            EXPECT_THAT(lines_in(fmt::format("{0}{1}{1}b", first, end)),
                        testing::ElementsAre(first, "", "b"));
            EXPECT_THAT(lines_in(first + end), testing::ElementsAre(first));
        }
    }
}

TEST(Lines, HaveALimit) {
    const std::string longest(Lines::longest, 'a');
    EXPECT_EQ(lines_in(longest + "\r\n").size(), 1);
    EXPECT_THROW(lines_in(longest + "a\n"), InputError);
}

}  // namespace
}  // namespace whorl::io
