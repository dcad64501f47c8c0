// Thermo output, dumps, data files, messages and the log.
#include <algorithm>
#include <filesystem>
#include <memory>

#include "grains/commands/command.h"
#include "grains/measure/commands.h"
#include "grains/model/attributes.h"
#include "grains/script/keywords.h"
#include "grains/script/names.h"
#include "grains/script/quantities.h"

namespace whorl::grains {
namespace {

/// Changes that are parsed now and made later.
template <class T>
struct Edits : std::vector<std::function<void(T&, Session&)>> {
    template <class Member, class Given>
    void set(Member T::*member, Given value) {
        this->push_back([=](T& target, Session& /*session*/) { target.*member = value; });
    }

    void apply(T& target, Session& session) const {
        for (const auto& edit : *this) edit(target, session);
    }
};

/// What follows the keyword `format`.
template <class T>
void parse_format(Arguments& arguments, Edits<T>& edits) {
    const auto add = [&](auto change) {
        edits.push_back([=](T& target, Session& /*session*/) { change(target.formats); });
    };
    if (ScriptSpelling::integer(arguments.peek())) {
        const std::size_t column = arguments.integer("the column", 1, 1000);
        return add([=, format = NumberFormat(arguments.word("the format"))](Formats& formats) {
            formats.columns.resize(std::max(formats.columns.size(), column));
            formats.columns[column - 1] = format;
        });
    }
    const std::size_t kind = arguments.choice("kind of format", {"none", "line", "int", "float"});
    if (kind == 0) return add([](Formats& formats) { formats = {}; });
    const std::string text = arguments.word("the format");
    if (kind == 1) {
        const auto words = blank_separated(text);
        return add([line = std::vector<NumberFormat>(words.begin(), words.end())](Formats& f) {
            f.line = line;
        });
    }
    add([=, format = NumberFormat(text)](Formats& formats) {
        (kind == 2 ? formats.whole : formats.real) = format;
    });
}

Action parse_thermo(Arguments& arguments) {
    return [every = arguments.integer("the interval", 0)](Session& session) {
        session.world.thermo_every = every;
    };
}

Action parse_thermo_style(Arguments& arguments) {
    Thermo thermo;
    thermo.is_custom = arguments.choice("style", {"one", "custom"}) == 1;
    if (thermo.is_custom) thermo.columns = arguments.rest("a keyword");
    bool has_wildcard = false;
    for (const std::string& name : thermo.columns) {
        if (is_reference(name)) {
            has_wildcard |= Reference::from(name).range.has_value();
        } else if (!is_variable(name)) {
            thermo_keyword(name);
        }
    }
    return [=](Session& session) {
        if (session.world.thermo.is_modified) {
            session.files.warn("thermo_style undoes the thermo_modify before it, as in LAMMPS");
        }
        session.world.thermo = thermo;
        if (!has_wildcard) return;  // Then its computes may still follow.
        session.world.thermo.columns =
            Quantities(session).sources().expanded(thermo.columns, Use::number);
    };
}

Action parse_thermo_modify(Arguments& arguments) {
    Edits<Thermo> edits;
    edits.set(&Thermo::is_modified, true);
    const auto parse_lost = [&] {
        edits.set(&Thermo::on_loss, static_cast<Thermo::OnLoss>(
                                        arguments.choice("answer", {"error", "warn", "ignore"})));
    };
    arguments.keywords(
        {{"lost", parse_lost},
         {"norm", [&] { edits.set(&Thermo::is_per_particle, arguments.yes_or_no("norm")); }},
         {"format", [&] { parse_format(arguments, edits); }},
         {"flush", [&] { arguments.yes_or_no("flush"); }},
         {"line", [&] { arguments.choice("layout", {"one"}); }}});
    return [=](Session& session) {
        const Thermo::OnLoss before = session.world.thermo.on_loss;
        edits.apply(session.world.thermo, session);
        if (session.world.thermo.on_loss != before) session.rules_have_changed = true;
    };
}

Dump::Style parse_dump_style(Arguments& arguments) {
    return static_cast<Dump::Style>(arguments.choice("style", {"atom", "custom", "xyz", "local"}));
}

/// The file and the columns.
void parse_dump_target(Arguments& arguments, Dump::Style style, Edits<Dump>& edits) {
    std::string file = arguments.word("the file");
    for (const std::string_view suffix : {".gz", ".zst", ".bin", ".mpiio"}) {
        if (file.ends_with(suffix))
            arguments.refuse(fmt::format("{} is not supported; a dump is plain text", suffix));
    }
    std::ranges::replace(file, '%', '0');  // the one process
    std::vector<std::string> columns;
    const bool is_local = style == Dump::Style::local;
    if (style == Dump::Style::custom)
        columns = parse_inputs(arguments, attribute_names(), {"modify"});
    if (is_local) {
        columns = parse_inputs(arguments, std::array<std::string_view, 1>{"index"}, {"modify"});
        if (std::ranges::any_of(columns, is_variable) ||
            std::ranges::none_of(columns, is_reference))
            arguments.refuse("the style local takes the columns of computes, and index with them");
    }
    edits.set(&Dump::style, style);
    edits.set(&Dump::file_name, file);
    edits.push_back([=](Dump& dump, Session& session) {
        dump.columns =
            Quantities(session).sources().expanded(columns, is_local ? Use::pairs : Use::particles);
    });
}

void parse_threshold(Arguments& arguments, Edits<Dump>& edits) {
    if (arguments.accept("none"))
        return edits.set(&Dump::thresholds, std::vector<Dump::Threshold>());
    const std::string column = parse_input(arguments, attribute_names());
    const auto test = accept_comparison(arguments, "the threshold");
    if (!test) arguments.setting("the comparison").refuse("<, <=, >, >=, == or !=");
    edits.push_back([=](Dump& dump, Session& session) {
        if (dump.style == Dump::Style::local) fault("a dump local has no thresh");
        for (const std::string& one :
             Quantities(session).sources().expanded({&column, 1}, Use::particles))
            dump.thresholds.push_back({one, *test});
    });
}

void parse_dump_keywords(Arguments& arguments, Edits<Dump>& edits) {
    const auto parse_region = [&] {
        edits.push_back([name = arguments.word("the region")](Dump& dump, Session& session) {
            if (dump.style == Dump::Style::local) fault("a dump local has no region");
            dump.nameless_region.reset();
            dump.region = name == "none" ? std::nullopt : std::optional(name);
            if (dump.region) static_cast<void>(session.region(name));
        });
    };
    const auto always_so = [&] { arguments.yes_or_no("the value"); };
    const auto flag = [&](bool Dump::*member) {
        return [&, member] { edits.set(member, arguments.yes_or_no("the value")); };
    };
    arguments.keywords({{"sort",
                         [&] {
                             arguments.choice("order", {"id", "off"});
                         }},
                        {"format", [&] { parse_format(arguments, edits); }},
                        {"every", [&] { edits.set(&Dump::every, arguments.integer("every", 1)); }},
                        {"delay", [&] { edits.set(&Dump::delay, arguments.integer("delay", 0)); }},
                        {"pad", [&] { edits.set(&Dump::pad, arguments.integer("pad", 0, 30)); }},
                        {"append", flag(&Dump::appends)},
                        {"first", flag(&Dump::writes_first)},
                        {"time", flag(&Dump::writes_time)},
                        {"scale", flag(&Dump::is_scaled)},
                        {"image", flag(&Dump::has_images)},
                        {"label", [&] { edits.set(&Dump::label, arguments.word("the label")); }},
                        {"region", parse_region},
                        {"thresh", [&] { parse_threshold(arguments, edits); }},
                        {"flush", always_so},
                        {"buffer", always_so},
                        {"pbc", always_so}});
}

Action parse_dump(Arguments& arguments) {
    const std::string id = arguments.word("the ID");
    const std::string group = arguments.word("the group");
    const Dump::Style style = parse_dump_style(arguments);
    Edits<Dump> edits;
    edits.set(&Dump::id, id);
    edits.set(&Dump::every, arguments.integer("the interval", 1));
    parse_dump_target(arguments, style, edits);
    return [=](Session& session) {
        auto& dumps = session.world.dumps;
        if (std::ranges::count(dumps, id, &Dump::id) > 0)
            fault("the dump {0} exists; 'undump {0}' removes it", id);
        dumps.emplace_back().group = session.group(group);
        edits.apply(dumps.back(), session);
    };
}

Action parse_dump_modify(Arguments& arguments) {
    const std::string id = arguments.word("the ID");
    Edits<Dump> edits;
    parse_dump_keywords(arguments, edits);
    return
        [=](Session& session) { edits.apply(*with_id(session.world.dumps, id, "dump"), session); };
}

Action parse_undump(Arguments& arguments) {
    return [id = arguments.word("the ID")](Session& session) {
        session.world.dumps.erase(with_id(session.world.dumps, id, "dump"));
    };
}

Action parse_write_dump(Arguments& arguments) {
    const std::string group = arguments.word("the group");
    Edits<Dump> edits;
    parse_dump_target(arguments, parse_dump_style(arguments), edits);
    if (arguments.accept("modify")) parse_dump_keywords(arguments, edits);
    return [=](Session& session) {
        session.require_box();
        Dump dump;
        dump.group = session.group(group);
        edits.apply(dump, session);
        write_dump(dump, session);
    };
}

Action parse_write_data(Arguments& arguments) {
    const std::string name = arguments.word("the file");
    if (name.ends_with(".gz")) arguments.refuse(".gz is not supported; it writes plain text");
    arguments.keywords(
        {{"nocoeff", [] {}}, {"nofix", [] {}}, {"pair", [&] {
                                                    arguments.choice("form", {"ii", "ij"});
                                                }}});
    return [=](Session& session) {
        World& world = session.world;
        const Box& box = session.box();
        const auto path =
            session.files.to_write_readable(name_at_step(name, world.step), Files::Kind::data);
        if (!path.empty()) write_data_file(path, world.bed, box, world.types, world.step);
    };
}

Action parse_print(Arguments& arguments) {
    const std::string text = arguments.word("the text");
    std::optional<std::string> file;
    auto mode = OutputFile::Mode::replace;
    bool shows = true;
    const auto parse_file = [&](OutputFile::Mode wanted) {
        file = arguments.word("the file");
        mode = wanted;
    };
    arguments.keywords({{"file", [&] { parse_file(OutputFile::Mode::replace); }},
                        {"append", [&] { parse_file(OutputFile::Mode::append); }},
                        {"screen", [&] { shows = arguments.yes_or_no("screen"); }},
                        {"universe", [&] { arguments.yes_or_no("universe"); }}});
    return [=](Session& session) {
        const std::string line = substituted(text, session) + '\n';
        if (shows) session.files.print(line);
        if (const auto path = file ? session.files.to_write_readable(*file, Files::Kind::text) : "";
            !path.empty()) {
            OutputFile output = session.files.open(path, mode);
            output.write(line);
            output.close();
        }
    };
}

Action parse_log(Arguments& arguments) {
    const auto name =
        arguments.accept("none") ? std::nullopt : std::optional(arguments.word("the file"));
    const auto mode =
        arguments.accept("append") ? OutputFile::Mode::append : OutputFile::Mode::replace;
    return [=](Session& session) { session.files.set_log(name, mode); };
}

Action parse_echo(Arguments& arguments) {
    const std::string_view style =
        Files::echo_styles[arguments.choice("style", Files::echo_styles)];
    return [=](Session& session) { session.files.set_echo(style); };
}

constexpr auto output_table = std::to_array<Command>({
    {"thermo", Command::aside, parse_thermo},
    {"thermo_style", Command::setting, parse_thermo_style},
    {"thermo_modify", Command::aside, parse_thermo_modify},
    {"dump", Command::aside, parse_dump},
    {"dump_modify", Command::aside, parse_dump_modify},
    {"undump", Command::aside, parse_undump},
    {"write_dump", Command::message, parse_write_dump},
    {"write_data", Command::message, parse_write_data},
    {"print", Command::message, parse_print},
    {"log", Command::message, parse_log},
    {"echo", Command::message, parse_echo},
});

}  // namespace

std::span<const Command> output_commands() { return output_table; }

}  // namespace whorl::grains
