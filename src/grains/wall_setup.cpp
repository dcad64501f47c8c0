#include "grains/wall_setup.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "grains/script/names.h"

namespace whorl::grains {
namespace {

/// A hollow wall raises the reduced radius of a contact. This much is foreseen.
constexpr double most_bend = 8;

Movement movement_of(Session& session, const Drive& drive, std::int64_t step, std::int64_t before) {
    return drive.at(session.world.time_at(step), session.values_at(step), session.values_at(before),
                    session.world.dt);
}

class WallPlanner {
public:
    WallPlanner(Session& session, double largest_radius, Rules& rules)
        : session_(session), largest_radius_(largest_radius), rules_(rules) {}

    void add(Wall& wall) {
        WallPlan& plan = wall.shape.plan;
        plan = {};
        plan.number = count_++;
        plan.first_choice = static_cast<int>(rules_.choices.size());
        for (const ContactLaw& law : wall.laws())
            plan.cling = std::max(plan.cling, cling_of(law, most_bend * largest_radius_));
        if (wall.shape.shape == WALL_REGION) add_region(wall);
        if (wall.surface) add_surface(*wall.surface, plan);
        if (wall.shape.shape >= WALL_REGION)
            std::ranges::copy(wall.laws(), std::back_inserter(rules_.wall_laws));

        plan.room.triples = wall.triples();
        plan.room.first = static_cast<unsigned>(rules_.wall_triples());
        if (plan.room.triples > 0) rules_.wall_rooms[wall.shape.slot] = plan.room;
    }

    /// In the evaluation that opens a run, no difference gives a speed.
    void finish() {
        rules_.fixes_vary |= !movers_.empty();
        rules_.poses_at = [movers = std::move(movers_),
                           first = rules_.first_step](std::int64_t step) {
            std::vector<Pose> poses{Movement().pose()};
            for (const Mover& mover : movers)
                poses.push_back(mover(step, std::max(step - 1, first)));
            return poses;
        };
        rules_.poses_at(rules_.first_step);
    }

private:
    /// Given a step and the one before.
    using Mover = std::function<Pose(std::int64_t, std::int64_t)>;

    /// Pose 0 is at rest.
    int pose_for(Mover mover) {
        movers_.push_back(std::move(mover));
        return static_cast<int>(movers_.size());
    }

    [[nodiscard]] std::uint32_t next_law() const {
        return static_cast<std::uint32_t>(rules_.pair_laws.size() + rules_.wall_laws.size());
    }

    void add_region(Wall& wall) {
        const Region& region = named(session_.world.regions, wall.region, "region");
        std::vector<RegionTerm> terms = region.wall_terms();
        WallPlan& plan = wall.shape.plan;
        plan.first_part = static_cast<int>(rules_.terms.size());
        plan.parts = static_cast<int>(terms.size());
        for (std::size_t n = 0; n < terms.size(); ++n) {
            if (terms[n].members == 0) plan.room.points += FACES_OF(terms[n].form.kind);
            const std::optional<RegionMotion>& motion = region.terms[n].motion;
            if (!motion) continue;
            if (const double length = norm(motion->axis); std::abs(length - 1) > 1e-3) {
                session_.files.warn(
                    fmt::format("the axis of the region {} is {:.3g} long, so as in LAMMPS its "
                                "friction acts as if it "
                                "turned so many times as fast; an axis of length 1 mends that",
                                wall.region, length));
            }
            terms[n].pose =
                pose_for([&session = session_, moves = *motion](auto step, auto before) {
                    return moves
                        .at(session.values_at(step), session.values_at(before), session.world.dt)
                        .pose();
                });
        }
        plan.room.points = std::min<int>(plan.room.points, MOST_WALL_POINTS);
        rules_.terms.insert(rules_.terms.end(), terms.begin(), terms.end());
        rules_.choices.push_back(next_law());
    }

    void add_surface(Surface& surface, WallPlan& plan) {
        plan.room.points = MOST_WALL_POINTS;
        plan.flat = std::sin(surface.flat * std::numbers::pi / 360);
        plan.surface_types = surface.types;
        for (int grain = 1; grain <= session_.world.types; ++grain) {
            for (int type = 1; type <= surface.types; ++type)
                rules_.choices.push_back(
                    next_law() + static_cast<std::uint32_t>(surface.model_for(grain, type)));
        }
        plan.first_part = static_cast<int>(rules_.bodies.size());
        if (largest_radius_ == 0) return;
        for (const auto& [molecule, triangles] :
             surface.molecules(std::bind_front(&Session::read_mesh, &session_))) {
            Body& body = rules_.bodies.emplace_back(Body{triangles, largest_radius_ + plan.cling});
            ++plan.parts;
            if (!surface.drives.contains(molecule)) continue;
            surface.drives[molecule].begin(session_.values_at(session_.world.step));
            surface.has_moved = true;
            body.pose = pose_for(
                [&session = session_, drive = surface.drives[molecule]](auto step, auto before) {
                    return movement_of(session, drive, step, before).pose(drive.start);
                });
        }
    }

    Session& session_;
    double largest_radius_;
    Rules& rules_;
    int count_ = 0;
    std::vector<Mover> movers_;
};

Triple pivot_of(Session& session, const Wall& wall) {
    const World& world = session.world;
    if (wall.surface) {
        for (const auto& [molecule, drive] : wall.surface->drives) {
            if (drive.turning_rate != 0)
                return movement_of(session, drive, world.step, world.step).pivot();
        }
    }
    if (!world.regions.contains(wall.region)) return {};
    const Evaluate now = session.values_at(world.step);
    for (const Region::Term& term : world.regions.at(wall.region).terms) {
        if (term.motion && !term.motion->angle.variable.empty())
            return term.motion->at(now, now, world.dt).pivot();
    }
    return {};
}

}  // namespace

void add_walls(Session& session, double largest_radius, Rules& rules) {
    WallPlanner planner(session, largest_radius, rules);
    for (Fix& fix : session.world.fixes) {
        auto* wall = std::get_if<Wall>(&fix.what);
        if (!wall) continue;
        planner.add(*wall);
        rules.fixes_vary |= wall->motion == Wall::Motion::wiggle;
    }
    planner.finish();
    rules.kept_walls = session.world.kept_walls;
}

Placement placement_of(Session& session, const Drive& drive) {
    return movement_of(session, drive, session.world.step, session.world.step)
        .placement(drive.start);
}

std::array<double, 6> wall_load(Session& session, const Fix& fix) {
    const Wall& wall = std::get<Wall>(fix.what);
    const Triple pivot = pivot_of(session, wall);
    const std::vector<Touch> touches = session.world.bed.engine().wall_touches();
    std::array<double, 6> load{};
    session.world.bed.ranks().relay(load, [&] {
        for (const Touch& touch : touches) {
            if (std::cmp_not_equal(touch.other, wall.shape.plan.number)) continue;
            const Triple moment =
                cross(difference(std::to_array(touch.centre), pivot), std::to_array(touch.force));
            for (int axis = 0; axis < 3; ++axis) {
                load[axis] -= touch.force[axis];
                load[3 + axis] -= moment[axis] + touch.torque[axis];
            }
        }
    });
    return load;
}

}  // namespace whorl::grains
