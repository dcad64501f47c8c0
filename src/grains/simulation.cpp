#include "grains/simulation.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

#include "grains/identity.h"
#include "grains/interpreter.h"
#include "grains/output/saved.h"
#include "grains/run.h"
#include "grains/setup.h"

namespace whorl::grains {
namespace {

Extent extent_of(const std::vector<Sprite>& sprites) {
    Extent extent{{HUGE_VAL, HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}};
    for (const Sprite& sprite : sprites) {
        const Triple centre{sprite.x, sprite.y, sprite.z};
        extent = hull_of(extent, {centre, centre});
    }
    return extent;
}

/// Its steps are counted over all runs, whatever `reset_timestep` and `clear` do.
class GrainsSimulation final : public Simulation, public Resumable, public Editable {
public:
    GrainsSimulation(Script script, device::Device& device, const grid::Partition& partition)
        : script_(std::move(script)), ranks_(*partition.ranks), engine_(device, partition) {}

    [[nodiscard]] Mesh mesh() const override { return {}; }
    [[nodiscard]] std::vector<Field> fields() const override { return pictured_quantities(); }
    [[nodiscard]] std::vector<double> read(const Field& /*field*/, const Slab& /*slab*/) override {
        return {};
    }
    [[nodiscard]] bool has_spheres() const override { return true; }

    [[nodiscard]] Spheres spheres() override {
        static const Particles none;
        if (!session_) return spheres_of(none, {});
        World& world = session_->world;
        return spheres_of(world.bed.view(), world.has_box() ? session_->box() : world.box);
    }

    /// The force of a pair is the elastic part of its normal force, by the first law.
    [[nodiscard]] Traits traits() const override {
        Traits traits{.vocabulary = {{{"kn", 0}}, {{"force", "kn * max(overlap, 0)"}}}};
        if (!session_) return traits;
        const World& world = session_->world;
        for (int axis = 0; axis < 3; ++axis) traits.is_periodic[axis] = world.box.is_periodic(axis);
        const std::vector<ContactLaw>& laws = engine_.pair_laws();
        if (laws.empty()) return traits;
        traits.vocabulary.numbers["kn"] = laws.front().kn;
        if (laws.front().normal != NORMAL_HOOKE)
            traits.vocabulary.formulas["force"] += " * sqrt(max(overlap, 0) * reduced_radius)";
        return traits;
    }

    [[nodiscard]] Sprites sprites(const SpriteRequest& request) override {
        if (!run_) return Simulation::sprites(request);
        Sprites sprites = engine_.sprites(request);
        // The true extent of the grains would cost as much as a step.
        Box box = session_->world.box;
        if (box.follows_particles())
            box.follow(
                ranks_.reduce(extent_of(sprites.shown),
                              [](const Extent& a, const Extent& b) { return hull_of(a, b); }));
        sprites.dimensions = box.dimensions;
        sprites.low = box.low;
        sprites.high = box.high;
        return sprites;
    }

    [[nodiscard]] std::vector<std::filesystem::path> named_files(
        const std::filesystem::path& folder) const override {
        std::vector<std::filesystem::path> files;
        for (const auto& [path, kind] : script_.files->read) files.push_back(path);
        for (const auto& [name, kind] : script_.files->written) files.push_back(folder / name);
        return files;
    }

    void load(const std::filesystem::path& initial) override {
        initial_ = read_saved_particles(initial, ranks_);
    }

    void start(const Outlets& outlets) override {
        open_session(outlets);
        at_line({script_.input.name}, [&] { session_->open_log(); });
        go_to_next_steps();
    }

    [[nodiscard]] Editable* editable() override { return this; }

    [[nodiscard]] std::vector<std::string> assignable() const override {
        return {"position", "velocity", "angularVelocity", "radius", "mass", "type", "image"};
    }

    void assign(const NamedValues& arrays) override {
        Particles particles = with_values(session_->world.bed.view(), arrays);
        at_line({assignment}, [&] {
            admit(particles);
            run_->go_on_with(std::move(particles));
        });
        if (steps_ == 0) at_line(run_->where(), [&] { run_->repeat_row(); });
    }

    [[nodiscard]] std::map<std::string, Location> locations() override {
        return session_->world.bed.engine().store().locations();
    }

    [[nodiscard]] Resumable* resumable() override { return this; }
    [[nodiscard]] Json identity() const override { return identity_of(script_); }

    [[nodiscard]] Memento remember() override {
        session_->files.flush();
        Memento memento{steps_, Archive::write([&](Archive& archive) { keep(archive); })};
        if (!run_) return memento;
        memento.notes["open"] = Archive::write([&](Archive& archive) { keep_run(archive); });
        session_->world.bed.engine().remember(memento);
        return memento;
    }

    void resume(const Recall& recall, const Outlets& outlets) override {
        script_.readings->data.clear();
        open_session(outlets);
        Archive::read(recall.notes(), [&](Archive& archive) { keep(archive); });
        Particles particles = read_saved_particles(recall.path(), ranks_);
        if (!recall.notes().contains("open")) {
            session_->world.bed.edit() = std::move(particles);
            return;
        }
        run_.emplace(*session_, series_);
        Archive::read(recall.notes().at("open"), [&](Archive& archive) { keep_run(archive); });
        at_line(run_->where(),
                [&] { engine_.resume(recall, std::move(particles), rules_of(*session_)); });
        if (steps_allowed() > 0) move_on();
    }

    void advance(std::int64_t steps) override {
        const std::int64_t first = session_->world.step;
        const double work_before = run_->work();
        const auto count = [&] {
            steps_ += session_->world.step - first;
            work_ += run_->work() - work_before;
        };
        try {
            at_line(run_->where(), [&] { run_->advance(std::min(steps, steps_allowed())); });
        } catch (const Error&) {
            count();
            throw;
        }
        count();
    }

    /// The commands between two runs are not timed with the steps either.
    void dump_if_due() override {
        at_line(run_->where(), [&] { run_->write_dumps(); });
        if (steps_allowed() > 0) move_on();
    }

    /// `--steps` has left a run open.
    void wind_up() override {
        if (run_) move_on();
        if (run_) close_run();
    }

    std::string finish() override {
        is_stopped_ = run_.has_value();
        if (is_stopped_) close_run();
        session_->files.set_log({}, {});
        return session_->exit_status == 0 ? "ok" : fmt::format("quit_{}", session_->exit_status);
    }

    void configure(const Configuration& configuration) override {
        engine_.configure(StepShape::from(configuration));
    }

    [[nodiscard]] Progress progress() const override {
        if (!session_) return {};
        const World& world = session_->world;
        const std::int64_t foreseen =
            script_.steps.value_or(steps_ + (run_ ? run_->steps_left() : 0));
        const std::int64_t end = std::min(foreseen, script_.input.steps.value_or(foreseen));
        return {
            .step = steps_,
            .time = world.time_at(world.step),
            .dt = world.dt,
            .fraction = end > steps_ ? static_cast<double>(steps_) / static_cast<double>(end) : 1,
            .finished = (!run_ || steps_allowed() == 0) && !is_stopped_};
    }

    [[nodiscard]] Workload workload() const override {
        return {steps_ > 0 ? work_ / static_cast<double>(steps_) : 0, "particle"};
    }

    [[nodiscard]] nlohmann::ordered_json results() const override {
        nlohmann::ordered_json object{{"steps", steps_}, {"time", progress().time}};
        object.update(last_run_);
        object["series"] = series_.to_json();
        return object;
    }

private:
    [[nodiscard]] std::int64_t steps_allowed() const {
        return script_.input.steps.value_or(INT64_MAX) - steps_;
    }

    void open_session(const Outlets& outlets) {
        at_line({script_.input.name}, [&] {
            session_.emplace(script_.input,
                             Files(script_.input.name, ranks_, *script_.files, outlets),
                             script_.readings, &engine_);
        });
        interpreter_.emplace(*session_, script_.input);
    }

    void keep(Archive& archive) {
        archive("session", *session_)("series", series_)("steps", steps_)("work", work_);
        archive("last_run", last_run_);
    }

    void keep_run(Archive& archive) { archive("run", *run_)("bed", session_->world.bed); }

    /// If the open run has had its last step.
    void move_on() {
        if (run_->steps_left() > 0) return;
        close_run();
        go_to_next_steps();
    }

    void close_run() {
        at_line(run_->where(), [&] { run_->close(); });
        run_.reset();
        World& world = session_->world;
        last_run_ = {{"particles", static_cast<std::int64_t>(world.bed.count(GROUP_ALL))},
                     {"rebuilds", engine_.rebuilds()},
                     {"device_bytes", ranks_.sum(engine_.bytes())}};
        if (std::ranges::any_of(engine_.pair_laws(),
                                [](const auto& law) { return triples_of(law) > 0; })) {
            last_run_["contacts"] = engine_.touching_pairs();
        }
    }

    /// Leaves a run open that has steps to take, unless the script is at its end, or the allowed
    /// steps have been taken.
    void go_to_next_steps() {
        while (const std::optional<RunOrder> order = interpreter_->next_run()) {
            if (order->steps > 0 && steps_allowed() == 0 && steps_ > 0) return;
            if (initial_) at_line({script_.input.initial}, [&] { take_initial(); });
            at_line(order->where, [&] { run_.emplace(*session_, *order, series_); });
            if (order->steps > 0) return;
            close_run();
        }
        if (initial_) session_->files.warn("--initial is not used: the script has no run");
    }

    /// In place of the particles that the script has made.
    void take_initial() {
        admit(*initial_);
        session_->world.bed.edit() = *std::exchange(initial_, std::nullopt);
    }

    void admit(Particles& particles) const {
        const World& world = session_->world;
        Groups known = 0;
        for (const auto& [name, bit] : world.groups) known |= bit;
        for (Particle& particle : particles) {
            particle.type = session_->checked_type(particle.type);
            particle.groups &= known;
            world.box.admit(particle);
        }
    }

    Script script_;
    Ranks& ranks_;
    Engine engine_;
    std::optional<Particles> initial_;
    std::optional<Session> session_;
    std::optional<Interpreter> interpreter_;
    std::optional<Run> run_;
    bool is_stopped_ = false;

    Series series_;
    std::int64_t steps_ = 0;
    double work_ = 0;
    nlohmann::ordered_json last_run_ = nlohmann::ordered_json::object();
};

}  // namespace

std::unique_ptr<Simulation> make_simulation(const Script& script, device::Device& device,
                                            const grid::Partition& partition) {
    return std::make_unique<GrainsSimulation>(script, device, partition);
}

}  // namespace whorl::grains
