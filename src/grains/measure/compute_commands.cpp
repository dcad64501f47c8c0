// The commands that make, change and remove computes.
#include <algorithm>

#include "grains/measure/commands.h"
#include "grains/measure/touching.h"
#include "grains/model/attributes.h"
#include "grains/script/names.h"
#include "grains/script/quantities.h"

namespace whorl::grains {
namespace {

/// Makes a compute, but for its group.
using ComputeMaker = std::function<Compute(Session&)>;

ComputeMaker plain_compute(Compute::Style style, const std::vector<std::string>& words = {}) {
    return [=](Session& /*session*/) { return Compute{.style = style, .words = words}; };
}

/// At least one, up to the end or to `keyword`.
std::vector<std::string> parse_names(Arguments& arguments, Words names,
                                     std::string_view keyword = {}) {
    std::vector<std::string> words;
    do {
        words.emplace_back(names[arguments.choice("value", names)]);
    } while (!arguments.is_done() && arguments.peek() != keyword);
    return words;
}

ComputeMaker parse_reduce(Arguments& arguments, bool has_region) {
    Compute compute{.style = Compute::Style::reduce};
    if (has_region) compute.region = arguments.word("the region");
    Reduction& reduction = compute.reduction;
    reduction.mode = static_cast<Reduction::Mode>(
        arguments.choice("mode", {"sum", "sumsq", "ave", "avesq", "min", "max"}));
    compute.words = parse_inputs(arguments, attribute_names(), {"replace"});
    const auto parse_replace = [&] {
        const std::size_t follower = arguments.integer("the value to replace", 1) - 1;
        reduction.leaders[follower] = arguments.integer("the value that leads", 1) - 1;
        if (!reduction.is_extreme()) arguments.refuse("replace goes with min or max");
    };
    arguments.keywords({{"replace", parse_replace}});
    return [compute](Session& session) {
        Compute made = compute;
        check_variables(made.words, session);
        made.words = Quantities(session).sources().expanded(made.words, Use::particles_or_pairs);
        for (const auto& [follower, leader] : made.reduction.leaders) {
            if (std::max(follower, leader) >= made.words.size())
                fault("compute reduce: replace counts the values, from 1 to {}", made.words.size());
        }
        return made;
    };
}

ComputeMaker parse_stress(Arguments& arguments) {
    arguments.choice("temperature", {"NULL"});
    std::vector<std::string> terms{"ke", "pair"};
    if (!arguments.is_done())
        terms = parse_names(arguments,
                            std::to_array<std::string_view>({"ke", "pair", "virial", "fix"}));
    std::ranges::replace(terms, std::string("virial"), std::string("pair"));
    return plain_compute(Compute::Style::stress_atom, terms);
}

ComputeMaker parse_local(Arguments& arguments, Words names) {
    const std::vector<std::string> words = parse_names(arguments, names, "cutoff");
    arguments.keywords({{"cutoff", [&] { arguments.choice("cutoff", {"radius", "type"}); }}});
    return plain_compute(Compute::Style::pair_local, words);
}

void parse_slicings(Arguments& arguments, int count, Chunking& chunking) {
    for (int n = 0; n < count; ++n) {
        Chunking::Slicing slicing{.axis = arguments.axis(), .from = Chunking::Origin::given};
        if (std::ranges::count(chunking.slicings, slicing.axis, &Chunking::Slicing::axis) > 0)
            arguments.refuse("the bins must run along different axes");
        if (parse_real(arguments.peek())) {
            slicing.origin = arguments.real("the origin");
        } else {
            slicing.from = static_cast<Chunking::Origin>(
                arguments.choice("origin", {"lower", "center", "upper"}));
        }
        slicing.width = arguments.real("the width", positive);
        chunking.slicings.push_back(slicing);
    }
}

/// Round the axis of its slicing, if it has one.
void parse_rings(Arguments& arguments, Chunking& chunking) {
    for (int axis = 0; axis < 3; ++axis) {
        if (chunking.slicings.empty() || chunking.slicings[0].axis != axis)
            chunking.centre[axis] = arguments.real("the centre");
    }
    const double inner = arguments.real("the inner radius", not_negative);
    const double outer = arguments.real("the outer radius", positive);
    if (outer <= inner) arguments.refuse("the outer radius must be above the inner");
    const std::size_t count = arguments.integer("the number of bins", 1, most_chunks);
    chunking.rings = {
        .offset = inner, .width = (outer - inner) / static_cast<double>(count), .count = count};
}

void scale_chunking(Chunking& chunking, const Triple& lengths) {
    for (Chunking::Slicing& slicing : chunking.slicings) {
        slicing.origin *= lengths[slicing.axis];
        slicing.width *= lengths[slicing.axis];
    }
    for (int axis = 0; axis < 3; ++axis) {
        chunking.centre[axis] *= lengths[axis];
        for (std::optional<double>* bound : {&chunking.low[axis], &chunking.high[axis]}) {
            if (*bound) **bound *= lengths[axis];
        }
    }
    if (!chunking.rings) return;
    chunking.rings->offset *= lengths[chunking.radial_axis()];
    chunking.rings->width *= lengths[chunking.radial_axis()];
}

Chunking parse_chunk_style(Arguments& arguments) {
    Chunking chunking;
    const auto bins = [&](int slicings, bool has_rings) {
        return [&, slicings, has_rings] {
            parse_slicings(arguments, slicings, chunking);
            if (has_rings) parse_rings(arguments, chunking);
        };
    };
    arguments.branch("style", {{"bin/1d", bins(1, false)},
                               {"bin/2d", bins(2, false)},
                               {"bin/3d", bins(3, false)},
                               {"bin/cylinder", bins(1, true)},
                               {"bin/sphere", bins(0, true)},
                               {"type", [] {}}});
    return chunking;
}

ComputeMaker parse_chunks(Arguments& arguments) {
    Compute compute{.style = Compute::Style::chunk_atom};
    Chunking& chunking = compute.chunking.emplace(parse_chunk_style(arguments));
    std::size_t units = 1;
    const auto parse_bound = [&] {
        const int axis = arguments.axis();
        const auto bound = [&](std::string_view face) {
            return arguments.accept(face) ? std::nullopt : std::optional(arguments.real("a bound"));
        };
        chunking.low[axis] = bound("lower");
        chunking.high[axis] = bound("upper");
    };
    const auto parse_discard = [&] {
        chunking.discard =
            static_cast<Chunking::Discard>(arguments.choice("answer", {"no", "mixed", "yes"}));
    };
    const auto only = [&](std::string_view word) {
        return [&, word] { arguments.choice("answer", {word}); };
    };
    const auto parse_unit = [&] {
        units = arguments.choice("unit", {"box", "lattice", "reduced"});
    };
    const auto parse_once = [&] {
        chunking.is_laid_once = arguments.choice("answer", {"once", "every"}) == 0;
    };
    arguments.keywords({{"region", [&] { compute.region = arguments.word("the region"); }},
                        {"bound", parse_bound},
                        {"discard", parse_discard},
                        {"units", parse_unit},
                        {"nchunk", parse_once},
                        {"pbc", [&] { chunking.wraps = arguments.yes_or_no("pbc"); }},
                        {"ids", only("every")},
                        {"compress", only("no")},
                        {"limit", only("0")}});
    chunking.is_reduced = units == 2;
    return [compute, units](Session& session) {
        Compute made = compute;
        const World& world = session.world;
        for (const Chunking::Slicing& slicing : made.chunking->slicings) {
            if (world.box.dimensions == 2 && (slicing.axis == 2 || made.chunking->rings))
                fault("compute chunk/atom: in 2D there are no bins along z, and no cylinders");
        }
        scale_chunking(*made.chunking, unit_lengths(session, units == 1));
        if (!session.box_is_unknown())
            static_cast<void>(made.chunking->lay_out(session.box(), world.types));
        return made;
    };
}

ComputeMaker parse_compute_style(Arguments& arguments) {
    using enum Compute::Style;
    ComputeMaker make;
    const auto plain = [&](Compute::Style style) {
        return [&, style] { make = plain_compute(style); };
    };
    const auto parse_properties = [&] {
        make = plain_compute(property_atom, parse_names(arguments, attribute_names()));
    };
    arguments.drop_suffix();
    arguments.branch(
        "style", {{"ke", plain(ke)},
                  {"erotate/sphere", plain(erotate)},
                  {"temp", plain(temp)},
                  {"temp/sphere", plain(temp_sphere)},
                  {"reduce", [&] { make = parse_reduce(arguments, false); }},
                  {"reduce/region", [&] { make = parse_reduce(arguments, true); }},
                  {"property/atom", parse_properties},
                  {"ke/atom", plain(ke_atom)},
                  {"erotate/sphere/atom", plain(erotate_atom)},
                  {"chunk/atom", [&] { make = parse_chunks(arguments); }},
                  {"contact/atom", plain(contact_atom)},
                  {"stress/atom", [&] { make = parse_stress(arguments); }},
                  {"property/local", [&] { make = parse_local(arguments, pair_property_names()); }},
                  {"pair/local", [&] { make = parse_local(arguments, pair_force_names()); }}});
    return make;
}

Action parse_compute(Arguments& arguments) {
    const std::string id = arguments.name("the ID");
    const std::string group = arguments.word("the group");
    return [=, make = parse_compute_style(arguments)](Session& session) {
        if (session.world.computes.contains(id))
            fault("the compute {0} exists; 'uncompute {0}' removes it", id);
        Compute compute = make(session);
        compute.group = session.group(group);
        if (compute.region) static_cast<void>(session.region(*compute.region));
        session.world.computes.emplace(id, std::move(compute));
    };
}

Action parse_compute_modify(Arguments& arguments) {
    const std::string id = arguments.word("the ID");
    std::optional<bool> is_dynamic;
    std::optional<double> extra_freedoms;
    const auto parse_dynamic = [&] { is_dynamic = arguments.yes_or_no("dynamic/dof"); };
    const auto parse_extra = [&] { extra_freedoms = arguments.real("extra/dof"); };
    arguments.keywords({{"dynamic/dof", parse_dynamic},
                        {"dynamic", parse_dynamic},
                        {"extra/dof", parse_extra},
                        {"extra", parse_extra}});
    return [=](Session& session) {
        Compute& compute = named(session.world.computes, id, "compute");
        compute.is_dynamic = is_dynamic.value_or(compute.is_dynamic);
        if (extra_freedoms) compute.extra_freedoms = extra_freedoms;
    };
}

Action parse_uncompute(Arguments& arguments) {
    const std::string id = arguments.word("the ID");
    if (id == "thermo_temp") arguments.refuse("thermo output needs thermo_temp");
    return [=](Session& session) {
        named(session.world.computes, id, "compute");
        session.world.computes.erase(id);
    };
}

constexpr auto compute_table = std::to_array<Command>({
    {"compute", Command::in_box, parse_compute},
    {"compute_modify", Command::aside, parse_compute_modify},
    {"uncompute", Command::aside, parse_uncompute},
});

}  // namespace

std::span<const Command> measure_commands() { return compute_table; }

}  // namespace whorl::grains
