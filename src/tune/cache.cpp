#include "tune/cache.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <system_error>
#include <tuple>
#include <utility>

#include "core/error.h"
#include "core/file.h"
#include "core/precision.h"
#include "device/compile.h"

namespace whorl::tune {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr int format = 1;
constexpr std::uintmax_t largest_entry = 1 << 16;

constexpr std::array key_parts{std::pair{"kernel", &Key::kernel},
                               std::pair{"variant", &Key::variant},
                               std::pair{"hash", &Key::hash},
                               std::pair{"precision", &Key::precision},
                               std::pair{"size_class", &Key::size_class},
                               std::pair{"device", &Key::device},
                               std::pair{"driver", &Key::driver}};

/// Empty if the environment names none.
fs::path folder() {
    const fs::path cache = device::cache_folder();
    return cache.empty() ? cache : cache / "tuning";
}

/// The format counts, so releases that share a folder never overwrite what they cannot read.
fs::path path_of(const Key& key) {
    std::string name = std::to_string(format);
    for (const auto& [label, part] : key_parts) name = device::digest({name, key.*part});
    return folder().empty() ? fs::path() : folder() / (name + ".json");
}

std::optional<Record> read(const fs::path& path) {
    std::error_code absent;
    if (fs::file_size(path, absent) > largest_entry || absent) return std::nullopt;
    try {
        const Json entry = Json::parse(std::ifstream(path));
        if (entry.at("format") != format) return std::nullopt;
        Record record{.key = {},
                      .configuration = entry.at("configuration").get<Configuration>(),
                      .speedup = entry.at("speedup").get<double>()};
        for (const auto& [label, part] : key_parts) entry.at(label).get_to(record.key.*part);
        if (path_of(record.key) == path) return record;
    } catch (const Json::exception&) {
        // The next search replaces it.
    }
    return std::nullopt;
}

/// Each length becomes the nearest power of two.
std::string size_class(const Size& size) {
    std::vector<double> lengths(size.size());
    std::ranges::transform(size, lengths.begin(),
                           [](int length) { return std::exp2(std::round(std::log2(length))); });
    return fmt::format("{:.0f}", fmt::join(lengths, "x"));
}

/// Without the number that tells equal devices apart.
std::string model_of(std::string description) {
    const std::size_t colon = description.find(':');
    const std::size_t space = description.find(' ');
    return colon < space ? description.erase(colon, space - colon) : description;
}

}  // namespace

Key key_of(const Tunable& tunable, const device::Properties& device) {
    std::string hash;
    for (const device::Module* module : tunable.modules) {
        hash = device::digest({hash, module->source()});
    }
    return {.kernel = tunable.name,
            .variant = tunable.variant,
            .hash = hash,
            .precision = std::string(precision_name(tunable.precision)),
            .size_class = size_class(tunable.size),
            .device = model_of(device.description),
            .driver = device.driver};
}

Record record_of(const Key& key, const Result& result) {
    return {key, result.chosen.configuration, result.standard.seconds / result.chosen.seconds};
}

Json to_json(const Record& record) {
    Json entry;
    for (const auto& [label, part] : key_parts) entry[label] = record.key.*part;
    entry["configuration"] = record.configuration;
    entry["speedup"] = record.speedup;
    return entry;
}

std::optional<Record> load(const Key& key, const Space& space) {
    std::optional<Record> record = read(path_of(key));
    return record && space.contains(record->configuration) ? record : std::nullopt;
}

bool store(const Record& record) {
    const fs::path path = path_of(record.key);
    if (path.empty()) return false;
    Json entry{{"format", format}};
    entry.update(to_json(record));
    std::error_code ignored;
    fs::create_directories(path.parent_path(), ignored);
    try {
        write_whole(path, entry.dump(2, ' ', false, Json::error_handler_t::replace) + '\n');
        return true;
    } catch (const Error&) {
        return false;
    }
}

std::vector<Record> stored_records() {
    std::vector<Record> records;
    std::error_code failure;
    for (fs::directory_iterator file(folder(), failure), end; file != end;
         file.increment(failure)) {
        if (auto record = read(file->path())) records.push_back(*std::move(record));
    }
    std::ranges::sort(records, {}, [](const Record& record) {
        const Key& key = record.key;
        return std::tie(key.device, key.kernel, key.variant, key.precision, key.size_class);
    });
    return records;
}

}  // namespace whorl::tune
