#include "grains/measure/sources.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "grains/measure/meters.h"
#include "grains/script/names.h"
#include "grains/script/quantities.h"

namespace whorl::grains {
namespace {

std::string offer_in_words(const Readout& readout, const std::string& name) {
    std::vector<std::string> parts;
    if (readout.scalar) parts.push_back("the number " + name);
    if (readout.entry && readout.width == 0) {
        parts.push_back(fmt::format("the vector {0}[1] to {0}[{1}]", name, readout.rows));
    } else if (readout.entry) {
        parts.push_back(fmt::format("the array {0}[ROW][1] to {0}[ROW][{1}], with {2} rows", name,
                                    readout.width,
                                    readout.rows_vary ? "varying" : std::to_string(readout.rows)));
    }
    const std::string columns =
        readout.columns == 0 ? name : fmt::format("{0}[1] to {0}[{1}]", name, readout.columns);
    if (readout.of_particles) parts.push_back(columns + " for each particle");
    if (readout.of_pairs) parts.push_back(columns + " for each contact");
    return parts.empty() ? "nothing" : fmt::to_string(fmt::join(parts, ", and "));
}

[[noreturn]] void refuse_use(const std::string& text, const Reference& reference,
                             const Readout& readout, Use use) {
    constexpr std::array needs{"one number", "a vector", "a number for each particle",
                               "a number for each contact",
                               "a number for each particle or contact"};
    fault("here {} is needed, which {} is not; the {} {} offers {}", needs[static_cast<int>(use)],
          text, reference.is_of_compute() ? "compute" : "fix", reference.id(),
          offer_in_words(readout, reference.name));
}

/// The index that a wildcard runs up to.
std::size_t last_index(const Readout& readout, Use use) {
    if (use == Use::number) return readout.width == 0 ? readout.rows : 0;
    return use == Use::vector ? readout.width : readout.columns;
}

std::size_t column_number(const Reference& reference) {
    return std::max<std::size_t>(reference.first, 1) - 1;
}

/// With the values of all ranks' particles at hand.
Column pooled_column(const Column& column, Bed& bed) {
    struct Entry {
        std::uint32_t id;
        double value;
    };
    std::vector<Entry> own;
    for (const Particle& particle : bed.view()) own.push_back({particle.id, column.of(particle)});
    return {[all = bed.ranks().pool(std::move(own))](const Particle& particle) {
        const auto found = std::ranges::lower_bound(all, particle.id, {}, &Entry::id);
        return found == all.end() ? 0 : found->value;
    }};
}

}  // namespace

Sources::Source& Sources::source_of(const Reference& reference) {
    if (const auto found = known_.find(reference.name); found != known_.end()) return found->second;
    Session& session = quantities_.session();
    World& world = session.world;
    return known_[reference.name] = {
               reference.is_of_compute()
                   ? named(world.computes, reference.id(), "compute").readout(quantities_)
                   : readout_of(*with_id(world.fixes, reference.id(), "fix"), session)};
}

bool Sources::serves(const Reference& reference, Use use) {
    const Readout& readout = source_of(reference).readout;
    const std::size_t first = reference.first;
    const std::size_t second = reference.second;
    if (use == Use::number) {
        if (first == 0) return readout.scalar.has_value();
        return (first <= readout.rows || readout.rows_vary) && second <= readout.width &&
               (second == 0) == (readout.width == 0);
    }
    const std::size_t last = last_index(readout, use);
    if (second > 0 || first > last || (first == 0 && last > 0)) return false;
    if (use == Use::vector) return readout.entry && !readout.rows_vary;
    return (use != Use::pairs && readout.of_particles) ||
           (use != Use::particles && readout.of_pairs);
}

const Readout& Sources::checked(const Reference& reference, Use use) {
    const Readout& readout = source_of(reference).readout;
    if (!serves(reference, use)) refuse_use(reference.text(), reference, readout, use);
    return readout;
}

std::vector<std::string> Sources::expanded(std::span<const std::string> words, Use use) {
    std::vector<std::string> all;
    for (const std::string& word : words) {
        if (!is_reference(word)) {
            all.push_back(word);
            continue;
        }
        Reference reference = Reference::from(word);
        std::size_t last = reference.first;
        if (reference.range) {
            const Readout& readout = source_of(reference).readout;
            const auto [low, high] = *reference.range;
            reference.first = std::max<std::size_t>(low, 1);
            last = high > 0 ? high : last_index(readout, use);
            if (last < reference.first) refuse_use(word, reference, readout, use);
        }
        for (; reference.first <= last; ++reference.first) {
            if (all.size() >= most_columns)
                fault("a line may have {} values at most", most_columns);
            checked(reference, use);
            all.push_back(reference.text());
        }
    }
    return all;
}

Gauge Sources::gauge(const Reference& reference) {
    const Readout& readout = checked(reference, Use::number);
    if (reference.first == 0) return *readout.scalar;
    return readout.entry(reference.first - 1, std::max<std::size_t>(reference.second, 1) - 1);
}

std::vector<Gauge> Sources::gauges(const Reference& reference) {
    const Readout& readout = checked(reference, Use::vector);
    std::vector<Gauge> all(readout.rows);
    for (std::size_t row = 0; row < all.size(); ++row)
        all[row] = readout.entry(row, column_number(reference));
    return all;
}

Column Sources::column(const Reference& reference) {
    return checked(reference, Use::particles).of_particles(column_number(reference));
}

const Column& Sources::column_for_any(const Reference& reference) {
    Column& known = source_of(reference).for_any[reference.first];
    if (known.of) return known;
    known = column(reference);
    Bed& bed = quantities_.session().world.bed;
    if (known.is_for_own && !bed.ranks().is_alone()) known = pooled_column(known, bed);
    return known;
}

PairColumn Sources::pair_column(const Reference& reference) {
    return checked(reference, Use::pairs).of_pairs(column_number(reference));
}

}  // namespace whorl::grains
