#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "grains/measure/readout.h"
#include "grains/measure/reference.h"

namespace whorl::grains {

class Quantities;

/// Of a command, with its wildcards spelt out.
inline constexpr std::size_t most_columns = 10000;

/// What a reference is to stand for.
enum class Use { number, vector, particles, pairs, particles_or_pairs };

/// The computes and the fixes at one moment. All references go through here. One that does not
/// serve its use throws Fault, with what is on offer.
class Sources {
public:
    explicit Sources(Quantities& quantities) : quantities_(quantities) {}

    /// Checks the references among the words and spells out their wildcards, but reads nothing.
    std::vector<std::string> expanded(std::span<const std::string> words, Use use);
    bool serves(const Reference& reference, Use use);

    Gauge gauge(const Reference& reference);
    std::vector<Gauge> gauges(const Reference& reference);
    Column column(const Reference& reference);
    /// For a formula, which every rank works out for the particles of all.
    const Column& column_for_any(const Reference& reference);
    PairColumn pair_column(const Reference& reference);

private:
    struct Source {
        Readout readout;
        std::map<std::size_t, Column> for_any{};
    };

    Source& source_of(const Reference& reference);
    const Readout& checked(const Reference& reference, Use use);

    Quantities& quantities_;
    std::map<std::string, Source> known_;
};

}  // namespace whorl::grains
