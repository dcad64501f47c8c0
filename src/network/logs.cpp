#include "network/logs.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <system_error>

namespace whorl::network {

Logs::Logs(const Study& study, const Outlets& outlets, OutputFile::Mode mode)
    : study_(study), outlets_(outlets) {
    const OutputSettings& output = study.output;
    std::vector<std::filesystem::path> taken = study.files_read;
    for (const std::filesystem::path& name : output.files()) {
        const std::filesystem::path path = outlets.folder / name;
        for (const auto& other : taken) {
            if (std::error_code absent;
                path == other || std::filesystem::equivalent(path, other, absent)) {
                throw InputError(fmt::format("{}: the output {} would overwrite {}", study.name,
                                             name.string(), other.string()));
            }
        }
        taken.push_back(path);
    }
    for (const auto& path : std::span(taken).subspan(study.files_read.size()))
        make_folder(path.parent_path());
    const auto open = [&](const std::filesystem::path& name, std::string_view heading) {
        OutputFile file = outlets.open(outlets.folder / name, mode);
        if (mode == OutputFile::Mode::replace || file.is_empty()) file.write(heading);
        return file;
    };
    if (wants_statistics() && output.statistics != "-")
        statistics_ = open(output.statistics, output.listing);
    if (!output.sent_packets.empty()) sent_packets_ = open(output.sent_packets, "");
    if (output.packets.empty()) return;
    packets_ = open(
        output.packets,
        fmt::format("packet,source,destination,created,injected,ended,flits,hops,class,fate{}\n",
                    study.schedule.mode == Mode::trace ? ",message" : ""));
}

void Logs::add_statistics(const std::string& text) {
    statistics_ ? statistics_->write(text) : outlets_.print(text);
}

void Logs::add_sent_packets(std::span<const std::int64_t> counts) {
    if (sent_packets_) sent_packets_->write(fmt::format("{}\n", fmt::join(counts, ",")));
}

void Logs::add_packets(std::span<const Packet> outcomes, Cycle cycle) {
    if (!packets_) return;
    for (const Packet& packet : outcomes) {
        const auto if_known = [](bool is_known, std::int64_t value) {
            return is_known ? std::to_string(value) : "";
        };
        packets_->write(fmt::format(
            "{},{},{},{},{},{},{},{},{},{}{}\n", packet.id, packet.source, packet.destination,
            packet.created, if_known(packet.injected >= 0, packet.injected), cycle, packet.size,
            if_known(packet.fate == Fate::delivered, packet.hops), packet.traffic_class,
            fate_names[static_cast<std::size_t>(packet.fate)],
            study_.schedule.mode == Mode::trace ? fmt::format(",{}", packet.payload) : ""));
    }
}

void Logs::flush() {
    if (statistics_) statistics_->flush();
    if (sent_packets_) sent_packets_->flush();
    if (packets_) packets_->flush();
}

void Logs::close() {
    if (statistics_) statistics_->close();
    if (sent_packets_) sent_packets_->close();
    if (packets_) packets_->close();
}

}  // namespace whorl::network
