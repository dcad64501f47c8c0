#include "grains/script/cursor.h"

#include <algorithm>
#include <utility>

#include "grains/script/names.h"

namespace whorl::grains {

std::optional<Line> Cursor::next() {
    for (; !places_.empty(); places_.pop_back()) {
        Place& place = places_.back();
        if (place.next < place.lines->size()) return (*place.lines)[place.next++];
    }
    return std::nullopt;
}

void Cursor::enter(Place place) {
    if (places_.size() > deepest_include) {
        fault("include and if may be nested {} deep at most", deepest_include);
    }
    places_.push_back(std::move(place));
}

void Cursor::enter_branch(const std::vector<std::string>& commands, const Position& where) {
    std::vector<Line> lines;
    lines.reserve(commands.size());
    for (const std::string& command : commands) lines.push_back({command, where});
    enter(
        {.lines = std::make_shared<const std::vector<Line>>(std::move(lines)), .is_branch = true});
}

void Cursor::jump(Lines lines, const std::optional<std::string>& label) {
    while (places_.back().is_branch) places_.pop_back();
    Place& place = places_.back();
    if (lines) place.lines = std::move(lines);
    place.next = 0;
    if (!label) return;

    std::vector<std::string_view> labels;
    for (const Line& line : *place.lines) {
        ++place.next;
        if (!trimmed(line.text).starts_with("label")) continue;
        const auto words = blank_separated(without_comment(line.text));
        if (words.size() != 2 || words[0] != "label") continue;
        if (words[1] == *label) return;
        labels.push_back(words[1]);
    }
    refuse_name("label", *label, labels);
}

}  // namespace whorl::grains
