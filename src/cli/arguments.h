#pragma once

#include <span>
#include <string>
#include <variant>

#include "plan/plan.h"
#include "run/show.h"
#include "run/sweep.h"
#include "run/tuning.h"
#include "whorl/label.h"
#include "whorl/run.h"

namespace whorl::cli {

using Arguments = std::span<const char* const>;

struct RunCommand {
    RunOptions options;
    std::string decomposition;
    bool quiet = false;
    std::optional<std::string> screen;  ///< a file in place of stdout, or `none`
};

struct SweepCommand {
    runner::SweepOptions options;
    bool quiet = false;
};

struct TuneCommand {
    runner::TuneOptions options;
    bool list = false;
};

struct LabelCommand {
    LabelOptions options;
    bool quiet = false;
};

struct ShowCommand {
    runner::ShowOptions options;
    bool quiet = false;
};

struct AnalyseCommand {
    std::vector<std::filesystem::path> files;
    RunOptions options;
    bool quiet = false;
};

struct PlanCommand {
    plan::PlanOptions options;
    bool quiet = false;
};

struct LinkCommand {
    std::filesystem::path folder;
    std::vector<std::string> names;
};

struct DevicesCommand {};

/// `--help` or `--version`.
struct ShowText {
    std::string text;
};

using Command = std::variant<RunCommand, SweepCommand, TuneCommand, LabelCommand, ShowCommand,
                             AnalyseCommand, PlanCommand, LinkCommand, DevicesCommand, ShowText>;

/// Takes `argv` whole. Throws InputError for bad usage.
Command parse(Arguments arguments);

/// Stands apart from `parse`, because even bad usage must be answered in JSON.
bool wants_json(Arguments arguments);

}  // namespace whorl::cli
