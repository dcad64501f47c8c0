// The command `group`.
#include <algorithm>

#include "grains/commands/command.h"
#include "grains/fault.h"
#include "grains/script/quantities.h"

namespace whorl::grains {
namespace {

using Test = std::function<bool(const Particle&)>;
/// Looks up its names, and says which particles join.
using Selection = std::function<Test(Session&, Quantities&)>;

struct Sequence {
    std::int64_t first, last, stride;

    [[nodiscard]] bool has(std::int64_t n) const {
        return n >= first && n <= last && (n - first) % stride == 0;
    }
};

Sequence parse_sequence(Arguments& arguments) {
    const Setting given = arguments.setting("a value");
    std::vector<std::int64_t> parts;
    for (const std::string_view part : split(given.value, ':')) {
        parts.push_back(ScriptSpelling::integer(part).value_or(0));
    }
    if (parts.size() > 3 || std::ranges::min(parts) < 1) {
        given.refuse("a whole number from 1 up, or a sequence such as 1:100 or 1:100:10");
    }
    return {parts[0], parts[parts.size() > 1 ? 1 : 0], parts.size() > 2 ? parts[2] : 1};
}

std::function<bool(std::int64_t)> parse_numbers(Arguments& arguments) {
    if (const auto test = accept_comparison(arguments, "the bound"))
        return [test](std::int64_t n) { return test->holds(static_cast<double>(n)); };
    std::vector<Sequence> sequences;
    if (arguments.accept("<>")) {
        sequences.push_back(
            {arguments.integer("the first", 0), arguments.integer("the last", 0), 1});
    } else {
        do {
            sequences.push_back(parse_sequence(arguments));
        } while (!arguments.is_done());
    }
    return [sequences](std::int64_t n) {
        return std::ranges::any_of(sequences, [n](const Sequence& s) { return s.has(n); });
    };
}

template <auto Member>
Selection by_number(Arguments& arguments) {
    return
        [has = parse_numbers(arguments)](Session& /*session*/, Quantities& /*quantities*/) -> Test {
            return [has](const Particle& particle) { return has(particle.*Member); };
        };
}

/// `keeps` is told the groups of a particle, the first group and the others.
Selection by_groups(Arguments& arguments, bool (*keeps)(Groups, Groups, Groups)) {
    return [keeps, names = arguments.rest("a group")](Session& session,
                                                      Quantities& /*quantities*/) -> Test {
        const Groups first = session.group(names.front());
        Groups others = 0;
        for (const std::string& name : std::span(names).subspan(1)) others |= session.group(name);
        return [=](const Particle& particle) { return keeps(particle.groups, first, others); };
    };
}

Selection by_region(Arguments& arguments) {
    return [name = arguments.word("the region")](Session& session,
                                                 Quantities& /*quantities*/) -> Test {
        return [region = session.region(name)](const Particle& p) {
            return region.contains(p.position);
        };
    };
}

Selection by_variable(Arguments& arguments) {
    return [name = arguments.name("the variable")](Session& session,
                                                   Quantities& quantities) -> Test {
        const Column column = quantities.column("v_" + name);
        Bed& bed = session.world.bed;
        return [first = bed.view().data(),
                values = evaluate({&column, 1}, members_of(bed.view(), GROUP_ALL), bed.ranks())](
                   const Particle& p) { return values[&p - first] != 0; };
    };
}

void print_group(const std::string& name, Session& session) {
    const Groups group = session.group(name);
    session.files.print(
        session.world.measurements.is_dynamic(group)
            ? fmt::format("dynamic group {} defined\n", name)
            : fmt::format("{} atoms in group {}\n", session.world.bed.count(group), name));
}

void add_to_group(const std::string& name, const Selection& selection, Session& session) {
    const Groups group = session.make_group(name);
    Quantities quantities(session);
    const Test joins = selection(session, quantities);
    const Particles& seen = session.world.bed.view();
    std::vector<bool> chosen(seen.size());
    std::transform(seen.begin(), seen.end(), chosen.begin(), std::cref(joins));
    Particles& particles = session.world.bed.edit();
    for (std::size_t n = 0; n < particles.size(); ++n) particles[n].groups |= chosen[n] ? group : 0;
    print_group(name, session);
}

void stop_choosing(Groups group, World& world) {
    std::erase_if(world.measurements.dynamic_groups,
                  [&](const DynamicGroup& dynamic) { return dynamic.group == group; });
}

bool is_parent(Groups group, const World& world) {
    return std::ranges::count(world.measurements.dynamic_groups, group, &DynamicGroup::parent) > 0;
}

Action parse_dynamic_group(Arguments& arguments, const std::string& name) {
    const std::string parent = arguments.word("the parent group");
    if (name == "all" || name == parent)
        arguments.refuse("a dynamic group can be neither all nor its own parent");
    DynamicGroup dynamic;
    arguments.keywords({{"region", [&] { dynamic.region = arguments.word("the region"); }},
                        {"var", [&] { dynamic.variable = arguments.name("the variable"); }},
                        {"every", [&] { dynamic.every = arguments.integer("every", 1); }}});
    return [=](Session& session) {
        World& world = session.world;
        DynamicGroup made = dynamic;
        made.parent = session.group(parent);
        made.group = session.make_group(name);
        if (world.measurements.is_dynamic(made.parent) || is_parent(made.group, world))
            fault("the parent of a dynamic group must be static");
        if (made.region) static_cast<void>(session.region(*made.region));
        if (made.variable) static_cast<void>(session.variables.at(*made.variable));
        stop_choosing(made.group, world);
        world.measurements.dynamic_groups.push_back(made);
        print_group(name, session);
    };
}

Action make_static(const std::string& name) {
    return [=](Session& session) {
        stop_choosing(session.make_group(name), session.world);
        print_group(name, session);
    };
}

void empty_group(const std::string& name, bool deletes, Session& session) {
    World& world = session.world;
    const Groups group = session.group(name);
    if (group == GROUP_ALL) fault("the group all always has every particle");
    for (Particle& particle : world.bed.edit()) particle.groups &= ~group;
    if (!deletes) return;
    const auto is_excluded = [&](const Exclusion& e) {
        return ((e.groups[0] | e.groups[1]) & group) != 0;
    };
    if (std::ranges::count(world.fixes, group, &Fix::group) > 0 ||
        std::ranges::count(world.dumps, group, &Dump::group) > 0 ||
        std::ranges::any_of(world.computes,
                            [&](const auto& c) { return c.second.group == group; }) ||
        std::ranges::any_of(world.exclusions, is_excluded) || is_parent(group, world)) {
        fault("the group {} is in use by a fix, a dump, a compute, an exclusion or a dynamic group",
              name);
    }
    stop_choosing(group, world);
    world.groups.erase(name);
}

Action parse_group(Arguments& arguments) {
    const std::string name = arguments.word("the name");
    if (const bool deletes = arguments.accept("delete"); deletes || arguments.accept("clear")) {
        return std::bind_front(empty_group, name, deletes);
    }
    const auto in_any = [](Groups own, Groups first, Groups others) {
        return (own & (first | others)) != 0;
    };
    const auto in_all = [](Groups own, Groups first, Groups others) {
        return (~own & (first | others)) == 0;
    };
    const auto in_first_only = [](Groups own, Groups first, Groups others) {
        return (own & first) != 0 && (own & others) == 0;
    };
    Selection selection = [](Session& /*session*/, Quantities& /*quantities*/) -> Test {
        return [](const Particle& /*particle*/) { return false; };
    };
    Action other;
    arguments.branch("style",
                     {{"type", [&] { selection = by_number<&Particle::type>(arguments); }},
                      {"id", [&] { selection = by_number<&Particle::id>(arguments); }},
                      {"region", [&] { selection = by_region(arguments); }},
                      {"variable", [&] { selection = by_variable(arguments); }},
                      {"union", [&] { selection = by_groups(arguments, in_any); }},
                      {"intersect", [&] { selection = by_groups(arguments, in_all); }},
                      {"subtract", [&] { selection = by_groups(arguments, in_first_only); }},
                      {"empty", [] {}},
                      {"dynamic", [&] { other = parse_dynamic_group(arguments, name); }},
                      {"static", [&] { other = make_static(name); }}});
    return other ? other : std::bind_front(add_to_group, name, selection);
}

constexpr auto group_table = std::to_array<Command>({{"group", Command::in_box, parse_group}});

}  // namespace

std::span<const Command> group_commands() { return group_table; }

}  // namespace whorl::grains
