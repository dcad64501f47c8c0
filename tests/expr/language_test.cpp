#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <random>

#include "core/text.h"
#include "expr/evaluator.h"
#include "expr/scope.h"
#include "support/devices.h"

namespace whorl::expr {
namespace {

Formula formula_of(const std::string& text) { return parse(Place::of_argument("test", text)); }

double number_of(const std::string& text) {
    Graph graph;
    return Scope(graph).value_of(formula_of(text), 0, "it")[0].node().number;
}

TEST(Language, MeansWhatItWouldOnPaper) {
    for (const auto& [text, value] : std::vector<std::pair<std::string, double>>{
             {"1 + 2 * 3 - 4 / 8", 6.5},
             {"-2^2", -4},
             {"2^3^2", 512},
             {"2 ** -1", 0.5},
             {"8 / 4 / 2", 1},
             {"1 - -1", 2},
             {"1/2", 0.5},
             {".5e1 + 5. # comment\n + 1E-1", 10.1},
             {"4^1.5", 8},
             {"1 < 2 <= 2", 1},
             {"3 > 2 > 2", 0},
             {"not 1 > 2 and 1 != 2", 1},
             {"1 > 2 and 1 > 2 or 2 >= 1", 1},
             {"if(1 == 1, [1, 2], 0).y", 2},
             {"mod(-1, 3)", 2},
             {"floor(-0.5)", -1},
             {"sign(-3) + sign(0)", -1},
             {"clamp(5, 0, 2)", 2},
             {"min(3, 1, 2) + max(3, 7)", 8},
             {"norm([3, 4])", 5},
             {"cross([1, 0], [0, 1]).z", 1},
             {"dot([[1, 2], [3, 4]], [1, 0]).y", 3},
             {"dot([1, 0], [[1, 2], [3, 4]]).y", 2},
             {"dot([[1, 2], [3, 4]], [[5, 6], [7, 8]]).yx", 43},
             {"transpose(outer([1, 2], [3, 4])).xy", 6},
             {"trace([[1, 2], [3, 4]] / 2)", 2.5},
             {"ddot([[1, 2], [3, 4]], [[1, 2], [3, 4]])", 30}}) {
        EXPECT_DOUBLE_EQ(number_of(text), value) << text;
    }
}

TEST(Language, FunctionsAreRightAtTheirEdges) {
    for (const auto& [text, value] :
         std::vector<std::pair<std::string, double>>{{"exp(800)", INFINITY},
                                                     {"exp(-800)", 0},
                                                     {"log(0)", -INFINITY},
                                                     {"log(1)", 0},
                                                     {"log(5e-324)", std::log(5e-324)},
                                                     {"log(1.7e308)", std::log(1.7e308)},
                                                     {"0^0.3", 0},
                                                     {"(-1)^101", -1},
                                                     {"tanh(-900)", -1},
                                                     {"sinh(1e-300)", 1e-300},
                                                     {"atan2(0, 0)", 0},
                                                     {"atan2(0, -1)", std::numbers::pi},
                                                     {"acos(1)", 0},
                                                     {"sin(pi)", std::sin(std::numbers::pi)},
                                                     {"floor(1e300)", 1e300}}) {
        EXPECT_DOUBLE_EQ(number_of(text), value) << text;
    }
    for (const char* text : {"log(-1)", "(-2)^0.3", "asin(2)", "sin(1e20)", "max(sqrt(-1), 1)",
                             "min(1, sqrt(-1))", "exp(sqrt(-1))"})
        EXPECT_TRUE(std::isnan(number_of(text))) << text;
}

/// Formulas of position alone, on a line or a plane.
class Field {
public:
    Field(const std::string& device, const Mesh& mesh)
        : device_(device::open({.name = device})),
          evaluator_(*device_, graph_, {mesh}, whole_of(mesh), Ranks::alone()) {
        scope_.set_space({mesh}, {});
    }

    void compile_all() { evaluator_.set_patience(0); }

    std::vector<double> operator()(const std::string& text) {
        const Id id = scope_.value_of(formula_of(text), 0, "it")[0].id;
        evaluator_.reduce({&id, 1});
        return evaluator_.values(id, evaluator_.all_cells());
    }

private:
    std::unique_ptr<device::Device> device_;
    Graph graph_;
    Scope scope_{graph_};
    Evaluator evaluator_;
};

class Formulas : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(, Formulas, testing::ValuesIn(test::device_names()), test::device_label);

TEST_P(Formulas, FunctionsAreRightToAFewUlpWithTheSameBitsEverywhere) {
    using Exact = long double (*)(long double);
    const Mesh line{{1999, -1, 2.0 / 1999}};
    Field field(GetParam(), line);
    Field plain("cpu:baseline", line);
    for (const auto& [name, exact, argument] :
         std::vector<std::tuple<std::string, Exact, std::string>>{{"exp", expl, "700 * x"},
                                                                  {"log", logl, "exp(700 * x^3)"},
                                                                  {"log10", log10l, "1 + x"},
                                                                  {"sin", sinl, "1e6 * x^9"},
                                                                  {"cos", cosl, "1e6 * x^9"},
                                                                  {"tan", tanl, "9 * x"},
                                                                  {"asin", asinl, "x"},
                                                                  {"acos", acosl, "x"},
                                                                  {"atan", atanl, "99 * x^3"},
                                                                  {"sinh", sinhl, "30 * x^3"},
                                                                  {"cosh", coshl, "30 * x^3"},
                                                                  {"tanh", tanhl, "30 * x^3"}}) {
        const std::string text = fmt::format("{}({})", name, argument);
        const std::vector<double> arguments = field(argument);
        const std::vector<double> values = field(text);
        ASSERT_EQ(values, plain(text)) << text;
        for (std::size_t n = 0; n < values.size(); ++n)
            ASSERT_NEAR(values[n], exact(arguments[n]), 1.1e-15 * std::abs(values[n]))
                << name << arguments[n];
    }
}

TEST_P(Formulas, ReductionsCoverEveryCell) {
    Field field(GetParam(), {{1031, 0, 1}, {7, 0, 2}});
    EXPECT_EQ(field("integral(x * y)").front(), 1031.0 * 1031 / 2 * 14 * 14 / 2);
    EXPECT_EQ(field("max(x + y) - min(x + y)").front(), 1030 + 12);
    EXPECT_EQ(field("mean(y > mean(y))").front(), 3.0 / 7);
    EXPECT_TRUE(std::isnan(field("max(sqrt(x + y - 2))").front()));
}

TEST_P(Formulas, SpeltOutTheyHaveTheSameBits) {
    const Mesh plane{{131, 0, 0.1}, {5, 1, 0.3}};
    Field field(GetParam(), plane);
    field.compile_all();
    const std::string text = "if(x > mean(x * y), abs(sin(x))^y, noise(2) / y)";
    EXPECT_EQ(field(text), Field("cpu:baseline", plane)(text));
}

/// In `X`, and smooth and bounded.
std::string random_formula(std::mt19937& random, int depth) {  // NOLINT(misc-no-recursion)
    static const std::vector<std::string> forms{"({} + {})",
                                                "({} - {})",
                                                "({} * {})",
                                                "({} / (2 + sin({})))",
                                                "atan2({}, 2 + cos({}))",
                                                "(2 + cos({}))^sin({})",
                                                "tanh({})",
                                                "exp(-{}^2)",
                                                "log(1 + {}^2)",
                                                "sqrt(cosh(sin({})))",
                                                "sinh(cos({}))",
                                                "abs(sin({}) - 2)",
                                                "max(sin({}), 2 + cos({}))",
                                                "if(t > 9, {}, {})"};
    if (depth == 0) return std::array{"X", "X", "y", "0.7"}.at(random() % 4);
    const std::string a = random_formula(random, depth - 1);
    const std::string b = random_formula(random, depth - 1);
    return fmt::format(fmt::runtime(forms[random() % forms.size()]), a, b);
}

TEST(Language, TheChainRuleGivesTheSlopesOfRandomFormulas) {
    std::mt19937 random(5);
    for (int trial = 0; trial < 200; ++trial) {
        Field field("cpu:baseline", {{5, -1, 0.37}, {4, -1, 0.41}});
        const std::string pattern = random_formula(random, 3);
        const auto at = [&](std::string_view place) {
            return fmt::to_string(fmt::join(split(pattern, 'X'), place));
        };
        const std::string error = fmt::format("max(abs(ddx({}) - ({} - {}) / 2e-6))", at("x"),
                                              at("(x + 1e-6)"), at("(x - 1e-6)"));
        EXPECT_LT(field(error).front(), 1e-7) << pattern;
    }
}

}  // namespace
}  // namespace whorl::expr
