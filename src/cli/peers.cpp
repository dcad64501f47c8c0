#include "cli/peers.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <string_view>
#include <utility>

#include "cli/launcher.h"
#include "core/environment.h"
#include "core/file.h"
#include "core/text.h"

namespace whorl::cli {
namespace {

namespace fs = std::filesystem;

/// A command line, from left to right.
class PeerWords {
public:
    explicit PeerWords(Arguments arguments) : words_(arguments.begin() + 1, arguments.end()) {}

    [[nodiscard]] bool empty() const { return next_ == words_.size(); }
    std::string take() { return words_[next_++]; }
    std::string take_value(const std::string& option) {
        if (empty()) throw InputError(fmt::format("{}: a value must follow", option));
        return take();
    }
    /// Up to the next option. A negative number is none.
    std::vector<std::string> take_values() {
        const auto is_option = [](const std::string& word) {
            return word.starts_with('-') && !parse_real(word);
        };
        std::vector<std::string> values;
        while (!empty() && !is_option(words_[next_])) values.push_back(take());
        return values;
    }

private:
    std::vector<std::string> words_;
    std::size_t next_ = 0;
};

bool is_any_of(std::string_view word, std::initializer_list<std::string_view> names) {
    return std::ranges::count(names, word) > 0;
}

/// A file's name that cannot pass for an option.
std::string as_path(const std::string& name) { return name.starts_with('-') ? "./" + name : name; }

Translation from_clover_leaf(PeerWords words) {
    Translation result{{"clover.in", "--as", "hydro"}};
    while (!words.empty()) result.words.push_back(words.take());
    return result;
}

Translation from_booksim(PeerWords words) {
    Translation result{{"--as", "network"}};
    bool has_file = false;
    while (!words.empty()) {
        const std::string word = words.take();
        if (word.starts_with('-')) continue;
        const bool is_input = word.find('=') == std::string::npos && !std::exchange(has_file, true);
        if (is_input) result.words.push_back(word);
        // It wins over keys that stand before it.
        if (!is_input || !result.overrides.empty()) result.overrides.push_back(word);
    }
    if (!has_file) throw InputError("name a configuration: booksim FILE... [KEY=VALUE...]");
    return result;
}

void add_variable(PeerWords& words, const std::string& option, Translation& result) {
    const std::string name = words.take_value(option);
    const auto is_letter = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
    if (name.empty() || !std::ranges::all_of(name, is_letter))
        throw InputError(fmt::format("{} {}: a name has only letters, digits and _", option, name));
    const std::string first = words.take_value(option + ' ' + name);
    const std::vector<std::string> more = words.take_values();
    // As in a script, the first definition holds.
    const auto defines_it = [&](const std::string& given) { return given.starts_with(name + '='); };
    if (std::ranges::any_of(result.overrides, defines_it)) return;
    result.overrides.push_back(fmt::format("{}={}", name, first));
    for (const std::string& value : more)
        result.overrides.push_back(fmt::format("{}+={}", name, value));
}

Translation from_lmp(PeerWords words) {
    Translation result{{"/dev/stdin", "--as", "grains"}};
    while (!words.empty()) {
        const std::string option = words.take();
        if (is_any_of(option, {"-in", "-i"})) {
            result.words.front() = as_path(words.take_value(option));
        } else if (is_any_of(option, {"-var", "-v"})) {
            add_variable(words, option, result);
        } else if (is_any_of(option, {"-log", "-l"})) {
            result.overrides.push_back("-log=" + words.take_value(option));
        } else if (is_any_of(option, {"-screen", "-sc"})) {
            result.screen = words.take_value(option);
        } else if (is_any_of(option, {"-echo", "-e"})) {
            const std::string style = words.take_value(option);
            if (!is_any_of(style, {"none", "screen", "log", "both"}))
                throw InputError(fmt::format("{}: cannot be '{}'; use none, screen, log or both",
                                             option, style));
            result.overrides.push_back("-echo=" + style);
        } else if (is_any_of(option, {"-help", "-h"})) {
            result.help =
                "lmp [-in FILE] [-var NAME VALUE...] [-log FILE|none] [-screen FILE|none] [-echo "
                "STYLE]";
        } else if (is_any_of(option, {"-kokkos", "-k", "-package", "-pk", "-suffix", "-sf", "-cite",
                                      "-c", "-nocite", "-nc", "-nonbuf", "-nb"})) {
            words.take_values();
        } else {
            throw InputError(
                fmt::format("{}: not supported; use -in, -var, -log, -screen or -echo", option));
        }
    }
    return result;
}

Translation from_ac_run_mpi(PeerWords words) {
    std::string conf;
    Translation start{};
    while (!words.empty()) {
        const std::string word = words.take();
        // As getopt has it: --name=VALUE and -nVALUE.
        const bool is_long = word.starts_with("--");
        const std::string option = word.substr(0, is_long ? word.find('=') : 2);
        const auto value = [&] {
            return option == word ? words.take_value(option)
                                  : word.substr(option.size() + (is_long ? 1 : 0));
        };
        if (is_any_of(option, {"--config", "-c"})) {
            conf = as_path(value());
        } else if (is_any_of(option, {"--run-init-kernel", "-k"})) {
            start = {.words = {}, .overrides = {"init=" + value(), "AC_start_step=0"}};
        } else if (is_any_of(option, {"--from-snapshot", "-s"})) {
            start = {{"--initial", as_path(value())}};
        } else if (is_any_of(option, {"--help", "-h"})) {
            return {
                .words = {},
                .help = "ac_run_mpi --config FILE (--run-init-kernel NAME | --from-snapshot DIR)"};
        } else {
            throw InputError(fmt::format(
                "{}: not supported; use --config, and --run-init-kernel or --from-snapshot", word));
        }
    }
    if (conf.empty()) throw InputError("name the conf with --config FILE");
    if (start.words.empty() && start.overrides.empty())
        throw InputError(
            "name the start with --run-init-kernel NAME, such as randomize, or --from-snapshot "
            "DIR");
    start.words.insert(start.words.begin(), {conf, "--as", "mhd"});
    return start;
}

struct Peer {
    std::string_view name;
    Translation (*translate)(PeerWords);
};

constexpr std::array peers{Peer{"clover_leaf", from_clover_leaf}, Peer{"booksim", from_booksim},
                           Peer{"lmp", from_lmp}, Peer{"ac_run_mpi", from_ac_run_mpi}};

/// LAMMPS's builds add their machine, as in lmp_mpi.
const Peer* peer_named(const fs::path& program) {
    const std::string name = program.filename();
    const auto* peer =
        std::ranges::find(peers, name.starts_with("lmp_") ? "lmp" : name, &Peer::name);
    return peer == peers.end() ? nullptr : peer;
}

}  // namespace

bool is_peer(Arguments arguments) {
    return !arguments.empty() && peer_named(arguments[0]) != nullptr;
}

Translation translate(Arguments arguments) {
    return peer_named(arguments[0])->translate(PeerWords(arguments));
}

std::vector<std::string> own_options() {
    const char* text = std::getenv("WHORL_OPTIONS");
    std::vector<std::string> words;
    bool is_in_word = false;
    char quote = 0;
    for (const char letter : std::string_view(text == nullptr ? "" : text)) {
        if (quote == 0 && std::isspace(static_cast<unsigned char>(letter)) != 0) {
            is_in_word = false;
            continue;
        }
        if (!std::exchange(is_in_word, true)) words.emplace_back();
        if (quote == 0 && (letter == '"' || letter == '\'')) {
            quote = letter;
        } else if (letter == quote) {
            quote = 0;
        } else {
            words.back() += letter;
        }
    }
    return words;
}

std::vector<fs::path> make_links(const fs::path& folder, std::vector<std::string> names) {
    const auto known = column_of(peers, &Peer::name);
    if (names.empty()) names.assign(known.begin(), known.end());
    const fs::path program = fs::read_symlink(own_program);
    std::vector<fs::path> links;
    std::error_code cause;
    for (const std::string& name : names) {
        if (peer_named(name) == nullptr || name.find('/') != std::string::npos) {
            throw InputError(fmt::format("{}: not the name of a peer{}; use {}", name,
                                         suggestion(name, known), alternatives(known)));
        }
        const fs::path& link = links.emplace_back(folder / name);
        if (fs::exists(fs::symlink_status(link, cause)) && !fs::equivalent(link, program, cause))
            throw InputError(fmt::format(
                "{}: this name is taken; remove that, or choose another folder", link.string()));
    }
    make_folder(folder);
    for (const fs::path& link : links) {
        if (!fs::exists(link, cause)) fs::create_symlink(program, link, cause);
        if (cause) fail_to_write(link, cause);
    }
    return links;
}

}  // namespace whorl::cli
