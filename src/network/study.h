#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/input.h"
#include "network/model.h"
#include "network/traffic/classes.h"
#include "network/traffic/playback.h"
#include "network/traffic/synthetic.h"
#include "network/traffic/trace.h"

namespace whorl::network {

enum class Mode { latency, throughput, batch, trace };

/// Of one class. A negative one is never exceeded.
struct Thresholds {
    double latency = 0;
    /// Of the relative change from one period to the next.
    struct Changes {
        double latency = 0;
        double throughput = 0;
    } to_warm_up, to_stop;
};

struct Schedule {
    Mode mode = Mode::latency;
    int simulations = 1;
    int period = 1;
    int warm_up_periods = 0;  ///< 0 to go by the thresholds
    int most_periods = 1;
    std::vector<Thresholds> thresholds;
    BatchSettings batch;
    int batches = 1;
    bool counts_queueing = true;
    int cycles_before_warning = 0;
    std::optional<Cycle> last_cycle;  ///< of `--steps`

    [[nodiscard]] bool has_rates() const {
        return mode == Mode::latency || mode == Mode::throughput;
    }
};

struct OutputSettings {
    bool prints_csv = false;
    bool counts_pairs = false;
    // Empty if not wanted.
    std::filesystem::path statistics;  ///< `-` for the report
    std::filesystem::path sent_packets;
    std::filesystem::path packets;
    std::string listing;  ///< of the keys, for the statistics' file

    [[nodiscard]] std::vector<std::filesystem::path> files() const {
        std::vector all{statistics == "-" ? "" : statistics, sent_packets, packets};
        std::erase(all, "");
        return all;
    }
};

/// An input, read and found right.
struct Study {
    std::string name;
    std::string preamble;  ///< what BookSim prints before it runs
    Model model;
    std::vector<TrafficClass> classes;
    Schedule schedule;
    Trace trace;
    PacketFormat format;
    OutputSettings output;
    std::vector<std::filesystem::path> files_read;
    std::map<std::string, std::filesystem::path> files_of_keys;  ///< those of them that a key names
    std::map<std::string, std::string> settings;                 ///< that differ from the defaults
};

Study read_study(const Input& input, const Warn& warn);

}  // namespace whorl::network
