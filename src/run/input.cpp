#include "run/input.h"

#include <system_error>

#include "core/error.h"

namespace whorl::runner {
namespace {

[[noreturn]] void refuse(const std::string& name, std::string_view cause) {
    throw InputError(located({.source = name}, cause));
}

std::string read_filled(const std::string& name) {
    std::string text = read_text(name);
    if (text.find_first_not_of(" \t\r\n") == std::string::npos) refuse(name, "the file is empty");
    return text;
}

Override parse_override(const std::string& argument) {
    const std::size_t equals = argument.find('=');
    if (equals == 0 || equals == std::string::npos) refuse_as_override(argument);
    return {.key = argument.substr(0, equals), .value = argument.substr(equals + 1)};
}

}  // namespace

void refuse_as_override(const std::string& argument) {
    refuse(argument,
           "not an override; after the input file comes KEY=VALUE, or for a network more files");
}

Input read_input(const RunOptions& options, Ranks& ranks) {
    const bool reads = ranks.is_first() && !is_balls(options);
    Input input{.name = is_balls(options) ? options.kind : options.input.string(),
                .text = ranks.broadcast(reads ? read_filled(options.input) : std::string()),
                .overrides = {},
                .steps = options.steps,
                .precision = options.precision,
                .initial = options.initial,
                .ranks = &ranks,
                .stop = options.stop};
    for (const std::string& argument : options.overrides) {
        if (std::error_code absent;
            argument.find('=') == std::string::npos && std::filesystem::exists(argument, absent)) {
            // A pipe can be read only once.
            input.further_files.push_back(
                {argument, argument == input.name ? input.text : read_filled(argument),
                 input.overrides.size()});
        } else {
            input.overrides.push_back(parse_override(argument));
        }
    }
    return input;
}

}  // namespace whorl::runner
