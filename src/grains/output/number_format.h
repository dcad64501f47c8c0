#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace whorl::grains {

/// A user's printf format for one number. It is checked, and never reaches printf itself.
class NumberFormat {
public:
    NumberFormat() = default;
    /// Throws Fault unless it has exactly one conversion, of a number.
    explicit NumberFormat(std::string_view format);

    void append(std::string& text, double value) const;
    [[nodiscard]] std::string operator()(double value) const;

    void keep(auto& archive) {
        archive("before", before_)("after", after_)("conversion", conversion_);
        archive("is_whole", is_whole_)("plain_digits", plain_digits_);
    }

private:
    std::string before_, after_;
    std::string conversion_;
    bool is_whole_ = false;
    std::optional<int> plain_digits_;  ///< of a `%g` with no flag or width
};

/// What `thermo_modify format` and `dump_modify format` have set.
struct Formats {
    void keep(auto& archive) {
        archive("line", line)("whole", whole)("real", real)("columns", columns);
    }

    std::vector<NumberFormat> line;
    std::optional<NumberFormat> whole, real;
    std::vector<std::optional<NumberFormat>> columns;

    /// A column's own goes first, then that of its kind, then the line's.
    [[nodiscard]] const NumberFormat& of(std::size_t column, bool is_whole,
                                         const NumberFormat& standard) const;
};

}  // namespace whorl::grains
