// Variables, branches, loops and runs.
#include <utility>

#include "grains/commands/command.h"
#include "grains/fault.h"
#include "grains/script/quantities.h"

namespace whorl::grains {
namespace {

bool is_skimming(const Session& session) { return session.mode == Session::Mode::skim; }

Variable parse_loop(Arguments& arguments) {
    Variable loop{
        .style = Variable::Style::loop, .at = 1, .last = arguments.integer("the count", 0)};
    if (!arguments.is_done() && arguments.peek() != "pad") {
        loop.at = std::exchange(loop.last, arguments.integer("the last value", loop.last));
    }
    if (loop.last < loop.at) arguments.refuse("a loop needs at least one value");
    if (arguments.accept("pad")) loop.digits = std::to_string(loop.last).size();
    return loop;
}

Action parse_variable(Arguments& arguments) {
    using enum Variable::Style;
    const std::string name = arguments.name("the name");
    std::optional<Variable> variable;
    const auto with_formula = [&](Variable::Style style) {
        variable = {.style = style, .formula = Formula(arguments.word("the formula"))};
        if (!arguments.is_done()) arguments.refuse("a formula with blanks must stand in quotes");
    };
    arguments.branch("style", {{"index",
                                [&] {
                                    variable = {index, arguments.rest("a value")};
                                    variable->last = std::ssize(variable->texts) - 1;
                                }},
                               {"loop", [&] { variable = parse_loop(arguments); }},
                               {"string",
                                [&] {
                                    variable = {string, {arguments.word("the text")}};
                                }},
                               {"equal", [&] { with_formula(equal); }},
                               {"atom", [&] { with_formula(atom); }},
                               {"format",
                                [&] {
                                    variable = {
                                        .style = format,
                                        .formula = Formula("v_" + arguments.name("the variable"))};
                                    variable->format.emplace(arguments.word("the format"));
                                }},
                               {"delete", [] {}}});
    return [=](Session& session) {
        if (Variable* old = session.variables.find(name); old && is_skimming(session)) {
            old->is_guess = true;
        } else if (variable) {
            Variable made = *variable;
            if (made.style == string) made.texts = {substituted(made.texts.front(), session)};
            made.is_guess = session.line_is_guess;
            session.variables.define(name, std::move(made));
        } else {
            session.variables.remove(name);
        }
    };
}

Action parse_next(Arguments& arguments) {
    return [names = arguments.rest("a variable")](Session& session) {
        for (const std::string& name : names) {
            Variable& variable = session.variables.at(name);
            if (variable.is_guess) session.mode = Session::Mode::skim;
            if (is_skimming(session)) variable.is_guess = true;
        }
        if (!is_skimming(session) && session.variables.advance(names)) {
            session.cursor.skips_next_jump = true;
        }
    };
}

void include(Session& session, const std::string& name) {
    if (session.line_is_guess) session.mode = Session::Mode::skim;
    if (is_skimming(session) && (session.line_is_guess || !session.skimmed.insert(name).second))
        return;
    if (Lines lines = session.read_script(name)) session.cursor.enter_file(std::move(lines));
}

Action parse_include(Arguments& arguments) {
    return [name = arguments.word("the file")](Session& session) { include(session, name); };
}

Action parse_jump(Arguments& arguments) {
    const std::string name = arguments.word("the file or SELF");
    const auto label =
        arguments.is_done() ? std::nullopt : std::optional(arguments.word("the label"));
    return [=](Session& session) {
        if (session.line_is_guess) session.mode = Session::Mode::skim;
        if (is_skimming(session)) {
            if (name != "SELF") include(session, name);
        } else if (!std::exchange(session.cursor.skips_next_jump, false)) {
            Lines lines = name == "SELF" ? nullptr : session.read_script(name);
            if (!is_skimming(session)) session.cursor.jump(std::move(lines), label);
        }
    };
}

Action parse_label(Arguments& arguments) {
    arguments.word("the name");
    return [](Session& /*session*/) {};
}

struct Clause {
    std::string condition;
    std::vector<std::string> commands;
};

/// After a condition that is a guess, the commands of every later clause too.
std::vector<std::string> commands_to_follow(const std::vector<Clause>& clauses, Session& session) {
    std::vector<std::string> commands;
    for (const Clause& clause : clauses) {
        const std::string condition = substituted(clause.condition, session);
        const bool holds = condition_holds(condition);
        if (session.line_is_guess) session.mode = Session::Mode::skim;
        if (!holds && !session.line_is_guess) continue;
        commands.insert(commands.end(), clause.commands.begin(), clause.commands.end());
        if (!session.line_is_guess) break;
    }
    return commands;
}

Action parse_if(Arguments& arguments) {
    std::vector<Clause> clauses{{arguments.word("the condition"), {}}};
    if (!arguments.accept("then"))
        arguments.refuse("'then' must follow the condition, which needs quotes if it has blanks");
    do {
        clauses.back().commands.push_back(arguments.word("a command"));
        if (arguments.accept("elif")) {
            clauses.push_back({arguments.word("the condition"), {}});
        } else if (arguments.accept("else")) {
            clauses.push_back({"1", {}});
        }
    } while (!arguments.is_done() || clauses.back().commands.empty());
    return [=, where = arguments.where()](Session& session) {
        session.cursor.enter_branch(commands_to_follow(clauses, session), where);
    };
}

Action parse_quit(Arguments& arguments) {
    const std::int64_t status = arguments.is_done() ? 0 : arguments.integer("the status", 0, 255);
    return [=](Session& session) {
        session.exit_status = status;
        session.cursor.end();
    };
}

Action parse_clear(Arguments& /*arguments*/) {
    return [](Session& session) {
        session.world = World(session.engine, session.world.bed.ranks());
        session.is_ahead = false;
    };
}

Action parse_run(Arguments& arguments) {
    RunOrder order{.where = arguments.where(),
                   .steps = arguments.integer("the number of steps", 0),
                   .start = {},
                   .stop = {}};
    bool is_up_to = false;
    arguments.keywords({{"upto", [&] { is_up_to = true; }},
                        {"start", [&] { order.start = arguments.integer("start", 0); }},
                        {"stop", [&] { order.stop = arguments.integer("stop", 0); }},
                        {"pre", [&] { order.sets_up = arguments.yes_or_no("pre"); }},
                        {"post", [&] { arguments.yes_or_no("post"); }}});
    return [=](Session& session) {
        session.require_box();
        const std::int64_t step = session.world.step;
        const std::int64_t last = is_up_to ? order.steps : step + order.steps;
        if (last < step) fault("run: step {} is past; this is step {}", last, step);
        if (last > std::int64_t{1} << 53) fault("run: a step's number may be 2^53 at most");
        if (order.start.value_or(step) > step || order.stop.value_or(last) < last) {
            fault("run: start and stop must enclose its steps, {} to {}", step, last);
        }
        session.order = order;
        session.order->steps = last - step;
    };
}

Action parse_shell(Arguments& arguments) {
    arguments.refuse(
        "a script may not start programs or manage files; do that before the run. "
        "The folders of output files are made as needed");
}

constexpr auto flow_table = std::to_array<Command>({
    {"variable", Command::flow, parse_variable},
    {"next", Command::flow, parse_next},
    {"include", Command::flow, parse_include},
    {"jump", Command::flow, parse_jump},
    {"label", Command::flow, parse_label},
    {"if", Command::flow, parse_if},
    {"quit", Command::aside, parse_quit},
    {"clear", Command::setting, parse_clear},
    {"run", Command::aside, parse_run},
    {"shell", Command::message, parse_shell},
    // These steer LAMMPS's own parallelism and bookkeeping.
    {"atom_modify", Command::message, ignored},
    {"balance", Command::message, ignored},
    {"comm_modify", Command::message, ignored},
    {"comm_style", Command::message, ignored},
    {"newton", Command::message, ignored},
    {"package", Command::message, ignored},
    {"processors", Command::message, ignored},
    {"suffix", Command::message, ignored},
});

}  // namespace

std::span<const Command> flow_commands() { return flow_table; }

}  // namespace whorl::grains
