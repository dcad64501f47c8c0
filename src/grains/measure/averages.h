// The fixes ave/time and ave/chunk.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "grains/measure/averager.h"
#include "grains/measure/chunks.h"
#include "grains/measure/meter_file.h"
#include "grains/measure/readout.h"
#include "grains/measure/schedule.h"
#include "grains/output/number_format.h"

namespace whorl::grains {

class Quantities;
struct Compute;

/// What both have.
struct Average {
    void keep(Archive& archive) {
        archive("inputs", inputs)("averager", averager)("file", file)("format", format);
    }

    /// The script's titles take the place of these.
    void begin_file(std::vector<std::string> standard_titles, Session& session);

    std::vector<std::string> inputs;
    Averager averager;
    MeterFile file;
    NumberFormat format{" %g"};
    std::array<std::optional<std::string>, 3> titles;
};

struct TimeAverage : Average {
    void keep(Archive& archive) {
        Average::keep(archive);
        archive("is_of_vectors", is_of_vectors)("unaveraged", unaveraged);
        archive("extensive", extensive_)("latest", latest_);
    }

    /// When the fix is made.
    void begin(const std::string& id, Session& session);
    void rehearse(Session& session) const;
    void sample(Session& session, Groups group, const Schedule::Turn& turn);
    [[nodiscard]] Readout readout() const;

    bool is_of_vectors = false;
    std::vector<std::size_t> unaveraged;  ///< inputs whose last sample is their result

private:
    /// Row by row.
    [[nodiscard]] std::vector<Gauge> gauges(Quantities& quantities) const;
    [[nodiscard]] std::size_t rows() const { return extensive_.size() / inputs.size(); }
    [[nodiscard]] double result(std::size_t row, std::size_t input) const;
    [[nodiscard]] std::string report(std::int64_t step) const;

    std::vector<int> extensive_;
    std::vector<double> latest_;  ///< the last sample of the last period
};

struct ChunkAverage : Average {
    enum class Norm { all, sample, none };

    void keep(Archive& archive) {
        Average::keep(archive);
        archive("compute", compute)("norm", norm)("particle_freedoms", particle_freedoms);
        archive("chunk_freedoms", chunk_freedoms)("coordinates", coordinates_);
        archive("sampled", sampled_)("reported", reported_);
    }

    void begin(const std::string& id, const std::string& group, Session& session);
    void rehearse(Session& session) const;
    void sample(Session& session, Groups group, const Schedule::Turn& turn);
    [[nodiscard]] Readout readout() const;

    std::string compute;
    Norm norm = Norm::all;
    double particle_freedoms = 3, chunk_freedoms = 0;

private:
    /// The count, and the inputs.
    [[nodiscard]] std::size_t width() const { return inputs.size() + 1; }
    [[nodiscard]] const Compute& chunk_compute(Session& session) const;
    [[nodiscard]] Chunks present_chunks(Session& session) const;
    [[nodiscard]] std::vector<Column> columns(Quantities& quantities) const;
    [[nodiscard]] std::vector<double> sums_by_chunk(Session& session, Groups group) const;
    /// From the sums of so many samples to values.
    void normalise(std::vector<double>& table, double samples, double boltzmann) const;
    [[nodiscard]] std::string report(std::int64_t step) const;

    std::size_t coordinates_ = 0;
    std::optional<Chunks> sampled_, reported_;  ///< of the present period, and of the results
};

/// The inputs that only ave/chunk knows.
inline constexpr auto chunk_inputs =
    std::to_array<std::string_view>({"density/number", "density/mass", "temp"});

}  // namespace whorl::grains
