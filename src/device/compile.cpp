#include "device/compile.h"

#include <fmt/format.h>

#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <system_error>

#include "core/environment.h"
#include "core/error.h"
#include "core/file.h"

namespace whorl::device {

namespace fs = std::filesystem;

std::string digest(std::initializer_list<std::string_view> texts) {
    constexpr __uint128_t prime = (__uint128_t{1} << 88) + 0x13b;
    __uint128_t hash = (__uint128_t{0x6c62272e07bb0142} << 64) + 0x62b821756295c58d;
    for (const std::string_view text : texts) {
        for (const char byte : text) hash = (hash ^ static_cast<unsigned char>(byte)) * prime;
        hash = (hash ^ text.size()) * prime;
    }
    return fmt::format("{:016x}{:016x}", static_cast<std::uint64_t>(hash >> 64),
                       static_cast<std::uint64_t>(hash));
}

fs::path cache_folder() {
    for (const auto& [variable, below] : {std::pair{"WHORL_CACHE_DIR", ""},
                                          {"XDG_CACHE_HOME", "whorl"},
                                          {"HOME", ".cache/whorl"}}) {
        if (!environment(variable).empty()) return fs::path(environment(variable)) / below;
    }
    return {};
}

std::vector<std::string> macro_options(std::string_view prelude, int ptx_target,
                                       const BuildOptions& options) {
    std::vector<std::string> words;
    const auto define = [&](std::string_view name, int value) {
        words.push_back(fmt::format("-D{}={}", name, value));
    };
    define(prelude, 1);
    define("PTX_TARGET", ptx_target);
    define("GROUP_SIZE", options.group_size);
    define("GROUPS_PER_UNIT", options.groups_per_unit);
    for (const auto& [name, value] : options.defines) define(name, value);
    return words;
}

std::string command_line(const std::vector<std::string>& words) {
    std::string line;
    for (const std::string& word : words) line.append(line.empty() ? "" : " ").append(word);
    return line;
}

CacheEntry::CacheEntry(std::initializer_list<std::string_view> ingredients)
    : key_(digest(ingredients)), path_(cache_folder()) {
    if (!path_.empty()) path_ /= key_;
}

std::optional<std::string> CacheEntry::load() const {
    std::ifstream file(path_, std::ios::binary);
    std::string checksum;
    std::ostringstream rest;
    if (!std::getline(file, checksum) || !(rest << file.rdbuf())) return std::nullopt;
    std::string binary = std::move(rest).str();
    if (checksum != digest({key_, binary})) return std::nullopt;
    return binary;
}

void CacheEntry::store(std::string_view binary) const {
    if (path_.empty()) return;
    std::error_code ignored;
    fs::create_directories(path_.parent_path(), ignored);
    try {
        write_whole(path_, fmt::format("{}\n{}", digest({key_, binary}), binary));
    } catch (const Error&) {
        // The next run compiles again.
    }
}

}  // namespace whorl::device
