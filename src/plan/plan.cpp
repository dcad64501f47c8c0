#include "plan/plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <new>

#include "core/stopwatch.h"
#include "plan/block.h"
#include "plan/forecast.h"
#include "plan/report.h"
#include "run/input.h"
#include "run/memory.h"
#include "run/prepared_run.h"
#include "run/save_names.h"

namespace whorl::plan {
namespace {

constexpr int most_ranks = 1 << 20;
constexpr std::int64_t most_flits = std::int64_t{1} << 31;
/// Of those with the least area of cuts, so many are played.
constexpr std::size_t most_candidates = 6;

Machine machine_of(const PlanOptions& options) {
    RunOptions as_run;
    as_run.input = options.network.at(0);
    as_run.overrides.assign(options.network.begin() + 1, options.network.end());
    return {runner::read_input(as_run), options.run.warn};
}

class Planner {
public:
    explicit Planner(const PlanOptions& options)
        : options_(options),
          job_(runner::read_job(runner::read_input(options.run), options.run)),
          machine_(machine_of(options)) {
        if (!job_.routine) {
            throw InputError(
                located({options.run.input},
                        fmt::format("only hydro, MHD and equations can be planned, and this is {}",
                                    job_.kind)));
        }
        for (const int ranks : options.ranks) candidates_[ranks] = candidates_for(ranks);
    }

    Json plan() {
        Json rows = Json::array();
        for (const auto& [ranks, candidates] : candidates_) rows.push_back(row_for(candidates));
        return {{"status", "ok"},
                {"kind", job_.kind},
                {"device", device_},
                {"scaling", options_.is_weak ? "weak" : "strong"},
                {"machine",
                 {{"file", machine_.name},
                  {"nodes", machine_.nodes()},
                  {"ranks_per_node", machine_.ranks_per_node},
                  {"link_bandwidth", machine_.link_bandwidth},
                  {"link_latency", machine_.link_latency},
                  {"node_bandwidth", machine_.node_bandwidth},
                  {"node_latency", machine_.node_latency}}},
                {"predictions", rows}};
    }

private:
    [[nodiscard]] grid::Routine routine_for(const grid::Decomposition& decomposition) const {
        grid::Routine routine = job_.routine.value();
        for (std::size_t axis = 0; options_.is_weak && axis < 3; ++axis)
            routine.halo.points[axis] *= decomposition.blocks[axis];
        return routine;
    }

    [[nodiscard]] std::vector<grid::Decomposition> candidates_for(int ranks) const {
        if (ranks > most_ranks)
            throw InputError(fmt::format("--ranks {}: a plan may have {}", ranks, most_ranks));
        if ((ranks - 1) / machine_.ranks_per_node >= machine_.nodes()) {
            throw InputError(fmt::format(
                "--ranks {}: {} has room for {}, on {} living nodes with ranks_per_node = {}",
                ranks, machine_.name, machine_.nodes() * machine_.ranks_per_node, machine_.nodes(),
                machine_.ranks_per_node));
        }
        grid::Domain domain = job_.domain.value();
        for (std::size_t axis = 0; options_.is_weak && axis < 3; ++axis) {
            // The blocks have their shape, so the candidates are those that keep the box compact.
            domain.most_blocks[axis] = domain.lengths[axis] > 1 ? ranks : 1;
            domain.lengths[axis] = 1;
        }
        if (!options_.decomposition.empty()) {
            const grid::Decomposition given =
                grid::parse_decomposition(options_.decomposition, ranks);
            grid::check_thickness(given, domain);
            return {given};
        }
        std::vector<grid::Decomposition> all = grid::decompositions_of(domain, ranks);
        if (all.empty()) {
            throw InputError(
                fmt::format("--ranks {}: so many blocks would be thinner than their halo; the "
                            "nearest number that fits is {}",
                            ranks, grid::decompose(domain, ranks).count()));
        }
        all.resize(std::min(all.size(), most_candidates));
        return all;
    }

    double cell_seconds(const Patch::Corner& block) {
        if (options_.cell_nanoseconds) return 1e-9 * *options_.cell_nanoseconds;
        if (!cell_seconds_.contains(block)) {
            options_.progress(
                fmt::format("timing a block of {} x {} x {}", block[0], block[1], block[2]));
            const BlockTime time = time_steps(job_.resized(block), options_.run);
            device_ = time.device;
            cell_seconds_[block] = time.seconds / cells_in(block);
        }
        return cell_seconds_[block];
    }

    static double cells_in(const Patch::Corner& block) {
        return static_cast<double>(block[0]) * static_cast<double>(block[1]) *
               static_cast<double>(block[2]);
    }
    [[nodiscard]] Patch::Corner block_for(const grid::Decomposition& decomposition) const {
        return block_of(decomposition, routine_for(decomposition).halo.points);
    }

    [[nodiscard]] Traffic traffic_of(const grid::Decomposition& decomposition,
                                     bool with_faults = true) const {
        if (options_.run.stop()) throw Error("stopped", "stopped before the plan was done");
        options_.progress(
            fmt::format("playing {} ranks as {}", decomposition.count(), decomposition.name()));
        return {routine_for(decomposition), decomposition, machine_, options_.flits, with_faults};
    }

    /// They are compared at one speed for a cell, or else the noise of its measurement would
    /// choose. The first, which a run takes unless it is told otherwise, has a start of 1%.
    Json row_for(const std::vector<grid::Decomposition>& candidates) {
        const double usual_speed = cell_seconds(block_for(candidates.front()));
        std::vector<Traffic> traffics;
        Json compared = Json::object();
        std::size_t best = 0;
        double least = HUGE_VAL;
        for (const grid::Decomposition& candidate : candidates) {
            const double step = traffics.emplace_back(traffic_of(candidate))
                                    .times(usual_speed * cells_in(block_for(candidate)))
                                    .step();
            compared[candidate.name()] = step;
            if (step < (best == 0 ? 0.99 : 1) * least)
                std::tie(best, least) = std::pair(traffics.size() - 1, step);
        }
        Json row = row_of(candidates[best], traffics[best]);
        row["candidates"] = compared;
        return row;
    }

    Json row_of(const grid::Decomposition& decomposition, const Traffic& traffic) {
        const Patch::Corner block = block_for(decomposition);
        const Patch::Corner cells = routine_for(decomposition).halo.points;
        const Traffic::Times times = traffic.times(cell_seconds(block) * cells_in(block));
        if (!ideal_speed_) ideal_speed_ = cell_seconds(block);
        Json row{
            {"ranks", decomposition.count()},
            {"nodes", (decomposition.count() - 1) / machine_.ranks_per_node + 1},
            {"decomposition", decomposition.name()},
            {"cells", cells},
            {"block", block},
            {"step_seconds", times.step()},
            {"parts",
             {{"compute", times.compute},
              {"copies", times.copies},
              {"network", times.network},
              {"reductions", times.reductions}}},
            {"travel_seconds", times.travel},
            {"efficiency", *ideal_speed_ * cells_in(cells) / decomposition.count() / times.step()},
            {"memory_bytes",
             job_.resized(block).routine.value().block_bytes + traffic.buffer_bytes()},
            {"halo_messages", traffic.messages()},
            {"halo_bytes", traffic.bytes()},
            {"busiest_links", Json::array()}};
        for (const auto& [link, bytes] : traffic.busiest_links())
            row["busiest_links"].push_back(
                {{"link", link},
                 {"bytes", bytes},
                 {"busy", bytes / machine_.link_bandwidth / times.step()}});
        if (machine_.has_faults())
            row["step_seconds_without_faults"] =
                traffic_of(decomposition, false).times(times.compute).step();
        return row;
    }

    const PlanOptions& options_;
    runner::Job job_;
    Machine machine_;
    std::map<int, std::vector<grid::Decomposition>> candidates_;  ///< by the ranks
    std::map<Patch::Corner, double> cell_seconds_;
    std::optional<double> ideal_speed_;  ///< that of the fewest ranks' block
    std::string device_ = "cpu";
};

}  // namespace

Json plan(const PlanOptions& options) try {
    const Stopwatch elapsed;
    runner::check_options(options.run);
    if (std::int64_t{options.flits} * std::ranges::max(options.ranks) > most_flits)
        throw InputError("--flits times the ranks may be 2^31");
    Planner planner(options);
    const std::vector<std::filesystem::path> saves =
        options.run.saves.empty() ? std::vector<std::filesystem::path>{"plan.png"}
                                  : options.run.saves;
    for (const std::filesystem::path& save : saves) {
        if (!runner::is_picture(save))
            runner::refuse_save(save, "unknown suffix; use .png for the plot");
        runner::check_target(options.run.out, save, {options.run.input, options.network.front()});
    }
    const double setup = elapsed.seconds();
    Json result = planner.plan();
    result["compute"] = options.cell_nanoseconds ? "given" : "measured";
    for (const std::filesystem::path& save : saves) {
        make_folder((options.run.out / save).parent_path());
        io::write_png(options.run.out / save, plot_of(result, options.run.input.filename()));
    }
    result["seconds"] = {
        {"setup", setup}, {"loop", elapsed.seconds() - setup}, {"total", elapsed.seconds()}};
    return result;
} catch (const std::bad_alloc&) {
    throw runner::out_of_memory();
}

}  // namespace whorl::plan
