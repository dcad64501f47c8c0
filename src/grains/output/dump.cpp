#include "grains/output/dump.h"

#include <fmt/format.h>

#include <algorithm>

#include "grains/fault.h"

namespace whorl::grains {
namespace {

std::vector<const Particle*> chosen_for(const Dump& dump, const Frame& frame) {
    std::vector<const Particle*> chosen;
    for (const Particle& particle : frame.particles) {
        if (particle.is_in(dump.group) &&
            (!dump.region || dump.region->contains(particle.position))) {
            chosen.push_back(&particle);
        }
    }
    for (const Dump::Threshold& threshold : dump.thresholds) {
        const Column column = frame.column(threshold.column);
        std::erase_if(chosen, [&](const Particle* p) { return !threshold.holds(column.of(*p)); });
    }
    return chosen;
}

std::string heading_of(const Dump& dump, const Frame& frame, std::size_t count) {
    if (dump.style == Dump::Style::xyz) {
        return fmt::format("{}\nAtoms. Timestep: {}\n", count, frame.step);
    }
    std::string text = dump.writes_time ? fmt::format("ITEM: TIME\n{:.16g}\n", frame.time) : "";
    text += fmt::format("ITEM: TIMESTEP\n{}\nITEM: NUMBER OF ATOMS\n{}\nITEM: BOX BOUNDS {}\n",
                        frame.step, count, frame.box.face_letters());
    for (int axis = 0; axis < 3; ++axis) {
        text += fmt::format("{:.16e} {:.16e}\n", frame.box.low[axis], frame.box.high[axis]);
    }
    return text + fmt::format("ITEM: ATOMS {}\n", fmt::join(dump.column_names(), " "));
}

void write_frame(const Dump& dump, const Frame& frame, const std::vector<Column>& columns,
                 const std::vector<const Particle*>& chosen, OutputFile& file) {
    const NumberFormat whole("%d");
    const NumberFormat real("%g");
    std::string text = heading_of(dump, frame, chosen.size());
    for (const Particle* particle : chosen) {
        for (std::size_t n = 0; n < columns.size(); ++n) {
            const bool is_whole = columns[n].is_whole;
            dump.formats.of(n, is_whole, is_whole ? whole : real)
                .append(text, columns[n].of(*particle));
            text += n + 1 < columns.size() ? ' ' : '\n';
        }
        if (text.size() < 1 << 16) continue;
        file.write(text);
        text.clear();
    }
    file.write(text);
    file.flush();
}

}  // namespace

std::vector<std::string> Dump::column_names() const {
    if (style == Style::custom) return columns;
    if (style == Style::xyz) return {"type", "x", "y", "z"};
    std::vector<std::string> names{"id", "type", "x", "y", "z"};
    if (is_scaled) names = {"id", "type", "xs", "ys", "zs"};
    if (has_images) names.insert(names.end(), {"ix", "iy", "iz"});
    return names;
}

bool Dump::is_due(std::int64_t step, bool opens_run) const {
    if (step == last_step || step < delay) return false;
    return step % every == 0 || (opens_run && writes_first && !last_step);
}

void Dump::write(const Frame& frame, Files& files) {
    std::vector<Column> sources;
    for (const std::string& name : column_names()) sources.push_back(frame.column(name));
    if (!formats.line.empty() && formats.line.size() < sources.size()) {
        fault("the dump has {} columns, but its format line only {}", sources.size(),
              formats.line.size());
    }
    const std::vector<const Particle*> chosen = chosen_for(*this, frame);
    const std::string name = name_at_step(file_name, frame.step, pad);
    const std::filesystem::path path = files.to_write(name);
    if (path.empty()) return;

    last_step = frame.step;
    if (name != file_name) {
        write_whole(path, [&](const std::filesystem::path& temporary) {
            OutputFile own(temporary);
            write_frame(*this, frame, sources, chosen, own);
            own.close();
        });
        return;
    }
    if (!file) file.emplace(path, appends ? OutputFile::Mode::append : OutputFile::Mode::replace);
    write_frame(*this, frame, sources, chosen, *file);
}

}  // namespace whorl::grains
