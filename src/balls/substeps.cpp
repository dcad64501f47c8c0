#include "balls/substeps.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "balls/modules.h"
#include "device/capacity.h"

namespace whorl::balls {
namespace {

/// In a substep no ball goes farther than this share of the smallest radius. So none can pass
/// through another, and few collisions have to wait.
constexpr double travel_per_radius = 1.0 / 6;
constexpr int longest_leg = 12;
/// Over the greatest speed at the start of a leg.
constexpr double speed_allowance = 1.25;
constexpr double most_substeps_in_frame = 1e6;
/// Balls that overlap from the start stay crushed, however short the substeps.
constexpr double most_caution = 256;

}  // namespace

template <class Real>
auto Substeps<Real>::reaches_of(const BallRules& rules, Radii radii) -> Reaches {
    const double travel = travel_per_radius * radii.low;
    double skin = 2.01 * longest_leg * travel;
    // A list must not have two images of one ball.
    if (rules.period[0] + rules.period[1] > 0) skin = std::min(skin, 0.99 - 2 * radii.high);
    return {std::min(travel, skin / 2.01), skin, 2 * radii.high + skin};
}

template <class Real>
Substeps<Real>::Substeps(device::Device& device, const BallRules& rules, const Pace& pace)
    : Substeps(
          device, rules, pace, reaches_of(rules, pace.radii),
          *device.build(module_for<Real>(kernels::balls_substep, kernels::balls_substep_single),
                        neighbors::one_point_an_item(device.properties()))) {}

template <class Real>
Substeps<Real>::Substeps(device::Device& device, const BallRules& rules, const Pace& pace,
                         const Reaches& reaches, device::Program& program)
    : device_(device),
      rules_(rules),
      pace_(pace),
      skin_(reaches.skin),
      cells_(device, {2, {rules.period[0], rules.period[1], 0}}, reaches.cells, rules.count),
      copy_(device, std::size_t{BALL_SCALARS} * rules.count),
      rows_(device, std::size_t{2} * rules.count),
      claims_(device, 0),
      winners_(device, rules.count),
      report_(device, REPORT_WORDS),
      pairs_(device, 0),
      survey_(program, "survey_balls"),
      reorder_(program, "reorder_balls"),
      list_(program, "list_pairs"),
      claim_(program, "lay_claims"),
      collide_(program, "collide_pairs"),
      fly_(program, "fly_balls") {
    rules_.travel = reaches.travel;
}

template <class Real>
void Substeps<Real>::make_pair_room(std::size_t pairs) {
    device::make_room(device_, pairs_, pairs, "the list of pairs");
    device::make_room(device_, claims_, pairs, "the list of pairs");
    rules_.pair_room = static_cast<Word>(pairs_.size());
}

/// It also readies the rows and the report for the next leg.
template <class Real>
auto Substeps<Real>::survey(const device::Buffer<Real>& state) -> Report {
    survey_(neighbors::groups_for(rules_.count), rules_.count, state, rows_, report_);
    const std::vector<Word> words = report_.read(0, REPORT_WORDS);
    report_.write(std::array<Word, REPORT_WORDS>{});
    return {std::sqrt(double{std::bit_cast<float>(words[REPORT_SQUARED_SPEED])}),
            words[REPORT_CRUSH] != 0, words[REPORT_PAIRS]};
}

/// From a state that the cells have sorted, into the copy.
template <class Real>
auto Substeps<Real>::try_leg(const device::Buffer<Real>& state, int substeps) -> Report {
    const int groups = neighbors::groups_for(rules_.count);
    for (;;) {
        const int pair_groups = neighbors::groups_for(rules_.pair_room);
        reorder_(groups, rules_.count, cells_.order(), state, copy_, winners_);
        list_(groups, rules_, cells_.grid(), skin_, cells_.starts(), cells_.positions(), copy_,
              pairs_, report_);
        for (int n = 0; n < substeps; ++n) {
            claim_(pair_groups, rules_, copy_, pairs_, claims_, winners_, report_);
            collide_(pair_groups, rules_, pairs_, claims_, winners_, report_, copy_);
            fly_(groups, rules_, copy_, winners_);
        }
        const Report report = survey(copy_);
        if (report.pairs <= rules_.pair_room) return report;
        make_pair_room(report.pairs);
    }
}

template <class Real>
std::int64_t Substeps<Real>::take_frame(device::Buffer<Real>& state) {
    if (fastest_ < 0) fastest_ = survey(state).speed;
    const double per_leg = std::floor(skin_ / (2.005 * rules_.travel));
    std::int64_t taken = 0;
    bool is_sorted = false;
    for (double left = frame_seconds; left > 0;) {
        // A pile at rest needs short substeps too, to pass its weight down.
        const double speed =
            speed_allowance * std::max(fastest_, 8 * std::sqrt(std::abs(rules_.gravity)));
        if (left * speed / rules_.travel > most_substeps_in_frame) {
            throw Error("too_fast",
                        fmt::format("balls: a speed of {:g} is too much for the smallest "
                                    "radius: a frame would take over {:.0f} substeps",
                                    speed / speed_allowance, most_substeps_in_frame));
        }
        const double needed =
            std::ceil(pace_.caution * std::max(left * speed / rules_.travel, left / frame_seconds));
        rules_.dt = left / needed;
        // Legs of equal length, so that no lists are made for a last substep or two.
        const auto substeps = static_cast<int>(std::ceil(needed / std::ceil(needed / per_leg)));

        if (!std::exchange(is_sorted, true)) cells_.sort(rows_, rules_.count);
        const Report report = try_leg(state, substeps);
        if ((report.has_crush || report.speed * rules_.dt > rules_.travel) &&
            pace_.caution < most_caution) {
            pace_.caution *= 2;
            continue;
        }
        std::swap(state, copy_);
        is_sorted = false;
        fastest_ = report.speed;
        pace_.caution = std::max(1.0, 0.8 * pace_.caution);
        left = rules_.dt * (needed - substeps);
        taken += substeps;
    }
    return taken;
}

template class Substeps<double>;
template class Substeps<float>;

}  // namespace whorl::balls
