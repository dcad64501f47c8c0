// Runs an input file from start to end. The library prints nothing, installs no signal handler and
// never exits: all that is left to the callbacks.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "whorl/error.h"

namespace whorl {

enum class Precision { float64, float32 };

/// "So many nanoseconds per cell-step", over the steps taken so far. Zero before the first.
struct Speed {
    double nanoseconds = 0;
    std::string per;
};

struct RunProgress {
    std::int64_t step = 0;
    double time = 0;
    double fraction = 0;  ///< of the whole run, from 0 to 1
    Speed speed;
};

/// What a run works out of its state, every `every` steps and at its end. The texts are as the
/// options of these names take them.
struct Analysis {
    std::string find;      ///< a condition, whose structures are followed
    int connectivity = 0;  ///< of cells; 0 for faces only
    std::string link;      ///< a condition on pairs of particles
    double link_length =
        0;  ///< if above 0, particles within it are pairs, and not those that touch
    std::int64_t min_size = 1;
    std::string weight, peak;  ///< formulas; if empty, the density and what `find` compares
    std::vector<std::string> spectra, profiles, histograms;
};

/// The options of `whorl run`. Members will be added, so set them by name. For `whorl balls` the
/// kind is `balls`, there is no input, and its options are overrides: `count=100`, `seed=7`.
struct RunOptions {
    std::filesystem::path input;
    std::vector<std::string> overrides;  ///< each `KEY=VALUE`
    std::string kind;                    ///< of the input; if empty, its content tells
    std::optional<std::int64_t> steps;   ///< in place of the input's own end
    std::filesystem::path initial;       ///< the fields to start from: HDF5, or a .mesh folder

    std::string device = "auto";
    int threads = 0;  ///< 0 for all the cores that the process may use
    Precision precision = Precision::float64;
    std::string tuning = "auto";  ///< `auto`, `off`, or a configuration: `NAME=VALUE,NAME=VALUE`

    std::filesystem::path out = ".";  ///< the folder for all output; created
    std::vector<std::filesystem::path>
        saves;               ///< `.h5`, `.png` or `.csv`; a `*` stands for the step
    std::int64_t every = 0;  ///< steps between the saves that have a `*`, and between analyses
    std::string field;       ///< for pictures; if empty, the solver's first
    std::string slice;       ///< for pictures of a 3D grid, `AXIS=INDEX`; if empty, the middle of z
    std::string range;       ///< of their colours, `LOW:HIGH`; if empty, that of the values
    bool log = false;        ///< whether the colours follow the logarithm

    Analysis analysis;

    /// Either makes the run keep `checkpoint.h5` in `out`. With only `resume` or `time_limit` it is
    /// written every ten minutes.
    std::int64_t checkpoint_steps = 0;
    double checkpoint_seconds = 0;
    bool resume = false;              ///< go on from that file; without one, from the start
    double time_limit = 0;            ///< seconds after which the run stops, if above 0
    bool checkpoint_on_stop = false;  ///< write one after `stop`, even without any of the above

    bool view = false;  ///< serve the live page, on the loopback interface
    int port = 0;       ///< of the page; 0 for any free one
    /// After its end a run stays while a page is open. With this it stays until it is told to go.
    bool view_stays = false;

    // The callbacks run on the calling thread.

    /// Takes the solver's report, in whole lines.
    std::function<void(std::string_view)> print = [](std::string_view) {};
    /// Takes findings for which the report's layout has no place, in whole lines.
    std::function<void(std::string_view)> inform = [](std::string_view) {};
    /// Takes one line, without a newline.
    std::function<void(std::string_view)> warn = [](std::string_view) {};
    /// Called after each batch of steps: several times a second, unless one step takes longer.
    std::function<void(const RunProgress&)> progress = [](const RunProgress&) {};
    /// Takes the address of the live page, which holds its secret, before the first step.
    std::function<void(std::string_view)> view_opened = [](std::string_view) {};
    /// Called when the run has ended, its files are whole, and it stays only for the page.
    std::function<void()> view_waits = [] {};
    /// Asked before each batch. A run that is stopped still saves its state and closes its reports.
    std::function<bool()> stop = [] { return false; };
};

struct RunResult {
    struct Seconds {
        double setup = 0;  ///< up to the first step: reading, compiling, the initial state
        double loop = 0;   ///< the steps themselves, without saving
        double total = 0;
    };

    /// `ok`, `unstable`, `quit`, `stopped`, `time_limit`, or a word for what went wrong.
    std::string status;
    std::string error;   ///< the message for the user; empty after `ok`, `unstable` and `quit`
    std::string kind;    ///< of the input
    std::string device;  ///< where the work was done
    Seconds seconds;
    Speed speed;
    double checkpoint_seconds = 0;  ///< that those before the last have held the steps up
    int ranks = 1;                  ///< that shared the work
    double waiting_share = 0;       ///< of the loop's time, their mean wait for messages
    std::int64_t halo_messages = 0, halo_bytes = 0;  ///< that they have sent each other in all
    std::string json;  ///< all of the above and the solver's own results, as `--json` prints them
};

/// Throws Error if the run cannot start; after an InputError nothing has been written. An Error
/// from the first step on is returned instead, along with the results up to there.
RunResult run(const RunOptions& options);

}  // namespace whorl
