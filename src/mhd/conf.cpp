#include "mhd/conf.h"

#include <fmt/format.h>

#include <algorithm>

#include "mhd/conf_grid.h"
#include "mhd/conf_settings.h"
#include "mhd/forcing.h"
#include "mhd/mesh_folder.h"
#include "mhd/names.h"

namespace whorl::mhd {
namespace {

constexpr Interval any_time{-no_time, no_time, "a number; 0 or less, or 1e666, for never"};
constexpr Interval wavenumber{1e-3, 256, "a number from 0.001 to 256"};
constexpr Interval helicity{-1, 1, "a number from -1 to 1"};

/// A key, and the only value that Whorl can take for it.
struct Limitation {
    const char* key;
    double allowed;
    std::string_view lacking;
};

constexpr auto limitations = std::to_array<Limitation>({
    {"LSINK", 0, "sink particles"},
    {"LSELFGRAVITY", 0, "self-gravity"},
    {"LTEMPERATURE", 0, "a temperature equation"},
    {"AC_hcond0_kramers", 0, "Kramers conduction"},
    {"AC_hflux", 0, "a heat-flux boundary"},
    {"AC_shear", 0, "shear"},
    {"AC_lspherical_coords", 0, "spherical coordinates"},
    {"AC_bidiagonal_derij", 1, "another stencil for cross derivatives"},
    {"AC_rk_order", 3, "another Runge-Kutta scheme"},
});

void refuse_other_physics(Settings& settings) {
    for (const auto& [key, allowed, lacking] : limitations) {
        const auto setting = settings.find({key});
        if (!setting) continue;
        const auto number = Spelling::real(setting->value);
        if (number ? *number == allowed : allowed == (setting->flag() ? 1 : 0)) continue;
        throw InputError(
            located(setting->where,
                    fmt::format("{} = {} asks for {}, which Whorl lacks; only {} is allowed", key,
                                setting->value, lacking, allowed)));
    }
}

void read_switches(Settings& settings, Conf& conf) {
    Switches& on = conf.problem.switches;
    on.entropy = settings.flag_or({"LENTROPY"}, on.entropy);
    on.magnetic = settings.flag_or({"LMAGNETIC"}, on.magnetic);
    on.upwind = settings.flag_or({"LUPWD"}, on.upwind);
    on.shock = settings.flag_or({"LSHOCK"}, on.shock);
    const bool reports_b = settings.flag_or({"LBFIELD"}, true);
    for (const Variable variable : all_variables) {
        if (on.has(variable) && (reports_b || variable < Variable::bx)) {
            conf.variables.push_back(variable);
        }
    }
}

Constants read_constants(Settings& settings, const Switches& on) {
    const Need magnetic = need_if(on.magnetic, "LMAGNETIC=1");
    const Need entropy = need_if(on.entropy, "LENTROPY=1");
    return {
        .viscosity = settings.real("AC_nu_visc", not_negative, every_run),
        .bulk_viscosity = settings.real("AC_zeta", not_negative, every_run),
        .shock_viscosity =
            settings.real("AC_nu_shock", not_negative, need_if(on.shock, "LSHOCK=1")),
        .resistivity = settings.real("AC_eta", not_negative, magnetic),
        .permeability = settings.real("AC_mu0", positive, magnetic, 1),
        .sound_speed = settings.real("AC_cs_sound", positive, every_run),
        .heat_capacity = settings.real("AC_cp_sound", positive, entropy, 1),
        .gamma = settings.real("AC_gamma", positive, entropy),
        .conductivity = settings.real("AC_K_heatcond", not_negative, entropy),
        .lnrho0 = settings.real("AC_lnrho0", any_real, entropy),
        .ln_temperature0 = settings.real("AC_lnT0", any_real, entropy),
    };
}

TimestepRule read_timestep(Settings& settings) {
    TimestepRule rule;
    if (const double dt = settings.real_or("fixed_dt", positive, 0); dt > 0) rule.fixed = dt;
    const Need need = need_if(!rule.fixed, "a run without fixed_dt");
    rule.courant = settings.real("AC_cdt", positive, need);
    rule.diffusive_courant = settings.real("AC_cdtv", positive, need);
    rule.chi = settings.real_or("AC_chi", not_negative, 0);
    rule.additive = settings.flag_or({"AC_additive_timestep"}, true);
    rule.from_current_state = !settings.flag_or({"AC_timestep_calc_with_rhs"}, true);
    return rule;
}

void read_forcing(Settings& settings, Conf& conf) {
    const bool on = settings.flag_or({"AC_lforcing", "LFORCING"}, false);
    const Need need = need_if(on, "the forcing");
    conf.shell = {.kmin = settings.real("AC_kmin", wavenumber, need),
                  .kmax = settings.real("AC_kmax", wavenumber, need),
                  .helicity = settings.real("AC_relhel", helicity, need)};
    const Forcing forcing{.strength = settings.real("AC_forcing_magnitude", any_real, need),
                          .half_width = (conf.shell.kmax - conf.shell.kmin) / 2,
                          .start_time = settings.real_or("AC_switch_forcing", any_time, 0)};
    if (on) conf.problem.forcing = forcing;
}

void check_forcing(Settings& settings, const Conf& conf) {
    const Setting kmax = settings.find({"AC_kmax"}).value();
    if (conf.shell.kmax <= conf.shell.kmin) {
        kmax.refuse(fmt::format("above AC_kmin, {}", conf.shell.kmin));
    }
    if (wave_vectors(conf.shell).empty()) {
        kmax.refuse(
            fmt::format("so far above AC_kmin, {}, that a wave vector of whole numbers "
                        "has a length between them",
                        conf.shell.kmin));
    }
    if (!conf.draws.is_set()) {
        settings.warn(settings.end(),
                      "the forcing keeps its first wave for ever; AC_forcing_period_steps = 1 "
                      "draws one for each step");
    }
}

Start read_start(Settings& settings) {
    constexpr std::array<std::string_view, 4> words{"randomize", "explosion", "haatouken",
                                                    "constant"};
    Start start;
    if (const auto init = settings.find({"init"})) {
        start.kind = static_cast<Start::Kind>(init->choice(words));
    }
    const Need explosion = need_if(start.kind == Start::Kind::explosion, "init=explosion");
    const Need punch = need_if(start.kind == Start::Kind::haatouken, "init=haatouken");
    const double explosion_speed = settings.real("AC_ampl_uu", any_real, explosion);
    const double punch_speed = settings.real("AC_init_ampl_uu", any_real, punch);
    start.speed = punch.empty() ? explosion_speed : punch_speed;
    start.lnrho = settings.real("AC_ampl_lnrho", any_real, explosion);
    start.shell_radius = settings.real("AC_init_shell_radius", not_negative, punch);
    start.shell_width = settings.real("AC_init_shell_width", positive, punch);
    return start;
}

void read_schedule(Settings& settings, Conf& conf) {
    const auto period = [&](const std::string& steps, const std::string& time) {
        return Period{settings.integer_or(steps, 0), settings.real_or(time, any_time, 0)};
    };
    conf.rows = {.steps = settings.integer_or("AC_save_steps", 0)};
    conf.snapshots = period("AC_bin_steps", "AC_bin_save_t");
    conf.slices = period("AC_slice_steps", "AC_slice_save_t");
    conf.draws = period("AC_forcing_period_steps", "AC_forcing_period_t");
    conf.end = period("AC_max_steps", "AC_max_time");
    conf.slots = settings.integer_or("AC_num_snapshots", 0);
}

void read_first_step(Settings& settings, Conf& conf) {
    const auto first = settings.find({"AC_start_step"});
    if (!first) return;
    const auto step = Spelling::integer(first->value);
    conf.continues = step == -1 && !conf.input.initial.empty();
    if (step != 0 && !conf.continues) {
        first->refuse("0 for a new run, or -1 to go on from the last snapshot in --initial FOLDER");
    }
    if (!conf.continues) return;
    conf.first = last_epoch(conf.input.initial);
    // The solver's own clock starts at 0.
    if (conf.problem.forcing) conf.problem.forcing->start_time -= conf.first.time;
}

}  // namespace

std::vector<Variable> Conf::evolved() const {
    return {variables.begin(), std::ranges::find_if_not(variables, is_evolved)};
}

bool looks_like_conf(std::string_view text) {
    return std::ranges::any_of(parse_conf({}, text).settings, [](const Line& line) {
        return line.setting.key.starts_with("AC_");
    });
}

Conf read_conf(const Input& input, const Warn& warn) {
    Settings settings(input, warn);
    Conf conf;
    conf.input = input;
    conf.problem.precision = input.precision;

    refuse_other_physics(settings);
    read_grid(settings, conf.problem);
    read_switches(settings, conf);
    conf.problem.constants = read_constants(settings, conf.problem.switches);
    conf.problem.timestep = read_timestep(settings);
    read_forcing(settings, conf);
    conf.start = read_start(settings);
    read_schedule(settings, conf);
    read_first_step(settings, conf);
    conf.parameters = settings.conclude();

    if (conf.problem.forcing) check_forcing(settings, conf);
    if (!conf.end.is_set() && !input.steps) {
        settings.warn(settings.end(),
                      "without AC_max_steps, AC_max_time or --steps, the run goes on until it is "
                      "stopped");
    }
    return conf;
}

}  // namespace whorl::mhd
