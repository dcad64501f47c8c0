// A formula's text, parsed.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "expr/place.h"

namespace whorl::expr {

/// Of brackets and operators within each other, and of definitions that use each other.
inline constexpr int deepest_nesting = 64;
inline constexpr std::size_t longest_formula = 1 << 16;

/// It takes its `count` operands from those before it.
struct Term {
    enum class Kind { number, name, call, list, component };

    Kind kind = Kind::number;
    std::string name{};  ///< an operator is a call of its sign
    double number = 0;
    int count = 0;
    Place mark{};   ///< of the name or the sign
    Place whole{};  ///< with the operands
};

/// In postfix order.
struct Formula {
    static Formula of_number(double number, const Place& place);
    static Formula of_list(const std::vector<Formula>& items, const Place& place);

    [[nodiscard]] const Place& place() const { return terms.back().whole; }
    /// Of a list, or else the formula itself.
    [[nodiscard]] std::vector<Formula> items() const;

    std::vector<Term> terms;
};

/// `text` is what `place` holds, less any quotes and escapes of the file's own. Throws InputError.
Formula parse(std::string_view text, const Place& place);
inline Formula parse(const Place& place) { return parse(place.text(), place); }

/// Whether a formula could use it.
bool is_name(std::string_view text);
/// Throws unless it is such a name, and short enough for a file's.
void require_name(const std::string& name, const Place& place);

}  // namespace whorl::expr
