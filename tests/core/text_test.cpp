#include "core/text.h"

#include <gtest/gtest.h>

#include <array>

namespace whorl {
namespace {

constexpr std::array<std::string_view, 3> shapes{"rectangle", "circle", "point"};

TEST(Text, LowerCaseLeavesAllButAsciiLetters) { EXPECT_EQ(lower_case("AZ_1@[É"), "az_1@[É"); }

TEST(Text, NearestWordIsFoundHoweverFar) {
    EXPECT_EQ(nearest_word("cirle", shapes), "circle");
    EXPECT_EQ(nearest_word("triangular", shapes), "rectangle");
    EXPECT_EQ(nearest_word("", shapes), "point");
}

TEST(Text, OnlyASlipGetsASuggestion) {
    EXPECT_EQ(suggestion("rectangel", shapes), " (did you mean rectangle?)");
    EXPECT_EQ(suggestion("piont", shapes), " (did you mean point?)");
    EXPECT_EQ(suggestion("star", shapes), "");
    EXPECT_EQ(suggestion("point" + std::string(1 << 20, 's'), shapes), "");
}

TEST(Text, AlternativesReadAsASentence) {
    EXPECT_EQ(alternatives(shapes), "rectangle, circle or point");
    EXPECT_EQ(alternatives(Words(shapes).first(1)), "rectangle");
}

TEST(Text, ParsesWholeNumbersOnly) {
    EXPECT_EQ(parse_real("+.5e1"), 5.0);
    EXPECT_EQ(parse_real("-1."), -1.0);
    EXPECT_EQ(parse_integer("+12345678901"), 12345678901);
    for (const char* text : {"", "+", "+-1", "1 ", "1x", "1e", "0x10"}) {
        EXPECT_EQ(parse_real(text), std::nullopt) << text;
        EXPECT_EQ(parse_integer(text), std::nullopt) << text;
    }
    EXPECT_EQ(parse_integer("2.0"), std::nullopt);
    EXPECT_EQ(parse_integer("99999999999999999999"), std::nullopt);
}

}  // namespace
}  // namespace whorl
