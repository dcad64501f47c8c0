// Writes tables as text.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "core/ranks.h"
#include "core/spheres.h"

namespace whorl::io {

/// The values are the separators. A `csv` is safe in a spreadsheet; `tabs` keeps names exact.
enum class TableStyle : char { csv = ',', tabs = '\t' };

/// Adds rows to a text, field by field.
class RowWriter {
public:
    RowWriter(TableStyle style, std::string& text) : style_(style), text_(text) {}

    /// Starts a field, and returns the text for the caller to add it as it is.
    std::string& field();
    void integer(std::uint64_t value);
    void real(double value);
    /// In quotes if need be. In a `csv`, an apostrophe goes before a name that a spreadsheet would
    /// take for a formula, a number, a date or a truth value.
    void name(std::string_view name);
    /// Does nothing if the row has no field.
    void end_row();

private:
    TableStyle style_;
    std::string& text_;
    bool row_has_begun_ = false;
};

struct Table {
    TableStyle style = TableStyle::csv;
    std::string head;  ///< whole lines
    std::size_t rows = 0;
    /// Gives a row its fields; one without any is left out. Several threads call it at once.
    std::function<void(std::size_t row, RowWriter&)> fill;
};

/// The file appears whole or not at all, with the rows of one rank after another. `checkpoint` is
/// called between pieces, and may throw.
void write_table(const std::filesystem::path& path, const Table& table, int threads,
                 const std::function<void()>& checkpoint, Ranks& ranks = Ranks::alone());

/// A row for each, and a column for each component of each record that `is_in_tables`.
void write_sphere_table(const std::filesystem::path& path, const Spheres& spheres,
                        Ranks& ranks = Ranks::alone());

}  // namespace whorl::io
