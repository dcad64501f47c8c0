#include "grains/measure/averages.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "grains/script/names.h"
#include "grains/script/quantities.h"

namespace whorl::grains {

void Average::begin_file(std::vector<std::string> standard_titles, Session& session) {
    std::string heading;
    for (std::size_t n = 0; n < standard_titles.size(); ++n)
        heading += titles[n].value_or(std::move(standard_titles[n])) + '\n';
    file.begin(heading, session);
}

std::vector<Gauge> TimeAverage::gauges(Quantities& quantities) const {
    std::vector<Gauge> table;
    for (std::size_t n = 0; n < inputs.size(); ++n) {
        const std::vector<Gauge> column =
            is_of_vectors ? quantities.sources().gauges(Reference::from(inputs[n]))
                          : std::vector{quantities.gauge(inputs[n])};
        const std::size_t size = column.size() * inputs.size();
        averager.check_size(size);
        if (n > 0 && size != table.size())
            fault("{} and {} differ in their lengths", inputs.front(), inputs[n]);
        table.resize(size);
        for (std::size_t row = 0; row < column.size(); ++row)
            table[row * inputs.size() + n] = column[row];
    }
    if (!extensive_.empty() && table.size() != extensive_.size())
        fault("its inputs have changed their length; make the fix anew");
    return table;
}

void TimeAverage::begin(const std::string& id, Session& session) {
    Quantities quantities(session);
    inputs = quantities.sources().expanded(inputs, is_of_vectors ? Use::vector : Use::number);
    for (const std::size_t input : unaveraged) {
        if (input >= inputs.size())
            fault("fix ave/time: off is {}, but there are {} values", input + 1, inputs.size());
    }
    for (const Gauge& gauge : gauges(quantities)) extensive_.push_back(gauge.is_extensive ? 1 : 0);
    const std::string title = "# Time-averaged data for fix " + id;
    const std::string names = fmt::to_string(fmt::join(inputs, " "));
    if (is_of_vectors)
        return begin_file({title, "# TimeStep Number-of-rows", "# Row " + names}, session);
    begin_file({title, "# TimeStep " + names}, session);
}

void TimeAverage::rehearse(Session& session) const {
    Quantities quantities(session);
    for (const Gauge& gauge : gauges(quantities)) gauge.read();
}

void TimeAverage::sample(Session& session, Groups /*group*/, const Schedule::Turn& turn) {
    Quantities quantities(session);
    std::vector<double> values;
    for (const Gauge& gauge : gauges(quantities)) values.push_back(gauge.read());
    std::vector<double> means = averager.add(values, turn.is_first);
    if (!turn.is_last) return;
    for (double& mean : means) mean /= turn.repeats;
    averager.close_period(std::move(means));
    latest_ = std::move(values);
    if (file.name) file.write(report(session.world.step), session);
}

double TimeAverage::result(std::size_t row, std::size_t input) const {
    const std::size_t n = row * inputs.size() + input;
    const bool is_latest = !latest_.empty() && std::ranges::count(unaveraged, input) > 0;
    return is_latest ? latest_[n] : averager.mean(n);
}

std::string TimeAverage::report(std::int64_t step) const {
    std::string text = is_of_vectors ? fmt::format("{} {}\n", step, rows()) : "";
    for (std::size_t row = 0; row < rows(); ++row) {
        text += is_of_vectors ? std::to_string(row + 1) : std::to_string(step);
        for (std::size_t n = 0; n < inputs.size(); ++n) format.append(text, result(row, n));
        text += '\n';
    }
    return text;
}

Readout TimeAverage::readout() const {
    const auto entry = [this](std::size_t row, std::size_t input) {
        if (!is_of_vectors) std::swap(row, input);
        return Gauge{[value = result(row, input)] { return value; },
                     extensive_[row * inputs.size() + input] != 0};
    };
    const bool is_single = inputs.size() == 1;
    if (is_of_vectors)
        return {.entry = entry, .rows = rows(), .width = is_single ? 0 : inputs.size()};
    return is_single ? Readout{.scalar = entry(0, 0)}
                     : Readout{.entry = entry, .rows = inputs.size()};
}

const Compute& ChunkAverage::chunk_compute(Session& session) const {
    const Compute& found = named(session.world.computes, compute, "compute");
    if (!found.chunking) fault("ave/chunk needs a compute chunk/atom, which {} is not", compute);
    return found;
}

Chunks ChunkAverage::present_chunks(Session& session) const {
    const Chunking& chunking = *chunk_compute(session).chunking;
    if (chunking.coordinates() != coordinates_)
        fault("the compute {} has changed its style; make the fix anew", compute);
    Chunks chunks = chunking.chunks(session.box(), session.world.types);
    averager.check_size(chunks.count() * width());
    return chunks;
}

void ChunkAverage::begin(const std::string& id, const std::string& group, Session& session) {
    coordinates_ = chunk_compute(session).chunking->coordinates();
    inputs = Quantities(session).sources().expanded(inputs, Use::particles);
    if (!session.box_is_unknown()) static_cast<void>(present_chunks(session));
    std::string names = "# Chunk";
    for (std::size_t n = 1; n <= coordinates_; ++n) names += fmt::format(" Coord{}", n);
    begin_file({fmt::format("# Chunk-averaged data for fix {} and group {}", id, group),
                "# Timestep Number-of-chunks Total-count",
                fmt::format("{} Ncount {}", names, fmt::join(inputs, " "))},
               session);
}

std::vector<Column> ChunkAverage::columns(Quantities& quantities) const {
    const Column one{[](const Particle& /*particle*/) { return 1.0; }};
    std::vector<Column> all{one};
    for (const std::string& input : inputs) {
        if (input == "temp") {
            all.push_back({[](const Particle& p) { return p.mass * squared_norm(p.velocity); }});
        } else if (input == "density/number") {
            all.push_back(one);
        } else {
            all.push_back(quantities.column(input == "density/mass" ? "mass" : input));
        }
    }
    return all;
}

void ChunkAverage::rehearse(Session& session) const {
    Quantities quantities(session);
    static_cast<void>(present_chunks(session));
    static_cast<void>(chunk_compute(session).scope(session));
    static_cast<void>(columns(quantities));
}

std::vector<double> ChunkAverage::sums_by_chunk(Session& session, Groups group) const {
    Bed& bed = session.world.bed;
    const Box& box = session.box();
    const auto is_in_scope = chunk_compute(session).scope(session);
    std::vector<const Particle*> members;
    std::vector<std::size_t> places;
    for (const Particle& particle : bed.view()) {
        if (!particle.is_in(group) || !is_in_scope(particle)) continue;
        if (const auto chunk = sampled_->holding(particle, box)) {
            members.push_back(&particle);
            places.push_back(*chunk * width());
        }
    }
    Quantities quantities(session);
    const std::vector<double> values = evaluate(columns(quantities), members, bed.ranks());

    // One rank after another, so that the sums are in the order of the ids.
    std::vector<double> sums(sampled_->count() * width());
    for (int turn = 0; turn < bed.ranks().count(); ++turn) {
        for (std::size_t n = 0; turn == bed.ranks().rank() && n < values.size(); ++n)
            sums[places[n / width()] + n % width()] += values[n];
        sums = bed.ranks().broadcast(std::move(sums), turn);
    }
    return sums;
}

void ChunkAverage::normalise(std::vector<double>& table, double samples, double boltzmann) const {
    for (std::size_t chunk = 0; chunk < sampled_->count(); ++chunk) {
        double* row = &table[chunk * width()];
        const double count = row[0];
        if (count == 0) continue;
        row[0] /= samples;
        for (std::size_t n = 0; n < inputs.size(); ++n) {
            if (inputs[n] == "temp") {
                row[n + 1] /= (samples * chunk_freedoms + count * particle_freedoms) * boltzmann;
            } else if (inputs[n].starts_with("density/")) {
                row[n + 1] /= sampled_->volume(chunk) * samples;
            } else if (norm != Norm::none) {
                row[n + 1] /= count;
            }
        }
    }
}

void ChunkAverage::sample(Session& session, Groups group, const Schedule::Turn& turn) {
    // What is summed together needs the same chunks, but shares of the box can follow it.
    const bool is_free = turn.is_first && !averager.remembers();
    if (!sampled_ || is_free || sampled_->is_reduced) sampled_ = present_chunks(session);
    const double boltzmann = session.world.units.boltzmann;
    std::vector<double> table = sums_by_chunk(session, group);
    if (norm != Norm::all) normalise(table, 1, boltzmann);
    const std::vector<double>& sums = averager.add(table, turn.is_first);
    if (!turn.is_last) return;
    table = sums;
    if (norm == Norm::all) {
        normalise(table, turn.repeats, boltzmann);
    } else {
        for (double& value : table) value /= turn.repeats;
    }
    averager.close_period(std::move(table));
    reported_ = sampled_;
    if (file.name) file.write(report(session.world.step), session);
}

std::string ChunkAverage::report(std::int64_t step) const {
    const NumberFormat plain(" %g");
    std::string text;
    double count = 0;
    for (std::size_t chunk = 0; chunk < reported_->count(); ++chunk) {
        const std::size_t first = chunk * width();
        count += averager.total(first);
        text += fmt::format("  {}", chunk + 1);
        for (const double coordinate : reported_->coordinates(chunk))
            plain.append(text, coordinate);
        for (std::size_t n = 0; n < width(); ++n)
            (n == 0 ? plain : format).append(text, averager.mean(first + n));
        text += '\n';
    }
    return fmt::format("{} {}{}\n{}", step, reported_->count(), plain(count), text);
}

Readout ChunkAverage::readout() const {
    const auto entry = [this](std::size_t row, std::size_t column) {
        double value = 0;
        if (reported_ && row < reported_->count()) {
            value = column < coordinates_ ? reported_->coordinates(row)[column]
                                          : averager.mean(row * width() + column - coordinates_);
        }
        return Gauge{[value] { return value; }};
    };
    return {.entry = entry, .width = coordinates_ + width(), .rows_vary = true};
}

}  // namespace whorl::grains
