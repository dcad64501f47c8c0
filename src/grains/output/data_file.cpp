#include "grains/output/data_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <iterator>

#include "core/file.h"
#include "grains/model/bed.h"
#include "grains/script/arguments.h"
#include "grains/script/lines.h"
#include "io/lines.h"
#include "whorl/version.h"

namespace whorl::grains {
namespace {

/// The lines of a file that hold anything but a comment, as words.
class DataLines {
public:
    explicit DataLines(const std::filesystem::path& path) : source_(path) {
        if (!take_line()) refuse("the file is empty");  // its title
        advance();
    }

    void advance() {
        for (words.clear(); words.empty() && take_line();) {
            const std::size_t hash = std::min(line_.find('#'), line_.size());
            comment = trimmed(std::string_view(line_).substr(std::min(hash + 1, line_.size())));
            words = blank_separated(std::string_view(line_).substr(0, hash));
        }
    }

    [[nodiscard]] bool is_at_numbers() const { return !words.empty() && parse_real(words[0]); }

    /// The quick way first: a large file has many millions of them.
    [[nodiscard]] double real(std::size_t column, std::string_view name,
                              const Interval& allowed = any_real) const {
        const auto number = parse_real(words[column]);
        return number && allowed.holds(*number) ? *number : setting(column, name).real(allowed);
    }

    [[nodiscard]] std::int64_t integer(std::size_t column, std::string_view name, std::int64_t low,
                                       std::int64_t high) const {
        const auto number = parse_integer(words[column]);
        if (number && *number >= low && *number <= high) return *number;
        return setting(column, name).integer(low, high);
    }

    [[nodiscard]] Triple triple(std::size_t first, std::string_view name) const {
        return {real(first, name), real(first + 1, name), real(first + 2, name)};
    }

    [[nodiscard]] int number() const { return lines_.where().line; }
    [[noreturn]] void refuse(std::string_view cause) const { lines_.refuse(cause); }
    [[noreturn]] void refuse(int line, std::string_view cause) const {
        throw InputError(located({source_.name(), line}, cause));
    }

    std::vector<std::string_view> words;  ///< none at the end of the file
    std::string_view comment;

private:
    [[nodiscard]] Setting setting(std::size_t column, std::string_view name) const {
        return {std::string(name), std::string(words[column]), lines_.where()};
    }

    bool take_line() {
        const std::optional<std::string_view> line = lines_.next();
        if (line) line_ = in_plain_ascii(*line);
        return line.has_value();
    }

    io::Source source_;
    io::Lines lines_{source_};
    std::string line_;
};

class DataReader {
public:
    DataReader(const std::filesystem::path& path, const Ranks& ranks)
        : lines_(path), ranks_(ranks) {}

    DataFile read() && {
        for (; lines_.is_at_numbers(); lines_.advance()) read_header_line();
        if (data_.types == 0)
            lines_.refuse(0, "the header lacks 'N atom types'; line 1 is a title");
        while (!lines_.words.empty()) read_section();
        if (count_ > 0 && !has_atoms_) {
            lines_.refuse(
                0, fmt::format("the header says {} atoms, but there is no section Atoms", count_));
        }
        return std::move(data_);
    }

private:
    void read_header_line() {
        const auto& words = lines_.words;
        const auto named = std::ranges::find_if(words, std::not_fn(parse_real));
        const std::string name = fmt::format("{}", fmt::join(named, words.end(), " "));
        const auto numbers = named - words.begin();
        const auto* axis = std::ranges::find(bounds_names, name);
        if (name == "atoms" && numbers == 1) {
            count_ = lines_.integer(0, "the number of atoms", 0, largest_id);
        } else if (name == "atom types" && numbers == 1) {
            data_.types = static_cast<int>(lines_.integer(0, "the number of types", 1, most_types));
        } else if (axis != bounds_names.end() && numbers == 2) {
            const auto index = axis - bounds_names.begin();
            data_.bounds.low[index] = lines_.real(0, name);
            data_.bounds.high[index] = lines_.real(1, name);
            if (lines_.real(0, name) >= lines_.real(1, name)) lines_.refuse(name + " must rise");
        } else if (name.empty() || std::any_of(words.begin(), named, [](std::string_view word) {
                       return parse_real(word) != 0;
                   })) {
            // No bonds and no tilt, as other tools write them, change nothing.
            lines_.refuse(
                fmt::format("'{}' is not supported; a header has 'N atoms', 'N atom types' "
                            "and 'LOW HIGH xlo xhi', likewise for y and z, with decimal points",
                            fmt::join(words, " ")));
        }
    }

    void read_section() {
        const std::string name = fmt::format("{}", fmt::join(lines_.words, " "));
        const bool is_atoms = name == "Atoms";
        if (!is_atoms && name != "Velocities") {
            lines_.refuse(fmt::format(
                "'{}' is not supported; spheres have the sections Atoms and Velocities", name));
        }
        if (std::exchange(is_atoms ? has_atoms_ : has_velocities_, true)) {
            lines_.refuse(fmt::format("a second section {}", name));
        }
        if (!has_atoms_) lines_.refuse("Velocities must come after Atoms");
        const auto style = blank_separated(lines_.comment);
        if (is_atoms && !style.empty() && std::ranges::count(other_styles, style.front()) > 0) {
            lines_.refuse(
                fmt::format("these atoms have the style {}; it must be sphere", style.front()));
        }
        const int heading = lines_.number();
        std::int64_t count = 0;
        for (lines_.advance(); lines_.is_at_numbers(); lines_.advance(), ++count) {
            if (is_atoms) {
                read_atom();
            } else {
                read_velocity();
            }
        }
        if (!lines_.words.empty() && lines_.words.size() > 2) static_cast<void>(read_id());
        if (count != count_) {
            lines_.refuse(heading, fmt::format("{} has {} lines, but the header says {} atoms",
                                               name, count, count_));
        }
        if (is_atoms) sort_atoms();
    }

    [[nodiscard]] std::uint32_t read_id() const {
        return static_cast<std::uint32_t>(lines_.integer(0, "the id", 1, largest_id));
    }

    [[nodiscard]] bool is_own(std::uint32_t id) const {
        const std::uint32_t scattered = id * thinning_factor;
        return static_cast<int>(std::int64_t{scattered} * ranks_.count() >> 32) == ranks_.rank();
    }

    void read_atom() {
        const std::size_t columns = lines_.words.size();
        if (columns_ == 0) columns_ = columns;
        if ((columns != 7 && columns != 10) || columns != columns_) {
            lines_.refuse(
                fmt::format("this atom has {} numbers; each has 'id type diameter density x y "
                            "z', and all or none 'ix iy iz'",
                            columns));
        }
        if (!is_own(read_id())) return;
        Particle particle{.id = read_id(),
                          .type = static_cast<int>(lines_.integer(1, "the type", 1, data_.types)),
                          .position = lines_.triple(4, "a coordinate"),
                          .radius = lines_.real(2, "the diameter", not_negative) / 2,
                          .slot = static_cast<std::uint32_t>(lines_.number())};
        particle.set_density(lines_.real(3, "the density", positive));
        if (!positive.holds(particle.mass)) lines_.refuse("the mass of this atom is out of range");
        for (std::size_t axis = 0; axis + 7 < columns; ++axis) {
            particle.image[axis] =
                static_cast<int>(lines_.integer(7 + axis, "an image", -32767, 32767));
        }
        Particles& particles = data_.particles;
        if (particles.size() == particles.capacity()) {
            // The header's count is believed only as far as the file bears it out.
            const std::size_t believed = std::min<std::size_t>(
                std::max<std::size_t>(count_ / ranks_.count(), particles.size() * 9 / 8),
                16 * particles.size() + 1024);
            check_room_for(static_cast<double>(believed));
            particles.reserve(believed);
        }
        particles.push_back(particle);
    }

    /// Until here a particle's slot holds its line.
    void sort_atoms() {
        Particles& particles = data_.particles;
        std::ranges::sort(particles, {}, [](const Particle& p) { return std::pair(p.id, p.slot); });
        if (const auto twin = std::ranges::adjacent_find(particles, {}, &Particle::id);
            twin != particles.end()) {
            lines_.refuse(static_cast<int>(twin[1].slot),
                          fmt::format("the id {} is that of line {} too", twin->id, twin->slot));
        }
        for (Particle& particle : particles) particle.slot = no_slot;
        has_velocity_.resize(particles.size());
    }

    void read_velocity() {
        if (lines_.words.size() != 7) {
            lines_.refuse(
                fmt::format("this velocity has {} numbers; each has 'id vx vy vz wx wy wz'",
                            lines_.words.size()));
        }
        const std::uint32_t id = read_id();
        if (!is_own(id)) return;
        const auto particle = std::ranges::lower_bound(data_.particles, id, {}, &Particle::id);
        if (particle == data_.particles.end() || particle->id != id) {
            lines_.refuse(fmt::format("no atom has the id {}", id));
        }
        auto has_one = has_velocity_[particle - data_.particles.begin()];
        if (has_one) lines_.refuse(fmt::format("a second velocity for the id {}", id));
        has_one = true;
        particle->velocity = lines_.triple(1, "a velocity");
        particle->spin = lines_.triple(4, "a spin");
    }

    static constexpr std::array<std::string_view, 3> bounds_names{"xlo xhi", "ylo yhi", "zlo zhi"};
    static constexpr auto other_styles =
        std::to_array<std::string_view>({"angle", "atomic", "body", "bond", "charge", "dipole",
                                         "ellipsoid", "full", "hybrid", "molecular", "peri"});

    DataLines lines_;
    const Ranks& ranks_;
    DataFile data_;
    std::int64_t count_ = 0;
    std::size_t columns_ = 0;
    bool has_atoms_ = false, has_velocities_ = false;
    std::vector<bool> has_velocity_;
};

}  // namespace

DataFile read_data_file(const std::filesystem::path& path, const Ranks& ranks) {
    return DataReader(path, ranks).read();
}

void write_data_file(const std::filesystem::path& path, Bed& bed, const Box& box, int types,
                     std::int64_t step) {
    const Particles& particles = bed.view();
    const auto count = static_cast<std::int64_t>(bed.count(GROUP_ALL));
    write_together(bed.ranks(), path, [&](OutputFile& file) {
        const auto write_section = [&](std::string_view name, const auto& line_of) {
            if (count > 0) file.write(fmt::format("\n{}\n\n", name));
            bed.ranks().funnel(
                [&](const Ranks::TakeText& take) {
                    for (const Particle& p : particles) take(line_of(p));
                },
                std::bind_front(&OutputFile::write, &file));
        };
        file.write(fmt::format(
            "LAMMPS data file via Whorl {}, timestep = {}\n\n{} atoms\n{} atom types\n\n",
            version(), step, count, types));
        for (int axis = 0; axis < 3; ++axis) {
            file.write(
                fmt::format("{0} {1} {2}lo {2}hi\n", box.low[axis], box.high[axis], "xyz"[axis]));
        }
        write_section("Atoms # sphere", [](const Particle& p) {
            return fmt::format("{} {} {} {} {} {}\n", p.id, p.type, 2 * p.radius, p.density(),
                               fmt::join(p.position, " "), fmt::join(p.image, " "));
        });
        write_section("Velocities", [](const Particle& p) {
            return fmt::format("{} {} {}\n", p.id, fmt::join(p.velocity, " "),
                               fmt::join(p.spin, " "));
        });
    });
}

}  // namespace whorl::grains
