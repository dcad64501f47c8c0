#include "run/replay.h"

#include <algorithm>
#include <utility>

namespace whorl::runner {
namespace {

class Replay final : public Simulation {
public:
    Replay(const SavedSeries& series, std::string first_field, int frames_per_second)
        : series_(series),
          first_field_(std::move(first_field)),
          frame_seconds_(frames_per_second > 0 ? 1.0 / frames_per_second : 0),
          state_(series.open(0)) {}

    [[nodiscard]] Mesh mesh() const override { return state_.mesh; }

    [[nodiscard]] Traits traits() const override { return state_.traits; }

    [[nodiscard]] std::vector<Field> fields() const override {
        std::vector<Field> list = state_.fields;
        std::stable_partition(list.begin(), list.end(),
                              [&](const Field& field) { return field.name == first_field_; });
        return list;
    }

    [[nodiscard]] std::vector<double> read(const Field& field, const Slab& slab) override {
        return state_.read(field, slab);
    }

    /// A slice across x or y would otherwise take all of the field from the disk.
    [[nodiscard]] std::vector<float> sample(const Field& field, const Sampling& sampling) override {
        const auto& [x, y, z] = sampling;
        if (z.count == 1 || (x.count > 1 && y.count > 1))
            return Simulation::sample(field, sampling);
        const int axis = x.count == 1 ? 0 : 1;
        const std::vector<double> slice =
            io::read_slice(state_, field, {axis, sampling[axis].first});
        const std::int64_t width = io::shape_of(state_.mesh, field.centering)[1 + axis];
        const Comb& across = sampling[1 - axis];
        std::vector<float> values;
        for (std::int64_t k = 0; k < z.count; ++k) {
            for (std::int64_t n = 0; n < across.count; ++n)
                values.push_back(static_cast<float>(slice[z.at(k) * width + across.at(n)]));
        }
        return values;
    }

    [[nodiscard]] bool has_spheres() const override { return state_.spheres.has_value(); }
    [[nodiscard]] Spheres spheres() override { return state_.spheres.value_or(Spheres{}); }
    [[nodiscard]] double watched_step_seconds() const override { return frame_seconds_; }

    [[nodiscard]] std::vector<std::filesystem::path> named_files(
        const std::filesystem::path& /*folder*/) const override {
        return series_.paths();
    }

    void load(const std::filesystem::path& initial) override {
        throw InputError(initial.string() + ": saved states have no other start than their own");
    }

    void start(const Outlets& /*outlets*/) override {}

    void advance(std::int64_t /*steps*/) override {
        const std::size_t next = (number_ + 1) % series_.size();
        state_ = series_.open(next);
        number_ = next;
    }

    std::string finish() override { return "ok"; }

    [[nodiscard]] Progress progress() const override {
        return {.step = state_.step,
                .time = state_.time,
                .dt = state_.dt,
                .fraction = static_cast<double>(number_ + 1) / static_cast<double>(series_.size()),
                .finished =
                    series_.size() == 1 || (frame_seconds_ == 0 && number_ + 1 == series_.size())};
    }

    /// None, since no step is computed.
    [[nodiscard]] Workload workload() const override { return {.count = 0, .unit = "file"}; }
    [[nodiscard]] Json results() const override { return {{"series", series_.table()}}; }

private:
    const SavedSeries& series_;
    std::string first_field_;
    double frame_seconds_;
    std::size_t number_ = 0;
    io::Snapshot state_;
};

}  // namespace

std::unique_ptr<Simulation> make_replay(const SavedSeries& series, std::string first_field,
                                        int frames_per_second) {
    return std::make_unique<Replay>(series, std::move(first_field), frames_per_second);
}

}  // namespace whorl::runner
