// Walls of planes, cylinders and regions.
#include "grains/commands/walls.h"

#include <bit>
#include <cmath>
#include <utility>

#include "grains/commands/laws.h"
#include "grains/script/names.h"

namespace whorl::grains {
namespace {

void check_wall(const Wall& wall, const Box& box) {
    const int shape = wall.shape.shape;
    const bool is_round = shape == WALL_CYLINDER;
    if (box.dimensions == 2 && shape == 2) fault("fix wall/gran: in 2D there is no zplane");
    if (is_round ? box.is_periodic(0) || box.is_periodic(1) : box.is_periodic(shape)) {
        fault("fix wall/gran: a wall cannot stand across a periodic direction; change boundary");
    }
    if (wall.motion == Wall::Motion::shear && wall.axis == shape) {
        fault("fix wall/gran: a plane cannot shear along its normal");
    }
    if (wall.motion == Wall::Motion::wiggle && is_round && wall.axis != 2) {
        fault("fix wall/gran: a cylinder can only wiggle along z");
    }
}

int free_wall_slot(const World& world) {
    std::uint32_t taken = 0;
    for (const Fix& fix : world.fixes) taken |= fix.wall_bit();
    for (const auto& [id, legacy] : world.legacies) taken |= legacy.slot ? 1U << *legacy.slot : 0;
    if (std::countr_one(taken) >= MOST_WALLS)
        fault("there may be {} walls with history at most", int{MOST_WALLS});
    return std::countr_one(taken);
}

}  // namespace

Wall installed(Wall wall, const std::string& id, World& world) {
    WallLegacy legacy;
    if (auto left = world.legacies.extract(id);
        left && left.mapped().style == with_id(world.fixes, id, "fix")->style)
        legacy = std::move(left.mapped());
    wall.first_step = world.step;
    wall.shape.plan.number = -1;
    if (wall.surface) {
        for (const auto& [molecule, placement] : legacy.placements)
            wall.surface->drives[molecule].start = placement;
        wall.surface->interrupted = std::move(legacy.drives);
    }
    if (wall.triples() == 0) return wall;
    wall.shape.slot = legacy.slot ? *legacy.slot : free_wall_slot(world);
    if (!legacy.slot) world.kept_walls &= ~(1U << wall.shape.slot);
    return wall;
}

FixMaker parse_plain_wall(Arguments& arguments, const std::string& id) {
    const std::initializer_list<std::string_view> shapes{"xplane", "yplane", "zplane", "zcylinder"};
    Wall wall;
    WallShape& shape = wall.shape;
    shape.law = parse_wall_law(arguments, shapes);
    shape.shape = static_cast<int>(arguments.choice("wall", shapes));
    if (shape.shape == WALL_CYLINDER) {
        shape.high = arguments.real("the radius", positive);
    } else {
        shape.low = arguments.real_or_null("the lower plane").value_or(-HUGE_VAL);
        shape.high = arguments.real_or_null("the upper plane").value_or(HUGE_VAL);
        if (shape.low >= shape.high) arguments.refuse("the lower plane must be below the upper");
    }
    const auto parse_motion = [&](Wall::Motion motion) {
        if (std::exchange(wall.motion, motion) != Wall::Motion::none)
            arguments.refuse("a wall has one motion at most");
        wall.axis = arguments.axis();
        wall.amount = arguments.real(motion == Wall::Motion::shear ? "the speed" : "the amplitude");
        if (motion == Wall::Motion::wiggle) wall.period = arguments.real("the period", positive);
    };
    arguments.keywords({{"wiggle", [&] { parse_motion(Wall::Motion::wiggle); }},
                        {"shear", [&] { parse_motion(Wall::Motion::shear); }},
                        {"contacts", [&] { wall.lists_contacts = true; }}});
    return [=](Session& session, Groups /*group*/) {
        check_wall(wall, session.world.box);
        return installed(wall, id, session.world);
    };
}

FixMaker parse_region_wall(Arguments& arguments, const std::string& id) {
    Wall wall;
    wall.shape.shape = WALL_REGION;
    wall.shape.law = parse_wall_law(arguments, {"region"});
    arguments.choice("wall", {"region"});
    wall.region = arguments.word("the region");
    arguments.keywords({{"contacts", [&] { wall.lists_contacts = true; }}});
    return [=](Session& session, Groups /*group*/) {
        static_cast<void>(named(session.world.regions, wall.region, "region").wall_terms());
        return installed(wall, id, session.world);
    };
}

}  // namespace whorl::grains
