#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <string_view>

#include "core/input.h"
#include "network/input/keys.h"
#include "network/input/statements.h"
#include "network/input/value.h"

namespace whorl::network {

/// The value of each key, after all files and overrides. Former keys have been translated, and
/// those that ask for something that is not modelled have been refused.
class Config {
public:
    Config(const Input& input, Warn warn);

    /// As given, or else the default.
    [[nodiscard]] Value operator[](std::string_view key) const;
    [[nodiscard]] bool has(std::string_view key) const;
    /// The file that a key names: in the working directory, or else beside the file that names it.
    [[nodiscard]] std::filesystem::path file(std::string_view key) const;
    /// A number, or for `time` the clock's when it was first asked for.
    [[nodiscard]] int seed(std::string_view key) const;

    /// Each different line once.
    void warn(const std::string& line) const {
        if (warnings_.insert(line).second) warn_(line);
    }

    /// BookSim's echo of the files and overrides.
    [[nodiscard]] const std::string& echo() const { return echo_; }
    /// BookSim's listing of its keys as MATLAB comments.
    [[nodiscard]] std::string listing() const;
    /// The keys that differ from their defaults, however they were spelled. A `seed` that has been
    /// taken from the clock is its number.
    [[nodiscard]] std::map<std::string, std::string> changed_settings() const;

private:
    using Values = std::map<std::string, Value, std::less<>>;

    void read_file(const std::string& name, const std::string& text);
    void read_override(const Override& setting);
    void assign(Statement statement);
    [[nodiscard]] Value scalar(const Key& key) const;
    void translate_former_settings();
    void refuse_what_is_not_modelled() const;

    std::string name_;
    Warn warn_;
    mutable std::set<std::string> warnings_;
    mutable std::map<std::string, int, std::less<>> clock_seeds_;
    Values scalars_;
    Values lists_;  ///< and `time`
    std::map<std::string, Value, std::less<>> former_;
    std::string echo_;
};

}  // namespace whorl::network
