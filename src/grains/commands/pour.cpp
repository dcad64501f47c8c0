#include "grains/commands/pour.h"

#include <algorithm>
#include <cmath>

#include "grains/fault.h"

namespace whorl::grains {
namespace {

Between parse_between(Arguments& arguments, std::string_view what, const Interval& allowed) {
    const Between both{arguments.real(what, allowed), arguments.real(what, allowed)};
    if (both.low > both.high)
        arguments.refuse(fmt::format("the lower {} is above the upper", what));
    return both;
}

void parse_species(Arguments& arguments, PourPlan& plan) {
    plan.species.resize(arguments.integer("the number of sizes", 1, 10000));
    plan.radius = {largest_real, 0};
    double sum = 0;
    for (auto& [radius, share] : plan.species) {
        radius = arguments.real("a diameter", positive) / 2;
        sum += share = arguments.real("its fraction", not_negative);
        plan.radius = {std::min(plan.radius.low, radius), std::max(plan.radius.high, radius)};
    }
    if (std::abs(sum - 1) > 1e-10) {
        arguments.refuse(fmt::format("the fractions add up to {}; it must be 1", sum));
    }
}

void parse_diameters(Arguments& arguments, PourPlan& plan) {
    plan.sizes =
        static_cast<PourPlan::Sizes>(arguments.choice("distribution", {"one", "range", "poly"}));
    if (plan.sizes == PourPlan::Sizes::poly) return parse_species(arguments, plan);
    if (plan.sizes == PourPlan::Sizes::one) {
        plan.radius.low = plan.radius.high = arguments.real("the diameter", positive) / 2;
        return;
    }
    const Between diameters = parse_between(arguments, "diameter", positive);
    plan.radius = {diameters.low / 2, diameters.high / 2};
}

/// Returns the dimensions that so many numbers are for.
int parse_speeds(Arguments& arguments, PourPlan& plan) {
    plan.vx = parse_between(arguments, "vx", any_real);
    plan.vertical_speed = arguments.real("vy");
    if (!parse_real(arguments.peek())) return 2;
    plan.vy = {plan.vertical_speed,
               arguments.real("the upper vy",
                              {plan.vertical_speed, largest_real, "no less than the lower"})};
    plan.vertical_speed = arguments.real("vz");
    return 3;
}

void check_region(const Region& region, Session& session) {
    const int dimensions = session.world.box.dimensions;
    if (region.shape != Region::Shape::block &&
        (region.shape != Region::Shape::z_cylinder || dimensions == 2)) {
        fault("fix pour: the region must be the inside of a block, or in 3D of a cylinder along z");
    }
    if (session.box_is_unknown()) return;
    const Box& box = session.box();
    for (int axis = 0; axis < dimensions; ++axis) {
        if (region.bounds.low[axis] >= box.low[axis] && region.bounds.high[axis] <= box.high[axis])
            continue;
        fault("fix pour: along {} the region goes from {} to {}, beyond the box, {} to {}",
              "xyz"[axis], region.bounds.low[axis], region.bounds.high[axis], box.low[axis],
              box.high[axis]);
    }
}

}  // namespace

double gravity_for_pour(const World& world) {
    const auto fix = std::ranges::find(world.fixes, "gravity", &Fix::style);
    if (fix == world.fixes.end()) fault("fix pour needs a fix gravity before it");
    const Evaluate constant = [](const Value& value) {
        if (!value.variable.empty()) fault("fix pour needs a constant gravity, with no v_name");
        return value.number;
    };
    const auto& gravity = std::get<Gravity>(fix->what);
    const int up = world.box.dimensions - 1;
    Triple astray = gravity.direction(world.box.dimensions, constant);
    astray[up] += 1;
    if (constant(gravity.magnitude) <= 0 ||
        std::ranges::any_of(astray, [](double a) { return std::abs(a) > 1e-3; })) {
        fault("fix pour needs a gravity above 0 that points along -{}", "xyz"[up]);
    }
    return gravity.magnitude.number;
}

FixMaker parse_pour(Arguments& arguments) {
    PourPlan plan;
    plan.count = arguments.integer("the number", 1, largest_id);
    const std::int64_t type = arguments.integer("the type", 1);
    plan.seed = arguments.integer("the seed", 1, ParkMiller::largest_seed);
    std::optional<std::string> region;
    std::optional<int> dimensions;
    const auto parse_volume = [&] {
        plan.volume_fraction = arguments.real("the volume fraction", positive);
        plan.tries = arguments.integer("the number of tries", 1, 1000000);
    };
    arguments.keywords(
        {{"region", [&] { region = arguments.word("the region"); }},
         {"diam", [&] { parse_diameters(arguments, plan); }},
         {"dens", [&] { plan.density = parse_between(arguments, "density", positive); }},
         {"vol", parse_volume},
         {"rate", [&] { plan.rate = arguments.real("the rate"); }},
         {"vel", [&] { dimensions = parse_speeds(arguments, plan); }},
         {"id",
          [&] {
              plan.continues_ids = arguments.choice("id", {"max", "next"}) == 1;
          }},
         {"ignore", [] {}}});  // lines and triangles, of which there are none
    if (!region) arguments.refuse("pour needs the keyword region");

    return [=](Session& session, Groups group) {
        World& world = session.world;
        if (dimensions.value_or(world.box.dimensions) != world.box.dimensions) {
            fault("fix pour: vel takes 'vxlo vxhi vylo vyhi vz' in 3D, and 'vxlo vxhi vy' in 2D");
        }
        PourPlan whole = plan;
        whole.type = session.checked_type(type);
        whole.groups |= group;
        whole.region = session.region(*region);
        check_region(whole.region, session);
        Pour pour(whole, world.box.dimensions, gravity_for_pour(world), world.dt, world.step,
                  plan.continues_ids ? world.bed.last_id() : 0);
        session.files.print(
            fmt::format("Particle insertion: {} every {} steps, {} by step {:.0f}\n",
                        pour.batch_size(), pour.interval(), plan.count,
                        static_cast<double>(world.step + 1) +
                            std::floor(static_cast<double>(plan.count - 1) /
                                       static_cast<double>(pour.batch_size())) *
                                static_cast<double>(pour.interval())));
        return pour;
    };
}

}  // namespace whorl::grains
