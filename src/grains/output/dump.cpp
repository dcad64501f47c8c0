#include "grains/output/dump.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "grains/fault.h"

namespace whorl::grains {
namespace {

std::vector<const Particle*> chosen_for(const Dump& dump, const Frame& frame) {
    std::vector<const Particle*> chosen = members_of(frame.particles, dump.group);
    if (frame.region)
        std::erase_if(chosen,
                      [&](const Particle* p) { return !frame.region->contains(p->position); });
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
    const bool is_local = dump.style == Dump::Style::local;
    const std::string label = is_local ? dump.label : "ATOMS";
    text += fmt::format("ITEM: TIMESTEP\n{}\nITEM: NUMBER OF {}\n{}\nITEM: BOX BOUNDS {}\n",
                        frame.step, label, count, frame.box.face_letters());
    for (int axis = 0; axis < 3; ++axis) {
        text += fmt::format("{:.16e} {:.16e}\n", frame.box.low[axis], frame.box.high[axis]);
    }
    return text + fmt::format("ITEM: {} {}{}\n", label, fmt::join(dump.column_names(), " "),
                              is_local ? " " : "");
}

/// This rank's part of a frame.
struct DumpRows {
    std::size_t count = 0;
    /// Appends the line of a row. It is called for each in turn.
    std::function<void(std::string& text, std::size_t row)> append;
};

const NumberFormat& standard_format(bool is_whole) {
    static const NumberFormat whole("%d");
    static const NumberFormat real("%g");
    return is_whole ? whole : real;
}

DumpRows rows_of_particles(const Dump& dump, const Frame& frame, bool is_check) {
    std::vector<Column> columns;
    for (const std::string& name : dump.column_names()) columns.push_back(frame.column(name));
    std::vector<const Particle*> chosen = chosen_for(dump, frame);
    if (is_check) return {};
    std::vector<Column> formulas;
    std::ranges::copy_if(columns, std::back_inserter(formulas), &Column::is_formula);
    std::vector<double> values = evaluate(formulas, chosen, frame.ranks);
    const std::size_t count = chosen.size();
    return {count, [&dump, columns, chosen = std::move(chosen), values = std::move(values),
                    width = formulas.size()](std::string& text, std::size_t row) {
                const double* of_formulas = values.data() + row * width;
                for (std::size_t n = 0; n < columns.size(); ++n) {
                    const Column& column = columns[n];
                    dump.formats.of(n, column.is_whole, standard_format(column.is_whole))
                        .append(text, column.is_formula ? *of_formulas++ : column.of(*chosen[row]));
                    text += n + 1 < columns.size() ? ' ' : '\n';
                }
            }};
}

DumpRows rows_of_pairs(const Dump& dump, const Frame& frame) {
    std::vector<std::optional<PairColumn>> columns;  // none stands for the index
    std::optional<Groups> group;
    std::size_t count = 0;
    for (const std::string& name : dump.columns) {
        std::optional<PairColumn>& column = columns.emplace_back();
        if (name == "index") continue;
        column = frame.pair_column(name);
        if (std::exchange(group, column->group).value_or(column->group) != column->group)
            fault("the computes of a dump local must have the same group");
        count = column->values.size();
    }
    const std::size_t before = frame.ranks.sum_before(static_cast<std::int64_t>(count));
    return {
        count, [&dump, before, columns = std::move(columns)](std::string& text, std::size_t row) {
            for (std::size_t n = 0; n < columns.size(); ++n) {
                const std::optional<PairColumn>& column = columns[n];
                // To LAMMPS an id is a real here, whose %g would cut one of seven digits.
                dump.formats.of(n, !column, standard_format(!column || column->is_whole))
                    .append(text,
                            column ? column->values[row] : static_cast<double>(before + row + 1));
                text += ' ';
            }
            text += '\n';
        }};
}

void write_frame(const Dump& dump, const Frame& frame, const DumpRows& rows, OutputFile& file) {
    const auto write_rows = [&](const Ranks::TakeText& take) {
        std::string text;
        for (std::size_t row = 0; row < rows.count; ++row) {
            rows.append(text, row);
            if (text.size() < 1 << 16) continue;
            take(text);
            text.clear();
        }
        take(text);
    };
    file.write(heading_of(dump, frame, frame.ranks.sum(rows.count)));
    frame.ranks.funnel(write_rows, std::bind_front(&OutputFile::write, &file));
    file.flush();
}

}  // namespace

std::vector<std::string> Dump::column_names() const {
    if (style == Style::custom || style == Style::local) return columns;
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
    const std::size_t width = column_names().size();
    if (!formats.line.empty() && formats.line.size() < width)
        fault("the dump has {} columns, but its format line only {}", width, formats.line.size());
    const std::string name = name_at_step(file_name, frame.step, pad);
    const std::filesystem::path path = files.to_write(name);
    const DumpRows rows = style == Style::local ? rows_of_pairs(*this, frame)
                                                : rows_of_particles(*this, frame, path.empty());
    if (path.empty()) return;

    last_step = frame.step;
    if (name != file_name) {
        return write_together(frame.ranks, path,
                              [&](OutputFile& own) { write_frame(*this, frame, rows, own); });
    }
    if (!file)
        file = files.open(
            path, appends || has_begun ? OutputFile::Mode::append : OutputFile::Mode::replace);
    has_begun = true;
    write_frame(*this, frame, rows, *file);
}

}  // namespace whorl::grains
