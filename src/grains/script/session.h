#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "core/input.h"
#include "grains/output/data_file.h"
#include "grains/script/cursor.h"
#include "grains/script/variables.h"
#include "grains/script/world.h"

namespace whorl::grains {

/// What the check of a script has read, so that its run need not.
struct Readings {
    std::map<std::filesystem::path, Lines> scripts;
    std::map<std::filesystem::path, DataFile> data;  ///< only the first, and it serves once
    std::map<std::filesystem::path, io::Stl> meshes;
};

/// Overrides that stand for LAMMPS's options of these names. No variable can have such a name.
inline constexpr std::string_view log_key = "-log", echo_key = "-echo";

struct RunOrder {
    Position where;
    std::int64_t steps = 0;
    std::optional<std::int64_t> start, stop;
    bool sets_up = true;  ///< `pre yes`
};

/// A script on its way. It is gone through twice: once to check it, and once to run it.
struct Session {
    enum class Mode {
        real,
        /// Commands act, but take no step and write nothing. After the first run there are no
        /// particles, and what is asked of them is a guess.
        rehearsal,
        /// From where a rehearsal would have to act on a guess: the lines that follow are only
        /// parsed.
        skim
    };

    /// Without an engine it is a rehearsal.
    Session(const Input& input, Files its_files, std::shared_ptr<Readings> its_readings,
            Engine* its_engine);

    void open_log() { files.set_log(first_log, OutputFile::Mode::replace); }
    /// All but the bed. To read takes the place of `open_log`.
    void keep(Archive& archive);

    [[nodiscard]] Groups group(const std::string& name) const;
    /// Where its motion has taken it by the present step.
    [[nodiscard]] const Region& region(const std::string& name);
    /// For the numbers of fixes and regions, which cannot depend on the particles.
    [[nodiscard]] Evaluate values_at(std::int64_t step);
    /// The one of this name, or a new one.
    Groups make_group(const std::string& name);
    void make_box(const Extent& bounds, int types);
    void require_box() const;
    /// Throws Fault unless there is a box with this type.
    [[nodiscard]] int checked_type(std::int64_t type) const;

    /// With its faces where the particles are now.
    [[nodiscard]] const Box& box();
    /// Whether a rehearsal no longer knows where they are.
    [[nodiscard]] bool box_is_unknown() const { return is_ahead && world.box.follows_particles(); }
    /// To read. In a rehearsal that is ahead, it makes the line a guess.
    [[nodiscard]] Bed& bed();
    [[nodiscard]] Totals totals(Groups group);

    /// Null in a rehearsal, which then skims, if the script will have written the file itself.
    Lines read_script(const std::string& name);
    std::optional<DataFile> read_data(const std::string& name);
    const io::Stl& read_mesh(const std::string& name);

    const Input& origin;
    Mode mode;
    Engine* engine;
    Files files;
    Cursor cursor;
    Variables variables;
    World world;
    std::shared_ptr<Readings> readings;

    std::optional<std::string> first_log = "log.lammps";
    std::optional<RunOrder> order;
    bool rules_have_changed = true;  ///< since the last run
    bool box_may_lag = false;
    std::int64_t exit_status = 0;  ///< of `quit`

    bool is_ahead = false;       ///< a rehearsal has passed a run
    bool line_is_guess = false;  ///< the present line has asked what only the run will tell
    std::set<std::string> skimmed;
};

}  // namespace whorl::grains
