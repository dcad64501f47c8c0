#include "balls/simulation.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

#include "balls/engine.h"
#include "balls/initial.h"
#include "balls/scatter.h"
#include "balls/series.h"
#include "core/archive.h"
#include "core/resumable.h"

namespace whorl::balls {
namespace {

struct Quantity {
    std::string_view name;
    int shown;
    bool is_signed = false;
};

constexpr std::array quantities{Quantity{own_colour, SHOW_COLOUR},
                                Quantity{"velocity", SHOW_SPEED},
                                Quantity{"r", BALL_RADIUS},
                                Quantity{"mass", SHOW_MASS},
                                Quantity{"x", BALL_X, true},
                                Quantity{"y", BALL_Y, true},
                                Quantity{"vx", BALL_VX, true},
                                Quantity{"vy", BALL_VY, true},
                                Quantity{"id", BALL_ID}};

class BallsSimulation final : public Simulation, public Resumable, public Editable {
public:
    BallsSimulation(const Setup& setup, device::Device& device) : setup_(setup), device_(device) {
        take_balls(*setup.discs);
        series_.add(engine_->tally());
    }

    [[nodiscard]] Mesh mesh() const override { return {}; }
    [[nodiscard]] std::vector<double> read(const Field& /*field*/, const Slab& /*slab*/) override {
        return {};
    }
    [[nodiscard]] std::vector<Field> fields() const override {
        std::vector<Field> all;
        all.reserve(quantities.size());
        for (const Quantity& quantity : quantities) {
            all.push_back({.name = std::string(quantity.name), .is_signed = quantity.is_signed});
        }
        return all;
    }

    [[nodiscard]] Traits traits() const override {
        return {{setup_.physics.is_periodic[0], setup_.physics.is_periodic[1], false}};
    }
    [[nodiscard]] bool has_spheres() const override { return true; }
    [[nodiscard]] Spheres spheres() override {
        using Type = Spheres::Record::Type;
        discs_ = engine_->read();
        const auto of = [this](double Disc::*first, double Disc::*second) {
            return [=, this](std::size_t row, std::size_t k) {
                return discs_[row].*(k == 0 ? first : second);
            };
        };
        const auto id = [](std::size_t row, std::size_t /*k*/) { return static_cast<double>(row); };
        const auto mass = [this](std::size_t row, std::size_t /*k*/) {
            return mass_per_cubed_radius * std::pow(discs_[row].radius, 3);
        };
        const auto colour = [this](std::size_t row, std::size_t k) {
            return (colours_[row] >> (16 - 8 * k) & 0xff) / 255.0;
        };
        return {species,
                discs_.size(),
                2,
                {-1, -1, 0},
                {1, 1, 0},
                {{"radius", {"r"}, of(&Disc::radius, nullptr)},
                 {"position", {"x", "y"}, of(&Disc::x, &Disc::y)},
                 {"velocity", {"vx", "vy"}, of(&Disc::vx, &Disc::vy)},
                 {"id", {"id"}, id, Type::identifier, false},
                 {"mass", {"mass"}, mass, Type::real, false},
                 {std::string(own_colour), {"red", "green", "blue"}, colour, Type::real, false}}};
    }

    [[nodiscard]] Sprites sprites(const SpriteRequest& request) override {
        const auto* quantity = std::ranges::find(quantities, request.quantity, &Quantity::name);
        return engine_->sprites(request,
                                quantity == quantities.end() ? SHOW_COLOUR : quantity->shown);
    }
    [[nodiscard]] double watched_step_seconds() const override { return frame_seconds; }

    /// The setup has read it, since all else depends on it.
    void load(const std::filesystem::path& /*initial*/) override {}
    void start(const Outlets& outlets) override {
        print_ = outlets.print;
        warn_ = outlets.warn;
    }

    [[nodiscard]] Editable* editable() override { return this; }

    [[nodiscard]] std::vector<std::string> assignable() const override {
        return {"position", "velocity", "radius"};
    }

    void assign(const NamedValues& arrays) override {
        const std::vector<Disc> discs =
            admitted(assignment, with_values(engine_->read(), arrays), setup_.physics, warn_);
        check_sizes(discs, setup_.physics);
        take_balls(discs);
        if (frame_ > 0) return;
        series_ = {};
        series_.add(engine_->tally());
    }

    [[nodiscard]] std::map<std::string, Location> locations() override {
        return engine_->locations();
    }

    [[nodiscard]] Resumable* resumable() override { return this; }
    [[nodiscard]] Json identity() const override { return identity_of(setup_); }

    [[nodiscard]] Memento remember() override {
        std::optional<Pace> pace = engine_->pace();
        return {frame_, Archive::write([&](Archive& archive) { keep(archive, pace); })};
    }

    /// The setup's balls may be others, if `--initial` has not been given again.
    void resume(const Recall& recall, const Outlets& outlets) override {
        std::optional<Pace> pace;
        Archive::read(recall.notes(), [&](Archive& archive) { keep(archive, pace); });
        take_balls(read_saved_discs(recall.path()), pace);
        start(outlets);
    }

    void advance(std::int64_t steps) override {
        for (; steps > 0 && frame_ != setup_.frames; --steps, ++frame_) {
            substeps_ += engine_->take_frame();
            series_.add(engine_->tally());
        }
    }

    std::string finish() override {
        const auto energy = [](const Tally& t) { return t.kinetic_energy + t.potential_energy; };
        print_(
            fmt::format("balls       {}\nframes      {}\nsubsteps    {}\ncollisions  {:.0f}\n"
                        "energy      {:.12g}, from {:.12g}\n",
                        colours_.size(), frame_, substeps_, series_.last().collisions,
                        energy(series_.last()), energy(series_.first())));
        return "ok";
    }

    [[nodiscard]] Progress progress() const override {
        const auto frame = static_cast<double>(frame_);
        return {.step = frame_,
                .time = frame * frame_seconds,
                .dt = frame_seconds,
                .fraction =
                    setup_.frames > 0 ? frame / static_cast<double>(setup_.frames.value_or(1)) : 0,
                .finished = frame_ == setup_.frames};
    }

    [[nodiscard]] Workload workload() const override {
        return {static_cast<double>(colours_.size()), "ball"};
    }

    [[nodiscard]] nlohmann::ordered_json results() const override {
        return {{"steps", frame_},
                {"time", progress().time},
                {"particles", colours_.size()},
                {"substeps", substeps_},
                {"series", series_.to_json()}};
    }

private:
    void take_balls(std::span<const Disc> discs, const std::optional<Pace>& pace = std::nullopt) {
        colours_ = random_colours(discs.size(), setup_.seed);
        engine_.reset();  // The device may have room for only one.
        engine_ = make_engine(device_, setup_.precision, setup_.physics, discs, colours_, pace);
    }

    void keep(Archive& archive, std::optional<Pace>& pace) {
        archive("step", frame_)("substeps", substeps_)("pace", pace)("series", series_);
    }

    Setup setup_;
    device::Device& device_;
    std::vector<std::uint32_t> colours_;
    std::unique_ptr<Engine> engine_;
    std::function<void(std::string_view)> print_;
    Warn warn_;
    std::vector<Disc> discs_;  ///< behind the last `spheres`
    Series series_;
    std::int64_t frame_ = 0;
    std::int64_t substeps_ = 0;
};

}  // namespace

std::unique_ptr<Simulation> make_simulation(const Setup& setup, device::Device& device) {
    return std::make_unique<BallsSimulation>(setup, device);
}

}  // namespace whorl::balls
