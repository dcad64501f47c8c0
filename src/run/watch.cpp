#include "run/watch.h"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "run/picture_options.h"
#include "run/saves.h"

namespace whorl::runner {
namespace {

/// Writes the present state as a `--save` would, and returns the file's path.
std::filesystem::path save_snapshot(Simulation& simulation, const Input& input, RunOptions options,
                                    Ranks& ranks) {
    options = without_saves(std::move(options));
    options.saves = {fmt::format("snapshot_{}.{}", simulation.progress().step,
                                 simulation.link_loads() ? "csv" : "h5")};
    Saves(options, input, simulation, ranks).write_final();
    return options.out / options.saves.front();
}

}  // namespace

Watch::Watch(Simulation& simulation, const Input& input, const RunOptions& options, Ranks& ranks)
    : options_(options), ranks_(ranks), whole_(simulation, ranks, [&, this] {
          try {
              last_snapshot_ = save_snapshot(simulation, input, options, ranks);
          } catch (const Error& error) {
              // One process can go on after this, but several are out of step.
              if (!ranks.is_alone()) ranks.fail(failure_.emplace(error));
              throw;
          }
      }) {
    if (!options.view || !ranks.is_first()) return;
    view_.emplace(whole_, options, input.name, [this] {
        whole_.save();
        return last_snapshot_;
    });
}

void Watch::announce() const {
    if (view_) options_.view_opened(view_->address());
}

bool Watch::await_turn(const Speed& speed) {
    if (!options_.view) return true;
    if (!view_) {
        whole_.serve();
        return true;
    }
    const bool goes_on = view_->await_turn(speed);
    if (failure_) throw Error(*failure_);
    whole_.release();
    return goes_on;
}

double Watch::longest_batch_seconds() const {
    return view_ ? view_->longest_batch_seconds() : HUGE_VAL;
}

void Watch::show_end(const RunResult& result) {
    if (!options_.view || (ranks_.has_failed() && !ranks_.is_alone())) return;
    if (!view_) return whole_.serve();
    view_->show_end(result);
    whole_.release();
}

}  // namespace whorl::runner
