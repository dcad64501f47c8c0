// The fixes that measure.
#include <algorithm>

#include "grains/measure/commands.h"
#include "grains/measure/reference.h"
#include "grains/model/attributes.h"

namespace whorl::grains {
namespace {

constexpr std::int64_t longest_period = std::int64_t{1} << 53;

/// Completes a meter, once the session and the fix's group are known.
template <class What>
using Completion = std::function<void(What&, Session&, Groups)>;

template <class What>
FixMaker meter_maker(const std::string& id, const Schedule& schedule, const What& what,
                     const Completion<What>& complete) {
    return [=](Session& session, Groups group) {
        Meter meter{schedule, what};
        meter.schedule.plan(session.world.step);
        remove_meter(session.world, id);
        complete(std::get<What>(meter.what), session, group);
        session.world.measurements.meters.emplace(id, std::move(meter));
        return std::monostate();
    };
}

Schedule parse_interval(Arguments& arguments) {
    return Schedule::each(arguments.integer("the interval", 1, longest_period));
}

Schedule parse_schedule(Arguments& arguments) {
    const Schedule schedule{arguments.integer("Nevery", 1, longest_period),
                            arguments.integer("Nrepeat", 1, longest_period),
                            arguments.integer("Nfreq", 1, longest_period)};
    if (schedule.period % schedule.every != 0 ||
        schedule.repeats > schedule.period / schedule.every)
        arguments.refuse("Nfreq must be a multiple of Nevery, and at least Nevery times Nrepeat");
    return schedule;
}

/// Those that both averages have, and `own`.
void parse_average_keywords(Arguments& arguments, Average& average, Arguments::Branches own) {
    const auto parse_memory = [&] {
        const std::size_t memory = arguments.choice("average", {"running", "one", "window"});
        average.averager.window =
            memory == 2 ? arguments.integer("the window", 1) : static_cast<std::int64_t>(memory);
    };
    const auto title = [&](std::size_t line) {
        return [&, line] { average.titles[line] = arguments.word("the title"); };
    };
    while (!arguments.is_done()) {
        arguments.branch(
            "keyword", own,
            {{"ave", parse_memory},
             {"file", [&] { average.file.name = arguments.word("the file"); }},
             {"overwrite", [&] { average.file.mode = MeterFile::Mode::overwrite; }},
             {"format", [&] { average.format = NumberFormat(arguments.word("the format")); }},
             {"title1", title(0)},
             {"title2", title(1)},
             {"title3", title(2)}});
    }
}

FixMaker parse_time_average(Arguments& arguments, const std::string& id) {
    Schedule schedule = parse_schedule(arguments);
    TimeAverage average;
    average.inputs = {parse_input(arguments, {})};
    while (const auto input = accept_input(arguments)) average.inputs.push_back(*input);
    parse_average_keywords(
        arguments, average,
        {{"mode",
          [&] {
              average.is_of_vectors = arguments.choice("mode", {"scalar", "vector"}) == 1;
          }},
         {"start", [&] { schedule.start = arguments.integer("start", 0, longest_period); }},
         {"off", [&] { average.unaveraged.push_back(arguments.integer("off", 1) - 1); }}});
    if (average.is_of_vectors && std::ranges::any_of(average.inputs, is_variable))
        arguments.refuse("a variable is one number; mode vector takes c_ID and f_ID");
    return meter_maker<TimeAverage>(id, schedule, average,
                                    [id](TimeAverage& made, Session& session, Groups /*group*/) {
                                        check_variables(made.inputs, session);
                                        made.begin(id, session);
                                    });
}

FixMaker parse_chunk_average(Arguments& arguments, const std::string& id) {
    const Schedule schedule = parse_schedule(arguments);
    ChunkAverage average;
    average.compute = arguments.name("the ID of the chunks");
    std::vector<std::string_view> names = attribute_names();
    names.insert(names.begin(), chunk_inputs.begin(), chunk_inputs.end());
    average.inputs = parse_inputs(arguments, names,
                                  {"norm", "ave", "bias", "adof", "cdof", "file", "overwrite",
                                   "format", "title1", "title2", "title3"});
    std::optional<double> freedoms;
    const auto parse_norm = [&] {
        average.norm =
            static_cast<ChunkAverage::Norm>(arguments.choice("norm", {"all", "sample", "none"}));
    };
    parse_average_keywords(arguments, average,
                           {{"norm", parse_norm},
                            {"adof", [&] { freedoms = arguments.real("adof"); }},
                            {"cdof", [&] { average.chunk_freedoms = arguments.real("cdof"); }}});
    const auto complete = [=](ChunkAverage& made, Session& session, Groups group) {
        const auto& groups = session.world.groups;
        const auto is_it = [&](const auto& entry) { return entry.second == group; };
        made.particle_freedoms = freedoms.value_or(session.world.box.dimensions);
        check_variables(made.inputs, session);
        made.begin(id, std::ranges::find_if(groups, is_it)->first, session);
    };
    return meter_maker<ChunkAverage>(id, schedule, average, complete);
}

FixMaker parse_printer(Arguments& arguments, const std::string& id) {
    const Schedule schedule = parse_interval(arguments);
    Printer printer;
    printer.text = arguments.word("the text");
    std::string title = "# Fix print output for fix " + id;
    const auto file = [&](MeterFile::Mode mode) {
        return [&, mode] {
            printer.file.name = arguments.word("the file");
            printer.file.mode = mode;
        };
    };
    arguments.keywords({{"file", file(MeterFile::Mode::replace)},
                        {"append", file(MeterFile::Mode::append)},
                        {"screen", [&] { printer.shows = arguments.yes_or_no("screen"); }},
                        {"title", [&] { title = arguments.word("the title"); }}});
    return meter_maker<Printer>(id, schedule, printer,
                                [title](Printer& made, Session& session, Groups /*group*/) {
                                    made.file.begin(title + '\n', session);
                                });
}

void check_counter(const RegionCounter& counter, Session& session, Groups /*group*/) {
    counter.rehearse(session);
}

FixMaker parse_evaporator(Arguments& arguments, const std::string& id) {
    const Schedule schedule = parse_interval(arguments);
    Evaporator evaporator;
    evaporator.most = arguments.integer("the number", 1);
    evaporator.region = arguments.word("the region");
    evaporator.random = ParkMiller(arguments.integer("the seed", 1, ParkMiller::largest_seed), 30);
    arguments.keywords({{"molecule", [&] { arguments.choice("answer", {"no"}); }}});
    return meter_maker<Evaporator>(id, schedule, evaporator, check_counter);
}

FixMaker parse_flow_counter(Arguments& arguments, const std::string& id) {
    const Schedule schedule = parse_interval(arguments);
    FlowCounter counter;
    counter.region = arguments.word("the region");
    return meter_maker<FlowCounter>(id, schedule, counter, check_counter);
}

}  // namespace

std::vector<Arguments::Branch> meter_styles(Arguments& arguments, const std::string& id,
                                            FixMaker& make) {
    return {{"ave/time", [&] { make = parse_time_average(arguments, id); }},
            {"ave/chunk", [&] { make = parse_chunk_average(arguments, id); }},
            {"print", [&] { make = parse_printer(arguments, id); }},
            {"evaporate", [&] { make = parse_evaporator(arguments, id); }},
            {"flow/region", [&] { make = parse_flow_counter(arguments, id); }}};
}

void remove_meter(World& world, const std::string& id) { world.measurements.meters.erase(id); }

void reschedule_meters(World& world) {
    for (auto& [id, meter] : world.measurements.meters) meter.schedule.plan(world.step);
}

}  // namespace whorl::grains
