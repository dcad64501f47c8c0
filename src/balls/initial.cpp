#include "balls/initial.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/setting.h"
#include "graphs/fields.h"
#include "graphs/separator.h"
#include "io/field_file.h"
#include "io/lines.h"
#include "io/pieces.h"
#include "io/seal.h"

namespace whorl::balls {
namespace {

struct Column {
    std::string_view name;
    const char* dataset;
    double Disc::*member;
    Interval allowed;
};

constexpr Interval in_box{-1, 1, "from -1 to 1"};
constexpr Interval any_speed{-1e6, 1e6, "from -1e6 to 1e6"};
constexpr std::array columns{
    Column{"r", "radius", &Disc::radius, {least_radius, greatest_radius, "from 1e-6 to 0.9"}},
    Column{"x", "position/x", &Disc::x, in_box}, Column{"y", "position/y", &Disc::y, in_box},
    Column{"vx", "velocity/x", &Disc::vx, any_speed},
    Column{"vy", "velocity/y", &Disc::vy, any_speed}};

[[noreturn]] void refuse_at(const Position& where, std::string_view cause) {
    throw InputError(located(where, cause));
}

void check_count(const std::string& name, std::size_t count) {
    if (count > most_balls) refuse_at({name}, fmt::format("it has over {} balls", most_balls));
}

void check_values(const std::string& source, const std::vector<Disc>& discs) {
    for (const Column& column : columns) {
        for (std::size_t n = 0; n < discs.size(); ++n) {
            const double value = discs[n].*column.member;
            if (column.allowed.holds(value)) continue;
            refuse_at({source}, fmt::format("{}[{}] is {}; it must be {}", column.dataset, n, value,
                                            column.allowed.allowed));
        }
    }
}

std::vector<Disc> read_whole_discs(const std::filesystem::path& path) {
    io::require_undamaged(path);
    return read_saved_discs(path);
}

/// Without its quotes, since one that is never closed would hide the end of the line.
char separator_of(std::string_view line) {
    std::string text(line);
    std::erase(text, '"');
    return graphs::find_separator(text + '\n');
}

/// A line that may be the heading. NumPy writes that as a comment.
struct Heading {
    Heading(std::string_view line, Position place)
        : where(std::move(place)), is_comment(trimmed(line).starts_with('#')) {
        if (is_comment) line.remove_prefix(line.find('#') + 1);
        separator = separator_of(line);
        graphs::Fields fields(separator);
        fields.split(line);
        for (std::size_t k = 0; k < fields.size(); ++k) names.push_back(lower_case(fields[k]));
    }

    [[nodiscard]] std::ptrdiff_t columns_named() const {
        return std::ranges::count_if(columns, [&](const Column& column) {
            return std::ranges::count(names, column.name) > 0;
        });
    }

    /// Then the heading should have come before.
    [[nodiscard]] bool is_row() const {
        const auto is_number = [](const std::string& name) { return parse_real(name).has_value(); };
        return !is_comment && std::ranges::count_if(names, is_number) >= std::ssize(columns);
    }

    Position where;
    bool is_comment;
    char separator;
    std::vector<std::string> names;
};

/// Knows a table's layout from its heading.
class RowReader {
public:
    explicit RowReader(const Heading& heading)
        : fields_(heading.separator),
          width_(heading.names.size()),
          is_separator_sure_(!heading.is_comment) {
        for (const Column& column : columns) {
            if (std::ranges::count(heading.names, column.name) != 1) {
                refuse_at(heading.where,
                          fmt::format("the heading must name the column {} once; the "
                                      "columns are r, x, y, vx and vy",
                                      column.name));
            }
            places_.push_back(std::ranges::find(heading.names, column.name) -
                              heading.names.begin());
        }
    }

    /// None for a row of empty cells.
    std::optional<Disc> read(std::string_view row, const Position& where) {
        if (!std::exchange(is_separator_sure_, true)) {
            fields_.split(row);
            if (fields_.size() == 1) fields_ = graphs::Fields(separator_of(row));
        }
        if (const std::string_view fault = fields_.split(row); !fault.empty())
            refuse_at(where, fault);
        if (fields_.filled() == 0) return std::nullopt;
        if (fields_.filled() > width_) {
            refuse_at(where, fmt::format("the row has {} cells, and the heading {}; a number "
                                         "takes a decimal point",
                                         fields_.filled(), width_));
        }
        Disc disc;
        for (std::size_t k = 0; k < columns.size(); ++k) {
            std::string text(fields_[places_[k]]);
            std::ranges::replace(text, ',', '.');
            disc.*columns[k].member = parse_real(text).value_or(NAN);
            if (columns[k].allowed.holds(disc.*columns[k].member)) {
                check_decimal_mark(columns[k], fields_[places_[k]], where);
                continue;
            }
            refuse_at(where,
                      fmt::format("{} is '{}'; it must be a number {}", columns[k].name,
                                  fields_[places_[k]].substr(0, 40), columns[k].allowed.allowed));
        }
        return disc;
    }

private:
    /// Beside 0.5, the cell 1,250 may well be over a thousand.
    void check_decimal_mark(const Column& column, std::string_view cell, const Position& where) {
        const std::size_t mark = cell.find_first_of(".,");
        if (mark == std::string_view::npos) return;
        if (decimal_mark_ == 0) decimal_mark_ = cell[mark];
        if (cell[mark] == decimal_mark_) return;
        refuse_at(where, fmt::format("{} is '{}', but earlier numbers have a decimal {}; use one "
                                     "mark for all, and none between thousands",
                                     column.name, cell.substr(0, 40),
                                     decimal_mark_ == '.' ? "point" : "comma"));
    }

    graphs::Fields fields_;
    std::size_t width_;
    bool is_separator_sure_;  ///< a comment need not have that of the rows
    char decimal_mark_ = 0;
    std::vector<std::size_t> places_;
};

std::vector<Disc> read_table(io::Source& source) {
    std::vector<Disc> discs;
    std::optional<RowReader> reader;
    std::optional<Heading> likeliest;
    io::Lines lines(source);
    while (const std::optional<std::string_view> next = lines.next()) {
        const std::string_view line = *next;
        const Position& where = lines.where();
        if (trimmed(line).empty()) continue;
        // Not every # begins one: a spreadsheet writes #N/A.
        const bool is_comment = trimmed(line).starts_with("# ") || trimmed(line) == "#";
        if (!reader) {
            const Heading heading(line, where);
            if (!likeliest || heading.columns_named() > likeliest->columns_named())
                likeliest = heading;
            if (heading.is_row() || heading.columns_named() == std::ssize(columns))
                reader.emplace(*likeliest);
        } else if (!is_comment) {
            if (const auto disc = reader->read(line, where)) discs.push_back(*disc);
            check_count(where.source, discs.size());
        }
    }
    if (!reader && likeliest && likeliest->columns_named() > 0) reader.emplace(*likeliest);
    return discs;
}

/// Returns how many were moved.
std::size_t move_out_of_walls(std::vector<Disc>& discs, const Physics& physics) {
    std::size_t moved = 0;
    for (Disc& disc : discs) {
        const Disc before = disc;
        const double limit = 1 - disc.radius;
        if (!physics.is_periodic[0]) disc.x = std::clamp(disc.x, -limit, limit);
        if (!physics.is_periodic[1]) disc.y = std::clamp(disc.y, -limit, limit);
        if (std::hypot(disc.x - before.x, disc.y - before.y) > disc.radius / 10) ++moved;
    }
    return moved;
}

}  // namespace

std::vector<Disc> read_saved_discs(const std::filesystem::path& path) {
    std::vector<Disc> discs;
    for (const Column& column : columns) {
        const std::vector<double> values = io::read_particle_dataset(path, species, column.dataset);
        check_count(path, values.size());
        if (&column == columns.data()) discs.resize(values.size());
        if (values.size() != discs.size()) {
            refuse_at({path}, fmt::format("{} and radius differ in length", column.dataset));
        }
        for (std::size_t n = 0; n < values.size(); ++n) discs[n].*column.member = values[n];
    }
    return discs;
}

std::vector<Disc> read_discs(const std::filesystem::path& path, const Physics& physics,
                             const Warn& warn) {
    io::Source source(path);
    const bool is_saved = source.peek(4) == "\x89HDF" || io::looks_sealed(path);
    std::vector<Disc> discs = is_saved ? read_whole_discs(path) : read_table(source);
    if (discs.empty()) refuse_at({path}, "it has no ball, under a heading r,x,y,vx,vy");
    return admitted(path, std::move(discs), physics, warn);
}

std::vector<Disc> with_values(std::vector<Disc> discs, const NamedValues& arrays) {
    for (const Column& column : columns) {
        const std::vector<std::string_view> path = split(column.dataset, '/');
        const auto array = arrays.find(std::string(path.front()));
        if (array == arrays.end()) continue;
        const std::size_t width = array->second.size() / discs.size();
        const std::size_t axis = path.back() == "y" ? 1 : 0;
        for (std::size_t n = 0; n < discs.size(); ++n)
            discs[n].*column.member = array->second[n * width + axis];
    }
    return discs;
}

std::vector<Disc> admitted(const std::string& source, std::vector<Disc> discs,
                           const Physics& physics, const Warn& warn) {
    check_values(source, discs);
    double covered = 0;
    for (const Disc& disc : discs) covered += std::numbers::pi * disc.radius * disc.radius / 4;
    if (covered > 1) {
        refuse_at({source},
                  fmt::format("its balls do not fit: they would cover {:.0f}% of the box, "
                              "which reaches from -1 to 1",
                              100 * covered));
    }
    if (physics.model == Model::frames) return discs;
    if (const std::size_t moved = move_out_of_walls(discs, physics); moved > 0) {
        warn(located({source},
                     fmt::format("balls that reach into a wall are moved out of it: {}", moved)));
    }
    return discs;
}

}  // namespace whorl::balls
