#include "network/input/config.h"

#include <fmt/format.h>

#include <array>
#include <ctime>
#include <stdexcept>
#include <system_error>
#include <utility>
#include <vector>

namespace whorl::network {
namespace {

const Position command_line{.source = "command line"};

[[noreturn]] void refuse_key(const Statement& statement) {
    std::vector<std::string_view> names;
    for (const auto keys : {booksim_keys(), added_keys()}) {
        for (const Key& key : keys) names.push_back(key.name);
    }
    const std::string key = statement.key.substr(0, 60);
    throw InputError(located(statement.where, fmt::format("{}: no such key; the nearest is {}", key,
                                                          nearest_word(lower_case(key), names))));
}

/// `8x4x2` becomes `{8,4,2}`.
std::string as_list_of_radices(std::string text) {
    if (text.starts_with('{') || text.find('x') == std::string::npos) return text;
    std::ranges::replace(text, 'x', ',');
    return '{' + text + '}';
}

void check_type(const Key& key, const Value& value) {
    if (key.type == Key::Type::integer) static_cast<void>(value.integer());
    if (key.type == Key::Type::real) static_cast<void>(value.real());
}

/// Numbers have one spelling, and lists no blanks.
std::string plain_text(const Key& key, const Value& value) {
    if (key.type == Key::Type::file) return value.text();
    if (const std::optional<double> number = parse_real(value.text()))
        return fmt::format("{}", *number);
    std::string text = value.text();
    std::erase_if(text, [](unsigned char c) { return c <= ' '; });
    return text;
}

}  // namespace

Config::Config(const Input& input, Warn warn) : name_(input.name), warn_(std::move(warn)) {
    auto further = input.further_files.begin();
    // The input may name its own place among the overrides.
    if (further == input.further_files.end() || further->name != input.name)
        read_file(input.name, input.text);
    for (std::size_t done = 0; done <= input.overrides.size(); ++done) {
        for (; further != input.further_files.end() && further->overrides_before == done;
             ++further) {
            read_file(further->name, further->text);
        }
        if (done < input.overrides.size()) read_override(input.overrides[done]);
    }
    translate_former_settings();
    refuse_what_is_not_modelled();
}

void Config::read_file(const std::string& name, const std::string& text) {
    for (Statement& statement : parse_statements(text, {name, 1})) assign(std::move(statement));
    // BookSim prints the last character twice.
    echo_ += fmt::format("BEGIN Configuration File: {0}\n{1}{2}END Configuration File: {0}\n", name,
                         text, text.back());
}

void Config::read_override(const Override& setting) {
    const std::string text = setting.key + '=' + setting.value;
    echo_ += fmt::format("OVERRIDE Parameter: {}\n", text);
    if (const Key* key = find_key(setting.key);
        key && (key->type == Key::Type::file || (setting.value.empty() && key->preset.empty()))) {
        assign({setting.key, setting.value, command_line});
        return;
    }
    for (Statement& statement : parse_statements(text, command_line)) assign(std::move(statement));
}

void Config::assign(Statement statement) {
    const Value given(statement.key, statement.value, statement.where);
    if (const FormerKey* former = find_former_key(statement.key)) {
        former_.insert_or_assign(statement.key, given);
        statement.key = former->successor;
    }
    const Key* key = find_key(statement.key);
    if (!key) refuse_key(statement);
    const bool is_list = given.text().starts_with('{');
    if (key->name == "k") {
        scalars_.insert_or_assign("k", given.part(as_list_of_radices(given.text())));
    } else if ((key->also == Key::Also::list && is_list) ||
               (key->also == Key::Also::time && given.text() == "time")) {
        lists_.insert_or_assign(statement.key, given);
    } else {
        check_type(*key, given);
        if (const auto earlier = lists_.find(key->name); earlier != lists_.end()) {
            warn(given.about(fmt::format("without effect: as in BookSim, the earlier {} wins",
                                         earlier->second.text())));
        }
        scalars_.insert_or_assign(statement.key, given);
    }
}

void Config::translate_former_settings() {
    const auto translate = [this](const std::string& key, std::string_view text,
                                  const Value& cause) {
        scalars_.insert_or_assign(key, Value(key, text, cause.where()));
        warn(cause.about(fmt::format("from an older BookSim; taken as {} = {}", key, text)));
    };
    bool is_old = !former_.empty();
    for (const auto& [name, value] : former_) {
        warn(value.about(
            fmt::format("from an older BookSim; taken as {}", find_former_key(name)->successor)));
    }
    if (const auto size = former_.find("const_flits_per_packet");
        size != former_.end() && !has("injection_rate_uses_flits")) {
        translate("injection_rate_uses_flits", "1", size->second);
    }
    if (const Value traffic = (*this)["traffic"]; traffic.text() == "gpgpusim") {
        is_old = true;
        translate("traffic", "uniform", traffic);
    }
    if (const Value process = (*this)["injection_process"]; process.text() == "gpgpu_injector") {
        is_old = true;
        translate("injection_process", "bernoulli", process);
    }
    if (!is_old) return;
    if (const Value count = (*this)["network_count"]; has("network_count") && !has("subnets")) {
        translate("subnets", count.text(), count);
    }
    for (const std::string key : {"vc_alloc_delay", "sw_alloc_delay"}) {
        if (const Value delay = (*this)[key]; delay.integer() == 0) translate(key, "1", delay);
    }
    warn(located({name_},
                 "the router and the defaults of that older BookSim differed; "
                 "the results are those of BookSim 2"));
}

void Config::refuse_what_is_not_modelled() const {
    struct Unmodelled {
        std::string_view key;
        std::string_view advice;
    };
    constexpr std::string_view log_packets = "packets_out = FILE lists every packet";
    constexpr std::array unmodelled{
        Unmodelled{"router", "only the input-queued router is: use iq"},
        Unmodelled{"sim_power", "use 0"},
        Unmodelled{"print_activity", "--save load.csv lists the load of every channel"},
        Unmodelled{"viewer_trace", log_packets},
        Unmodelled{"watch_file", log_packets},
        Unmodelled{"watch_flits", log_packets},
        Unmodelled{"watch_packets", log_packets},
        Unmodelled{"watch_transactions", log_packets},
        Unmodelled{"perfect_icnt", "use 0"},
        Unmodelled{"fixed_lat_per_hop", "use 0"},
        Unmodelled{"output_extra_latency", "use 0"},
        Unmodelled{"voq", "noq = 1 comes nearest"},
        Unmodelled{"reorder", "use 0"},
    };
    const auto is_changed = [this](std::string_view name) {
        const Key& key = *find_key(name);
        const Value value = (*this)[name];
        if (key.type == Key::Type::integer) return value.integer() != parse_integer(key.preset);
        return value.text() != key.preset && (name != "watch_file" || value.text() != "-");
    };
    for (const auto& [key, advice] : unmodelled) {
        if (is_changed(key)) (*this)[key].refuse(fmt::format("this is not modelled; {}", advice));
    }
    for (const auto* key : {"output_delay", "vct", "channel_file"}) {
        if (is_changed(key)) warn((*this)[key].about("without effect, as in BookSim"));
    }
    for (const auto* key : {"enable_link_stats", "MATLAB_OUTPUT", "DISPLAY_LAT_DIST",
                            "DISPLAY_HOP_DIST", "DISPLAY_PAIR_LATENCY"}) {
        if (is_changed(key))
            warn((*this)[key].about("without effect; stats_out = FILE writes the distributions"));
    }
}

Value Config::scalar(const Key& key) const {
    const auto found = scalars_.find(key.name);
    return found != scalars_.end() ? found->second : Value(key.name, key.preset, {name_});
}

Value Config::operator[](std::string_view key) const {
    if (const auto found = lists_.find(key); found != lists_.end()) return found->second;
    const Key* known = find_key(key);
    if (!known) throw std::logic_error(fmt::format("there is no key {}", key));
    return scalar(*known);
}

bool Config::has(std::string_view key) const {
    return scalars_.contains(key) || lists_.contains(key);
}

std::filesystem::path Config::file(std::string_view key) const {
    const Value value = (*this)[key];
    if (value.text().empty()) value.refuse("name a file with this key");
    const std::filesystem::path named_in = value.where().line > 0 ? value.where().source : name_;
    if (const auto path = find_named_file(value.text(), named_in)) return *path;
    value.refuse("there is no such file in the working directory, nor beside the input");
}

int Config::seed(std::string_view key) const {
    if (const Value value = (*this)[key]; value.text() != "time") return value.integer();
    return clock_seeds_.emplace(key, static_cast<int>(std::time(nullptr))).first->second;
}

std::map<std::string, std::string> Config::changed_settings() const {
    std::map<std::string, std::string> changed;
    for (const auto keys : {booksim_keys(), added_keys()}) {
        for (const Key& key : keys) {
            const Value value = (*this)[key.name];
            if (std::string text = plain_text(key, value);
                text != plain_text(key, value.part(key.preset)))
                changed.emplace(key.name, std::move(text));
        }
    }
    for (const auto& [key, seed] : clock_seeds_) changed[key] = std::to_string(seed);
    return changed;
}

std::string Config::listing() const {
    std::map<std::string_view, std::string> words;
    std::map<std::string_view, std::string> integers;
    std::map<std::string_view, std::string> reals;
    for (const Key& key : booksim_keys()) {
        const Value value = (*this)[key.name];
        const bool is_number = key.type == Key::Type::integer || key.type == Key::Type::real;
        const bool has_number = is_number && !scalar(key).text().starts_with('{');
        if ((!has_number || lists_.contains(key.name)) && !value.text().empty()) {
            words[key.name] = fmt::format("'{}'", value.text());
        }
        if (!has_number) continue;
        if (key.type == Key::Type::integer)
            integers[key.name] = std::to_string(scalar(key).integer());
        if (key.type == Key::Type::real) reals[key.name] = fmt::format("{:g}", scalar(key).real());
    }
    std::string text;
    for (const auto* group : {&words, &integers, &reals}) {
        for (auto [name, value] : *group) {
            // A second line would not be a comment.
            std::ranges::replace_if(
                value, [](char c) { return c == '\n' || c == '\r'; }, ' ');
            text += fmt::format("%{} = {};\n", name, value);
        }
    }
    return text;
}

}  // namespace whorl::network
