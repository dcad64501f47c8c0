#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "grains/model/random.h"
#include "grains/output/number_format.h"
#include "grains/script/formula.h"

namespace whorl::grains {

struct Variable {
    enum class Style { index, loop, string, equal, atom, format };

    void keep(auto& archive) {
        archive("style", style)("texts", texts)("at", at)("last", last)("digits", digits);
        archive("formula", formula)("format", format);
    }

    Style style = Style::string;
    std::vector<std::string> texts{};  ///< of an index or a string
    std::int64_t at = 0, last = 0;     ///< of a loop, or in the texts
    std::size_t digits = 0;            ///< that a loop is padded to
    std::optional<Formula> formula{};
    std::optional<NumberFormat> format{};
    /// While a script is checked: its text depends on what only the run will tell.
    bool is_guess = false;

    /// Of one that has no formula.
    [[nodiscard]] std::string text() const;
};

class Variables {
public:
    /// An index or a loop that exists stays as it is, which lets the command line override it.
    void define(const std::string& name, Variable variable);
    /// Gives an index a further value, or its first.
    void extend(const std::string& name, const std::string& text);
    void remove(const std::string& name) { all_.erase(name); }
    /// Null if there is none.
    [[nodiscard]] Variable* find(const std::string& name);
    /// Throws Fault if there is none.
    [[nodiscard]] Variable& at(const std::string& name);

    [[nodiscard]] bool was_used(const std::string& name) const { return used_.contains(name); }

    /// Moves each on. One that runs out is removed; returns whether any did.
    bool advance(const std::vector<std::string>& names);

    /// All formulas share one stream for numbers and one for particles, each begun by the first
    /// seed.
    struct Stream {
        void keep(auto& archive) { archive("generator", generator)("gaussian", gaussian); }

        Marsaglia generator{1};
        Gaussian gaussian{};
    };
    Stream& stream(bool for_particles, double seed);

    void keep(auto& archive) { archive("all", all_)("streams", streams_); }

private:
    std::map<std::string, Variable> all_;
    std::set<std::string> used_;
    std::array<std::optional<Stream>, 2> streams_;
};

}  // namespace whorl::grains
