#include "grains/identity.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/text.h"
#include "grains/output/files.h"
#include "grains/script/lines.h"
#include "io/seal.h"

namespace whorl::grains {
namespace {

/// The rest count as one, since a JSON object is slow to search.
constexpr std::size_t most_numbered_commands = 1000;

}  // namespace

Json identity_of(const Script& script) {
    Json identity{{"kind", "grains"}};
    for (const auto& [key, value] : script.input.overrides) {
        const std::string earlier = key.ends_with('+') ? identity.value(key + '=', "") : "";
        identity[key + '='] = earlier.empty() ? value : fmt::format("{} {}", earlier, value);
    }

    std::size_t number = 0;
    std::string rest;
    for (const Line& line : logical_lines(script.input.name, script.input.text)) {
        const std::string words =
            fmt::format("{}", fmt::join(blank_separated(without_comment(line.text)), " "));
        if (words.empty()) continue;
        if (++number <= most_numbered_commands) {
            identity[fmt::format("command {}", number)] = words;
        } else {
            rest += words + '\n';
        }
    }
    identity["the later commands"] = rest;

    for (const auto& [path, kind] : script.files->read) {
        const auto is_it = [&script, source = path](const auto& written) {
            const auto beside =
                std::filesystem::path(script.input.name).parent_path() / written.first;
            return source == written.first || source == beside.lexically_normal();
        };
        std::error_code absent;
        if (path == script.input.name || !std::filesystem::is_regular_file(path, absent) ||
            std::ranges::any_of(script.files->written, is_it)) {
            continue;
        }
        identity["the checksum of " + path.filename().string()] = io::checksum_of(path).value_or(0);
    }
    return identity;
}

}  // namespace whorl::grains
