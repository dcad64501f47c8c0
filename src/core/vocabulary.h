#pragma once

#include <map>
#include <string>

namespace whorl {

/// What a user's formulas may say of a solver, besides the names of its fields.
struct Vocabulary {
    std::map<std::string, double> numbers;
    std::map<std::string, std::string> formulas;
};

}  // namespace whorl
