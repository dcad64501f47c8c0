#include "io/table.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <exception>
#include <utility>
#include <vector>

#include "core/file.h"
#include "core/text.h"
#include "device/cpu/team.h"

namespace whorl::io {
namespace {

constexpr std::size_t rows_per_table_piece = 1 << 14;

template <class Number>
void append_shortest(Number value, std::string& text) {
    std::array<char, 32> digits{};
    const char* const end = std::to_chars(digits.begin(), digits.end(), value).ptr;
    text.append(digits.data(), end - digits.data());
}

bool abbreviates_month(std::string_view word) {
    constexpr std::array<std::string_view, 12> months{
        "january", "february", "march",     "april",   "may",      "june",
        "july",    "august",   "september", "october", "november", "december"};
    return word.size() >= 3 &&
           std::ranges::any_of(months, [&](auto month) { return month.starts_with(word); });
}

/// Whether it has digits, and no word but those of `1e3`, `£5`, `3:15 PM` or `SEPT2`.
bool resembles_number(std::string_view name) {
    constexpr std::string_view signs = "0123456789 .,:/+-%$()";
    constexpr std::array<std::string_view, 3> currencies{"€", "£", "¥"};
    constexpr std::array<std::string_view, 6> after_digits{"e", "t", "a", "p", "am", "pm"};
    const std::size_t first_digit = name.find_first_of(signs.substr(0, 10));
    if (first_digit == std::string_view::npos) return false;
    for (std::size_t start = name.find_first_not_of(signs); start != std::string_view::npos;) {
        const std::size_t end = name.find_first_of(signs, start);
        const std::string word = lower_case(name.substr(start, end - start));
        const bool fits = abbreviates_month(word) || std::ranges::count(currencies, word) > 0 ||
                          (start > first_digit && std::ranges::count(after_digits, word) > 0);
        if (!fits) return false;
        start = name.find_first_not_of(signs, end);
    }
    return true;
}

/// A name's own apostrophe gets one too, so that taking one away always gives the name back.
bool needs_apostrophe(std::string_view name) {
    constexpr std::string_view starts = "=+-@#' \t\r\n";
    if (name.find_first_of(starts) == 0 || resembles_number(name)) return true;
    if (name.size() != 4 && name.size() != 5) return false;
    const std::string word = lower_case(name);
    return word == "true" || word == "false";
}

/// A reader may guess any of the separators, and takes `#` and `%` for the start of a comment.
bool needs_quotes(std::string_view name) {
    const auto is_special = [](unsigned char c) {
        return c <= ' ' || c == '"' || c == ',' || c == ';' || c == '|';
    };
    return name.empty() || name[0] == '#' || name[0] == '%' ||
           std::ranges::any_of(name, is_special);
}

/// Some rows that one thread turns into text. Their lengths change, so each has a cache line.
struct alignas(128) TablePiece {
    std::string text;
    std::exception_ptr failure;

    void fill(const Table& table, std::size_t first) noexcept try {
        text.clear();
        RowWriter writer(table.style, text);
        const std::size_t end = std::min(first + rows_per_table_piece, table.rows);
        for (std::size_t row = first; row < end; ++row) {
            table.fill(row, writer);
            writer.end_row();
        }
    } catch (...) {
        failure = std::current_exception();
    }
};

}  // namespace

std::string& RowWriter::field() {
    if (std::exchange(row_has_begun_, true)) text_ += static_cast<char>(style_);
    return text_;
}

void RowWriter::integer(std::uint64_t value) { append_shortest(value, field()); }

void RowWriter::real(double value) { append_shortest(value, field()); }

void RowWriter::name(std::string_view name) {
    const bool quoted = needs_quotes(name);
    std::string& text = field();
    if (quoted) text += '"';
    if (style_ == TableStyle::csv && needs_apostrophe(name)) text += '\'';
    for (const char c : name) {
        if (c == '"') text += c;
        text += c;
    }
    if (quoted) text += '"';
}

void RowWriter::end_row() {
    if (std::exchange(row_has_begun_, false)) text_ += '\n';
}

void write_table(const std::filesystem::path& path, const Table& table, int threads,
                 const std::function<void()>& checkpoint, Ranks& ranks) {
    device::cpu::Team team(threads);
    std::vector<TablePiece> pieces(threads);
    const std::size_t rows_per_round = pieces.size() * rows_per_table_piece;
    const auto write_rows = [&](const Ranks::TakeText& write) {
        for (std::size_t first = 0; first < table.rows; first += rows_per_round) {
            checkpoint();
            team.run(threads,
                     [&](int k) { pieces[k].fill(table, first + k * rows_per_table_piece); });
            for (const TablePiece& piece : pieces) {
                if (piece.failure) std::rethrow_exception(piece.failure);
                write(piece.text);
            }
        }
    };
    write_together(ranks, path, [&](OutputFile& file) {
        file.write(table.head);
        ranks.funnel(write_rows, std::bind_front(&OutputFile::write, &file));
    });
}

void write_sphere_table(const std::filesystem::path& path, const Spheres& spheres, Ranks& ranks) {
    Table table{.head = {}, .rows = spheres.count, .fill = {}};
    RowWriter head(table.style, table.head);
    std::vector<Spheres::Record> records = spheres.records;
    std::erase_if(records, [](const Spheres::Record& record) { return !record.is_in_tables; });
    for (const Spheres::Record& record : records) {
        for (const std::string& column : record.columns) head.name(column);
    }
    head.end_row();
    table.fill = [&](std::size_t row, RowWriter& writer) {
        for (const Spheres::Record& record : records) {
            for (std::size_t n = 0; n < record.columns.size(); ++n) {
                if (record.type == Spheres::Record::Type::real) {
                    writer.real(record.at(row, n));
                } else {
                    writer.field() += std::to_string(std::llround(record.at(row, n)));
                }
            }
        }
    };
    write_table(
        path, table, 1, [] {}, ranks);
}

}  // namespace whorl::io
