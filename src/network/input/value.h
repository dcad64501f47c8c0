#pragma once

#include <climits>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.h"
#include "core/text.h"

namespace whorl::network {

/// A key's value or a part of it. Every reading throws an InputError that says where it was set.
class Value {
public:
    struct Call;

    Value(std::string_view key, std::string_view text, Position where);

    [[nodiscard]] const std::string& text() const { return text_; }
    [[nodiscard]] const Position& where() const { return where_; }
    /// Another text that stands in the same place, or within this one.
    [[nodiscard]] Value part(std::string_view text) const;

    [[nodiscard]] int integer(int least = INT_MIN, int most = INT_MAX) const;
    [[nodiscard]] double real(double least = std::numeric_limits<double>::lowest(),
                              double most = std::numeric_limits<double>::max()) const;
    [[nodiscard]] bool flag() const { return integer(0, 1) == 1; }
    /// The place of the text among `names`.
    [[nodiscard]] std::size_t one_of(Words names) const;

    /// The row of a table whose `name` is the text.
    template <class Rows>
    [[nodiscard]] const auto& row_of(const Rows& rows) const {
        std::vector<std::string_view> names;
        names.reserve(rows.size());
        for (const auto& row : rows) names.emplace_back(row.name);
        return rows[one_of(names)];
    }

    /// The entries of `{a,b}`. Any other text is its own only entry, and an empty one has none.
    [[nodiscard]] std::vector<Value> items() const;
    /// Exactly `count` entries: the last is repeated, and those beyond are left out.
    [[nodiscard]] std::vector<Value> items(std::size_t count) const;
    /// Of `name` or `name(argument)`.
    [[nodiscard]] Call call() const;

    /// `FILE:LINE: key = value: remark`.
    [[nodiscard]] std::string about(std::string_view remark) const;
    [[noreturn]] void refuse(std::string_view cause) const;

private:
    [[noreturn]] void refuse_for(std::string_view wanted) const;

    std::string setting_;
    std::string text_;
    Position where_;
    bool is_part_ = false;
};

struct Value::Call {
    Value name;
    Value argument;

    /// The argument's items, of which there may be `most`.
    [[nodiscard]] std::vector<Value> parameters(std::size_t most) const;
};

}  // namespace whorl::network
