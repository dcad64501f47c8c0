#include "grains/output/dump.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "grains/fault.h"

namespace whorl::grains {
namespace {

std::vector<const Particle*> chosen_for(const Dump& dump, const Frame& frame) {
    std::vector<const Particle*> chosen = members_of(frame.particles, dump.group);
    if (dump.region)
        std::erase_if(chosen,
                      [&](const Particle* p) { return !dump.region->contains(p->position); });
    for (const Dump::Threshold& threshold : dump.thresholds) {
        const std::vector<double> values =
            evaluate(std::array{frame.column(threshold.column)}, chosen, frame.ranks);
        for (std::size_t n = 0; n < chosen.size(); ++n) {
            if (!threshold.test.holds(values[n])) chosen[n] = nullptr;
        }
        std::erase(chosen, nullptr);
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

void write_rows(const Dump& dump, const std::vector<Column>& columns,
                const std::vector<const Particle*>& chosen, const double* of_formulas,
                const Ranks::TakeText& take) {
    const NumberFormat whole("%d");
    const NumberFormat real("%g");
    std::string text;
    for (const Particle* particle : chosen) {
        for (std::size_t n = 0; n < columns.size(); ++n) {
            const bool is_whole = columns[n].is_whole;
            dump.formats.of(n, is_whole, is_whole ? whole : real)
                .append(text, columns[n].is_formula ? *of_formulas++ : columns[n].of(*particle));
            text += n + 1 < columns.size() ? ' ' : '\n';
        }
        if (text.size() < 1 << 16) continue;
        take(text);
        text.clear();
    }
    take(text);
}

void write_frame(const Dump& dump, const Frame& frame, const std::vector<Column>& columns,
                 const std::vector<const Particle*>& chosen, OutputFile& file) {
    std::vector<Column> formulas;
    std::ranges::copy_if(columns, std::back_inserter(formulas), &Column::is_formula);
    const std::vector<double> values = evaluate(formulas, chosen, frame.ranks);
    file.write(heading_of(dump, frame, frame.ranks.sum(chosen.size())));
    frame.ranks.funnel(std::bind_front(write_rows, std::cref(dump), std::cref(columns),
                                       std::cref(chosen), values.data()),
                       std::bind_front(&OutputFile::write, &file));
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
        return write_together(frame.ranks, path, [&](OutputFile& own) {
            write_frame(*this, frame, sources, chosen, own);
        });
    }
    if (!file)
        file = files.open(
            path, appends || has_begun ? OutputFile::Mode::append : OutputFile::Mode::replace);
    has_begun = true;
    write_frame(*this, frame, sources, chosen, *file);
}

}  // namespace whorl::grains
