#include "equations/standalone.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "equations/breakdown.h"
#include "equations/series.h"
#include "equations/solver.h"
#include "stencil/tuning.h"

namespace whorl::equations {
namespace {

class Standalone final : public Simulation, public Resumable, public Editable {
public:
    Standalone(Case of_case, device::Device& device, const grid::Partition& partition)
        : case_(std::move(of_case)), system_(*case_.system), solver_(device, case_, partition) {}

    [[nodiscard]] Mesh mesh() const override { return system_.space.mesh; }
    [[nodiscard]] Patch block() const override { return solver_.block(); }
    [[nodiscard]] std::vector<Field> fields() const override { return solver_.state().fields(); }

    std::vector<double> read(const Field& field, const Slab& slab) override {
        return solver_.state().read(field.name, slab);
    }
    std::vector<float> sample(const Field& field, const Sampling& sampling) override {
        return solver_.state().sample(field.name, sampling);
    }

    Location locate(const Field& field) override { return solver_.state().locate(field.name); }

    [[nodiscard]] Traits traits() const override {
        return {system_.space.turned(stencil::periodic_axes_of(system_.fields.front().boundaries)),
                system_.space.order, system_.vocabulary};
    }

    void load(const std::filesystem::path& initial) override { solver_.state().load(initial); }

    void start(const Outlets& outlets) override {
        solver_.state().set_initial_values();
        find_first_dt();
        if (!system_.dt_place) {
            outlets.warn(
                located({case_.name},
                        fmt::format("without time.dt, each step is {:.3g}: about half of what the "
                                    "initial state allows",
                                    now().next_dt)));
        }
        series_.emplace(system_, outlets, false);
        add_row();
    }

    void advance(std::int64_t steps) override {
        const Schedule& schedule = system_.schedule;
        steps = std::min({steps, schedule.report_every - now().step % schedule.report_every,
                          schedule.steps.value_or(INT64_MAX) - now().step, longest_batch});
        solver_.advance(static_cast<int>(steps));
        solver_.state().refresh();
        if (now().health == stencil::Health::not_finite ||
            (now().health != stencil::Health::sound && !is_at_end()))
            throw breakdown(case_, solver_.state(), now(), stable_dt_);
        if (now().step % schedule.report_every == 0) add_row();
    }

    void wind_up() override {
        if (!series_->has_row_for(now().step)) add_row();
    }

    std::string finish() override {
        series_->close();
        return "ok";
    }

    void configure(const Configuration& chosen) override {
        solver_.reshape(stencil::shape_of(chosen));
    }

    [[nodiscard]] Progress progress() const override {
        const Schedule& schedule = system_.schedule;
        const double of_steps = static_cast<double>(now().step) /
                                static_cast<double>(schedule.steps.value_or(INT64_MAX));
        return {now().step, now().time, now().last_dt,
                is_at_end() ? 1 : std::max(of_steps, now().time / schedule.end), is_at_end()};
    }

    [[nodiscard]] Workload workload() const override {
        return {static_cast<double>(system_.whole().size()), "cell"};
    }

    [[nodiscard]] Json results() const override {
        return {{"steps", now().step}, {"time", now().time}, {"series", series_->json()}};
    }

    [[nodiscard]] Editable* editable() override { return this; }

    [[nodiscard]] std::vector<std::string> assignable() const override {
        std::vector<std::string> names;
        for (const Field& field : solver_.state().evolved()) names.push_back(field.name);
        return names;
    }

    void assign(const NamedValues& arrays) override {
        solver_.state().check(arrays);
        solver_.state().write(arrays);
        find_first_dt();
        if (now().step > 0) return;
        series_->forget();
        add_row();
    }

    [[nodiscard]] std::map<std::string, Location> locations() override {
        return solver_.state().locations();
    }

    [[nodiscard]] Resumable* resumable() override { return this; }
    [[nodiscard]] Json identity() const override { return case_.identity; }

    [[nodiscard]] Memento remember() override {
        return {now().step, Archive::write([&](Archive& archive) { keep(archive); }),
                solver_.state().evolved()};
    }

    void resume(const Recall& recall, const Outlets& outlets) override {
        solver_.state().recall(recall);
        series_.emplace(system_, outlets, true);
        Archive::read(recall.notes(), [&](Archive& archive) { keep(archive); });
        solver_.state().refresh();
    }

private:
    /// The steps that are launched in vain after the end are then soon over.
    static constexpr std::int64_t longest_batch = 1024;

    [[nodiscard]] const stencil::Moment& now() const { return solver_.now(); }

    [[nodiscard]] bool is_at_end() const {
        return now().step >= system_.schedule.steps.value_or(INT64_MAX) ||
               now().time >= system_.schedule.end;
    }

    void keep(Archive& archive) {
        archive("clock", solver_)("series", *series_)("stable_dt", stable_dt_);
    }

    void add_row() { series_->add(now(), solver_.state().diagnostics()); }

    void find_first_dt() {
        solver_.state().refresh();
        stable_dt_ = solver_.state().stable_dt();
        if (!system_.dt_place && !std::isnormal(stable_dt_))
            throw InputError(located(
                {case_.name},
                "no stable dt follows from these equations; give one, as in time = { dt = 0.01 }"));
        solver_.start(system_.dt_place ? system_.longest_dt : stable_dt_ / 2);
        solver_.state().refresh();
        require_first_dt(case_, now());
    }

    Case case_;
    const System& system_;
    Solver solver_;
    std::optional<Series> series_;
    double stable_dt_ = 0;
};

}  // namespace

std::unique_ptr<Simulation> make_standalone(Case of_case, device::Device& device,
                                            const grid::Partition& partition) {
    return std::make_unique<Standalone>(std::move(of_case), device, partition);
}

}  // namespace whorl::equations
