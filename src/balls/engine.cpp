#include "balls/engine.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "balls/modules.h"
#include "balls/substeps.h"
#include "device/capacity.h"

namespace whorl::balls {
namespace {

BallRules rules_of(const Physics& physics, std::size_t count) {
    BallRules rules{};
    for (int axis = 0; axis < 2; ++axis) rules.period[axis] = physics.is_periodic[axis] ? 2 : 0;
    rules.gravity = physics.gravity;
    rules.restitution = physics.restitution;
    rules.dt = frame_seconds;
    rules.count = static_cast<unsigned>(count);
    return rules;
}

Pace first_pace(std::span<const Disc> discs) {
    const auto [smallest, largest] = std::ranges::minmax(discs, {}, &Disc::radius);
    return {{smallest.radius, largest.radius}};
}

template <class Real>
class EngineIn final : public Engine {
public:
    EngineIn(device::Device& device, const Physics& physics, std::span<const Disc> discs,
             std::span<const std::uint32_t> colours, const std::optional<Pace>& pace)
        : device_(device),
          rules_(rules_of(physics, discs.size())),
          state_(device, BALL_SCALARS * discs.size()),
          colours_(device, colours.size()),
          observers_(device.build(
              module_for<Real>(kernels::balls_observe, kernels::balls_observe_single), {})),
          parts_(device, tally_.resident_groups()) {
        std::vector<Real> values;
        values.reserve(state_.size());
        for (double id = 0; const Disc& disc : discs) {
            for (const double value :
                 {disc.x, disc.y, disc.radius, id++, disc.vx, disc.vy, 0.0, 0.0}) {
                values.push_back(static_cast<Real>(value));
            }
        }
        state_.write(values);
        colours_.write(colours);
        if (physics.model == Model::impulses) {
            substeps_.emplace(device, rules_, pace ? *pace : first_pace(discs));
        } else {
            replay_.emplace(
                *device.build(module_for<Real>(kernels::balls_frames, kernels::balls_frames_single),
                              neighbors::one_point_an_item(device.properties())),
                "replay_frame");
        }
    }

    std::int64_t take_frame() override {
        if (replay_) (*replay_)(1, rules_, state_);
        return substeps_ ? substeps_->take_frame(state_) : 1;
    }

    Tally tally() override {
        const auto groups =
            static_cast<int>(std::min<std::size_t>(parts_.size(), rules_.count / 512 + 1));
        tally_(groups, rules_.count, state_, parts_);
        close_(1, groups, parts_, sums_);
        const std::vector<double> sums = sums_.read(0, TALLY_KINDS);
        const auto with_mass = [&](int kind) { return mass_per_cubed_radius * sums[kind]; };
        return {.kinetic_energy = with_mass(TALLY_MV2) / 2,
                .potential_energy = rules_.gravity * with_mass(TALLY_MY),
                .momentum_x = with_mass(TALLY_MVX),
                .momentum_y = with_mass(TALLY_MVY),
                .collisions = sums[TALLY_COLLISIONS],
                .virial = with_mass(TALLY_VIRIAL)};
    }

    [[nodiscard]] std::vector<Disc> read() const override {
        const std::vector<Real> values = state_.read(0, state_.size());
        std::vector<Disc> discs(rules_.count);
        for (std::size_t first = 0; first < values.size(); first += BALL_SCALARS) {
            const Real* ball = &values[first];
            discs[static_cast<std::size_t>(ball[BALL_ID])] = {
                ball[BALL_RADIUS], ball[BALL_X], ball[BALL_Y], ball[BALL_VX], ball[BALL_VY]};
        }
        return discs;
    }

    [[nodiscard]] std::map<std::string, Location> locations() const override {
        const auto scalar = [&](std::size_t first) {
            return Location{.memory = &state_.memory(),
                            .offset = first * sizeof(Real),
                            .bytes = sizeof(Real),
                            .shape = {rules_.count},
                            .strides = {BALL_SCALARS}};
        };
        const auto pair = [&](std::size_t first) {
            Location location = scalar(first);
            location.shape.push_back(2);
            location.strides.push_back(1);
            return location;
        };
        return {{"position", pair(BALL_X)},
                {"velocity", pair(BALL_VX)},
                {"radius", scalar(BALL_RADIUS)},
                {"id", scalar(BALL_ID)}};
    }

    [[nodiscard]] std::optional<Pace> pace() const override {
        return substeps_ ? std::optional(substeps_->pace()) : std::nullopt;
    }

    Sprites sprites(const SpriteRequest& request, int quantity) override {
        constexpr std::size_t floats = sizeof(Sprite) / sizeof(float);
        const auto room = static_cast<Word>(std::min<std::size_t>(request.most, rules_.count));
        device::make_room(device_, sprites_, floats * room, "a picture of the balls");
        const auto pick = [&](Word share) {
            picked_.write(std::array<Word, 1>{});
            const BallWindow window{{request.low[0], request.low[1]},
                                    {request.high[0], request.high[1]},
                                    mass_per_cubed_radius,
                                    quantity,
                                    share,
                                    room};
            pick_(neighbors::groups_for(rules_.count), window, rules_.count, state_, colours_,
                  sprites_, picked_);
            return picked_.read(0, 1).front();
        };
        const Word in_request = pick(UINT32_MAX);
        const Word count = in_request <= room
                               ? in_request
                               : pick(static_cast<Word>(0.98 * UINT32_MAX * room / in_request));
        Sprites picture{
            std::vector<Sprite>(std::min(count, room)), in_request, 2, {-1, -1, 0}, {1, 1, 0}};
        std::ranges::copy(
            std::as_bytes(std::span<const float>(sprites_.read(0, floats * picture.shown.size()))),
            std::as_writable_bytes(std::span(picture.shown)).begin());
        return picture;
    }

private:
    using Word = std::uint32_t;

    device::Device& device_;
    BallRules rules_;
    device::Buffer<Real> state_;
    device::Buffer<Word> colours_;
    std::optional<Substeps<Real>> substeps_;
    std::optional<device::Kernel<BallRules, Real*>> replay_;

    std::shared_ptr<device::Program> observers_;
    device::Kernel<std::int64_t, Real*, BallTally*> tally_{*observers_, "tally_balls"};
    device::Kernel<int, const BallTally*, double*> close_{*observers_, "close_tally"};
    device::Kernel<BallWindow, Word, const Real*, const Word*, float*, Word*> pick_{*observers_,
                                                                                    "pick_balls"};
    device::Buffer<BallTally> parts_;
    device::Buffer<double> sums_{device_, TALLY_KINDS};
    device::Buffer<float> sprites_{device_, 0};
    device::Buffer<Word> picked_{device_, 1};
};

}  // namespace

std::unique_ptr<Engine> make_engine(device::Device& device, Precision precision,
                                    const Physics& physics, std::span<const Disc> discs,
                                    std::span<const std::uint32_t> colours,
                                    const std::optional<Pace>& pace) {
    const auto count = static_cast<double>(discs.size());
    device::require_room(
        device, {64 * count, 64 * count, 96 * count, neighbors::CellList::bytes_for(discs.size())},
        fmt::format("{} balls", discs.size()));
    if (precision == Precision::float32) {
        return std::make_unique<EngineIn<float>>(device, physics, discs, colours, pace);
    }
    return std::make_unique<EngineIn<double>>(device, physics, discs, colours, pace);
}

}  // namespace whorl::balls
