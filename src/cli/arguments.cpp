#include "cli/arguments.h"

#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <string_view>
#include <vector>

#include "cli/duration.h"
#include "cli/peers.h"
#include "core/text.h"
#include "whorl/version.h"

namespace whorl::cli {
namespace {

constexpr const char* main_footer = R"(Examples:
  whorl run clover.in --save final.png
  whorl balls 100
  whorl label edges.txt.gz --save labels.csv
  whorl run --help)";

constexpr const char* link_footer = R"(Examples:
  whorl link peers && PATH=$PWD/peers:$PATH ./job.sh
  whorl link peers lmp_mpi

Called by such a name, Whorl takes that program's arguments, and its own from WHORL_OPTIONS.)";

constexpr const char* run_footer = R"(Examples:
  whorl run clover.in
  whorl run clover.in x_cells=3840 y_cells=3840 --device cuda --json
  whorl run clover.in --out results --save final.h5 --save 'frame_*.png' --every 50
  whorl run in.chute.scaled x=4 y=8 --save bed.png
  whorl run mesh.cfg injection_rate=0.2 random_dead_links=4 --save load.png
  mpirun -n 64 whorl run astaroth.conf --checkpoint-every 10m --time-limit 23h --resume

Exit status: 0 done, 1 the run failed, 2 bad usage or input, 128+n stopped by signal n,
142 stopped by --time-limit.)";

constexpr const char* balls_footer = R"(Examples:
  whorl balls 100
  whorl balls 1000000 --device cuda --precision single
  whorl balls 2000 --periodic all --restitution 0.9 --steps 600 --save clumps.png

A step is a frame of 1/60 s. Without --steps it opens the live view, and runs until q is pressed.)";

constexpr const char* sweep_footer =
    R"(VALUE may be a range, FIRST:LAST:STEP or FIRST:LAST:xFACTOR, or a list, a,b,c.

Examples:
  whorl sweep mesh.cfg routing_function=dor,valiant
  whorl sweep mesh.cfg injection_rate=0.02:0.4:0.02 --seeds 10
  whorl sweep clover.in x_cells=120:960:x2 --plot kinetic_energy

For a network it draws latency against load, and finds the saturation point.)";

constexpr const char* tune_footer = R"(Examples:
  whorl tune clover.in x_cells=3840 y_cells=3840 --budget 30
  whorl tune clover.in --export > shape.h
  whorl tune --list

Later runs of about that size on that device use the result.)";

constexpr const char* show_footer = R"(Examples:
  whorl show final.h5 --field energy --log
  whorl show box.h5 --field uux --slice y=0 --range -0.5:0.5 --save wall.png
  whorl show state_*.h5 --save film.png --save 'frames/*.png'
  whorl show state_*.h5 --view)";

constexpr const char* analyse_footer = R"(Examples:
  whorl analyse state_*.h5 --find 'density > 2 * mean(density)' --save 'clumps_*.png'
  whorl analyse final.h5 --spectrum kinetic --profile z:B.x --histogram lnrho)";

constexpr const char* plan_footer = R"(Examples:
  whorl plan astaroth.conf AC_ngrid=2048,2048,2048 --ranks 64,512,4096 --network torus.cfg
  whorl plan clover.in --weak --ranks 4,64,1024 --network fat_tree.cfg --network link_bandwidth=50)";

constexpr const char* label_footer = R"(Examples:
  whorl label edges.txt.gz --save labels.csv --save sizes.png
  whorl label pairs.csv --header --columns left,right --weight score --min-weight 0.9
  whorl label scan.tif --connectivity 26 --min-size 10 --save labels.npy --regions grains.csv
  whorl label stars.npy --link-length 0.2 --box 100 --periodic all
  producer | whorl label - --stream

Exit status: 0 done, 1 it failed, 2 bad usage or input, 128+n stopped by signal n.)";

/// CLI11 by itself would read 010 as eight, and a number that is too large as the largest.
template <class Integer>
CLI::Validator whole_number(Integer least) {
    const auto normalise = [least](std::string& text) -> std::string {
        const auto value = parse_integer(text);
        if (!value || *value < least || *value > std::numeric_limits<Integer>::max()) {
            return fmt::format("cannot be '{}'; use a whole number from {} up", text, least);
        }
        text = std::to_string(*value);
        return {};
    };
    return {normalise, ""};
}

void add_json_flag(CLI::App& app) {
    app.add_flag("--json")
        ->description("Print the result as one JSON object")
        ->disable_flag_override();
}

void add_input_options(CLI::App& app, RunOptions& options) {
    app.add_option("FILE", options.input,
                   "A CloverLeaf, Astaroth, LAMMPS or BookSim input, or a case")
        ->required()
        ->type_name("");
    app.add_option("OVERRIDES", options.overrides, "Each KEY=VALUE, for a key of the input")
        ->type_name("");
    app.option_defaults()->group("Input");
    app.add_option("--as", options.kind, "The kind of input (default: told by its content)")
        ->type_name("KIND");
}

void add_steps_option(CLI::App& app, RunOptions& options) {
    app.add_option("--steps", options.steps, "End after exactly N steps")
        ->type_name("N")
        ->transform(whole_number<std::int64_t>(0));
}

void add_extent_options(CLI::App& app, RunOptions& options) {
    add_steps_option(app, options);
    app.add_option("--initial", options.initial, "Start from an HDF5 file or .mesh folder")
        ->type_name("FILE");
}

void add_device_choice(CLI::App& app, std::string& device, int& threads) {
    app.option_defaults()->group("Device");
    app.add_option("--device", device,
                   "auto (default), cpu[:avx512|avx2|baseline], cuda[:N] or opencl[:N]")
        ->type_name("NAME");
    app.add_option("--threads", threads, "CPU threads (default: all cores)")
        ->type_name("N")
        ->transform(whole_number(1));
}

void add_device_options(CLI::App& app, RunOptions& options) {
    add_device_choice(app, options.device, options.threads);
    const auto set_precision = [&options](const std::string& word) {
        if (word != "double" && word != "single") {
            throw InputError(
                fmt::format("--precision: cannot be '{}'; use double or single", word));
        }
        options.precision = word == "single" ? Precision::float32 : Precision::float64;
    };
    app.add_option_function<std::string>("--precision", set_precision, "double (default) or single")
        ->type_name("WORD");
}

void add_saving(CLI::App& app, std::filesystem::path& out,
                std::vector<std::filesystem::path>& saves, const std::string& what) {
    app.option_defaults()->group("Output");
    app.add_option("--out", out, "The folder for all output (default: .)")->type_name("DIR");
    app.add_option("--save", saves, what)->type_name("FILE")->allow_extra_args(false);
}

void add_picture_options(CLI::App& app, RunOptions& options) {
    app.add_option("--field", options.field, "The field that pictures show (default: the first)")
        ->type_name("NAME");
    app.add_option("--slice", options.slice, "Their plane of a 3D grid (default: the middle of z)")
        ->type_name("AXIS=INDEX");
    app.add_option("--range", options.range, "The values at the ends of their colour bar")
        ->type_name("LOW:HIGH");
    app.add_flag("--log", options.log, "Colour them by the logarithm");
}

void add_view_options(CLI::App& app, RunOptions& options) {
    app.add_flag("--view", options.view, "Show the run live, in a browser");
    app.add_option("--port", options.port, "The port of that page (default: any free one)")
        ->type_name("N")
        ->transform(whole_number(1));
}

void add_output_options(CLI::App& app, RunCommand& command) {
    RunOptions& options = command.options;
    add_saving(app, options.out, options.saves,
               "Write the final state (.h5), a picture (.png), or particles or link loads (.csv)");
    app.add_option("--every", options.every,
                   "Analyse every N steps, and save where FILE has * for the step")
        ->type_name("N")
        ->transform(whole_number<std::int64_t>(1));
    add_picture_options(app, options);
    add_view_options(app, options);
    add_json_flag(app);
    app.add_flag("--quiet", command.quiet, "Show no progress bar");
}

void add_sweep_options(CLI::App& app, SweepCommand& command) {
    runner::SweepOptions& options = command.options;
    add_input_options(app, options.run);
    add_steps_option(app, options.run);
    app.add_option("--seeds", options.seeds,
                   "Repeat each run of a network with N seeds (default: 5)")
        ->type_name("N")
        ->transform(whole_number(1));
    add_device_options(app, options.run);
    add_saving(app, options.run.out, options.run.saves,
               "Name the table (default: sweep.csv) or the plot (sweep.png)");
    app.add_option("--plot", options.column, "The column of the table to plot")->type_name("NAME");
    add_json_flag(app);
    app.add_flag("--quiet", command.quiet, "Show no progress");
}

void add_tune_options(CLI::App& app, TuneCommand& command) {
    runner::TuneOptions& options = command.options;
    add_input_options(app, options.run);
    add_device_options(app, options.run);
    const auto set_budget = [&options](const std::string& word) {
        options.seconds = parse_real(word).value_or(0);
        if (options.seconds > 0 && std::isfinite(options.seconds)) return;
        throw InputError(fmt::format("--budget: cannot be '{}'; use seconds above 0", word));
    };
    const auto lift_budget = [&options] {
        options.seconds = std::numeric_limits<double>::infinity();
    };
    app.option_defaults()->group("Search");
    CLI::Option* budget = app.add_option_function<std::string>("--budget", set_budget,
                                                               "How long to search (default: 10)")
                              ->type_name("SECONDS");
    app.add_flag_callback("--exhaustive", lift_budget, "Try every candidate")->excludes(budget);
    app.option_defaults()->group("Output");
    app.add_flag("--export", options.as_defines,
                 "Print the stored result as #defines; search only if there is none");
    app.add_flag("--list", command.list, "List the stored results");
    add_json_flag(app);
    app.get_option("FILE")->required(false);
    app.callback([&app, &command] {
        const bool list_is_alone =
            app.parse_order().size() == app.count("--list") + app.count("--json");
        if (command.list ? list_is_alone : !command.options.run.input.empty()) return;
        throw InputError("name a FILE, or --list alone; see whorl tune --help");
    });
}

/// An option whose one word goes to `take`. An empty word would pass for no option at all.
CLI::Option* add_word(CLI::App& app, const std::string& name, const std::string& placeholder,
                      const std::string& help,
                      const std::function<void(const std::string&)>& take) {
    const auto take_checked = [name, take](const std::string& word) {
        if (word.empty()) throw InputError(fmt::format("{}: cannot be empty", name));
        take(word);
    };
    return app.add_option_function<std::string>(name, take_checked, help)->type_name(placeholder);
}

template <class Text>
auto store_in(Text& text) {
    return [&text](const std::string& word) { text = word; };
}

double real_for(std::string_view option, std::string_view word) {
    const std::optional<double> value = parse_real(trimmed(word));
    if (value && !std::isnan(*value)) return *value;
    throw InputError(fmt::format("{}: cannot be '{}'; use a number such as 0.5", option, word));
}

void add_real(CLI::App& app, const std::string& name, std::optional<double>& value,
              const std::string& help) {
    add_word(app, name, "X", help,
             [name, &value](const std::string& word) { value = real_for(name, word); });
}

void add_count(CLI::App& app, const std::string& name, std::optional<std::uint64_t>& count,
               const std::string& help) {
    add_word(app, name, "N", help, [&count](const std::string& word) {
        count = parse_integer(word);
    })->transform(whole_number<std::int64_t>(1));
}

void add_checkpoint_options(CLI::App& app, RunOptions& options) {
    const auto set_interval = [&options](const std::string& word) {
        options.checkpoint_steps = parse_integer(word).value_or(0);
        options.checkpoint_seconds = parse_duration(word).value_or(0);
        if (options.checkpoint_steps > 0 || options.checkpoint_seconds > 0) return;
        throw InputError(
            fmt::format("--checkpoint-every: cannot be '{}'; use a number of steps "
                        "from 1 up, or a time such as 90s, 10m or 2h",
                        word));
    };
    const auto set_limit = [&options](const std::string& word) {
        options.time_limit = parse_duration(word).value_or(0);
        if (options.time_limit > 0) return;
        throw InputError(fmt::format(
            "--time-limit: cannot be '{}'; use a time such as 90s, 50m, 23h30m or 23:30:00", word));
    };
    app.option_defaults()->group("Long runs");
    add_word(app, "--checkpoint-every", "N", "Keep a checkpoint, every N steps or such as 10m",
             set_interval);
    app.add_flag("--resume", options.resume, "Go on from the checkpoint, if there is one");
    add_word(app, "--time-limit", "TIME", "Write a checkpoint and exit after so long", set_limit);
    options.checkpoint_on_stop = true;
}

void add_analysis_options(CLI::App& app, Analysis& options) {
    app.option_defaults()->group("Analysis");
    add_word(app, "--find", "CONDITION",
             "Follow the structures of the cells or particles that meet it",
             store_in(options.find));
    app.add_option("--connectivity", options.connectivity,
                   "4 (default) or 8 in 2D; 6 (default), 18 or 26 in 3D")
        ->type_name("N")
        ->transform(whole_number(1));
    add_word(app, "--link", "CONDITION", "Join only the pairs of particles that meet it",
             store_in(options.link));
    add_word(app, "--link-length", "X", "Pair the particles within X (default: those that touch)",
             [&options](const std::string& word) {
                 options.link_length = real_for("--link-length", word);
                 if (options.link_length <= 0)
                     throw InputError("--link-length: it must be above 0");
             });
    app.add_option("--min-size", options.min_size,
                   "Leave out structures of fewer cells or particles")
        ->type_name("N")
        ->transform(whole_number<std::int64_t>(1));
    add_word(app, "--weight", "FORMULA", "What adds up to a mass (default: the density)",
             store_in(options.weight));
    add_word(app, "--peak", "FORMULA", "Whose maximum is told (default: what --find compares)",
             store_in(options.peak));
    const auto add_list = [&](const char* name, const char* placeholder,
                              std::vector<std::string>& list, const char* help) {
        app.add_option(name, list, help)->type_name(placeholder)->allow_extra_args(false);
    };
    add_list("--spectrum", "FORMULA", options.spectra,
             "Its power by shells; for MHD also kinetic, magnetic and their _helicity");
    add_list("--profile", "AXES:FORMULA", options.profiles,
             "Its mean over planes (z:) or lines (xy:)");
    add_list("--histogram", "FORMULA", options.histograms,
             "Its values by bins; LOW:HIGH:BINS: may come first");
}

void add_analyse_options(CLI::App& app, AnalyseCommand& command) {
    RunOptions& options = command.options;
    app.add_option("FILE", command.files, "States that --save has written (.h5)")
        ->required()
        ->type_name("");
    add_analysis_options(app, options.analysis);
    add_device_choice(app, options.device, options.threads);
    add_saving(app, options.out, options.saves,
               "Write the last state with its labels (.h5, .png, .csv); with * for the step, each");
    add_picture_options(app, options);
    add_json_flag(app);
    app.add_flag("--quiet", command.quiet, "Show no progress");
}

void add_plan_options(CLI::App& app, PlanCommand& command) {
    plan::PlanOptions& options = command.options;
    add_input_options(app, options.run);
    app.option_defaults()->group("Machine");
    add_word(app, "--ranks", "N,N,...", "The numbers of ranks to predict",
             [&options](const std::string& list) {
                 for (const std::string_view word : split(list, ',')) {
                     const std::int64_t ranks = parse_integer(trimmed(word)).value_or(0);
                     if (ranks < 1 || ranks > INT_MAX)
                         throw InputError(fmt::format(
                             "--ranks: cannot be '{}'; use whole numbers from 1 up, between commas",
                             word));
                     options.ranks.push_back(static_cast<int>(ranks));
                 }
             })
        ->required();
    app.add_option("--network", options.network,
                   "A BookSim configuration; given again, KEY=VALUE for it")
        ->type_name("FILE")
        ->allow_extra_args(false)
        ->required();
    app.add_flag("--weak", options.is_weak, "The input's grid is the block of each rank");
    add_word(app, "--decomposition", "XxYxZ", "This one, in place of the best",
             store_in(options.decomposition));
    add_word(app, "--cell-ns", "X", "A cell-step's nanoseconds (default: measured on a block)",
             [&options](const std::string& word) {
                 const double nanoseconds =
                     options.cell_nanoseconds.emplace(real_for("--cell-ns", word));
                 if (nanoseconds < 1e-9 || nanoseconds > 1e9)
                     throw InputError("--cell-ns: it must be from 1e-9 to 1e9");
             });
    app.add_option("--flits", options.flits, "That a node's halo is cut into (default: 1000)")
        ->type_name("N")
        ->transform(whole_number(1));
    add_device_options(app, options.run);
    add_saving(app, options.run.out, options.run.saves, "Name the plot (default: plan.png)");
    add_json_flag(app);
    app.add_flag("--quiet", command.quiet, "Show no progress");
}

void add_table_options(CLI::App& app, LabelOptions& options) {
    app.option_defaults()->group("Tables");
    CLI::Option* header = app.add_flag_callback(
        "--header", [&options] { options.header = true; }, "The first row names the columns");
    app.add_flag_callback(
           "--no-header", [&options] { options.header = false; }, "It is an edge")
        ->excludes(header);
    add_word(app, "--columns", "A,B", "The ids' columns, by name or from 1 (default: 1,2)",
             [&options](const std::string& list) {
                 for (const auto name : split(list, ','))
                     options.columns.emplace_back(trimmed(name));
             });
    add_word(app, "--weight", "COLUMN", "The column that the limits test (default: 3)",
             store_in(options.weight));
    add_real(app, "--min-weight", options.min_weight, "A row below X joins nothing");
    add_real(app, "--max-weight", options.max_weight, "A row above X joins nothing");
}

void add_array_options(CLI::App& app, LabelOptions& options) {
    app.option_defaults()->group("Masks and points");
    add_word(app, "--dataset", "PATH", "The array in an HDF5 file", store_in(options.dataset));
    add_word(app, "--periodic", "AXES", "all, or axes from 0 such as 0,2",
             store_in(options.periodic));
    app.add_option("--connectivity", options.connectivity,
                   "4 (default) or 8 in 2D; 6 (default), 18 or 26 in 3D")
        ->type_name("N")
        ->transform(whole_number(1));
    app.add_flag("--binary", options.binary, "Join all cells but 0, not just equal ones");
    add_real(app, "--threshold", options.threshold, "Join the cells above X");
    add_real(app, "--link-length", options.link_length, "The rows are points; join those within X");
    add_word(app, "--box", "SIZE", "Of periodic points: one size, or X,Y,Z",
             [&options](const std::string& list) {
                 for (const auto size : split(list, ','))
                     options.box.push_back(real_for("--box", size));
             });
}

void add_label_options(CLI::App& app, LabelCommand& command) {
    LabelOptions& options = command.options;
    add_word(app, "FILE", "", "A graph, a mask or points; - for standard input",
             store_in(options.input))
        ->required();
    app.option_defaults()->group("Input");
    add_word(app, "--as", "FORMAT", "The format (default: told by the file)",
             store_in(options.format));
    app.add_flag("--stream", options.stream, "FILE has batches of insertions and queries");
    add_table_options(app, options);
    add_array_options(app, options);

    app.option_defaults()->group("Components");
    add_count(app, "--min-size", options.min_size, "Drop those with fewer than N members");
    add_count(app, "--keep-largest", options.keep_largest, "Drop all but the N largest");
    add_word(app, "--algorithm", "NAME", "For graphs, such as csr+kout+rem+split",
             store_in(options.algorithm));
    app.add_flag("--verify", options.verify, "Check the result by an independent search");
    add_device_choice(app, options.device, options.threads);

    add_saving(app, options.out, options.saves,
               "Write the labels (.npy, .csv, .txt) or plot the sizes (.png)");
    add_word(app, "--forest", "FILE", "Write a spanning forest (.csv, .txt, .el, .mtx)",
             store_in(options.forest));
    add_word(app, "--largest-edges", "FILE", "Write the edges of the largest component, likewise",
             store_in(options.largest_edges));
    add_word(app, "--regions", "FILE", "Write a mask's sizes, centroids and boxes (.csv, .txt)",
             store_in(options.regions));
    add_json_flag(app);
    app.add_flag("--quiet", command.quiet, "Show no progress");
}

void add_show_options(CLI::App& app, ShowCommand& command) {
    runner::ShowOptions& options = command.options;
    app.add_option("FILE", options.files, "States that --save has written (.h5)")
        ->required()
        ->type_name("");
    add_saving(app, options.run.out, options.run.saves,
               "The picture or animation (default: FILE.png); with * for the step, a picture each");
    add_picture_options(app, options.run);
    app.add_option("--fps", options.frames_per_second, "Frames per second (default: 10)")
        ->type_name("N")
        ->transform(whole_number(1));
    add_view_options(app, options.run);
    add_json_flag(app);
    app.add_flag("--quiet", command.quiet, "Show no progress");
}

void add_balls_options(CLI::App& app, RunCommand& command) {
    RunOptions& options = command.options;
    options.kind = "balls";
    const auto add = [&](const std::string& name, const char* placeholder, const char* help) {
        const std::string key = name == "N" ? "count=" : name.substr(2) + '=';
        add_word(app, name, placeholder, help, [key, &options](const std::string& word) {
            options.overrides.push_back(key + word);
        });
    };
    add("N", "", "How many (default: 3)");
    app.option_defaults()->group("Scene");
    add("--seed", "N", "Of sizes, places, speeds and colours (default: 1)");
    add("--radius", "R[:R]", "In a box from -1 to 1 (default: 0.05:0.15, less for many)");
    add("--gravity", "G", "Downwards (default: 9.81, less for smaller balls)");
    add("--restitution", "E", "From 0 to 1 (default)");
    add("--periodic", "SIDES", "x, y or all, in place of walls");
    add("--model", "NAME", "impulses (default), or frames for the original program's rule");
    add_word(app, "--initial", "FILE", "Start from a table of r,x,y,vx,vy, or a saved .h5",
             store_in(options.initial));
    add_steps_option(app, options);
    add_device_options(app, options);
    add_output_options(app, command);
    add_analysis_options(app, options.analysis);
    add_checkpoint_options(app, options);
    app.callback([&options] {
        options.view |= !options.steps;
        // Ctrl-C is the usual end of a run without one.
        options.checkpoint_on_stop = options.steps.has_value();
    });
}

/// The commands and long options that `app` takes.
std::vector<std::string> vocabulary(const CLI::App& app) {
    std::vector<std::string> words;
    for (const CLI::App* command : app.get_subcommands({})) words.push_back(command->get_name());
    for (const CLI::Option* option : app.get_options()) {
        for (const std::string& name : option->get_lnames()) words.push_back("--" + name);
    }
    return words;
}

std::string usage_error(const CLI::App& app, const CLI::ParseError& error) {
    const std::vector<CLI::App*> chosen = app.get_subcommands();
    const CLI::App& scope = chosen.empty() ? app : *chosen.front();
    const std::string help =
        chosen.empty() ? "whorl --help" : "whorl " + scope.get_name() + " --help";

    const std::vector<std::string> unknown = app.remaining(true);
    if (unknown.empty()) return fmt::format("{}; see {}", error.what(), help);
    const std::vector<std::string> words = vocabulary(scope);
    const std::vector<std::string_view> known(words.begin(), words.end());
    return fmt::format("{}: not expected here{}; see {}", unknown.front(),
                       suggestion(unknown.front(), known), help);
}

Command parse_own(Arguments arguments) {
    CLI::App app("Whorl runs simulations and finds connected components, on CPUs and GPUs.",
                 "whorl");
    app.set_version_flag("--version", fmt::format("whorl {}", version()));
    app.get_formatter()->column_width(24);
    app.require_subcommand(1);
    app.footer(main_footer);

    RunCommand command;
    CLI::App& run = *app.add_subcommand("run", "Run an input file")->footer(run_footer);
    add_input_options(run, command.options);
    add_extent_options(run, command.options);
    add_device_options(run, command.options);
    run.add_option("--tuning", command.options.tuning,
                   "auto (default), off, or a configuration: NAME=VALUE,NAME=VALUE")
        ->type_name("WHICH");
    add_output_options(run, command);
    add_analysis_options(run, command.options.analysis);
    add_checkpoint_options(run, command.options);
    add_word(run, "--decomposition", "XxYxZ", "Under mpirun, the ranks along each axis",
             store_in(command.decomposition));
    RunCommand bouncing;
    CLI::App& balls = *app.add_subcommand("balls", "Bounce balls in a box");
    add_balls_options(*balls.footer(balls_footer), bouncing);
    SweepCommand sweeping;
    CLI::App& sweep = *app.add_subcommand(
        "sweep", "Run an input over ranges of its keys, into a table and a plot");
    add_sweep_options(*sweep.footer(sweep_footer), sweeping);
    TuneCommand tuning;
    CLI::App& tune = *app.add_subcommand("tune", "Fit an input's kernels to a device");
    add_tune_options(*tune.footer(tune_footer), tuning);
    LabelCommand labelling;
    CLI::App& label =
        *app.add_subcommand("label", "Find the components of a graph, a mask or points");
    add_label_options(*label.footer(label_footer), labelling);
    ShowCommand showing;
    CLI::App& show = *app.add_subcommand("show", "Draw saved states, as pictures or an animation");
    add_show_options(*show.footer(show_footer), showing);
    AnalyseCommand analysing;
    CLI::App& analyse =
        *app.add_subcommand("analyse", "Find structures, spectra and profiles in saved states")
             ->alias("analyze");
    add_analyse_options(*analyse.footer(analyse_footer), analysing);
    PlanCommand planning;
    CLI::App& plan =
        *app.add_subcommand("plan", "Predict a run on many ranks of a simulated network");
    add_plan_options(*plan.footer(plan_footer), planning);
    LinkCommand linking;
    CLI::App& link =
        *app.add_subcommand("link", "Stand in for clover_leaf, booksim, lmp and ac_run_mpi");
    add_word(*link.footer(link_footer), "DIR", "", "The folder for the links",
             store_in(linking.folder))
        ->required();
    link.add_option("NAME", linking.names, "Of the links (default: all four)")->type_name("");
    add_json_flag(*app.add_subcommand("devices", "List what --device can name")
                       ->footer("Example:\n  whorl devices --json"));

    if (arguments.size() < 2) throw InputError(app.help() + "Name a command.");
    try {
        app.parse(static_cast<int>(arguments.size()), arguments.data());
    } catch (const CLI::CallForHelp&) {
        return ShowText{app.help()};
    } catch (const CLI::CallForVersion&) {
        return ShowText{app.version() + '\n'};
    } catch (const CLI::ParseError& error) {
        throw InputError(usage_error(app, error));
    }
    if (run.parsed()) return command;
    if (balls.parsed()) return bouncing;
    if (sweep.parsed()) return sweeping;
    if (tune.parsed()) return tuning;
    if (label.parsed()) return labelling;
    if (show.parsed()) return showing;
    if (analyse.parsed()) return analysing;
    if (plan.parsed()) return planning;
    if (link.parsed()) return linking;
    return DevicesCommand{};
}

Command parse_translated(const Translation& translation) {
    if (!translation.help.empty()) {
        return ShowText{
            fmt::format("Whorl {}, as\n  {}\nWHORL_OPTIONS holds options of `whorl run`.\n",
                        version(), translation.help)};
    }
    const std::vector<std::string> options = own_options();
    std::vector<const char*> words{"whorl", "run"};
    for (const auto* part : {&translation.words, &options}) {
        for (const std::string& word : *part) words.push_back(word.c_str());
    }
    Command command = parse_own(words);
    if (auto* run = std::get_if<RunCommand>(&command)) {
        std::vector<std::string>& overrides = run->options.overrides;
        overrides.insert(overrides.begin(), translation.overrides.begin(),
                         translation.overrides.end());
        run->screen = translation.screen;
    }
    return command;
}

}  // namespace

Command parse(Arguments arguments) {
    return is_peer(arguments) ? parse_translated(translate(arguments)) : parse_own(arguments);
}

bool wants_json(Arguments arguments) {
    return std::ranges::count(arguments, std::string_view("--json")) > 0 ||
           (is_peer(arguments) && std::ranges::count(own_options(), "--json") > 0);
}

}  // namespace whorl::cli
