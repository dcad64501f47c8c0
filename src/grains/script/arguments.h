#pragma once

#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/setting.h"
#include "grains/matrix.h"

namespace whorl::grains {

struct ScriptSpelling {
    static std::optional<double> real(std::string_view text) { return parse_real(text); }
    /// Also a real that is whole, such as 1e6.
    static std::optional<std::int64_t> integer(std::string_view text);
};
using Setting = BasicSetting<ScriptSpelling>;

/// The words of a command, taken one by one. Whatever is missing or wrong throws InputError, with
/// the line and `what` the word was to be.
class Arguments {
public:
    /// A keyword or a style, and what reads the words after it.
    struct Branch {
        std::string_view word;
        std::function<void()> read;
    };
    using Branches = std::initializer_list<Branch>;

    Arguments(std::vector<std::string> words, Position where);

    [[nodiscard]] const Position& where() const { return where_; }
    [[nodiscard]] bool is_done() const { return next_ == words_.size(); }
    /// Empty at the end.
    [[nodiscard]] std::string_view peek() const;
    /// Takes the next word if it is this one.
    bool accept(std::string_view word);

    Setting setting(std::string_view what);
    std::string word(std::string_view what) { return setting(what).value; }
    /// Of letters, digits and underscores.
    std::string name(std::string_view what);
    double real(std::string_view what, const Interval& allowed = any_real) {
        return setting(what).real(allowed);
    }
    std::optional<double> real_or_null(std::string_view what, const Interval& allowed = any_real);
    Triple triple(std::string_view what, const Interval& allowed = any_real);
    std::int64_t integer(std::string_view what, std::int64_t low,
                         std::int64_t high = std::int64_t{1} << 62);
    bool yes_or_no(std::string_view what);
    /// Its index. One that is not among them is refused as not supported.
    std::size_t choice(std::string_view what, Words words);
    std::size_t choice(std::string_view what, std::initializer_list<std::string_view> words) {
        return choice(what, Words(words));
    }
    int axis() { return static_cast<int>(choice("axis", {"x", "y", "z"})); }
    /// Drops a suffix such as `/omp` from the next word, which only chooses LAMMPS's own code.
    void drop_suffix();
    /// At least one.
    std::vector<std::string> rest(std::string_view what);
    void skip_rest() { next_ = words_.size(); }

    void branch(std::string_view what, Branches branches, std::vector<Branch> more = {});
    /// Up to the end of the line.
    void keywords(Branches branches);
    /// Refuses a word that is left over.
    void finish() const;

    [[noreturn]] void refuse(std::string_view cause) const;

private:
    std::vector<std::string> words_;
    Position where_;
    std::size_t next_ = 1;
};

}  // namespace whorl::grains
