#include "network/simulation.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "core/resumable.h"
#include "core/stopwatch.h"
#include "network/findings.h"
#include "network/identity.h"

namespace whorl::network {
namespace {

class NetworkSimulation final : public Simulation, public Resumable {
public:
    NetworkSimulation(std::shared_ptr<const Study> study, int threads)
        : study_(std::move(study)), reach_(study_->model), engine_(study_->model, threads) {
        if (study_->output.counts_pairs && !study_->output.statistics.empty())
            engine_.count_pairs();
    }

    [[nodiscard]] Mesh mesh() const override { return {}; }
    [[nodiscard]] std::vector<Field> fields() const override { return {}; }
    [[nodiscard]] std::vector<double> read(const Field& /*field*/, const Slab& /*slab*/) override {
        return {};
    }

    [[nodiscard]] std::optional<LinkLoads> link_loads() const override {
        return network::link_loads(engine_, experiment_ ? experiment_->window() : 0);
    }

    [[nodiscard]] std::vector<std::filesystem::path> named_files(
        const std::filesystem::path& folder) const override {
        std::vector<std::filesystem::path> files = study_->files_read;
        for (const std::filesystem::path& name : study_->output.files())
            files.push_back(folder / name);
        return files;
    }

    void load(const std::filesystem::path& initial) override {
        throw InputError(fmt::format(
            "--initial {}: a network always starts empty; --resume goes on from a checkpoint",
            initial.string()));
    }

    void start(const Outlets& outlets) override {
        outlets_ = outlets;
        for (const std::string& line : reach_.describe(study_->model)) {
            if (reach_.is_whole()) {
                outlets_.inform(line + '\n');
            } else {
                outlets_.warn(line);
            }
        }
        clock_ = {};
        experiment_ = std::make_unique<Experiment>(*study_, engine_, outlets_);
    }

    [[nodiscard]] Resumable* resumable() override { return this; }
    [[nodiscard]] Json identity() const override { return identity_of(*study_); }
    [[nodiscard]] Memento remember() override { return experiment_->remember(); }
    void suspend() override { is_suspended_ = true; }

    void resume(const Recall& recall, const Outlets& outlets) override {
        outlets_ = outlets;
        clock_ = {};
        experiment_ = std::make_unique<Experiment>(*study_, engine_, outlets_, recall);
    }

    void advance(std::int64_t steps) override {
        const Cycle end = engine_.now() + steps;
        while (engine_.now() < end && !experiment_->is_over()) experiment_->advance();
    }

    void wind_up() override { experiment_->wind_up(); }

    std::string finish() override {
        experiment_->close();
        outlets_.print(fmt::format("Total run time {:g}\n", clock_.seconds()));
        if (engine_.accounts().met_defect) warn_of_defect();
        if (const FaultPlan& plan = study_->model.faults;
            !is_suspended_ && plan.strikes_during_run() &&
            plan.faults.back().cycle >= engine_.now()) {
            outlets_.warn(fmt::format("the run ended in cycle {}, before the fault of cycle {}",
                                      engine_.now(), plan.faults.back().cycle));
        }
        outlets_.inform(findings().text());
        switch (experiment_->ending()) {
            case Experiment::Ending::deadlock: return "deadlock";
            case Experiment::Ending::unstable:
            case Experiment::Ending::unsettled: return std::string(unstable_status);
            default: return "ok";
        }
    }

    [[nodiscard]] Progress progress() const override {
        return {.step = engine_.now(),
                .time = static_cast<double>(engine_.now()),
                .dt = 1,
                .fraction = experiment_ ? experiment_->fraction_done() : 0,
                .finished = experiment_ && experiment_->is_over()};
    }

    [[nodiscard]] Workload workload() const override {
        return {static_cast<double>(engine_.fabric().routers.size()), "router"};
    }

    [[nodiscard]] nlohmann::ordered_json results() const override { return findings().json(); }

private:
    [[nodiscard]] Findings findings() const { return {*study_, reach_, engine_, *experiment_}; }

    void warn_of_defect() const {
        const Model& model = study_->model;
        const std::string_view effect = model.routing.most_choices > 1
                                            ? "kept only the first of its equally good ports"
                                            : "let packets that passed their destination take any "
                                              "virtual channel, which can deadlock";
        outlets_.warn(fmt::format("as in BookSim, {} {}; repair_defects = 1 mends that",
                                  model.routing_name, effect));
    }

    std::shared_ptr<const Study> study_;
    Reach reach_;
    Engine engine_;
    Outlets outlets_;
    std::unique_ptr<Experiment> experiment_;
    Stopwatch clock_;
    bool is_suspended_ = false;
};

}  // namespace

bool looks_like_config(std::string_view text) { return sets_known_key(text); }

Prepared prepare(const Input& input, const Warn& warn) {
    auto study = std::make_shared<const Study>(read_study(input, warn));
    const int most_threads = most_parts(study->model);
    return {std::move(study), most_threads};
}

std::unique_ptr<Simulation> make_simulation(const Prepared& prepared, device::Device& device) {
    return std::make_unique<NetworkSimulation>(prepared.study, device.properties().units);
}

}  // namespace whorl::network
