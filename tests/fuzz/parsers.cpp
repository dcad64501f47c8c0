#include "fuzz/parsers.h"

#include <unistd.h>

#include <array>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "balls/initial.h"
#include "cli/arguments.h"
#include "components/algorithm.h"
#include "core/text.h"
#include "equations/case.h"
#include "grains/script.h"
#include "graphs/reader.h"
#include "grid/decomposition.h"
#include "hydro/deck.h"
#include "io/array_file.h"
#include "io/stl.h"
#include "mhd/conf.h"
#include "mhd/mesh_folder.h"
#include "network/simulation.h"
#include "network/topologies/anynet_file.h"
#include "network/traffic/trace.h"
#include "run/input.h"
#include "run/picture_options.h"
#include "run/stream_reader.h"
#include "run/sweep_axes.h"

namespace whorl::fuzz {
namespace {

namespace fs = std::filesystem;

class Folder {
public:
    Folder() { fs::create_directory(path_); }
    Folder(const Folder&) = delete;
    Folder& operator=(const Folder&) = delete;
    ~Folder() { fs::remove_all(path_); }

    [[nodiscard]] fs::path put(std::string_view name, std::string_view bytes) const {
        std::ofstream(path_ / name, std::ios::binary) << bytes;
        return path_ / name;
    }

private:
    fs::path path_ = fs::temp_directory_path() / ("whorl-fuzz-" + std::to_string(getpid()));
};

fs::path file_of(std::string_view bytes, std::string_view name = "input") {
    static const Folder folder;
    return folder.put(name, bytes);
}

void unheard(const std::string& /*warning*/) {}

template <auto Recognises, auto Read>
void as_input(std::string_view bytes) {
    RunOptions options;
    options.input = file_of(bytes);
    options.stop = [] { return true; };  // A script may ask for any amount of work.
    const Input input = runner::read_input(options);
    static_cast<void>(Recognises(input.text));
    Read(input, unheard);
}

/// The first line has what `--as` would, and then a letter for each further option.
void as_graph(std::string_view bytes) {
    const std::string_view first = bytes.substr(0, bytes.find('\n'));
    const std::vector<std::string_view> words = split(first, ' ');
    const auto has = [&](char letter) {
        return words.size() > 1 && words[1].find(letter) != std::string_view::npos;
    };
    graphs::ReadOptions options;
    if (std::ranges::count(graphs::format_names(), words[0]) > 0) options.format = words[0];
    if (has('h') || has('n')) options.header = has('h');
    if (has('c')) options.columns = {"2", has('h') ? "a" : "3"};
    if (has('w')) options.min_weight = 0.5;
    if (has('p')) options.piece_bytes = 64;
    io::Source source(file_of(bytes.substr(std::min(first.size() + 1, bytes.size()))));
    graphs::read_graph(source, options, [](std::span<const Edge> edges, std::size_t slots) {
        for (const Edge edge : edges) {
            if (std::max(edge.from, edge.to) >= slots)
                throw std::logic_error("an edge has no slot");
        }
    });
}

void as_stream(std::string_view bytes) {
    io::Source source(file_of(bytes));
    runner::StreamReader reader(source, [] {});
    while (reader.next()) {
    }
}

void as_npy(std::string_view bytes) {
    io::Source source(file_of(bytes));
    io::read_array(source, io::ArrayFormat::npy, {});
}

/// Two small formats of BookSim's share a parser of lines.
void as_network_list(std::string_view bytes) {
    if (bytes.starts_with("router")) {
        network::read_anynet_file(file_of(bytes));
    } else {
        network::read_trace(file_of(bytes), 64);
    }
}

/// A line is an argument, and the first the program's name.
void as_arguments(std::string_view bytes) {
    const std::vector<std::string_view> lines = split(bytes, '\n');
    const std::vector<std::string> words(lines.begin(), lines.end());
    std::vector<const char*> arguments(words.size());
    std::ranges::transform(words, arguments.begin(), &std::string::c_str);
    const cli::Command command = cli::parse(arguments);
    if (const auto* run = std::get_if<cli::RunCommand>(&command)) {
        runner::style_of(run->options, Mesh(3, {.cells = 8}), {{"density"}});
        if (!run->decomposition.empty()) grid::parse_decomposition(run->decomposition, 6);
    } else if (const auto* label = std::get_if<cli::LabelCommand>(&command)) {
        if (!label->options.algorithm.empty())
            components::parse_algorithm(label->options.algorithm);
    } else if (const auto* sweep = std::get_if<cli::SweepCommand>(&command)) {
        std::vector<Override> overrides;
        for (const std::string& value : sweep->options.run.overrides)
            overrides.push_back({std::to_string(overrides.size()), value});
        runner::axes_of(overrides);
    }
}

constexpr auto all_parsers = std::to_array<Parser>({
    {"deck", as_input<hydro::looks_like_deck, hydro::read_deck>},
    {"conf", as_input<mhd::looks_like_conf, mhd::read_conf>},
    {"case", as_input<equations::looks_like_case, equations::read_case>},
    {"script", as_input<grains::looks_like_script, grains::read_script>},
    {"network", as_input<network::looks_like_config, network::prepare>},
    {"data", [](std::string_view bytes) { read_grain_data(file_of(bytes)); }},
    {"stl", [](std::string_view bytes) { io::read_stl(file_of(bytes)); }},
    {"snapshots",
     [](std::string_view bytes) {
         mhd::last_epoch(file_of(bytes, mhd::index_name).parent_path());
     }},
    {"balls", [](std::string_view bytes) { balls::read_discs(file_of(bytes), {}, unheard); }},
    {"lists", as_network_list},
    {"graph", as_graph},
    {"stream", as_stream},
    {"npy", as_npy},
    {"arguments", as_arguments},
});

}  // namespace

std::span<const Parser> parsers() { return all_parsers; }

bool feed(const Parser& parser, std::string_view bytes) try {
    parser.read(bytes);
    return true;
} catch (const Error&) {
    return false;
}

}  // namespace whorl::fuzz
