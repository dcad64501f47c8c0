#include "run/input.h"

#include <fmt/core.h>

#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "core/error.h"
#include "core/text.h"

namespace whorl::runner {
namespace {

[[noreturn]] void refuse(const std::string& name, std::string_view cause) {
    throw InputError(located({.source = name}, cause));
}

/// Reads to the end, or until past the limit, without asking for a size: a pipe has none.
std::string read_bytes(const std::string& name) {
    std::ifstream file(name, std::ios::binary);
    std::string bytes;
    std::array<char, 1 << 14> block{};
    while (file && bytes.size() <= largest_input_bytes) {
        file.read(block.data(), block.size());
        bytes.append(block.data(), file.gcount());
    }
    if (!file && !file.eof()) {
        refuse(name, "cannot read: " + std::generic_category().message(errno));
    }
    return bytes;
}

std::string read_text(const std::string& name) {
    std::string text = read_bytes(name);
    if (starts_as_utf16(text)) {
        refuse(name, "the file is in UTF-16; save it as UTF-8");
    }
    if (text.find('\0') != std::string::npos) {
        refuse(name, "the file is binary; an input is text, and a saved state goes with --initial");
    }
    if (text.size() > largest_input_bytes) {
        refuse(name, fmt::format("the file is too large; an input may have up to {} MiB",
                                 largest_input_bytes >> 20));
    }
    if (text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());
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

Input read_input(const RunOptions& options) {
    Input input{.name = options.input,
                .text = read_text(options.input),
                .overrides = {},
                .steps = options.steps,
                .precision = options.precision,
                .initial = options.initial};
    for (const std::string& argument : options.overrides) {
        if (std::error_code absent;
            argument.find('=') == std::string::npos && std::filesystem::exists(argument, absent)) {
            input.further_files.push_back({argument, read_text(argument), input.overrides.size()});
        } else {
            input.overrides.push_back(parse_override(argument));
        }
    }
    return input;
}

}  // namespace whorl::runner
