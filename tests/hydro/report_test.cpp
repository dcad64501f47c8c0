#include "hydro/report.h"

#include <gmock/gmock.h>

#include <array>
#include <cmath>

#include "hydro/clock_words.h"
#include "hydro/fortran.h"
#include "hydro/vtk.h"
#include "support/scratch.h"

namespace whorl::hydro {
namespace {

using testing::EndsWith;
using testing::HasSubstr;

TEST(Fortran, EFormHasItsDigitsAfterThePoint) {
    EXPECT_EQ(fortran_e(12, 12, 4), "  0.1200E+02");
    EXPECT_EQ(fortran_e(0, 12, 4), "  0.0000E+00");
    EXPECT_EQ(fortran_e(-0.099996, 12, 4), " -0.1000E+00");
    EXPECT_EQ(fortran_e(0.04696, 12, 4), "  0.4696E-01");
    EXPECT_EQ(fortran_e(98.513084, 16, 7), "   0.9851308E+02");
}

TEST(Fortran, EveryValueCanBeReadBack) {
    EXPECT_EQ(fortran_e(1e-200, 12, 4), " 0.1000E-199");
    EXPECT_EQ(fortran_e(-1, 4, 4), "-0.1000E+01");
    EXPECT_EQ(fortran_e(std::nan(""), 6, 4), "   NaN");
}

TEST(Fortran, ListedFormIsGfortrans) {
    EXPECT_EQ(fortran_listed(0), "   0.0000000000000000     ");
    EXPECT_EQ(fortran_listed(0.12), "  0.12000000000000000     ");
    EXPECT_EQ(fortran_listed(15.5), "   15.500000000000000     ");
    EXPECT_EQ(fortran_listed(0.04), "   4.0000000000000001E-002");
    EXPECT_EQ(fortran_listed(-1e20), "  -1.0000000000000000E+020");
}

Clock clock_limited_by(int limit) {
    Clock clock{};
    clock.time = 0.04;
    clock.dt = 2.5e-8;
    clock.peak = {.rate = 1, .i = 2, .j = 0};
    clock.limit = limit;
    return clock;
}

TEST(Breakdown, NamesTheStepAndTheCause) {
    EXPECT_EQ(breakdown(clock_limited_by(BY_DIVERGENCE), 6, {}),
              "at step 7 dt has collapsed to 2.5e-08, set by the div limit at cell 3, 1 "
              "(x = 25, y = 5); it must be at least 1e-07");
    EXPECT_THAT(breakdown(clock_limited_by(BY_RISE), 0, {}), HasSubstr("by initial_timestep;"));
    Clock broken = clock_limited_by(BY_SOUND);
    broken.status = NOT_FINITE;
    EXPECT_EQ(breakdown(broken, 6, {}),
              "after step 6 the state is not finite at cell 3, 1 (x = 25, y = 5)");
}

class ReportFiles : public testing::Test {
protected:
    /// What `write` leaves in clover.out.
    std::string reported(const std::function<void(Report&)>& write) {
        const Deck deck;
        Report report(deck, "cpu",
                      {scratch / "", [&](std::string_view lines) { printed += lines; }, {}});
        write(report);
        report.close();
        return scratch.read("clover.out");
    }

    Scratch scratch;
    std::string printed;
};

TEST_F(ReportFiles, ASummaryIsWrittenAndPrinted) {
    const std::string text = reported([](Report& report) {
        report.summary({4, 0.16, 12, 4, 0.2318, 6.953, 0.04696});
    });
    EXPECT_EQ(printed,
              "\n Time   0.16000000000000000     \n"
              "                       Volume            Mass         Density        Pressure"
              " Internal Energy  Kinetic Energy    Total Energy\n"
              " step:      4      0.1200E+02      0.4000E+01      0.3333E+00      0.2318E+00"
              "      0.6953E+01      0.4696E-01      0.7000E+01\n\n");
    EXPECT_THAT(text, EndsWith(printed));
}

TEST_F(ReportFiles, AStepLineNamesTheLimitAndIsNotPrinted) {
    EXPECT_THAT(reported([](Report& report) {
                    report.step(2, clock_limited_by(BY_YVEL));
                    report.step(3, clock_limited_by(BY_MAXIMUM));
                }),
                EndsWith(" Step       2 time   0.0400000 control    yvel     timestep   2.50E-08"
                         "       3,       1 x  2.50E+01 y  5.00E+00\n"
                         " Step       3 time   0.0400000 control    max      timestep   2.50E-08"
                         "       0,       0 x  0.00E+00 y  0.00E+00\n"));
    EXPECT_EQ(printed, "");
}

TEST_F(ReportFiles, AVerdictPassesWithinAThousandthOfAPercent) {
    const double expected = test_problems[1].kinetic_energy;
    reported([&](Report& report) {
        report.verdict(judge(2, expected * (1 + 0.9e-5)));
        report.verdict(judge(2, expected * (1 - 1.1e-5)));
    });
    EXPECT_EQ(printed,
              "Test problem   2 is within   0.9000000E-03% of the expected solution\n"
              " This test is considered PASSED\n"
              "Test problem   2 is within   0.1100000E-02% of the expected solution\n"
              " This test is considered NOT PASSED\n");
}

TEST_F(ReportFiles, TheProfileGivesSharesOfTimeAndBandwidth) {
    const std::array kernels{device::KernelTime{"pdv", 7, 0.5, 2e9}};
    const std::string row =
        "pdv                   :          0.5000         25.0000         7       4.0";
    EXPECT_THAT(reported([&](Report& report) { report.profile(kernels, 2, 1e10); }),
                HasSubstr(row + "            40.0\n"));
    EXPECT_THAT(reported([&](Report& report) { report.profile(kernels, 2, std::nullopt); }),
                HasSubstr(row + "\n"));
}

TEST_F(ReportFiles, AVtkDumpDerivesPressureAndViscosity) {
    const std::array<std::vector<double>, STATE_PLANES> planes{
        {{2}, {5}, {1, -1e-9, -3, 0}, {0, 0, 0, 0}, {0.25}}};
    VtkDumps(scratch / "", {{1, -1, 0.5}, {1, 0, 2}}).dump(123456, [&](int plane, const Patch&) {
        return planes.at(static_cast<std::size_t>(plane));
    });
    EXPECT_EQ(scratch.read("clover.visit"), "!NBLOCKS     1\nclover.00000.00001.123456.vtk\n");
    const std::string text = scratch.read("clover.00000.00001.123456.vtk");
    EXPECT_THAT(text, HasSubstr("X_COORDINATES     2 double\n -0.1000E+01\n -0.5000E+00\n"));
    EXPECT_THAT(text, HasSubstr("pressure 1                    1 double\n  0.4000E+01\n"
                                "viscosity 1                    1 double\n  0.5000E+00\n"));
    EXPECT_THAT(text, HasSubstr("double\n  0.1000E+01\n  0.0000E+00\n -0.3000E+01\n"));
}

}  // namespace
}  // namespace whorl::hydro
