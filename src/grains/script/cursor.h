#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "grains/script/lines.h"

namespace whorl::grains {

/// Of `include` and `if` within each other.
inline constexpr std::size_t deepest_include = 16;

using Lines = std::shared_ptr<const std::vector<Line>>;

/// The place in a script, and in the files and branches that it has entered.
class Cursor {
public:
    explicit Cursor(Lines script) { places_.push_back({std::move(script)}); }

    /// None at the end.
    std::optional<Line> next();

    /// Each throws Fault beyond the limit of nesting.
    void enter_file(Lines lines) { enter({std::move(lines)}); }
    void enter_branch(const std::vector<std::string>& commands, const Position& where);

    /// In place of the present file; with no lines, within it. Throws Fault without the label.
    void jump(Lines lines, const std::optional<std::string>& label);
    void end() { places_.clear(); }

    void keep(auto& archive) { archive("places", places_)("skips_next_jump", skips_next_jump); }

    bool skips_next_jump = false;

private:
    struct Place {
        void keep(auto& archive) {
            std::vector<Line> copy = lines ? *lines : std::vector<Line>();
            archive("lines", copy)("next", next)("is_branch", is_branch);
            if (archive.is_reading())
                lines = std::make_shared<const std::vector<Line>>(std::move(copy));
        }

        Lines lines;
        std::size_t next = 0;
        bool is_branch = false;
    };

    void enter(Place place);

    std::vector<Place> places_;
};

}  // namespace whorl::grains
