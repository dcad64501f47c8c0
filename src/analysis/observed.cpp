#include "analysis/observed.h"

#include <algorithm>

#include "analysis/cell_finder.h"
#include "analysis/history.h"
#include "analysis/particle_finder.h"
#include "analysis/survey.h"
#include "core/stopwatch.h"
#include "core/wrapper.h"
#include "device/choice.h"
#include "device/cpu/team.h"

namespace whorl::analysis {
namespace {

class Observed final : public Wrapper {
public:
    Observed(std::unique_ptr<Simulation> simulation, Request request, std::int64_t every,
             device::Device& device, const grid::Partition& partition)
        : request_(std::move(request)), every_(every), device_(device), ranks_(*partition.ranks) {
        inner = std::move(simulation);
        if (inner->link_loads())
            throw InputError("a network has neither a grid nor particles to analyse");
        if (inner->has_spheres()) {
            cpu_ = device::open({.name = "cpu", .threads = threads()});
            if (request_.search)
                finder_ =
                    &particle_finder_.emplace(*request_.search, *inner, device, *cpu_, ranks_);
            for (const Measure& measure : request_.measures)
                gauges_.push_back(particle_gauge(measure, *inner, *cpu_, ranks_));
            return;
        }
        Lens& lens = lens_.emplace(device, *inner, partition);
        if (request_.search) finder_ = &cell_finder_.emplace(*request_.search, lens);
        if (!request_.measures.empty()) cell_gauges_.emplace(lens);
        for (const Measure& measure : request_.measures)
            gauges_.push_back(cell_gauges_->gauge_for(measure));
        lens.allocate();
    }

    [[nodiscard]] std::vector<Field> fields() const override {
        std::vector<Field> all = inner->fields();
        if (!finder_) return all;
        std::erase_if(all, [](const Field& field) { return field.name == structure_field; });
        all.insert(all.begin(), {std::string(structure_field)});
        return all;
    }

    std::vector<double> read(const Field& field, const Slab& slab) override {
        return is_own(field.name) && cell_finder_ ? cell_finder_->read(slab)
                                                  : inner->read(field, slab);
    }

    // NOLINTBEGIN(bugprone-parent-virtual-call): the defaults pick from `read` and `spheres`
    std::vector<float> sample(const Field& field, const Sampling& sampling) override {
        return is_own(field.name) ? Simulation::sample(field, sampling)
                                  : inner->sample(field, sampling);
    }

    Sprites sprites(const SpriteRequest& request) override {
        return is_own(request.quantity) ? Simulation::sprites(request) : inner->sprites(request);
    }
    // NOLINTEND(bugprone-parent-virtual-call)

    Spheres spheres() override {
        return particle_finder_ ? particle_finder_->labelled(inner->spheres()) : inner->spheres();
    }

    [[nodiscard]] std::vector<std::filesystem::path> named_files(
        const std::filesystem::path& folder) const override {
        std::vector<std::filesystem::path> files = inner->named_files(folder);
        for (const std::string& name : tables()) files.push_back(folder / (name + ".csv"));
        for (const Measure& measure : request_.measures)
            files.push_back(folder / (measure.file_name() + ".png"));
        return files;
    }

    void start(const Outlets& outlets) override {
        inner->start(outlets);
        open(outlets, Json::object());
        if (every_ > 0) look();
    }

    void dump_if_due() override {
        inner->dump_if_due();
        if (every_ > 0 && progress().step % every_ == 0) look();
    }

    void settle() override {
        inner->settle();
        look();
    }

    std::string finish() override {
        if (survey_) survey_->close();
        for (History& history : histories_) {
            history.close();
            if (ranks_.is_first()) history.draw(folder_);
        }
        return inner->finish();
    }

    [[nodiscard]] Json results() const override {
        Json all = inner->results();
        if (survey_ && !survey_->counts().empty()) {
            all["structures"] = survey_->counts().at("structures").back();
            all["looks"] = survey_->counts();
        }
        all["analysis"] = {{"tables", tables()}, {"seconds", seconds_}};
        if (cell_gauges_ && !cell_gauges_->fft_library().empty())
            all["analysis"]["fft"] = cell_gauges_->fft_library();
        return all;
    }

    Memento remember() override {
        Memento memento = Wrapper::remember();
        if (finder_) finder_->remember(memento);
        memento.notes["analysis"] = Archive::write([&](Archive& archive) { keep(archive); });
        return memento;
    }

    void resume(const Recall& recall, const Outlets& outlets) override {
        Wrapper::resume(recall, outlets);
        const Json notes = recall.notes().value("analysis", Json::object());
        open(outlets, notes);
        Archive::read(notes, [&](Archive& archive) { keep(archive); });
        if (finder_ != nullptr && notes.contains(key_of_search())) finder_->recall(recall);
        if (every_ > 0 && progress().step % every_ == 0) look();
    }

private:
    [[nodiscard]] int threads() const {
        return device::cpu::host_threads(device_.properties(), ranks_.on_node());
    }

    [[nodiscard]] bool is_own(const std::string& field) const {
        return finder_ != nullptr && field == structure_field;
    }

    [[nodiscard]] std::vector<std::string> tables() const {
        std::vector<std::string> names;
        if (finder_) names.assign(Survey::table_names.begin(), Survey::table_names.end());
        for (const Measure& measure : request_.measures) names.push_back(measure.file_name());
        return names;
    }

    // An analysis that a checkpoint has under these keys goes on, and any other begins.
    [[nodiscard]] std::string key_of_search() const { return "find: " + request_.search->words; }
    static std::string key_of(const Measure& measure) {
        return measure.file_name() + ": " + std::string(measure.place.text());
    }

    void open(const Outlets& outlets, const Json& notes) {
        folder_ = outlets.folder;
        if (finder_) survey_.emplace(*finder_, outlets, notes.contains(key_of_search()), threads());
        for (const Measure& measure : request_.measures)
            histories_.emplace_back(measure, outlets, notes.contains(key_of(measure)));
    }

    void keep(Archive& archive) {
        if (survey_) archive(key_of_search(), *survey_);
        for (std::size_t n = 0; n < histories_.size(); ++n)
            archive(key_of(request_.measures[n]), histories_[n]);
    }

    /// Each analysis looks at a step once.
    void look() {
        const Progress now = progress();
        const auto is_due = [&](const auto& record) { return record.last_step() != now.step; };
        const bool searches = survey_ && is_due(*survey_);
        if (!searches && std::ranges::none_of(histories_, is_due)) return;
        const Stopwatch watch;
        if (lens_) lens_->focus();
        if (searches) survey_->look(now);
        for (std::size_t n = 0; n < histories_.size(); ++n) {
            if (is_due(histories_[n])) histories_[n].add(now, gauges_[n]());
        }
        device_.finish();
        seconds_.push_back(watch.seconds());
    }

    Request request_;
    std::int64_t every_;
    device::Device& device_;
    Ranks& ranks_;
    std::unique_ptr<device::Device> cpu_;

    std::optional<Lens> lens_;
    std::optional<CellFinder> cell_finder_;
    std::optional<ParticleFinder> particle_finder_;
    Finder* finder_ = nullptr;
    std::optional<CellGauges> cell_gauges_;
    std::vector<Gauge> gauges_;

    std::filesystem::path folder_;
    std::optional<Survey> survey_;
    std::vector<History> histories_;
    std::vector<double> seconds_;
};

}  // namespace

std::unique_ptr<Simulation> observed(std::unique_ptr<Simulation> simulation, Request request,
                                     std::int64_t every, device::Device& device,
                                     const grid::Partition& partition) {
    return std::make_unique<Observed>(std::move(simulation), std::move(request), every, device,
                                      partition);
}

}  // namespace whorl::analysis
