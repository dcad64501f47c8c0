// Names, and the meaning of formulas that use them. Every fault throws an InputError that shows it.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/vocabulary.h"
#include "expr/functions.h"

namespace whorl::expr {

/// A row of a user's stencil.
struct Tap {
    grid::Offset cells;
    Formula weight;
};

class Scope {
public:
    /// Returns the number of a field that is to hold values whose differences are taken at a place.
    using Store = std::function<int(Scalar, const Place&)>;

    explicit Scope(Graph& graph);
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;

    /// Brings derivatives, position, time and spacing.
    void set_space(const Space& space, Store store, double first_time = 0);

    /// In its place, for the rows of a table: they have reductions, but no differences.
    void set_rows(std::int64_t count);

    /// Of a name that is built in.
    void provide(const std::string& name, const Value& value);
    void provide(const Vocabulary& vocabulary);
    /// Likewise, but it gives way to any other meaning.
    void offer(const std::string& name, const Value& value);
    /// Throws unless a user may still give this name to something.
    void claim(const std::string& name, const Place& place) const;
    /// These claim the name. A formula is worked out on its first use, so they may come in any
    /// order.
    void define(const std::string& name, const Place& place, Formula formula);
    void define_parameter(const std::string& name, const Place& place, Formula formula);
    void define_stencil(const std::string& name, const Place& place, std::vector<Tap> taps);
    /// `finish` makes of the formula's value what the name stands for.
    void define(const std::string& name, const Place& place, Formula formula,
                std::function<Value(const Value&)> finish);

    Value value_of(const Formula& formula);
    /// Of one that must have this rank, as `what` needs it.
    Value value_of(const Formula& formula, int rank, std::string_view what);
    /// Of one that is finite, and the same everywhere and always.
    std::vector<double> numbers_of(const Formula& formula, int rank, std::string_view what);
    double number_of(const Formula& formula, std::string_view what) {
        return numbers_of(formula, 0, what).front();
    }
    Scalar truth_of(const Formula& formula, std::string_view what);
    /// Works out a definition, whether or not anything uses it.
    Value value_named(const std::string& name, const Place& place);

    /// Throws if the value has noise in it, or a reduction, which `what` cannot have.
    void forbid_noise(const Value& value, std::string_view what) const;
    void forbid_reductions(const Value& value, std::string_view what) const;

    [[nodiscard]] bool has(const std::string& name) const { return names_.contains(name); }
    [[nodiscard]] Graph& graph() const { return graph_; }

private:
    struct Meaning {
        std::optional<Value> value{};
        Formula formula{};
        std::function<Value(const Value&)> finish{};
        std::vector<Tap> taps{};
        bool gives_way = false;
        std::optional<Place> unparsed{};
    };

    Value apply(const Term& term, std::span<const Operand> operands);
    Value call(const Term& term, std::span<const Operand> operands);
    Value apply_stencil(const Call& call, const std::vector<Tap>& taps);
    template <class Work>
    Value within(const std::string& name, const Place& use, const Work& work);
    [[noreturn]] void refuse_unknown(const std::string& name, const Place& place,
                                     bool is_call) const;

    Graph& graph_;
    std::optional<Calculus> calculus_;
    std::map<std::string, Meaning> names_;
    std::vector<std::string> open_;  ///< the definitions that are being worked out
    Place calling_;
    std::map<Id, Place> origins_;  ///< of noise and reductions
    int noise_streams_ = 0;
    bool has_differences_ = true;
};

}  // namespace whorl::expr
