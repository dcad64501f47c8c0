#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "core/error.h"
#include "io/source.h"

namespace whorl::io {

/// The lines of a text, however they end. Every failure throws InputError.
class Lines {
public:
    static constexpr std::size_t longest = std::size_t{1} << 20;

    explicit Lines(Source& source);

    /// Without its end, and valid until the next call. None after the last.
    std::optional<std::string_view> next();

    [[nodiscard]] const Position& where() const { return where_; }
    [[noreturn]] void refuse(std::string_view cause) const;

private:
    void read_more();

    Source& source_;
    Position where_;
    std::string block_;
    std::size_t taken_ = 0;
    bool has_ended_ = false;
};

}  // namespace whorl::io
