#include "live/plots.h"

#include <gmock/gmock.h>

#include <vector>

namespace whorl::live {
namespace {

using testing::Contains;
using testing::ElementsAre;

TEST(Plots, KeepTheEndsAndTheSpikesOfALongSeries) {
    nlohmann::ordered_json series;
    for (int row = 0; row < 100'000; ++row) {
        series["step"].push_back(10 * row);
        series["energy"].push_back(row == 54'321 ? 7 : row == 777 ? -7 : 0);
    }
    const auto plots = plots_of(series);
    ASSERT_EQ(plots.size(), 1U);
    const auto x = plots[0]["x"].get<std::vector<double>>();
    EXPECT_LT(x.size(), 400U);
    EXPECT_THAT(x, testing::IsSupersetOf({0, 7770, 543'210, 999'990}));
    EXPECT_THAT(plots[0]["y"].get<std::vector<double>>(), Contains(7));
}

TEST(Plots, GoByRowsIfTheStepIsSetBack) {
    const auto plots = plots_of({{"step", {0, 5, 0}}, {"ke", {1, nullptr, 3}}});
    EXPECT_EQ(plots[0]["over"], "row");
    EXPECT_THAT(plots[0]["x"].get<std::vector<double>>(), ElementsAre(0, 1, 2));
}

TEST(Plots, AreNoneWithoutASeries) { EXPECT_TRUE(plots_of(nullptr).empty()); }

}  // namespace
}  // namespace whorl::live
