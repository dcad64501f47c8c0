#pragma once

#include <string>
#include <vector>

#include "equations/case.h"

namespace whorl::equations::test {

inline Case case_of(const std::string& text, std::vector<Override> overrides = {},
                    Precision precision = Precision::float64) {
    return read_case({"case.toml", text, std::move(overrides), 3, precision},
                     [](const std::string&) {});
}

inline std::string text_of(const std::string& path) {
    return read_text(WHORL_SOURCE_DIR "/" + path);
}

}  // namespace whorl::equations::test
