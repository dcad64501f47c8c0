#include "run/checkpoints.h"

#include <fmt/format.h>

#include <chrono>
#include <utility>

#include "device/cpu/team.h"
#include "device/host.h"
#include "io/pieces.h"
#include "run/differences.h"
#include "run/gathering.h"
#include "whorl/version.h"

namespace whorl::runner {

namespace fs = std::filesystem;

Checkpoints::Checkpoints(Simulation& simulation, const Input& input, const RunOptions& options,
                         Ranks& ranks)
    : simulation_(simulation),
      resumable_(simulation.resumable()),
      options_(options),
      ranks_(ranks),
      provenance_{
          .whorl_version = std::string(version()), .input = input, .series = {}, .is_sealed = true},
      folder_(options.out),
      ledger_(options.out),
      initial_(options.initial.lexically_normal()) {
    if (!resumable_) {
        if (are_kept()) throw InputError(input.name + ": this run has no checkpoints");
        return;
    }
    identity_ = resumable_->identity();
    std::error_code absent;
    if (!initial_.empty()) initial_place_ = fs::weakly_canonical(options.initial, absent);
    if (ranks.is_first()) {
        are_kept() && fs::is_directory(options.out, absent) ? folder_.claim_alone()
                                                            : folder_.require_free();
    }
    if (options.resume) {
        find();
    } else if (folder_.has_checkpoint() && options.initial.empty()) {
        options.warn(fmt::format("the run starts from the beginning; --resume would go on from {}",
                                 folder_.newest().string()));
    }
}

bool Checkpoints::are_kept() const {
    return options_.resume || options_.checkpoint_steps > 0 || options_.checkpoint_seconds > 0 ||
           options_.time_limit > 0;
}

void Checkpoints::find() {
    const std::optional<fs::path> path = folder_.find(ranks_, options_.warn);
    if (!path) return;
    const Json& notes = found_.emplace(*path).run_notes();
    refuse_another_input();
    if (const std::int64_t taken = notes.at("steps"); options_.steps.value_or(taken) < taken) {
        throw InputError(fmt::format("--steps {}: {} has taken {} already", *options_.steps,
                                     path->string(), taken));
    }
    initial_ = notes.at("initial");
    initial_place_ = notes.value("initial_place", "");
    older_lengths_ = notes.at("files");
}

void Checkpoints::refuse_another_input() const {
    Json theirs = found_->run_notes().at("identity");
    Json ours = identity_;
    // A resumed run has no use for the option, so it need not be given again.
    if (!initial_.empty() && found_->run_notes().value("initial_place", "") != initial_place_) {
        theirs["--initial"] = found_->run_notes().at("initial");
        ours["--initial"] = initial_;
    }
    const std::string differences = differences_between(theirs, ours);
    if (differences.empty()) return;
    const std::string path = found_->path().string();
    const bool can_be_loaded =
        theirs.at("kind") == ours.at("kind") && !simulation_.fields().empty();
    throw InputError(fmt::format(
        "{}: this checkpoint is of another input: {}. Choose another folder with --out{}", path,
        differences,
        can_be_loaded ? fmt::format(", and --initial {} to go on from its state", path) : ""));
}

void Checkpoints::prepare_folder() {
    if (are_kept()) {
        folder_.claim_alone();
        ledger_.keep_journal(folder_.journal());
    } else {
        folder_.visit();
    }
    if (std::error_code absent; !options_.resume) {
        fs::remove(folder_.journal(), absent);
        return;
    }
    folder_.tidy(found_ ? std::optional(found_->path()) : std::nullopt);
    if (found_ && folder_.was_visited()) {
        options_.warn(
            "another run has used this folder since the checkpoint, so no log is cut "
            "back; new rows go after what they have now");
    } else {
        ledger_.rewind(found_ ? older_lengths_ : Json::object(), options_.warn);
    }
}

void Checkpoints::secure_start() {
    // By the time of a second try, that file may be gone or replaced; and older checkpoints are not
    // this run's.
    if (are_kept() && !found_ &&
        (!options_.initial.empty() || ranks_.broadcast(folder_.has_checkpoint())))
        begin();
}

void Checkpoints::start(Outlets outlets) {
    outlets.open = [](const fs::path&, OutputFile::Mode) { return OutputFile(); };
    if (ranks_.is_first()) {
        outlets.open = std::bind_front(&Ledger::open, &ledger_);
        if (resumable_) prepare_folder();
    }
    if (!found_) return simulation_.start(outlets);
    resumable_->resume(*found_, outlets);
    is_current_ = found_->path() == folder_.newest();
}

bool Checkpoints::is_due_by_the_clock() const {
    // A job that has only `--resume` may be killed without warning, and must still get further.
    constexpr double usual_seconds = 600;
    double interval = options_.checkpoint_seconds;
    if (interval == 0 && options_.checkpoint_steps == 0 && are_kept()) interval = usual_seconds;
    return interval > 0 && !writing_.valid() && since_last_.seconds() >= interval;
}

bool Checkpoints::is_written() const {
    return writing_.valid() &&
           writing_.wait_for(std::chrono::seconds(0)) != std::future_status::timeout;
}

void Checkpoints::begin() {
    commit();
    if (std::exchange(is_current_, true)) return;
    since_last_ = {};
    if (ranks_.is_first()) folder_.claim();
    ranks_.synchronise();

    memento_ = resumable_->remember();
    own_ = own_state(simulation_);
    if (!own_.spheres) own_.fields = memento_.fields;
    own_.memento = &memento_;
    memento_.notes = {{"step", own_.step},
                      {"steps", memento_.steps},
                      {"identity", identity_},
                      {"initial", initial_},
                      {"initial_place", initial_place_},
                      {"files", ledger_.lengths()},
                      {"solver", ranks_.is_first() ? std::move(memento_.notes) : Json()}};

    auto write = [this, cells = simulation_.block(), logs = ledger_.paths()] {
        return write_own_part(cells, logs);
    };
    // The other ranks on this node may want as much.
    const double room = static_cast<double>(device::host::available_bytes()) / ranks_.on_node();
    if (frozen_.growth_for(own_) < room / 2) {
        own_ = frozen_.copy(std::move(own_));
        writing_ = std::async(std::launch::async, [write] {
            device::cpu::unbind_thread();
            return write();
        });
    } else {
        writing_ = std::async(std::launch::deferred, write);
        writing_.wait();
    }
}

io::Piece Checkpoints::write_own_part(const Patch& cells, const std::vector<fs::path>& logs) const {
    for (const fs::path& log : logs) sync_to_disk(log);
    if (!ranks_.is_alone())
        return io::write_piece(folder_.newest(), ranks_.rank(), own_, cells, provenance_);
    io::write_openpmd(folder_.draft(), own_, provenance_);
    return {};
}

void Checkpoints::commit() {
    if (!writing_.valid()) return;
    const std::vector<io::Piece> pieces = io::gather_pieces(ranks_, writing_.get());
    if (ranks_.is_first()) {
        if (!ranks_.is_alone()) {
            io::write_openpmd(folder_.draft(), io::whole_state(own_, simulation_.mesh(), pieces),
                              provenance_, pieces);
        }
        folder_.commit();
        const Json& lengths = memento_.notes.at("files");
        ledger_.settle(older_lengths_.is_null() ? lengths : older_lengths_);
        older_lengths_ = lengths;
    }
    memento_ = {};
}

void Checkpoints::salvage() try {
    if (ranks_.is_alone()) commit();
} catch (const Error&) {
    // The first failure is the one to report.
}

}  // namespace whorl::runner
