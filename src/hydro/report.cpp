#include "hydro/report.h"

#include <fmt/format.h>

#include "hydro/clock_words.h"
#include "hydro/fortran.h"
#include "hydro/report_echo.h"
#include "whorl/version.h"

namespace whorl::hydro {
namespace {

std::string summary_lines(const Summary& s) {
    std::string text = fmt::format("\n Time {}\n{:13}", fortran_listed(s.time), "");
    for (const char* heading : {"Volume", "Mass", "Density", "Pressure", "Internal Energy",
                                "Kinetic Energy", "Total Energy"}) {
        text += fmt::format("{:>16}", heading);
    }
    text += fmt::format("\n step:{:7}", s.step);
    for (const double value : {s.volume, s.mass, s.mass / s.volume, s.pressure, s.internal_energy,
                               s.kinetic_energy, s.internal_energy + s.kinetic_energy}) {
        text += fortran_e(value, 16, 4);
    }
    return text + "\n\n";
}

/// The two columns of CloverLeaf's own table.
std::string time_columns(std::string_view name, double seconds, double wall_seconds) {
    return fmt::format("{:<22}:{:16.4f}{:16.4f}", name, seconds,
                       wall_seconds > 0 ? 100 * seconds / wall_seconds : 0.0);
}

std::string profile_line(const device::KernelTime& kernel, double wall_seconds,
                         std::optional<double> bandwidth) {
    std::string text = time_columns(kernel.name, kernel.seconds, wall_seconds);
    text += fmt::format("{:10}", kernel.calls);
    if (kernel.bytes > 0 && kernel.seconds > 0) {
        const double rate = kernel.bytes / kernel.seconds;
        text += fmt::format("{:10.1f}", rate / 1e9);
        if (bandwidth) text += fmt::format("{:16.1f}", 100 * rate / *bandwidth);
    }
    return text + "\n";
}

}  // namespace

Report::Report(const Deck& deck, std::string_view device, const Outlets& outlets)
    : problem_(deck.problem),
      print_(outlets.print),
      file_(outlets.open(outlets.folder / report_name, OutputFile::Mode::replace)) {
    file_.write(fmt::format("\n Whorl {}, running a CloverLeaf 1.3 deck\n Device: {}\n\n{}",
                            version(), device, echo(deck)));
}

Report::Report(const Deck& deck, const Outlets& outlets)
    : problem_(deck.problem),
      print_(outlets.print),
      file_(outlets.open(outlets.folder / report_name, OutputFile::Mode::append)) {}

void Report::summary(const Summary& summary) {
    result(summary_lines(summary));
    if (summary.step == 0) file_.write(" Starting the calculation\n");
}

void Report::repeat_summary(const Summary& summary) { file_.write(summary_lines(summary)); }

void Report::step(std::int64_t step, const Clock& before) {
    const NamedCell cell = limiting_cell(before, problem_);
    file_.write(fmt::format(
        " Step {:7} time {:11.7f} control    {:<8} timestep  {:9.2E}{:8},{:8} x {:9.2E} y "
        "{:9.2E}\n",
        step, before.time, limit_word(before.limit), before.dt, cell.i, cell.j, cell.x, cell.y));
}

void Report::timing(std::int64_t step, double wall_seconds, double step_seconds) {
    const double cells = static_cast<double>(problem_.nx) * problem_.ny;
    file_.write(
        fmt::format(" Wall clock {}\n Average time per cell {}\n Step time per cell    {}\n",
                    fortran_listed(wall_seconds),
                    fortran_listed(wall_seconds / (static_cast<double>(step) * cells)),
                    fortran_listed(step_seconds / cells)));
}

void Report::verdict(const Verdict& verdict) {
    result(
        fmt::format("Test problem{:4} is within{}% of the expected solution\n"
                    " This test is considered {}\n",
                    verdict.problem.number, fortran_e(verdict.percent_off, 16, 7),
                    verdict.passed() ? "PASSED" : "NOT PASSED"));
}

void Report::ending(bool complete, double wall_seconds) {
    file_.write(fmt::format("\n Calculation {}\n Clover is finishing\n Wall clock {}\n",
                            complete ? "complete" : "stopped early", fortran_listed(wall_seconds)));
}

void Report::profile(std::span<const device::KernelTime> kernels, double wall_seconds,
                     std::optional<double> bandwidth) {
    std::string text = fmt::format("\n{:<23}{:>16}{:>16}{:>10}{:>10}{:>16}\n", "Profiler Output",
                                   "Time", "Percentage", "Calls", "GB/s", "% of bandwidth");
    double total = 0;
    for (const device::KernelTime& kernel : kernels) {
        text += profile_line(kernel, wall_seconds, bandwidth);
        total += kernel.seconds;
    }
    text += time_columns("Total", total, wall_seconds) + "\n";
    text += time_columns("The Rest", wall_seconds - total, wall_seconds) + "\n";
    text += bandwidth ? fmt::format("The device copies {:.1f} GB/s\n", *bandwidth / 1e9)
                      : "The device has no room left to measure its bandwidth\n";
    result(text);
}

void Report::failure(std::string_view message) {
    file_.write(fmt::format("\n Error: {}\n", message));
    file_.flush();
}

void Report::result(std::string_view lines) {
    file_.write(lines);
    print_(lines);
}

}  // namespace whorl::hydro
