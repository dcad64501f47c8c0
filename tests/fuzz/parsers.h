// Every parser of Whorl's own, as a function of bytes. Each may throw Error, and nothing else.
#pragma once

#include <filesystem>
#include <span>
#include <string_view>

namespace whorl::fuzz {

struct Parser {
    std::string_view name;
    void (*read)(std::string_view bytes);
};

std::span<const Parser> parsers();

void read_grain_data(const std::filesystem::path& path);

/// Returns whether the bytes were taken.
bool feed(const Parser& parser, std::string_view bytes);

}  // namespace whorl::fuzz
