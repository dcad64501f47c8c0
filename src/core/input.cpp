#include "core/input.h"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "core/error.h"
#include "core/text.h"

namespace whorl {
namespace {

[[noreturn]] void refuse_file(const std::string& name, std::string_view cause) {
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
        refuse_file(name, "cannot read: " + std::generic_category().message(errno));
    }
    return bytes;
}

}  // namespace

std::string read_text(const std::string& name) {
    std::string text = read_bytes(name);
    const std::size_t start = start_of_text(name, text);
    if (text.find('\0') != std::string::npos) {
        refuse_file(name,
                    "the file is binary; an input is text, and a saved state goes with --initial");
    }
    if (text.size() > largest_input_bytes) {
        refuse_file(name, fmt::format("the file is too large; an input may have up to {} MiB",
                                      largest_input_bytes >> 20));
    }
    text.erase(0, start);
    return text;
}

std::optional<std::filesystem::path> find_named_file(const std::filesystem::path& name,
                                                     const std::filesystem::path& named_in) {
    for (const std::filesystem::path& path : {name, named_in.parent_path() / name}) {
        if (std::error_code absent; std::filesystem::exists(path, absent)) return path;
    }
    return std::nullopt;
}

}  // namespace whorl
