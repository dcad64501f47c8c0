// The formulas of variables and conditions. As in LAMMPS, a sign binds tighter than ^, and ^ groups
// from the left.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace whorl::grains {

/// Of brackets and signs within a formula, and of variables that refer to variables.
inline constexpr std::size_t deepest_formula = 64;

constexpr bool is_name_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

/// What a formula cannot work out by itself. Each throws Fault for what it does not know.
class Scope {
public:
    virtual ~Scope() = default;
    virtual double value(const std::string& name) = 0;
    /// `name[index]` or `name[index][index]`
    virtual double element(const std::string& name, std::span<const double> indices) = 0;
    /// Such as `ramp(1,2)`.
    virtual double call(const std::string& name, std::span<const double> arguments) = 0;
    /// Such as `xcm(all,x)`.
    virtual double of_group(const std::string& name, std::span<const std::string> words) = 0;
};

class Formula {
public:
    Formula() = default;
    /// Throws Fault.
    explicit Formula(std::string_view text);

    /// Throws BadValue if a part is not finite.
    [[nodiscard]] double evaluate(Scope& scope) const;

    void keep(auto& archive) {
        archive("text", text_);
        if (archive.is_reading()) *this = Formula(text_);
    }

    struct Operation {
        enum class Kind { number, name, element, unary, binary, call, of_group };

        Kind kind = Kind::number;
        std::string name{};
        double number = 0;
        double (*apply)(double, double) = nullptr;
        std::size_t operands = 0;
        std::vector<std::string> words{};
    };

private:
    std::string text_;
    std::vector<Operation> program_;  ///< in postfix order
};

/// That of `if`, after substitution: it compares numbers, or words for equality.
bool condition_holds(std::string_view condition);

}  // namespace whorl::grains
