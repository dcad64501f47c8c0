#include "grains/measure/reference.h"

#include <algorithm>
#include <vector>

#include "core/text.h"
#include "grains/fault.h"
#include "grains/script/formula.h"

namespace whorl::grains {

Reference Reference::from(std::string_view word) {
    const auto require = [&](bool holds) {
        if (holds) return;
        fault(
            "'{:.100}' is no reference; write c_ID or f_ID, perhaps with [N], [N][M] or a range "
            "such as [*] or [2*4], and count from 1",
            word);
    };
    const auto index_in = [&](std::string_view digits) {
        const std::int64_t index = parse_integer(digits).value_or(0);
        require(index > 0);
        return static_cast<std::size_t>(index);
    };
    std::vector<std::string_view> parts = split(word, '[');
    Reference reference{std::string(parts.front())};
    require(parts.size() <= 3 && reference.name.size() > 2 &&
            std::ranges::all_of(reference.name, is_name_letter));
    for (std::string_view& part : std::span(parts).subspan(1)) {
        require(part.ends_with(']'));
        part.remove_suffix(1);
    }
    if (const auto ends = split(parts.back(), '*'); parts.size() == 2 && ends.size() == 2) {
        reference.range = {ends[0].empty() ? 0 : index_in(ends[0]),
                           ends[1].empty() ? 0 : index_in(ends[1])};
        return reference;
    }
    if (parts.size() > 1) reference.first = index_in(parts[1]);
    if (parts.size() > 2) reference.second = index_in(parts[2]);
    return reference;
}

std::string Reference::text() const {
    std::string whole = name;
    for (const std::size_t index : {first, second}) {
        if (index > 0) whole += fmt::format("[{}]", index);
    }
    return whole;
}

bool is_variable(std::string_view word) {
    return word.starts_with("v_") && std::ranges::all_of(word, is_name_letter);
}

}  // namespace whorl::grains
