#include "run/ledger.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "io/seal.h"

namespace whorl::runner {
namespace {

namespace fs = std::filesystem;

/// So many of a file's last bytes tell whether it is still the same one.
constexpr std::uint64_t tail_bytes = 4096;
/// Each takes a file descriptor, and a script may go through thousands of files.
constexpr std::size_t most_locks = 64;

std::uint32_t tail_checksum(const fs::path& path, std::uint64_t length) {
    const std::uint64_t count = std::min(length, tail_bytes);
    return io::checksum_of(path, length - count, count).value_or(0);
}

std::uint64_t size_or_zero(const fs::path& path) {
    std::error_code absent;
    const std::uint64_t size = fs::file_size(path, absent);
    return absent ? 0 : size;
}

}  // namespace

std::string Ledger::name_of(const fs::path& path) const {
    const fs::path whole = fs::absolute(path).lexically_normal();
    const fs::path within = whole.lexically_relative(fs::absolute(folder_).lexically_normal());
    return *within.begin() == ".." ? whole : within;
}

Json Ledger::length_of(const std::string& name) const {
    const std::uint64_t length = size_or_zero(folder_ / name);
    return {{"length", length}, {"tail", tail_checksum(folder_ / name, length)}};
}

void Ledger::lock(const std::string& name) {
    if (locks_.contains(name) || locks_.size() == most_locks) return;
    std::optional<FileLock> lock = FileLock::take(folder_ / name);
    if (!lock) {
        throw InputError(fmt::format(
            "{}: another run is writing this file; give each run its own folder with --out",
            (folder_ / name).string()));
    }
    locks_.emplace(name, *std::move(lock));
}

OutputFile Ledger::open(const fs::path& path, OutputFile::Mode mode) {
    if (std::error_code absent; fs::is_other(path, absent) || fs::is_directory(path, absent))
        return OutputFile(path, mode);
    const std::string name = name_of(path);
    lock(name);
    const bool is_new = names_.insert(name).second;
    if (is_new && mode == OutputFile::Mode::append && !journal_.empty() &&
        !first_lengths_.contains(name)) {
        first_lengths_[name] = length_of(name);
        write_journal();
    }
    return OutputFile(path, mode);
}

Json Ledger::lengths() const {
    Json all = Json::object();
    for (const std::string& name : names_) all[name] = length_of(name);
    return all;
}

std::vector<fs::path> Ledger::paths() const {
    std::vector<fs::path> all;
    for (const std::string& name : names_) {
        if (size_or_zero(folder_ / name) > 0) all.push_back(folder_ / name);
    }
    return all;
}

void Ledger::settle(const Json& lengths) {
    std::size_t dropped = 0;
    for (const auto& file : lengths.items()) dropped += first_lengths_.erase(file.key());
    if (dropped > 0) write_journal();
}

void Ledger::write_journal() const {
    if (std::error_code absent; first_lengths_.empty()) {
        fs::remove(journal_, absent);
        return;
    }
    const std::vector<std::uint8_t> bytes = Json::to_cbor(first_lengths_);
    write_whole(journal_, std::string(bytes.begin(), bytes.end()));
    sync_to_disk(journal_);
    sync_to_disk(folder_);
}

void Ledger::cut_back(const std::string& name, const Json& length, const Warn& warn) {
    const fs::path path = folder_ / name;
    const std::uint64_t bytes = length.at("length");
    if (size_or_zero(path) < bytes || tail_checksum(path, bytes) != length.at("tail")) {
        return warn(fmt::format("{} is not as the run left it; new rows go after what it has now",
                                path.string()));
    }
    if (size_or_zero(path) == bytes) return;
    lock(name);
    std::error_code cause;
    fs::resize_file(path, bytes, cause);
    if (cause) fail_to_write(path, cause);
}

void Ledger::rewind(const Json& lengths, const Warn& warn) {
    if (std::ifstream file(journal_, std::ios::binary); file) {
        const Json journal = Json::from_cbor(file, true, false);
        if (journal.is_object()) first_lengths_ = journal;
    }
    for (const auto& [name, length] : first_lengths_.items()) {
        if (!lengths.contains(name)) cut_back(name, length, warn);
    }
    for (const auto& [name, length] : lengths.items()) {
        cut_back(name, length, warn);
        names_.insert(name);
    }
}

}  // namespace whorl::runner
