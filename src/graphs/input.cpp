#include "graphs/input.h"

#include <fmt/format.h>

#include <algorithm>

#include "graphs/fields.h"

namespace whorl::graphs {
namespace {

constexpr std::size_t sample_bytes = std::size_t{256} * 1024;

}  // namespace

std::string Input::take(std::size_t count) {
    std::string bytes(count, '\0');
    bytes.resize(source_.read(bytes));
    offset_ += bytes.size();
    line_ += std::ranges::count(bytes, line_end_);
    return bytes;
}

void Input::begin_text() {
    const std::string_view start = source_.peek(sample_bytes);
    const std::size_t mark = start_of_text(source_.name(), start);
    if (start.size() > 262 && start.substr(257, 5) == "ustar" && start[262] <= ' ') {
        fail("is a tar archive; take the graph's file out of it first");
    }
    // Further on, a zero is a fault of its line.
    if (const std::size_t zero = start.substr(0, 64).find('\0'); zero != std::string_view::npos) {
        fail_at_offset(zero,
                       "a zero byte, so this is neither UTF-8 text nor a binary format that is "
                       "known by its start; --as names the format");
    }
    if (start.find('\n') == std::string_view::npos && start.find('\r') != std::string_view::npos) {
        line_end_ = '\r';
    }
    take(mark);
    skip_comments("");
    if (source_.peek(1).empty()) fail("is empty");
}

std::string_view Input::line_start() {
    // Short, so that a graph on one line is not read whole.
    for (std::size_t count = 128;; count *= 2) {
        const std::string_view ahead = source_.peek(count);
        const std::string_view start = trimmed(ahead.substr(0, ahead.find(line_end_)));
        const bool ends = ahead.size() < count || ahead.find(line_end_) != std::string_view::npos;
        if (ends || start.size() >= 64 || count > longest_row) return start;
    }
}

std::string Input::take_line() {
    for (std::size_t count = 128; count <= longest_row; count *= 2) {
        const std::string_view ahead = source_.peek(count);
        const std::size_t end = ahead.find(line_end_);
        if (end != std::string_view::npos) return take(end + 1).erase(end);
        if (ahead.size() < count) return take(count);
    }
    fail(line_, fmt::format("this line is longer than {} bytes", longest_row));
}

void Input::skip_comments(std::string_view marks) {
    while (!source_.peek(1).empty()) {
        const std::string_view start = line_start();
        if (!start.empty() && marks.find(start.front()) == std::string_view::npos) return;
        if (is_matrix_market_banner(start)) return;
        const std::string line = take_line();
        if (const std::string_view text = trimmed(line); !text.empty()) {
            last_comment_ = text.substr(1);
        }
    }
}

Sample Input::sample() {
    Sample sample{.text = std::string(source_.peek(sample_bytes))};
    sample.is_all = sample.text.size() < sample_bytes;
    std::ranges::replace(sample.text, line_end_, '\n');
    const std::size_t last_end = sample.text.rfind('\n');
    if (!sample.is_all && last_end != std::string::npos) sample.text.resize(last_end + 1);
    if (!sample.text.empty() && !sample.text.ends_with('\n')) sample.text += '\n';
    return sample;
}

void Input::warn(std::uint64_t line, std::string_view message) const {
    options_.warn(fmt::format("{}:{}: {}", source_.name(), line, message));
}

void Input::fail(std::string_view message) const {
    throw InputError(fmt::format("{}: {}{}", source_.name(), message, hint_));
}

void Input::fail(std::uint64_t line, std::string_view message) const {
    throw InputError(fmt::format("{}:{}: {}{}", source_.name(), line, message, hint_));
}

void Input::fail_at_offset(std::uint64_t offset, std::string_view message) const {
    fail(fmt::format("offset {}: {}", offset, message));
}

bool is_matrix_market_banner(std::string_view line) {
    const std::size_t start = line.find_first_not_of('%');
    return start > 0 && start < line.size() &&
           lower_case(line.substr(start)).starts_with("matrixmarket");
}

std::string shown(std::string_view text) {
    std::size_t kept = std::min<std::size_t>(text.size(), 40);
    const auto continues_a_letter = [](char byte) { return (byte & 0xC0) == 0x80; };
    while (kept > 0 && kept < text.size() && continues_a_letter(text[kept])) --kept;
    std::string start(text.substr(0, kept));
    std::ranges::replace(start, '\t', ' ');
    std::ranges::replace_if(start, is_control, '?');
    return fmt::format("'{}{}'", start, kept < text.size() ? "..." : "");
}

}  // namespace whorl::graphs
