#include <fmt/format.h>
#include <unistd.h>

#include <csignal>
#include <exception>
#include <filesystem>
#include <mutex>
#include <utility>
#include <variant>

#include "cli/arguments.h"
#include "cli/browser.h"
#include "cli/console.h"
#include "cli/launcher.h"
#include "cli/peers.h"
#include "cli/signals.h"
#include "core/json.h"
#include "core/text.h"
#include "plan/report.h"
#include "run/analyse.h"
#include "run/prepared_run.h"
#include "whorl/devices.h"
#include "whorl/label.h"
#include "whorl/run.h"

namespace whorl::cli {
namespace {

constexpr int exit_done = 0;
constexpr int exit_failed = 1;
constexpr int exit_bad_input = 2;
constexpr int exit_by_signal = 128;

/// What a command leaves to be told.
struct Outcome {
    int exit_status = exit_done;
    std::string output{};
    std::string error{};
};

std::string to_line(const Json& object) { return to_text(object) + '\n'; }

template <class Result>
std::string closing_line(const Result& result, std::string_view no_work) {
    return fmt::format("{}: {} ({:.3f} s in the loop, {:.3f} s in all)\n", result.device,
                       result.speed.nanoseconds > 0 ? describe(result.speed) : no_work,
                       result.seconds.loop, result.seconds.total);
}

int stopped_status() { return exit_by_signal + stop_signal(); }

template <class Result>
int exit_status_of(const Result& result) {
    if (result.status == "stopped") return stopped_status();
    if (result.status == "time_limit") return exit_by_signal + SIGALRM;
    return result.error.empty() ? exit_done : exit_failed;
}

void pass_on_warnings_and_signals(RunOptions& options, Console& console) {
    options.warn = [&](std::string_view line) { console.warn(line); };
    options.stop = [] { return stop_signal() != 0; };
}

void announce_view(RunOptions& options, Console& console, Browser& browser) {
    // Someone at a terminal may still be making a tunnel. A batch job must not wait for anyone.
    options.view_stays |= isatty(STDERR_FILENO) == 1;
    options.view_opened = [&](std::string_view address) {
        console.tell(fmt::format("Live view: {}", address));
        browser.open(address);
    };
    options.view_waits = [&] {
        console.flush();
        console.tell("The run has ended. Press q in its page, or Ctrl-C here.");
    };
}

Outcome run_input(RunCommand command, bool json, Console& console, Ranks& ranks) {
    RunOptions& options = command.options;
    if (command.screen) {
        if (std::error_code absent;
            std::filesystem::equivalent(*command.screen, options.input, absent))
            throw InputError(
                fmt::format("-screen {}: this would overwrite the input", *command.screen));
        console.redirect(command.screen == "none" ? "/dev/null" : *command.screen);
    }
    if (!json) {
        options.print = [&](std::string_view text) { console.print(text); };
        options.inform = [&](std::string_view text) { console.tell(trimmed(text)); };
    }
    options.progress = [&](const RunProgress& progress) {
        console.flush();
        if (!command.quiet) console.show_progress(progress);
    };
    pass_on_warnings_and_signals(options, console);
    Browser browser;
    announce_view(options, console, browser);

    const RunResult result = runner::run_launched(options, {&ranks, command.decomposition});
    Outcome outcome{.exit_status = exit_status_of(result),
                    .output = json ? result.json + '\n' : closing_line(result, "no step taken"),
                    .error = result.error};
    if (!json && result.ranks > 1) {
        outcome.output +=
            fmt::format("{} such ranks, which waited for messages {:.1f}% of the time\n",
                        result.ranks, 100 * result.waiting_share);
    }
    // Another rank may have had the signal.
    if (result.status == "stopped" && !ranks.has_failed())
        outcome.exit_status = ranks.greatest(outcome.exit_status);
    // Scripts take all of stdout for BookSim's.
    if (!json && result.kind == "network") options.inform(std::exchange(outcome.output, {}));
    return outcome;
}

Outcome sweep_input(SweepCommand command, bool json, Console& console) {
    pass_on_warnings_and_signals(command.options.run, console);
    command.options.progress = [&](std::size_t ended) {
        if (!command.quiet) console.show_activity(fmt::format("{} runs have ended", ended));
    };
    const runner::SweepReport report = runner::sweep(command.options);
    return {exit_status_of(report), json ? report.json + '\n' : report.text, report.error};
}

Outcome tune_or_list(TuneCommand command, bool json, Console& console) {
    pass_on_warnings_and_signals(command.options.run, console);
    const runner::TuneReport report =
        command.list ? runner::list_tunings() : runner::tune_input(command.options);
    return {.exit_status = report.stopped ? stopped_status() : exit_done,
            .output = json ? report.json + '\n' : report.text,
            .error = report.stopped ? "the search was stopped; its result is not kept" : ""};
}

std::string batch_line(std::uint64_t number, const BatchAnswers& batch) {
    std::string line = fmt::format("batch {}: {} component{}{}", number, batch.components,
                                   batch.components == 1 ? "" : "s",
                                   batch.connected.empty() ? "" : "; connected:");
    for (const bool answer : batch.connected) line += answer ? " yes" : " no";
    return line + '\n';
}

Outcome label_input(LabelCommand command, bool json, Console& console) {
    LabelOptions& options = command.options;
    options.return_labels = false;
    std::mutex terminal;  // The callbacks come from any thread.
    options.warn = [&](std::string_view line) {
        const std::scoped_lock lock(terminal);
        console.warn(line);
    };
    // Whoever types the input wants no clock in the same line.
    const bool shows_clock = !command.quiet && (options.input != "-" || isatty(STDIN_FILENO) == 0);
    options.stop = [&] {
        const std::scoped_lock lock(terminal);
        if (shows_clock) console.show_activity("labelling");
        return stop_signal() != 0;
    };
    // Whoever feeds a pipe may be waiting for the answers. A file's are held until it proves good.
    std::error_code unknown;
    const bool holds_answers = std::filesystem::is_regular_file(
        options.input == "-" ? "/dev/stdin" : options.input, unknown);
    std::string answers;
    std::uint64_t answered = 0;
    if (!json) {
        options.answer = [&](std::span<const BatchAnswers> batches) {
            for (const BatchAnswers& batch : batches) answers += batch_line(++answered, batch);
            if (holds_answers) return;
            const std::scoped_lock lock(terminal);
            console.print(std::exchange(answers, {}));
            console.flush();
        };
    }
    const LabelResult result = label(options);
    if (json) return {.output = result.json + '\n'};
    return {.output = answers + result.summary + closing_line(result, "nothing to join")};
}

Outcome show_files(ShowCommand command, bool json, Console& console) {
    pass_on_warnings_and_signals(command.options.run, console);
    command.options.progress = [&](std::string_view activity) {
        if (!command.quiet) console.show_activity(activity);
    };
    Browser browser;
    announce_view(command.options.run, console, browser);
    command.options.run.view_waits = [] {};  // No run ends here.
    const runner::ShowReport report = runner::show(command.options);
    return {.output = json ? report.json + '\n' : report.text};
}

Outcome analyse_files(AnalyseCommand command, bool json, Console& console) {
    pass_on_warnings_and_signals(command.options, console);
    command.options.progress = [&](const RunProgress& progress) {
        if (!command.quiet) console.show_activity(fmt::format("step {}", progress.step));
    };
    const RunResult result = runner::analyse(command.files, command.options);
    return {exit_status_of(result),
            json ? result.json + '\n'
                 : fmt::format("{}: the tables are in {} ({:.3f} s)\n", result.device,
                               command.options.out.string(), result.seconds.total),
            result.error};
}

Outcome plan_input(PlanCommand command, bool json, Console& console) {
    pass_on_warnings_and_signals(command.options.run, console);
    command.options.progress = [&](std::string_view activity) {
        if (!command.quiet) console.show_activity(activity);
    };
    const Json result = plan::plan(command.options);
    return {.output = json ? to_text(result) + '\n' : plan::table_of(result)};
}

Outcome link_peers(const LinkCommand& command) {
    Outcome outcome;
    for (const auto& link : make_links(command.folder, command.names))
        outcome.output += link.string() + '\n';
    return outcome;
}

Outcome list_devices(bool json) {
    Json list = Json::array();
    std::string table;
    for (const auto& [name, usable, detail] : devices()) {
        list.push_back({{"name", name}, {"usable", usable}, {"detail", detail}});
        table += fmt::format("{:<14}{}{}\n", name, usable ? "" : "not usable: ", detail);
    }
    return {.output = json ? to_line({{"status", "ok"}, {"devices", list}}) : table};
}

Outcome failure(int exit_status, const Error& error, bool json) {
    return {.exit_status = exit_status,
            .output = json ? to_line({{"status", error.status()}, {"error", error.what()}}) : "",
            .error = error.what()};
}

Outcome carry_out(const Command& command, bool json, Console& console, const Launcher& launcher) {
    if (const auto* run = std::get_if<RunCommand>(&command))
        return run_input(*run, json, console, launcher.ranks());
    if (const auto* show = std::get_if<ShowText>(&command)) return {.output = show->text};
    if (!launcher.is_first()) return {};
    if (launcher.count() > 1) {
        console.warn(fmt::format("only 1 of the {} ranks works: this command runs on one",
                                 launcher.count()));
    }
    if (const auto* sweeping = std::get_if<SweepCommand>(&command))
        return sweep_input(*sweeping, json, console);
    if (const auto* tuning = std::get_if<TuneCommand>(&command))
        return tune_or_list(*tuning, json, console);
    if (const auto* labelling = std::get_if<LabelCommand>(&command))
        return label_input(*labelling, json, console);
    if (const auto* showing = std::get_if<ShowCommand>(&command))
        return show_files(*showing, json, console);
    if (const auto* analysing = std::get_if<AnalyseCommand>(&command))
        return analyse_files(*analysing, json, console);
    if (const auto* planning = std::get_if<PlanCommand>(&command))
        return plan_input(*planning, json, console);
    if (const auto* linking = std::get_if<LinkCommand>(&command)) return link_peers(*linking);
    return list_devices(json);
}

Outcome execute(Arguments arguments, Console& console, Launcher& launcher) {
    const bool json = wants_json(arguments);
    const auto fail = [&](int exit_status, const Error& error) {
        launcher.ranks().fail(error);
        return failure(exit_status, error, json);
    };
    try {
        const Command command = parse(arguments);
        launcher.join();
        Outcome outcome = carry_out(command, json, console, launcher);
        if (!launcher.ranks().has_failed()) launcher.ranks().meet();
        return outcome;
    } catch (const InputError& error) {
        return fail(exit_bad_input, error);
    } catch (const Error& error) {
        return fail(error.status() == "stopped" ? stopped_status() : exit_failed, error);
    } catch (const std::exception& fault) {
        return fail(exit_failed,
                    {"internal_error", fmt::format("a fault in Whorl: {}", fault.what())});
    }
}

int conclude(Outcome outcome, Console& console) {
    try {
        console.print(outcome.output);
        console.flush();
    } catch (const Error& error) {
        // An earlier failure is the one to report; often it is this very one.
        if (outcome.exit_status == exit_done) outcome = failure(exit_failed, error, false);
    }
    if (!outcome.error.empty()) console.tell(outcome.error);
    // Only another rank knows which signal it was.
    if (outcome.exit_status == exit_by_signal) return exit_by_signal + SIGTERM;
    return outcome.exit_status;
}

}  // namespace
}  // namespace whorl::cli

int main(int argc, char** argv) {
    namespace cli = whorl::cli;
    cli::undo_default_binding(argv);
    cli::Launcher launcher;
    cli::Console console(!launcher.is_first());
    cli::catch_signals();
    return launcher.leave(
        cli::conclude(cli::execute({argv, argv + argc}, console, launcher), console));
}
