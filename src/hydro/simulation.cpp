#include "hydro/simulation.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <stdexcept>
#include <utility>

#include "core/resumable.h"
#include "core/stopwatch.h"
#include "core/text.h"
#include "device/capacity.h"
#include "hydro/clock_words.h"
#include "hydro/identity.h"
#include "hydro/kernels/shape.h"
#include "hydro/ranges.h"
#include "hydro/report.h"
#include "hydro/solver.h"
#include "hydro/tuning.h"
#include "hydro/vtk.h"
#include "hydro/workspace.h"
#include "io/field_file.h"

namespace whorl::hydro {
namespace {

struct StateField {
    std::string_view name;
    Centering centering;
    int plane;
    Interval range;
};

constexpr auto state_fields = std::to_array<StateField>({
    {"density", Centering::cell, MASS, density_range},
    {"energy", Centering::cell, ENERGY, energy_range},
    {"xvel", Centering::node, XVEL, velocity_range},
    {"yvel", Centering::node, YVEL, velocity_range},
});

const StateField& state_field(const Field& field) {
    const auto* found = std::ranges::find(state_fields, field.name, &StateField::name);
    if (found == state_fields.end()) throw std::logic_error("hydro has no field " + field.name);
    return *found;
}

/// Where a value of a patch lies, as its file indexes it.
std::string place(std::size_t index, const Patch& patch) {
    const auto columns = static_cast<std::size_t>(patch.length(0));
    return fmt::format("[{}, {}]", patch.low[1] + index / columns, patch.low[0] + index % columns);
}

double cell_count(const Problem& problem) { return static_cast<double>(problem.nx) * problem.ny; }

/// The step after which a run ends, if `end_time` does not come first.
std::int64_t last_step(const Deck& deck) {
    return deck.input.steps.value_or(std::max<std::int64_t>(deck.end_step, 1));
}

std::optional<double> bandwidth_if_room(device::Device& device) {
    try {
        return device::measure_bandwidth(device);
    } catch (const Error& error) {
        if (error.status() != "no_memory") throw;
        return std::nullopt;
    }
}

class HydroSimulation final : public Simulation, public Resumable, public Editable {
public:
    HydroSimulation(Deck deck, device::Device& device, const grid::Partition& partition)
        : deck_(std::move(deck)),
          device_(device),
          ranks_(*partition.ranks),
          solver_(device, deck_.problem, partition) {}

    [[nodiscard]] Mesh mesh() const override {
        const Problem& p = deck_.problem;
        return {{p.nx, p.xmin, p.dx()}, {p.ny, p.ymin, p.dy()}};
    }

    [[nodiscard]] Patch block() const override { return solver_.block(); }

    [[nodiscard]] std::vector<Field> fields() const override {
        std::vector<Field> list;
        list.reserve(state_fields.size());
        for (const auto& field : state_fields) {
            list.push_back({std::string(field.name), field.centering, field.range.holds(-1)});
        }
        return list;
    }

    std::vector<double> read(const Field& field, const Slab& /*slab*/) override {
        return solver_.read(state_field(field).plane);
    }

    std::vector<float> sample(const Field& field, const Sampling& sampling) override {
        return solver_.sample(state_field(field).plane, sampling);
    }

    Location locate(const Field& field) override {
        return solver_.location(state_field(field).plane);
    }

    [[nodiscard]] Traits traits() const override {
        return {.vocabulary = {
                    {{"gamma", GAMMA}},
                    {{"u", "[xvel, yvel]"}, {"pressure", "(gamma - 1) * density * energy"}}}};
    }

    void load(const std::filesystem::path& initial) override {
        for (const StateField& field : state_fields) {
            const io::Shape shape = io::shape_of(mesh(), field.centering);
            const Patch points = points_of(block(), field.centering, mesh());
            const auto values = io::read_field(initial, std::string(field.name), shape, points);
            check_field(initial, field, values);
            solver_.write(field.plane, values);
        }
        check_pressure(initial, solver_.read(MASS), solver_.read(ENERGY));
    }

    [[nodiscard]] Editable* editable() override { return this; }

    [[nodiscard]] std::vector<std::string> assignable() const override {
        const auto names = column_of(state_fields, &StateField::name);
        return {names.begin(), names.end()};
    }

    void assign(const NamedValues& arrays) override {
        for (const auto& [name, values] : arrays)
            check_field(assignment, state_field({name}), values);
        const auto coming = [&](const std::string& name) {
            if (!arrays.contains(name)) return read({name}, {});
            return std::vector(arrays.at(name).begin(), arrays.at(name).end());
        };
        check_pressure(assignment, coming("density"), coming("energy"));
        for (const auto& [name, values] : arrays) solver_.write(state_field({name}).plane, values);
        solver_.start(dts_);
        if (step() > 0) return;
        summaries_.clear();
        summarise_now();
    }

    [[nodiscard]] std::map<std::string, Location> locations() override {
        std::map<std::string, Location> all;
        for (const StateField& field : state_fields)
            all.emplace(field.name, solver_.location(field.plane));
        return all;
    }

    void start(const Outlets& outlets) override {
        // A report echoes its deck, so it can be run as one.
        std::error_code absent;
        if (std::filesystem::equivalent(outlets.folder / report_name, deck_.input.name, absent)) {
            throw InputError(
                fmt::format("{}: the run would write its report over this file; choose another "
                            "folder with --out",
                            deck_.input.name));
        }
        solver_.start();
        warn_ = outlets.warn;
        report_ = std::make_unique<Report>(deck_, device_.properties().description, outlets);
        if (deck_.visit_frequency > 0) dumps_.emplace(outlets.folder, mesh(), ranks_);
        summarise_now();
        dump();
        report_->flush();
    }

    [[nodiscard]] Resumable* resumable() override { return this; }
    [[nodiscard]] Json identity() const override { return identity_of(deck_); }

    [[nodiscard]] Memento remember() override {
        report_->flush();
        return {step(), Archive::write([&](Archive& archive) { keep(archive); }), fields()};
    }

    void suspend() override { dumps_.reset(); }

    void resume(const Recall& recall, const Outlets& outlets) override {
        for (const StateField& field : state_fields) {
            const Patch points = points_of(block(), field.centering, mesh());
            solver_.write(field.plane, recall.field(std::string(field.name), points));
        }
        if (deck_.visit_frequency > 0) dumps_.emplace(outlets.folder, mesh(), ranks_);
        Archive::read(recall.notes(), [&](Archive& archive) { keep(archive); });
        solver_.start(dts_);
        // The deck's end may have been moved.
        for (const double dt : std::exchange(dts_, {})) count_step(dt);
        warn_ = outlets.warn;
        report_ = std::make_unique<Report>(deck_, outlets);
    }

    void advance(std::int64_t steps) override {
        const std::int64_t period = deck_.visit_frequency;
        steps = std::min(steps, last_step(deck_) - step());
        if (period > 0) steps = std::min(steps, period - step() % period);

        const Stopwatch watch;
        const std::vector<StepTaken> batch = solver_.advance(steps);
        record(batch, watch.seconds());
        report_->flush();
        if (!batch.empty() && period > 0 && step() % period == 0) dump();
        seconds_ += watch.seconds();

        const Clock& clock = solver_.clock();
        if (clock.status == NOT_FINITE || (clock.status == COLLAPSED && !finished())) {
            const std::string message = breakdown(clock, step(), deck_.problem);
            report_->failure(message);
            throw Error(clock.status == NOT_FINITE ? "not_finite" : "dt_collapsed", message);
        }
    }

    void configure(const Configuration& chosen) override { solver_.reshape(shape_of(chosen)); }

    std::string finish() override {
        if (summaries_.back().step != step()) {
            summarise_now();
        } else if (step() > 0) {
            report_->repeat_summary(summaries_.back());
        }
        if (step() > 0) dump();
        if (deck_.test_problem != 0 && own_end_ == step()) {
            verdict_ = judge(deck_.test_problem, summaries_.back().kinetic_energy);
            report_->verdict(*verdict_);
        }
        report_->ending(finished(), seconds_);
        if (deck_.problem.profile) {
            report_->profile(solver_.profile(), seconds_, bandwidth_if_room(device_));
        }
        report_->close();
        return verdict_ && verdict_->problem.binding && !verdict_->passed() ? "test_failed" : "ok";
    }

    [[nodiscard]] Progress progress() const override {
        if (step() == 0) return {.fraction = finished() ? 1.0 : 0.0, .finished = finished()};
        const double by_steps = static_cast<double>(step()) / static_cast<double>(last_step(deck_));
        const double by_time = time_ / deck_.problem.limits.end_time;
        return {.step = step(),
                .time = time_,
                .dt = dts_.back(),
                .fraction = finished() ? 1 : std::max(by_steps, by_time),
                .finished = finished()};
    }

    [[nodiscard]] Workload workload() const override { return {cell_count(deck_.problem), "cell"}; }

    [[nodiscard]] nlohmann::ordered_json results() const override {
        const auto column = [&](auto Summary::*member) {
            auto values = nlohmann::ordered_json::array();
            for (const Summary& summary : summaries_) values.push_back(summary.*member);
            return values;
        };
        nlohmann::ordered_json json{{"steps", step()}, {"time", time_}, {"dt", dts_}};
        json["series"] = {{"step", column(&Summary::step)},
                          {"time", column(&Summary::time)},
                          {"volume", column(&Summary::volume)},
                          {"mass", column(&Summary::mass)},
                          {"pressure", column(&Summary::pressure)},
                          {"internal_energy", column(&Summary::internal_energy)},
                          {"kinetic_energy", column(&Summary::kinetic_energy)}};
        if (verdict_) {
            json["verdict"] = {{"test_problem", verdict_->problem.number},
                               {"percent_off", verdict_->percent_off},
                               {"passed", verdict_->passed()}};
        }
        return json;
    }

private:
    [[nodiscard]] std::int64_t step() const { return static_cast<std::int64_t>(dts_.size()); }

    [[nodiscard]] bool finished() const {
        return deck_.input.steps ? step() == *deck_.input.steps : own_end_.has_value();
    }

    void check_field(const std::string& source, const StateField& field,
                     std::span<const double> values) const {
        const auto bad = std::ranges::find_if_not(
            values, [&](double value) { return field.range.holds(value); });
        if (bad == values.end()) return;
        throw InputError(
            fmt::format("{}: {}{} is {:g}; it must be {}", source, field.name,
                        place(bad - values.begin(), points_of(block(), field.centering, mesh())),
                        *bad, field.range.allowed));
    }

    void check_pressure(const std::string& source, std::vector<double> densities,
                        const std::vector<double>& energies) const {
        std::vector<double> pressures = std::move(densities);
        std::ranges::transform(pressures, energies, pressures.begin(), pressure_of);
        const auto highest = std::ranges::max_element(pressures);
        if (const auto fault = pressure_fault(*highest, deck_.problem)) {
            throw InputError(fmt::format("{}: at {} {}", source,
                                         place(highest - pressures.begin(), block()), *fault));
        }
    }

    void keep(Archive& archive) {
        archive("dts", dts_)("seconds", seconds_)("summaries", summaries_);
        archive("warned_of_negatives", warned_of_negatives_);
        if (dumps_) archive("dumps", *dumps_);
    }

    void count_step(double dt) {
        dts_.push_back(dt);
        time_ += dt;
        const bool at_end = time_ + 1e-16 > deck_.end_time || step() >= deck_.end_step;
        if (at_end && !own_end_) own_end_ = step();
    }

    /// The device runs a batch without a pause, so each step gets an equal share of its time.
    void record(std::span<const StepTaken> batch, double seconds) {
        double wall_seconds = seconds_;
        for (const StepTaken& taken : batch) {
            count_step(taken.before.dt);

            report_->step(step(), taken.before);
            if (taken.totals) summarise(*taken.totals);
            const double share = seconds / static_cast<double>(batch.size());
            wall_seconds += share;
            if (!finished()) report_->timing(step(), wall_seconds, share);
        }
    }

    void summarise_now() {
        const Stopwatch watch;
        summarise(solver_.totals());
        seconds_ += watch.seconds();
    }

    void summarise(const Totals& totals) {
        const double cells = cell_count(deck_.problem);
        const double volume = deck_.problem.dx() * deck_.problem.dy();
        summaries_.push_back({.step = step(),
                              .time = time_,
                              .volume = cells * volume,
                              .mass = totals.mass * volume,
                              .pressure = (GAMMA - 1.0) * totals.internal_energy / cells,
                              .internal_energy = totals.internal_energy * volume,
                              .kinetic_energy = totals.kinetic_energy * volume});
        report_->summary(summaries_.back());
        if (totals.negative_cells > 0 && !std::exchange(warned_of_negatives_, true)) {
            warn_(
                fmt::format("after step {} the density or energy is negative in {} of {} cells; a "
                            "smaller max_timestep may help",
                            step(), totals.negative_cells, cells));
        }
    }

    void dump() {
        if (!dumps_) return;
        dumps_->dump(step(), [&](int plane, const Patch& wanted) {
            const Centering centering =
                plane == XVEL || plane == YVEL ? Centering::node : Centering::cell;
            const Patch own = common_part(wanted, points_of(block(), centering, mesh()));
            return assemble(ranks_, wanted, own, solver_.read(plane, own));
        });
    }

    Deck deck_;
    device::Device& device_;
    Ranks& ranks_;
    Solver solver_;

    Warn warn_;
    bool warned_of_negatives_ = false;
    std::unique_ptr<Report> report_;
    std::optional<VtkDumps> dumps_;

    std::vector<double> dts_;
    double time_ = 0;
    double seconds_ = 0;  ///< spent on steps and their reports
    /// The step at which the deck itself ends, once reached. Only there does a verdict make sense.
    std::optional<std::int64_t> own_end_;
    std::vector<Summary> summaries_;
    std::optional<Verdict> verdict_;
};

}  // namespace

double core_seconds(const Deck& deck) {
    constexpr double seconds_per_cell_step = 8e-9;
    const Problem& problem = deck.problem;
    const double width = std::min(problem.dx(), problem.dy());
    double rate = 1 / problem.limits.longest;  // steps per unit of time
    for (const Region& region : problem.regions) {
        const double sound = std::sqrt(GAMMA * (GAMMA - 1.0) * region.energy);
        rate = std::max({rate, sound / (SOUND_SAFETY * width),
                         2 * std::abs(region.xvel) / problem.dx(),
                         2 * std::abs(region.yvel) / problem.dy()});
    }
    const double steps =
        std::min(static_cast<double>(last_step(deck)), 1 + problem.limits.end_time * rate);
    return seconds_per_cell_step * cell_count(problem) * steps;
}

grid::Domain domain_of(const Deck& deck) {
    return grid::Domain::of_grid({deck.problem.nx, deck.problem.ny, 1}, {}, BLOCK_HALO);
}

grid::Routine routine_of(const Deck& deck) { return routine_of(deck.problem); }

Deck resized(Deck deck, const Patch::Corner& cells) {
    deck.problem.nx = static_cast<int>(cells[0]);
    deck.problem.ny = static_cast<int>(cells[1]);
    deck.problem.limits.end_time = HUGE_VAL;
    deck.input.steps = INT32_MAX;
    deck.visit_frequency = 0;
    return deck;
}

std::unique_ptr<Simulation> make_simulation(Deck deck, device::Device& device,
                                            const grid::Partition& partition) {
    return std::make_unique<HydroSimulation>(std::move(deck), device, partition);
}

}  // namespace whorl::hydro
