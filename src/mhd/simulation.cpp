#include "mhd/simulation.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <optional>
#include <stdexcept>
#include <utility>

#include "core/resumable.h"
#include "device/cpu/team.h"
#include "mhd/breakdown.h"
#include "mhd/dumps.h"
#include "mhd/extension.h"
#include "mhd/forcing.h"
#include "mhd/identity.h"
#include "mhd/initial.h"
#include "mhd/model.h"
#include "mhd/names.h"
#include "mhd/series.h"
#include "mhd/solver.h"
#include "mhd/vocabulary.h"
#include "stencil/tuning.h"

namespace whorl::mhd {
namespace {

namespace fs = std::filesystem;

/// A file that the user touches to tell the run something. One left from before tells nothing.
class SignalFile {
public:
    SignalFile() = default;
    explicit SignalFile(fs::path path) : path_(std::move(path)) { was_touched(); }

    /// Since it was last asked.
    bool was_touched() {
        std::error_code absent;
        const auto time = fs::last_write_time(path_, absent);
        return std::exchange(seen_, time) != time && !absent;
    }

private:
    fs::path path_;
    fs::file_time_type seen_;
};

double cell_count(const Conf& conf) {
    return static_cast<double>(conf.points_per_plane()) * conf.problem.points[2];
}

/// A run ends on reaching this step, or with the step that reaches this time.
Epoch end_of(const Conf& conf) {
    Epoch end{no_step, no_time};
    if (conf.input.steps) {
        end.step = conf.first.step + std::min(*conf.input.steps, most_steps);
        return end;
    }
    // Astaroth still takes the step whose number is AC_max_steps.
    if (conf.end.steps > 0) end.step = conf.end.step_after(conf.first.step) + 1;
    // Ten steps of 0.1 add up to a little less than 1.
    const double rounding = 1e-3 * conf.problem.timestep.fixed.value_or(0);
    if (conf.end.time > 0) end.time = std::max(conf.end.time - rounding, conf.end.time / 2);
    return end;
}

/// Of a field of the last third stage's input, in a checkpoint.
std::string earlier_name(Variable variable) {
    return variable == Variable::shock ? field_name(variable) : "earlier_" + field_name(variable);
}

class MhdSimulation final : public Simulation, public Resumable, public Editable {
public:
    MhdSimulation(Conf conf, device::Device& device, const grid::Partition& partition)
        : conf_(std::move(conf)),
          ranks_(*partition.ranks),
          end_(end_of(conf_)),
          threads_(device::cpu::host_threads(device.properties(), ranks_.on_node())),
          solver_(device, conf_.problem, partition),
          rows_(conf_.rows) {
        if (conf_.problem.forcing) stirrer_.emplace(conf_.shell, conf_.draws);
    }

    [[nodiscard]] Mesh mesh() const override { return mhd::mesh_of(conf_.problem); }
    [[nodiscard]] Patch block() const override { return solver_.block(); }

    [[nodiscard]] std::vector<Field> fields() const override {
        std::vector<Field> list;
        for (const Variable variable : conf_.variables) {
            const bool is_scalar = variable == Variable::lnrho || variable == Variable::entropy ||
                                   variable == Variable::shock;
            list.push_back({field_name(variable), Centering::cell, !is_scalar});
        }
        return list;
    }

    std::vector<double> read(const Field& field, const Slab& slab) override {
        const std::vector<Variable> earlier = earlier_variables();
        const auto variable = std::ranges::find(earlier, field.name, earlier_name);
        if (variable == earlier.end()) return read_own(variable_of(field), slab);
        std::vector<double> values(block().across(slab).size());
        solver_.read_earlier(*variable, static_cast<int>(slab.first), values);
        return values;
    }

    std::vector<float> sample(const Field& field, const Sampling& sampling) override {
        return solver_.sample(variable_of(field), sampling);
    }

    Location locate(const Field& field) override { return solver_.location(variable_of(field)); }
    [[nodiscard]] Traits traits() const override { return traits_of(conf_); }

    void load(const fs::path& initial) override {
        const auto note = [&](const std::string& warning) { notes_.push_back(warning); };
        load_state(conf_, block(), initial, note, sink());
    }

    void start(const Outlets& outlets) override {
        check_spares(conf_, outlets.folder);
        std::ranges::for_each(notes_, outlets.warn);
        if (conf_.input.initial.empty()) make_state(conf_, block(), threads_, sink());
        if (conf_.problem.extension) conf_.problem.extension->complete_start();
        solver_.start();
        first_dt_ = solver_.now().next_dt;
        open_outlets(outlets);
        series_->write_heading();
        if (!conf_.continues) first_rows_ = is_row_due() ? 2 : 1;  // Astaroth has it twice.
        add_first_rows();
        dumps_->write_first();
    }

    [[nodiscard]] Editable* editable() override { return this; }

    [[nodiscard]] std::vector<std::string> assignable() const override {
        std::vector<std::string> names;
        for (const Variable variable : conf_.evolved()) names.push_back(field_name(variable));
        return names;
    }

    void assign(const NamedValues& arrays) override {
        for (const auto& [name, values] : arrays) {
            stencil::require_finite(assignment, name, conf_.problem.precision, conf_.shape(), {},
                                    values);
        }
        for (const auto& [name, values] : arrays) solver_.write(variable_of({name}), 0, values);
        solver_.start();
        first_dt_ = solver_.now().next_dt;
        if (solver_.now().step > 0) return;
        series_->forget();
        add_first_rows();
    }

    [[nodiscard]] std::map<std::string, Location> locations() override {
        std::map<std::string, Location> all;
        for (const Variable variable : conf_.evolved())
            all.emplace(field_name(variable), solver_.location(variable));
        return all;
    }

    [[nodiscard]] Resumable* resumable() override { return this; }
    [[nodiscard]] Json identity() const override { return identity_of(conf_); }

    [[nodiscard]] Memento remember() override {
        series_->flush();
        Memento memento{solver_.now().step,
                        Archive::write([&](Archive& archive) { keep(archive); }), fields()};
        memento.notes["ended"] = is_at_end();
        memento.fields.resize(conf_.evolved().size());
        for (const Variable variable : earlier_variables())
            memento.fields.push_back(
                {earlier_name(variable), Centering::cell, variable != Variable::shock});
        return memento;
    }

    void resume(const Recall& recall, const Outlets& outlets) override {
        for (const Slab& slab :
             io::slabs_of(io::shape_of(whorl::mesh_of(block(), mesh()), Centering::cell))) {
            const Patch part = block().across({block().low[2] + slab.first, slab.planes});
            const auto plane = static_cast<int>(slab.first);
            for (const Variable variable : conf_.evolved())
                solver_.write(variable, plane, recall.field(field_name(variable), part));
            for (const Variable variable : earlier_variables())
                solver_.write_earlier(variable, plane, recall.field(earlier_name(variable), part));
        }
        open_outlets(outlets);
        Archive::read(recall.notes(), [&](Archive& archive) { keep(archive); });
        end_ = end_of(conf_);
        // The last state has no reports, so they are owed if the end has been raised.
        if (recall.notes().at("ended") == false || (solver_.now().step == 0 && conf_.continues))
            return;
        add_row_if_due();
        if (solver_.now().step > 0) dump_if_due();
    }

    void advance(std::int64_t steps) override {
        take_batch(steps);
        const Health health = solver_.now().health;
        if (health == Health::not_finite || (health == Health::collapsed && !is_at_end())) {
            const auto read_all = [&](const std::string& name, const Slab& slab) {
                const Variable variable = *std::ranges::find(all_variables, name, field_name);
                return ranks_.broadcast(gather(variable, slab));
            };
            throw breakdown(
                conf_, {solver_.now(), first_dt_, solver_.statistics(), {conf_.shape(), read_all}});
        }
        add_row_if_due();
        heed_signal_files();
    }

    void dump_if_due() override {
        if (!is_at_end()) dumps_->write_if_due(now());
    }

    void configure(const Configuration& chosen) override {
        solver_.reshape(stencil::shape_of(chosen));
    }

    std::string finish() override {
        series_->close();
        return "ok";
    }

    [[nodiscard]] Progress progress() const override {
        const auto [step, time] = now();
        const bool finished = is_at_end() || told_to_stop_;
        return {.step = step,
                .time = time,
                .dt = solver_.now().last_dt,
                .fraction = finished ? 1 : fraction_done(),
                .finished = finished};
    }

    [[nodiscard]] Workload workload() const override { return {cell_count(conf_), "cell"}; }

    [[nodiscard]] nlohmann::ordered_json results() const override {
        return {{"steps", now().step}, {"time", now().time}, {"series", series_->json()}};
    }

private:
    [[nodiscard]] Variable variable_of(const Field& field) const {
        const auto variable = std::ranges::find(conf_.variables, field.name, field_name);
        if (variable == conf_.variables.end()) throw std::logic_error("no field " + field.name);
        return *variable;
    }

    /// The solver counts from the start of this run, which may continue another.
    [[nodiscard]] Epoch now() const {
        return {conf_.first.step + solver_.now().step, conf_.first.time + solver_.now().time};
    }

    [[nodiscard]] bool is_at_end() const {
        return now().step >= end_.step || now().time >= end_.time;
    }

    [[nodiscard]] double fraction_done() const {
        const auto steps = static_cast<double>(end_.step - conf_.first.step);
        return std::max(static_cast<double>(solver_.now().step) / steps,
                        solver_.now().time / (end_.time - conf_.first.time));
    }

    /// As in Astaroth, reports come before a step, so the last state has none.
    bool is_row_due() { return !is_at_end() && rows_.fires(now().step, now().time); }

    void add_first_rows() {
        if (first_rows_ == 0) return;
        const Statistics statistics = solver_.statistics();
        for (int row = 0; row < first_rows_; ++row) series_->add(now(), first_dt_, statistics);
    }

    void add_row_if_due() {
        if (is_row_due()) series_->add(now(), solver_.now().next_dt, solver_.statistics());
    }

    void open_outlets(const Outlets& outlets) {
        warn_ = outlets.warn;
        stop_file_ = SignalFile(outlets.folder / "STOP");
        reload_file_ = SignalFile(outlets.folder / "RELOAD");
        series_.emplace(conf_, outlets);
        dumps_.emplace(conf_, outlets, std::bind_front(&MhdSimulation::gather, this), ranks_);
    }

    /// Those from which the reports take B and the shock viscosity.
    [[nodiscard]] std::vector<Variable> earlier_variables() const {
        std::vector<Variable> list;
        if (conf_.variables.back() == Variable::bz)
            list = {Variable::ax, Variable::ay, Variable::az};
        if (conf_.problem.switches.shock) list.push_back(Variable::shock);
        return list;
    }

    void keep(Archive& archive) {
        archive("first", conf_.first)("first_dt", first_dt_)("clock", solver_)("rows", rows_);
        archive("series", *series_)("dumps", *dumps_);
        if (stirrer_) archive("forcing", *stirrer_);
    }

    /// Goes no further than the next report.
    void take_batch(std::int64_t steps) {
        const auto [step, time] = now();
        const Epoch dump = dumps_->next_due(step);
        const std::int64_t last = std::min({end_.step, conf_.rows.step_after(step), dump.step});
        const auto count =
            static_cast<int>(std::min<std::int64_t>({steps, last - step, Solver::longest_batch}));
        const auto outlook = stirrer_ ? stirrer_->foresee(step, time, count) : Stirrer::Outlook{};
        const double pause = std::min({end_.time, dump.time, outlook.until});
        const int taken = solver_.advance({count, pause - conf_.first.time, outlook.waves});
        if (stirrer_) stirrer_->pass(step, time, taken);
    }

    void heed_signal_files() {
        if (reload_file_.was_touched()) warn_("RELOAD has no effect: the conf is read only once");
        if (!ranks_.broadcast(ranks_.is_first() && stop_file_.was_touched())) return;
        told_to_stop_ = true;
        warn_(fmt::format("the file STOP ends the run after step {}", now().step));
    }

    std::vector<double> read_own(Variable variable, const Slab& slab) {
        std::vector<double> values(block().across(slab).size());
        if (!values.empty()) solver_.read(variable, static_cast<int>(slab.first), values);
        return values;
    }

    /// The first rank gets whole planes.
    std::vector<double> gather(Variable variable, const Slab& slab) {
        return gather_slab(ranks_, conf_.problem.whole().across(slab), block(),
                           [&](const Slab& own) { return read_own(variable, own); });
    }

    SlabSink sink() {
        return [this](Variable variable, const Slab& slab, std::span<const double> values) {
            solver_.write(variable, static_cast<int>(slab.first), values);
        };
    }

    Conf conf_;
    Ranks& ranks_;
    Epoch end_;
    int threads_;
    Solver solver_;
    std::optional<Stirrer> stirrer_;
    double first_dt_ = 0;

    Warn warn_;
    std::vector<std::string> notes_;  ///< warnings from before the start
    Timer rows_;
    int first_rows_ = 0;
    std::optional<Series> series_;
    std::optional<Dumps> dumps_;
    SignalFile stop_file_, reload_file_;
    bool told_to_stop_ = false;
};

}  // namespace

double core_seconds(const Conf& conf) {
    constexpr double seconds_per_cell_step = 200e-9;
    const Problem& problem = conf.problem;
    const double crossing = std::ranges::min(problem.spacing) / problem.constants.sound_speed;
    const double dt = problem.timestep.fixed.value_or(problem.timestep.courant * crossing);
    const Epoch end = end_of(conf);
    const double steps = std::min(static_cast<double>(end.step - conf.first.step),
                                  1 + (end.time - conf.first.time) / dt);
    return seconds_per_cell_step * cell_count(conf) * steps;
}

grid::Domain domain_of(const Conf& conf) {
    // A wall lies on a point, and mirrors as many more as there are ghosts.
    return grid::Domain::of_grid(conf.problem.whole().high,
                                 stencil::periodic_axes_of(conf.problem.boundaries[0]),
                                 load_of(conf.problem).layout.ghosts[0] + 1);
}

grid::Routine routine_of(const Conf& conf) { return routine_of(conf.problem); }

Conf resized(Conf conf, const Patch::Corner& cells) {
    for (std::size_t axis = 0; axis < 3; ++axis)
        conf.problem.points[axis] = static_cast<int>(cells[axis]);
    conf.input.steps = most_steps;
    conf.snapshots = conf.slices = {};
    return conf;
}

std::unique_ptr<Simulation> make_simulation(Conf conf, device::Device& device,
                                            const grid::Partition& partition) {
    return std::make_unique<MhdSimulation>(std::move(conf), device, partition);
}

}  // namespace whorl::mhd
