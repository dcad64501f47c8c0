#include "run/stream_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "core/text.h"
#include "graphs/fields.h"
#include "graphs/input.h"
#include "graphs/numbers.h"
#include "graphs/vertices.h"
#include "whorl/error.h"

namespace whorl::runner {
namespace {

constexpr std::size_t longest_stream_line = std::size_t{1} << 20;
/// Enough to hide the cost of a launch.
constexpr std::size_t operations_per_part = std::size_t{1} << 20;

bool ends_stream_line(char c) { return c == '\n' || c == '\r'; }

/// A line's words up to its comment, whatever a spreadsheet has put between and around them.
class StreamWords {
public:
    explicit StreamWords(std::string_view line) : rest_(line) {
        if (rest_.starts_with(byte_order_mark)) {
            rest_.remove_prefix(byte_order_mark.size());
        }
        pass_gap();
    }

    [[nodiscard]] bool empty() const { return rest_.empty(); }

    /// The `n`, `+`, `?` or `=`, which needs no gap after it. 0 if there is none.
    char take_sign() { return empty() ? '\0' : take(1).front(); }

    std::string_view take_word() {
        const auto ends_word = [](char c) { return is_gap(c) || starts_comment(c); };
        return take(std::ranges::find_if(rest_, ends_word) - rest_.begin());
    }

private:
    static bool is_gap(char c) { return graphs::is_blank(c) || c == ',' || c == ';' || c == '"'; }
    static bool starts_comment(char c) { return c == '#' || c == '%'; }

    std::string_view take(std::size_t count) {
        const std::string_view word = rest_.substr(0, count);
        rest_.remove_prefix(count);
        pass_gap();
        return word;
    }

    void pass_gap() {
        while (!rest_.empty() && is_gap(rest_.front())) rest_.remove_prefix(1);
        if (!rest_.empty() && starts_comment(rest_.front())) rest_ = {};
    }

    std::string_view rest_;
};

/// The N of `n N`.
std::optional<std::uint64_t> vertex_count_in(std::string_view line) {
    StreamWords words(line);
    if (words.take_sign() != 'n') return std::nullopt;
    const auto count = graphs::whole_number(words.take_word());
    return words.empty() ? count : std::nullopt;
}

}  // namespace

bool resembles_stream(std::string_view start) {
    bool has_count = false;
    for (const std::string_view line : split(start, '\n')) {
        StreamWords words(line);
        if (words.empty()) continue;
        if (has_count) {
            const char sign = words.take_sign();
            return sign == '+' || sign == '?' || sign == '=';
        }
        has_count = vertex_count_in(line).has_value();
        if (!has_count) break;
    }
    return false;
}

StreamReader::StreamReader(io::Source& source, std::function<void()> checkpoint)
    : source_(source), checkpoint_(std::move(checkpoint)), buffer_(longest_stream_line) {
    for (;;) {
        if (const auto line = take_line()) {
            if (StreamWords(*line).empty()) continue;
            read_count(*line);
            return;
        }
        if (source_has_ended_) {
            throw InputError(
                fmt::format("{}: the stream is empty; it starts with 'n N', the number of vertices",
                            source_.name()));
        }
        refill();
    }
}

std::optional<StreamPart> StreamReader::next() {
    insertions_.clear();
    queries_.clear();
    ends_.clear();
    const bool may_wait = !source_.size();
    for (;;) {
        while (const auto line = take_line()) read_operation(*line);
        if (source_has_ended_) {
            if (!batch_is_open_) break;
            fail("the stream ends inside a batch; it is truncated, or lacks its last line '='");
        }
        if (may_wait && !ends_.empty()) break;
        if (insertions_.size() + queries_.size() + ends_.size() >= operations_per_part) break;
        refill();
    }
    const std::size_t closed = ends_.size();
    if (insertions_.size() > (closed == 0 ? 0 : ends_.back().insertions)) {
        ends_.push_back({insertions_.size(), queries_.size()});
    }
    if (ends_.empty()) return std::nullopt;
    return StreamPart{{insertions_, queries_, ends_}, closed};
}

void StreamReader::refill() {
    const std::size_t kept = unread_.size();
    if (kept == buffer_.size()) {
        ++line_;
        fail(fmt::format("the line is too long; it may have up to {} bytes", kept - 1));
    }
    if (kept > 0) std::memmove(buffer_.data(), unread_.data(), kept);
    const std::size_t count = source_.read_some(std::span(buffer_).subspan(kept));
    checkpoint_();
    source_has_ended_ = count == 0;
    unread_ = {buffer_.data(), kept + count};
}

std::optional<std::string_view> StreamReader::take_line() {
    if (unread_.empty()) return std::nullopt;
    if (std::exchange(after_return_, false) && unread_.front() == '\n') unread_.remove_prefix(1);
    const std::string_view line(unread_.begin(), std::ranges::find_if(unread_, ends_stream_line));
    if (line.size() < unread_.size()) {
        after_return_ = unread_[line.size()] == '\r';
        unread_.remove_prefix(line.size() + 1);
    } else if (source_has_ended_) {
        unread_ = {};
    } else {
        return std::nullopt;
    }
    ++line_;
    return line;
}

void StreamReader::read_count(std::string_view line) {
    line.remove_prefix(start_of_text(source_.name(), line));
    const std::optional<std::uint64_t> count = vertex_count_in(line);
    if (!count) {
        fail(fmt::format("found {}; a stream starts with 'n N', the number of vertices in digits",
                         graphs::shown(line)));
    }
    if (*count > graphs::most_vertices) {
        fail(fmt::format("{} has too many vertices; there may be up to {}", graphs::shown(line),
                         graphs::most_vertices));
    }
    vertices_ = *count;
}

void StreamReader::read_operation(std::string_view line) {
    StreamWords words(line);
    if (words.empty()) return;
    const char sign = words.take_sign();
    if (sign == '=' && words.empty()) {
        close_batch();
        return;
    }
    const std::string_view from = words.take_word();
    const std::string_view to = words.take_word();
    if ((sign != '+' && sign != '?') || to.empty() || !words.empty()) {
        fail(fmt::format("found {}; use '+ u v' to insert, '? u v' to ask or '=' to close a batch",
                         graphs::shown(line)));
    }
    (sign == '+' ? insertions_ : open_queries_).push_back({vertex_of(from), vertex_of(to)});
    batch_is_open_ = true;
}

Vertex StreamReader::vertex_of(std::string_view word) const {
    const std::uint64_t number = graphs::whole_number(word).value_or(UINT64_MAX);
    if (number >= vertices_) {
        fail(fmt::format("there is no vertex {}; use a whole number from 0, below n = {}",
                         graphs::shown(word), vertices_));
    }
    return static_cast<Vertex>(number);
}

void StreamReader::close_batch() {
    queries_.insert(queries_.end(), open_queries_.begin(), open_queries_.end());
    open_queries_.clear();
    ends_.push_back({insertions_.size(), queries_.size()});
    batch_is_open_ = false;
}

void StreamReader::fail(std::string_view cause) const {
    throw InputError(fmt::format("{}:{}: {}", source_.name(), line_, cause));
}

}  // namespace whorl::runner
