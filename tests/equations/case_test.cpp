#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include "core/text.h"
#include "equations/reading.h"

namespace whorl::equations::test {
namespace {

using testing::HasSubstr;

const std::string head = R"toml(grid = { cells = [8, 8], size = 1 }
parameters = { nu = 0.1 }
fields = { u = "vector", c = "scalar" }
[equations]
u = "nu * laplace(u)"
)toml";
const std::string sound = head + "c = '-advect(u, c)'\n";

std::string refusal_of(const std::string& text, const std::vector<Override>& overrides = {}) {
    try {
        case_of(text, overrides);
    } catch (const InputError& error) {
        return error.what();
    }
    return "accepted";
}

/// What stands over the mark.
std::string marked_in(const std::string& message) {
    const std::size_t marks = message.rfind('\n') + 1;
    const std::size_t line = message.rfind('\n', marks - 2) + 1;
    const std::size_t first = message.find('^', marks);
    return first == std::string::npos
               ? ""
               : message.substr(line + first - marks, message.size() - first);
}

TEST(Case, AFaultIsShownInTheUsersOwnText) {
    EXPECT_EQ(refusal_of(head + "c = \"\"\"\n  -advect(u, c)\n\t+ nuu * laplace(c)\"\"\"\n"),
              "case.toml:8: unknown name nuu (did you mean nu?)\n"
              "     + nuu * laplace(c)\"\"\"\n"
              "       ^^^");
    EXPECT_EQ(refusal_of("# \u00e9\r\n" + head +
                         "c = '1 # \u00e9\u00e9' # \u00e9\r\n[derived]\r\n'\u00e9' = 1")
                  .substr(0, 13),
              "case.toml:9: ");
    EXPECT_EQ(refusal_of(sound, {{"equations.c", "c +"}}),
              "command line: the formula ends where it needs a number, a name or a bracket\n"
              "    equations.c=c +\n"
              "                   ^");
}

struct Fault {
    std::string text, marked, cause;
};

void expect_refused(const Fault& fault) {
    const std::string message = refusal_of(fault.text);
    EXPECT_THAT(message, HasSubstr(fault.cause)) << fault.text;
    EXPECT_EQ(marked_in(message), fault.marked) << message;
}

TEST(Case, RefusesBadFormulas) {
    for (const auto& [formula, marked, cause] : std::vector<Fault>{
             {"c + grad(c)", "grad(c)", "this is a vector, and what + has before it is a scalar"},
             {"sin((u))", "(u)", "this is a vector, where sin takes a scalar"},
             {"2 * u", "2 * u", "this is a vector, where the rate of c must be a scalar"},
             {"div(c)", "c", "takes a vector or a tensor"},
             {"u * u", "*", "use dot, cross or outer"},
             {"u^2", "u", "a vector has no powers"},
             {"u.w", "w", "no component of a vector"},
             {"u[0]", "[", "picked by .x"},
             {"2c", "c", "a product needs its *"},
             {"nu(1 + c)", "nu", "nu is no function"},
             {"laplacian(c)", "laplacian", "write laplace"},
             {"lapalce(c)", "lapalce", "did you mean laplace?"},
             {"sin", "sin", "write sin(...)"},
             {"atan2(c)", "atan2(c)", "takes 2 arguments, and has 1"},
             {"(c + 1", "(", "this ( has no )"},
             {"c + 1)", ")", "in the place of an operator"},
             {"(0,5 * c)", ",", "a fraction 0.5"},
             {"1.2.3", "1.2.3", "no number"},
             {"1e999", "1e999", "must be finite"},
             {"c > 0 && c < 1", "&", "write and"},
             {"if(c, 1, 2)", "c", "takes a condition"},
             {"c / u.z", "u.z", "always 0"},
             {"z * c", "z", "a grid in 2D has no z"},
             {"c - mean(c)", "mean(c)", "cannot have a value of the whole grid"},
             {"c / max(abs(c))", "max(abs(c))", "cannot have a value of the whole grid"},
             {"c * noise(1)", "noise(1)", "a rate cannot have noise"},
             {"hyper(c, 3)", "3", "2, 4, 6 or 8"},
             {"dot([1, 2, 3, 4], u)", "[1, 2, 3, 4]", "one to three components"},
             {"c; abort()", ";", "cannot have this character"}}) {
        expect_refused({fmt::format("{}c = '{}'\n", head, formula), marked, cause});
    }
    EXPECT_THAT(refusal_of(head + "c = '\u2212c'"), HasSubstr("write -"));
}

TEST(Case, RefusesBadCases) {
    const std::string walls = "[boundaries]\nu.y = 'symmetric'\nc.y = 'symmetric'\n";
    for (const Fault& fault : std::vector<Fault>{
             {head, "c", "case.toml:3: the field c has no equation"},
             {sound + "d = 1", "d", "this is no field"},
             {head + "c = laplace(c)", "l", "a formula stands in \"straight quotes\""},
             {head + "c = true", "true", "only numbers, texts"},
             {sound + "[definitions]\na = 'b + 1'\nb = '2 * a'", "a", "circular: a -> b -> a"},
             {sound + "[definitions]\nunused = 'oops'", "oops", "unknown name"},
             {sound + "[definitions]\nnu = 1", "nu", "taken already"},
             {sound + "[definitions]\nt = 1", "t", "has its own t"},
             {sound + "[definitions]\n'a b' = 1", "'a b'", "a name has up to 64"},
             {sound + "[stencils]\ns = [[5, 0, 1]]", "5", "from -4 to 4"},
             {sound + "[stencils]\ns = [[1, 1]]", "[1, 1]", "a list of 3"},
             {sound + "[intial]\nc = 1", "intial", "did you mean initial?"},
             {sound + "[initial]\nu = [1, 2, 3]", "[1, 2, 3]", "declare that as \"vector3\""},
             {sound + "[initial]\nc = 'u.x'\nu = 0", "u.x", "reads u, which has no value yet"},
             {sound + "[time]\ndt = '-nu'", "-nu", "must be above 0"},
             {sound + "[time]\nsteps = 2.5", "2.5", "a whole number"},
             {sound + "[diagnostics]\ne = 'c^2'", "c^2", "put this within min, max"},
             {sound + "[diagnostics]\ntime = 't'", "time", "has a column time already"},
             {sound + "[derived]\nux = 'c'", "ux", "another field is saved as ux"},
             {sound + "[boundaries]\nu.y = 'symmetric'", "c",
              "y has walls, and c no boundary there"},
             {sound + "[boundaries]\nu.z = 'symmetric'", "z", "no such axis"},
             {sound + "[boundaries]\nc.x = ['periodic', 'symmetric']", "['periodic', 'symmetric']",
              "both sides"},
             {sound + "[boundaries]\nu.x = 'periodic'\nc.x = 'symmetric'", "periodic",
              "for all fields or for none"},
             {sound + "[boundaries]\nc.x = 'dirichlet'", "dirichlet", "{ value = 1 }"},
             {sound + "[boundaries]\nc.x = { value = 'y' }", "y", "must be constant"},
             {fmt::format("{}c = 'ddy(laplace(c))'\n{}", head, walls), "ddy(laplace(c))",
              "name that formula under [auxiliary]"},
             {"extends = 'absent.conf'", "absent.conf", "no such file"}}) {
        expect_refused(fault);
    }
    for (const auto& [change, cause] : std::vector<std::pair<Override, std::string>>{
             {{"mu", "1"}, "did you mean nu?"},
             {{"nu", "c"}, "must be constant"},
             {{"nu", "log(0)"}, "comes to -inf"},
             {{"grid.cells", "[8,1]"}, "leave it out"},
             {{"grid.size", "[1,2,3]"}, "size has 3 numbers, and cells has 2"},
             {{"grid.order", "3"}, "2, 4, 6 or 8"},
             {{"fields.c", "vektor"}, "did you mean vector?"}}) {
        EXPECT_THAT(refusal_of(sound, {change}), HasSubstr(cause));
    }
}

std::string repeated(const std::string& pattern, int times) {
    std::string text;
    for (int n = 0; n < times; ++n) text += fmt::format(fmt::runtime(pattern), n, n + 1);
    return text;
}

TEST(Case, IsReadAsEditorsSaveIt) {
    const auto with = [](char old, std::string_view text) {
        return fmt::to_string(fmt::join(split(sound, old), text));
    };
    for (const std::string& text : {with('\n', "\r"), with('\n', "\r\n"), with(' ', "\u00A0"),
                                    with(' ', "\t"), sound + "\x1A"})
        EXPECT_EQ(case_of(text).identity, case_of(sound).identity) << text;
    EXPECT_THAT(refusal_of("# \xE9\n" + sound), HasSubstr("must be UTF-8"));
    EXPECT_EQ(case_of(sound, {{"grid.cells", "{9,7}"}}).system->whole().size(), 63);
}

TEST(Case, HasItsLimits) {
    const auto nested = [](int depth) {
        return head + "c = '" + repeated("(", depth) + "c" + repeated(")", depth) + "'";
    };
    EXPECT_EQ(refusal_of(nested(64)), "accepted");
    for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
             {nested(65), "nested 64 deep"},
             {head + "c = '" + repeated("-", 60000) + "c'", "nested 64 deep"},
             {sound + repeated("#", 1 << 16), "may have 65536 bytes"},
             {sound + repeated("a.", 30000) + "a = 1", "nested too deeply"},
             {sound + "[definitions]\n" + repeated("a{} = 'a{}'\n", 99), "64 deep"},
             {head + "c = 'c" + repeated("*c", 21000) + "'", "20000 operations"},
             {head + "c = 'c" + repeated("+c^{1}*sin({1}*nu)", 300) + "'", "they may have 256"},
             {sound + "[auxiliary]\n" + repeated("a{} = 'c + {}'\n", 30),
              "may store 32 numbers"}}) {
        const std::string message = refusal_of(text);
        EXPECT_THAT(message, HasSubstr(cause));
        EXPECT_LT(message.size(), 500);
    }
}

std::string code_of(const Case& of_case) {
    const std::string_view source = of_case.modules->stage.module->module().source();
    return std::string(source.substr(0, source.find("#define LIMIT")));
}

TEST(Case, WritesEachDerivativeOnceAndNoneOfTheUsersText) {
    const std::string code =
        code_of(case_of(head + "c = 'secret * ddx(c) + sin(grad(c).x)  # secret'\n[definitions]\n"
                               "secret = 'c'\nunused = 'laplace(c)'"));
    EXPECT_THAT(code, testing::Not(HasSubstr("secret")));
    EXPECT_THAT(code, HasSubstr("ENTRY(2, 1)"));
    EXPECT_EQ(code.find("ENTRY(2, 1)"), code.rfind("ENTRY(2, 1)"));
    EXPECT_THAT(code, HasSubstr(fmt::format(", {}}}", 1 << VALUE | 1 << FIRST | 1 << ENTRY_COUNT)));
    for (const char* nu : {"0", "1", "2", "pi / 3"})
        EXPECT_EQ(code_of(case_of(sound, {{"nu", nu}})), code_of(case_of(sound)));
}

}  // namespace
}  // namespace whorl::equations::test
