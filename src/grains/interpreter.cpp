#include "grains/interpreter.h"

#include <algorithm>
#include <utility>

#include "grains/commands/command.h"
#include "grains/script/quantities.h"

namespace whorl::grains {
namespace {

const std::vector<Command>& all_commands() {
    static const std::vector<Command> all = [] {
        std::vector<Command> commands;
        for (const auto table :
             {flow_commands(), box_commands(), region_commands(), particle_commands(),
              group_commands(), state_commands(), pair_commands(), force_commands(),
              restart_commands(), output_commands(), measure_commands()}) {
            commands.insert(commands.end(), table.begin(), table.end());
        }
        std::ranges::sort(commands, {}, &Command::name);
        return commands;
    }();
    return all;
}

const Command& command_named(std::string_view name) {
    const auto found = std::ranges::find(all_commands(), name, &Command::name);
    if (found != all_commands().end()) return *found;
    auto names = column_of(all_commands(), &Command::name);
    std::erase(names, "shell");
    fault("the command '{:.100}' is not supported{}; use {}", name, suggestion(name, names),
          alternatives(names));
}

void check_place(const Command& command, const Session& session) {
    if (command.role == Command::in_box) session.require_box();
    if (command.role == Command::before_box && session.world.has_box()) {
        fault("{} must come before the box is made", command.name);
    }
}

/// Throws what is wrong with a line before its first substitution.
void check_known_words(std::string_view line, const Position& where) {
    const std::string known(before_substitution(line));
    const bool is_cut = known.size() < line.size();
    std::vector<std::string> words = words_of(is_cut ? known + '$' : known);
    if (is_cut && words.size() == 1) return;
    const Command& command = command_named(words.front());
    Arguments arguments(std::move(words), where);
    try {
        at_line(where, [&] { command.parse(arguments); });
    } catch (const InputError&) {
        if (!is_cut || !arguments.is_done()) throw;
    }
    if (!is_cut) arguments.finish();
}

}  // namespace

bool is_command(std::string_view word) {
    return std::ranges::count(all_commands(), word, &Command::name) > 0;
}

void Interpreter::execute(const Line& line) {
    const std::string_view bare = without_comment(line.text);
    const std::string text = substituted(bare, session_);
    words_are_guess_ = session_.line_is_guess;
    if (text != bare) session_.files.echo(text);
    std::vector<std::string> words = words_of(text);
    if (words.empty()) return;
    const Command& command = command_named(words.front());
    Arguments arguments(std::move(words), line.where);
    const Action action = command.parse(arguments);
    arguments.finish();

    const bool is_harmless = command.role == Command::flow || command.role == Command::message;
    if (session_.line_is_guess && !is_harmless) session_.mode = Session::Mode::skim;
    if (session_.mode == Session::Mode::skim && command.role != Command::flow) return;
    check_place(command, session_);
    try {
        action(session_);
    } catch (const BadValue&) {
        if (!session_.line_is_guess) throw;
        session_.mode = Session::Mode::skim;
    }
    if (session_.line_is_guess && !is_harmless) session_.mode = Session::Mode::skim;
    if (!is_harmless && command.role != Command::aside) session_.rules_have_changed = true;
}

void Interpreter::take(const Line& line) {
    session_.files.echo(line.text);
    session_.line_is_guess = words_are_guess_ = false;
    try {
        at_line(line.where, [&] { execute(line); });
    } catch (const InputError&) {
        // What is wrong with a guess, or with a variable that a skim has not seen, may yet come
        // right.
        const std::string_view bare = without_comment(line.text);
        const bool is_skimmed = session_.mode == Session::Mode::skim;
        if (!words_are_guess_ && !(is_skimmed && bare.find('$') != std::string::npos)) throw;
        session_.mode = Session::Mode::skim;
        at_line(line.where, [&] { check_known_words(bare, line.where); });
    }
}

std::optional<RunOrder> Interpreter::next_run() {
    if (lines_ == lines_at_last_step_) since_last_step_ = {};
    while (const std::optional<Line> line = session_.cursor.next()) {
        if (++lines_ - lines_at_last_step_ > most_idle_lines) {
            throw InputError(located(
                line->where,
                fmt::format(
                    "the script has gone through {} lines without a step; does this loop end?",
                    most_idle_lines)));
        }
        // A few slow commands between two runs are waited for, since a checkpoint can follow them.
        const bool may_stop = session_.mode != Session::Mode::real ||
                              session_.world.run.last == 0 || lines_ - lines_at_last_step_ > 1000;
        if (may_stop && since_last_step_.seconds() > 1 && stop_()) {
            throw Error("stopped", located(line->where, "stopped before this line"));
        }
        take(*line);
        if (!session_.order) continue;
        if (session_.order->steps > 0) lines_at_last_step_ = lines_;
        return std::exchange(session_.order, std::nullopt);
    }
    return std::nullopt;
}

}  // namespace whorl::grains
