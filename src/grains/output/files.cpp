#include "grains/output/files.h"

#include <system_error>
#include <utility>

#include "core/input.h"
#include "grains/fault.h"
#include "io/seal.h"

namespace whorl::grains {

namespace fs = std::filesystem;

void FileNames::check_output(const fs::path& path, Kind kind) const {
    for (const auto& [source, its_kind] : read) {
        if (kind == Kind::data && its_kind == Kind::data) continue;
        if (std::error_code absent; fs::equivalent(source, path, absent)) {
            fault("writing {} would overwrite the input {}", path.string(), source.string());
        }
    }
}

Files::Files(const fs::path& script, Ranks& ranks) : script_(script), ranks_(&ranks) {
    names_.read.emplace(script, Kind::text);
}

Files::Files(const fs::path& script, Ranks& ranks, const FileNames& foreseen, Outlets outlets)
    : Files(script, ranks) {
    names_.read = foreseen.read;
    outlets_ = std::move(outlets);
    for (const auto& [name, kind] : foreseen.written) {
        const fs::path path = outlets_->folder / name;
        names_.check_output(path, kind);
        std::error_code absent;
        if (fs::is_directory(path, absent)) fault("{} is a folder; name a file", path.string());
        if (!fs::exists(path, absent)) check_folder(path.parent_path());
    }
}

bool Files::has_written(const std::string& name) const {
    return names_.written.contains(fs::path(name).lexically_normal());
}

fs::path Files::to_read(const std::string& name, Kind kind) {
    settle();
    require_unchanged(name);
    if (has_written(name)) return outlets_ ? outlets_->folder / name : fs::path();
    const auto path = find_named_file(fs::path(".") / name, script_);
    if (!path) fault("there is no file {}, in the working folder or beside the script", name);
    fs::path found = name == "-" ? *path : path->lexically_normal();
    names_.read.emplace(found, kind);
    return found;
}

fs::path Files::to_write(const std::string& name, Kind kind) {
    if (!fs::path(name).has_filename()) fault("'{}' is no name of a file", name);
    names_.written.emplace(fs::path(name).lexically_normal(), kind);
    if (!outlets_) return {};
    fs::path path = outlets_->folder / name;
    names_.check_output(path, kind);
    if (std::error_code absent; !fs::exists(path.parent_path(), absent))
        make_folder(path.parent_path());
    return path;
}

fs::path Files::to_write_readable(const std::string& name, Kind kind) {
    checksums_[fs::path(name).lexically_normal()] = std::nullopt;
    return to_write(name, kind);
}

void Files::require_unchanged(const std::string& name) const {
    const auto known = checksums_.find(fs::path(name).lexically_normal());
    if (!is_resumed_ || known == checksums_.end() || !known->second ||
        known->second == io::checksum_of(outlets_->folder / name)) {
        return;
    }
    fault(
        "{} has been replaced since the checkpoint, so this run cannot be resumed; let the script "
        "write each version under a name of its own",
        name);
}

OutputFile Files::open(const fs::path& path, OutputFile::Mode mode) const {
    return outlets_->open(path, mode);
}

void Files::settle() { ranks_->synchronise(); }

void Files::keep(Archive& archive) {
    for (auto& [name, checksum] : checksums_) {
        if (!checksum && ranks_->is_first()) checksum = io::checksum_of(outlets_->folder / name);
    }
    is_resumed_ |= archive.is_reading();
    archive("checksums", checksums_);
    archive("written", names_.written)("log", log_name_)("warnings", warnings_);
    archive("echoes_to_screen", echoes_to_screen_)("echoes_to_log", echoes_to_log_);
    if (archive.is_reading()) set_log(std::optional(log_name_), OutputFile::Mode::append);
}

void Files::print(std::string_view text) {
    if (log_) log_->write(text);
    if (outlets_) outlets_->print(text);
}

void Files::warn(const std::string& message) {
    if (!outlets_ || !warnings_.insert(message).second) return;
    if (log_) log_->write(fmt::format("WARNING: {}\n", message));
    outlets_->warn(message);
}

void Files::set_echo(std::string_view style) {
    echoes_to_screen_ = style == "screen" || style == "both";
    echoes_to_log_ = style == "log" || style == "both";
}

void Files::echo(std::string_view line) {
    if (echoes_to_log_ && log_) log_->write(fmt::format("{}\n", line));
    if (echoes_to_screen_ && outlets_) outlets_->print(fmt::format("{}\n", line));
}

void Files::set_log(const std::optional<std::string>& name, OutputFile::Mode mode) {
    if (log_) log_->close();
    log_.reset();
    log_name_ = name;
    if (!name) return;
    if (const fs::path path = to_write(*name); !path.empty()) log_ = open(path, mode);
}

void Files::flush() {
    if (log_) log_->flush();
}

std::string name_at_step(std::string pattern, std::int64_t step, std::int64_t digits) {
    const std::size_t star = pattern.find('*');
    if (star == std::string::npos) return pattern;
    return pattern.replace(star, 1, fmt::format("{:0{}}", step, digits));
}

}  // namespace whorl::grains
