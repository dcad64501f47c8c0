#include "io/lines.h"

#include <climits>
#include <utility>

#include "core/text.h"

namespace whorl::io {

Lines::Lines(Source& source) : source_(source), where_{source.name()} {
    block_.resize(start_of_text(source.name(), source.peek(byte_order_mark.size())));
    taken_ = source.read(block_);
}

void Lines::read_more() {
    constexpr std::size_t piece = std::size_t{64} * 1024;
    block_.erase(0, std::exchange(taken_, 0));
    const std::size_t kept = block_.size();
    block_.resize(kept + piece);
    block_.resize(kept + source_.read(std::span(block_).subspan(kept)));
    has_ended_ = block_.size() < kept + piece;
}

std::optional<std::string_view> Lines::next() {
    std::string_view rest;
    std::string_view line;
    for (;; read_more()) {
        rest = std::string_view(block_).substr(taken_);
        if (rest.empty() && has_ended_) return std::nullopt;
        line = take_first_line(rest);
        // A last byte may be half of a CR LF.
        if (has_ended_ || !rest.empty() || line.size() > longest) break;
    }
    if (where_.line < INT_MAX) ++where_.line;
    if (line.find('\0') != std::string_view::npos) refuse("the file is binary; it should be text");
    if (line.size() > longest) refuse("the line is longer than 1 MiB");
    taken_ = block_.size() - rest.size();
    return line;
}

void Lines::refuse(std::string_view cause) const { throw InputError(located(where_, cause)); }

}  // namespace whorl::io
