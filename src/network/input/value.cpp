#include "network/input/value.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace whorl::network {
namespace {

std::string abridged(std::string_view text) {
    constexpr std::size_t longest = 60;
    return text.size() <= longest ? std::string(text)
                                  : std::string(text.substr(0, longest)) + "...";
}

}  // namespace

Value::Value(std::string_view key, std::string_view text, Position where)
    : setting_(text.empty() ? key : fmt::format("{} = {}", key, abridged(text))),
      text_(text),
      where_(std::move(where)) {}

Value Value::part(std::string_view text) const {
    Value inner({}, {}, where_);
    inner.setting_ = setting_;
    inner.text_ = text;
    inner.is_part_ = is_part_ || text != text_;
    return inner;
}

int Value::integer(int least, int most) const {
    const double number = parse_real(text_).value_or(NAN);
    if (number >= least && number <= most && number == std::floor(number)) {
        return static_cast<int>(number);
    }
    if (least == most) refuse_for(std::to_string(least));
    if (least == 0 && most == 1) refuse_for("0 or 1");
    if (most != INT_MAX || number > most) {
        refuse_for(fmt::format("a whole number from {} to {}", least, most));
    }
    refuse_for(least == INT_MIN ? "a whole number"
                                : fmt::format("a whole number from {} up", least));
}

double Value::real(double least, double most) const {
    const double number = parse_real(text_).value_or(NAN);
    if (number >= least && number <= most) return number;
    if (most < std::numeric_limits<double>::max() && !std::isnan(number)) {
        refuse_for(fmt::format("a number from {} to {}", least, most));
    }
    refuse_for(std::isfinite(number) ? fmt::format("a number from {} up", least)
                                     : "a number such as 0.5");
}

std::size_t Value::one_of(Words names) const {
    const auto found = std::ranges::find(names, text_);
    if (found != names.end()) return found - names.begin();
    refuse(fmt::format("{} not known{}; use {}", is_part_ ? abridged(text_) + " is" : "this is",
                       suggestion(text_, names), alternatives(names)));
}

std::vector<Value> Value::items() const {
    if (text_.empty()) return {};
    if (!text_.starts_with('{')) return {*this};
    if (!text_.ends_with('}')) refuse("a list ends with }");
    std::vector<Value> entries;
    for (const auto entry :
         split_outside_brackets(std::string_view(text_).substr(1, text_.size() - 2))) {
        if (!entry.empty()) entries.push_back(part(entry));
    }
    return entries;
}

std::vector<Value> Value::items(std::size_t count) const {
    std::vector<Value> entries = items();
    if (entries.empty()) refuse("the list is empty");
    const Value last = entries.back();
    entries.resize(count, last);
    return entries;
}

Value::Call Value::call() const {
    const std::size_t open = text_.find('(');
    if (open == std::string::npos) return {*this, part("")};
    if (!text_.ends_with(')')) refuse("the parameters end with )");
    return {part(text_.substr(0, open)), part(text_.substr(open + 1, text_.size() - open - 2))};
}

std::vector<Value> Value::Call::parameters(std::size_t most) const {
    if (most > 0 && split_outside_brackets(argument.text()).size() > 1) {
        argument.refuse(fmt::format("several parameters need braces, as in {}({{{}}})", name.text(),
                                    abridged(argument.text())));
    }
    std::vector<Value> entries = argument.items();
    if (entries.size() <= most) return entries;
    if (most == 0) argument.refuse(name.text() + " takes no parameter");
    argument.refuse(
        fmt::format("{} takes at most {} parameter{}; a list as one needs its own braces",
                    name.text(), most, most == 1 ? "" : "s"));
}

std::string Value::about(std::string_view remark) const {
    return located(where_, fmt::format("{}: {}", setting_, remark));
}

void Value::refuse(std::string_view cause) const { throw InputError(about(cause)); }

void Value::refuse_for(std::string_view wanted) const {
    refuse(is_part_ ? fmt::format("in place of '{}' use {}", abridged(text_), wanted)
                    : fmt::format("use {}", wanted));
}

}  // namespace whorl::network
