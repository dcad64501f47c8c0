#include "mhd/conf_settings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "core/text.h"

namespace whorl::mhd {
namespace {

constexpr std::array<std::string_view, 4> triple_keys{"AC_ngrid", "AC_ds", "AC_len",
                                                      "AC_periodic_grid"};

/// These belong to physics that is off, to Astaroth's tests or to its tuning. `*` is any ending.
constexpr auto keys_without_effect =
    std::to_array<std::string_view>({"AC_cdts",
                                     "AC_init_type",
                                     "AC_scaling_factor",
                                     "AC_jump_width",
                                     "AC_unit_*",
                                     "AC_sink_*",
                                     "AC_M_sink_Msun",
                                     "AC_soft",
                                     "AC_accretion_range",
                                     "AC_switch_accretion",
                                     "AC_n_kramers",
                                     "AC_sigma_SBt",
                                     "AC_center_*",
                                     "AC_window_radius",
                                     "AC_test_*",
                                     "AC_sparse_autotuning",
                                     "AC_thread_block_loop_factors",
                                     "AC_max_tpb_*",
                                     "AC_raytracing_block_factors",
                                     "AC_skip_single_gpu_optim",
                                     "AC_use_cuda_aware_mpi*",
                                     "AC_proc_mapping_strategy",
                                     "AC_decompose_strategy",
                                     "AC_MPI_comm_strategy"});

bool holds_triple(std::string_view key) {
    return std::ranges::find(triple_keys, key) != triple_keys.end();
}

bool has_no_effect(std::string_view key) {
    return std::ranges::any_of(keys_without_effect, [&](std::string_view name) {
        return name.ends_with('*') ? key.starts_with(name.substr(0, name.size() - 1)) : key == name;
    });
}

/// A shell turns `KEY={a,b,c}` into three arguments, which are put together again.
std::vector<Setting> settings_of(const std::vector<Override>& overrides) {
    std::vector<Setting> settings;
    for (const auto& [key, value] : overrides) {
        const bool goes_on = holds_triple(key) && !settings.empty() && settings.back().key == key &&
                             items_of(settings.back().value).size() < 3;
        if (goes_on) {
            settings.back().value += ',' + value;
        } else {
            settings.push_back({key, std::string(trimmed(value)), {"command line"}});
        }
    }
    return settings;
}

}  // namespace

Settings::Settings(const Input& input, Warn warn)
    : text_(parse_conf(input.name, input.text)),
      overrides_(settings_of(input.overrides)),
      warn_(std::move(warn)) {
    if (text_.open_comment) {
        throw InputError(located(*text_.open_comment, "this comment never ends; close it with */"));
    }
}

std::optional<Setting> Settings::find(std::initializer_list<std::string> keys) {
    known_.insert(keys);
    const auto change = std::find_if(overrides_.rbegin(), overrides_.rend(), [&](const auto& each) {
        return std::ranges::find(keys, each.key) != keys.end();
    });
    if (change != overrides_.rend()) return *change;
    std::optional<Setting> found;
    for (const std::string& key : keys) {
        const auto line = std::find_if(text_.settings.rbegin(), text_.settings.rend(),
                                       [&](const Line& each) { return each.setting.key == key; });
        if (line == text_.settings.rend()) continue;
        if (found) {
            warn(line->setting.where, fmt::format("{} does not count, since line {} sets {}", key,
                                                  found->where.line, found->key));
            continue;
        }
        if (!line->trap.empty()) warn(line->setting.where, line->trap);
        found = line->setting;
    }
    return found;
}

double Settings::real(const std::string& key, const Interval& interval, Need need,
                      double fallback) {
    if (!find({key})) note_missing(key, need);
    return real_or(key, need.empty() ? any_real : interval, fallback);
}

double Settings::real_or(const std::string& key, const Interval& interval, double fallback) {
    const auto setting = find({key});
    if (!setting) return fallback;
    const double number = setting->real(interval);
    parameters_[key] = number;
    return number;
}

std::int64_t Settings::integer_or(const std::string& key, std::int64_t fallback) {
    const auto setting = find({key});
    if (!setting) return fallback;
    if (!Spelling::integer(setting->value)) setting->refuse("a whole number");
    return integer(*setting, -most_steps, most_steps);
}

std::int64_t Settings::integer(const Setting& setting, std::int64_t low, std::int64_t high) {
    const std::int64_t number = setting.integer(low, high);
    if (!is_override(setting) && setting.value.find_first_of("eE") != std::string::npos) {
        warn(setting.where, fmt::format("Astaroth drops the exponent of {} = {}; here it is {}",
                                        setting.key, setting.value, number));
    }
    if (!holds_triple(setting.key)) parameters_[setting.key] = number;
    return number;
}

bool Settings::flag_or(std::initializer_list<std::string> keys, bool fallback) {
    const auto setting = find(keys);
    if (!setting) return fallback;
    const bool on = setting->flag();
    parameters_[setting->key] = std::int64_t{on ? 1 : 0};
    return on;
}

void Settings::note_missing(std::string_view key, Need need) {
    const std::string text = fmt::format("{}, which {} needs", key, need);
    if (!need.empty() && std::ranges::count(missing_, text) == 0) missing_.push_back(text);
}

void Settings::warn(const Position& where, std::string_view message) {
    const auto [warning, is_new] = warnings_.insert(located(where, message));
    if (is_new) warn_(*warning);
}

void Settings::warn_of_comments() {
    for (const Setting& hidden : text_.commented) {
        const bool set_again = std::ranges::any_of(text_.settings, [&](const Line& line) {
            return line.setting.key == hidden.key && line.setting.where.line > hidden.where.line;
        });
        if (set_again || !known_.contains(hidden.key) || !hidden.key.starts_with("AC_")) continue;
        warn(
            hidden.where,
            fmt::format("Astaroth obeys {} even in a comment; here it does not count", hidden.key));
    }
}

void Settings::check_known(const Setting& setting) {
    if (known_.contains(setting.key)) return;
    if (has_no_effect(setting.key)) {
        if (const auto number = Spelling::real(setting.value)) parameters_[setting.key] = *number;
        return;
    }
    const std::vector<std::string_view> names(known_.begin(), known_.end());
    const std::string message = fmt::format("unknown key '{}'; the nearest known key is {}",
                                            setting.key, nearest_word(setting.key, names));
    if (is_override(setting)) throw InputError(located(setting.where, message));
    warn(setting.where, message);
}

Parameters Settings::conclude() {
    warn_of_comments();
    for (const Setting& setting : text_.unfinished) {
        if (!setting.key.starts_with("AC_") && !known_.contains(setting.key)) continue;
        warn(setting.where, fmt::format("{} has no =, so the line does not count", setting.key));
    }
    for (const Line& line : text_.settings) check_known(line.setting);
    for (const Setting& setting : overrides_) check_known(setting);
    if (!missing_.empty()) {
        throw InputError(located(
            end(), fmt::format("the conf ends without {}; add a line KEY = VALUE, or an override",
                               fmt::join(missing_, ", and without "))));
    }
    return parameters_;
}

Setting along(const Setting& setting, std::size_t axis) {
    if (!holds_triple(setting.key)) return setting;
    const auto items = items_of(setting.value);
    if (items.size() != 3) setting.refuse("three values, as {x,y,z}");
    return {setting.key, std::string(items[axis]), setting.where};
}

}  // namespace whorl::mhd
