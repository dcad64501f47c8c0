#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "core/file.h"
#include "core/simulation.h"
#include "network/study.h"

namespace whorl::network {

/// The files that the keys `stats_out`, `sent_packets_out` and `packets_out` name.
class Logs {
public:
    /// Throws InputError, before it writes anything, if one would replace an input or another one.
    Logs(const Study& study, const Outlets& outlets, OutputFile::Mode mode);

    [[nodiscard]] bool wants_statistics() const { return !study_.output.statistics.empty(); }
    [[nodiscard]] bool wants_sent_packets() const { return sent_packets_.has_value(); }
    [[nodiscard]] bool wants_packets() const { return packets_.has_value(); }

    void add_statistics(const std::string& text);
    void add_sent_packets(std::span<const std::int64_t> counts);
    void add_packets(std::span<const Packet> outcomes, Cycle cycle);
    void flush();
    void close();

private:
    const Study& study_;
    const Outlets& outlets_;
    std::optional<OutputFile> statistics_;
    std::optional<OutputFile> sent_packets_;
    std::optional<OutputFile> packets_;
};

}  // namespace whorl::network
