// The TOML of a case, with the place of everything in it.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "core/input.h"
#include "core/json.h"
#include "expr/syntax.h"

namespace whorl::equations {

inline constexpr std::size_t largest_case_bytes = 1 << 16;

/// What its members find wrong they throw as an InputError that shows the place.
struct Item {  // NOLINT(misc-no-recursion): the reader limits the depth
    enum class Kind { number, text, list, table };

    /// Null if this table lacks it.
    [[nodiscard]] const Item* find(std::string_view name) const;
    /// `example` is a value, for the message.
    [[nodiscard]] const Item& require(std::string_view name, std::string_view example) const;
    /// Of a table, in the order of the file.
    [[nodiscard]] const std::vector<Item>& entries() const;
    /// Those of a table within this one, which may be absent.
    [[nodiscard]] const std::vector<Item>& entries_of(std::string_view name) const;
    void allow_only(const std::vector<std::string_view>& names) const;

    /// Of a number, a text or a list of them.
    [[nodiscard]] expr::Formula formula() const;
    /// Likewise, as one text.
    [[nodiscard]] std::string spelt() const;
    /// Its text's index in `words`. The message for another also offers `otherwise`.
    [[nodiscard]] std::size_t choice(std::initializer_list<std::string_view> words,
                                     std::string_view otherwise = {}) const;

    Kind kind = Kind::table;
    std::string key{};
    expr::Place key_place{}, place{};  ///< that of a text is within its quotes
    double number = 0;
    std::string text{};
    std::vector<Item> items{};
};

Item read_document(const std::string& name, const std::string& saved);

/// `change.key` is the dotted path. Its value is TOML, or else a formula without quotes.
void apply_override(Item& document, const Override& change);

/// Each value under its dotted path, and a text without its blanks.
Json flattened(const Item& document);

}  // namespace whorl::equations
