// What a simulation puts into a checkpoint, and gets back from it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "core/json.h"
#include "core/simulation.h"

namespace whorl {

/// Rows of numbers. A checkpoint has those of all ranks, one rank after another.
struct Rows {
    std::int64_t width = 1;
    std::vector<double> values;

    [[nodiscard]] std::int64_t count() const { return std::ssize(values) / width; }
};

struct Memento {
    std::int64_t steps = 0;  ///< so far, as `--steps` counts them
    /// Only the first rank's are kept.
    Json notes = Json::object();
    /// What `Simulation::read` is to be asked for. Among them are all that `load` reads.
    std::vector<Field> fields{};
    /// Every rank has the same names.
    std::map<std::string, Rows> tables{};
};

/// A checkpoint that is whole, and of this input. Any rank may read any part.
class Recall {
public:
    virtual ~Recall() = default;
    /// It is a saved state too, as `Simulation::load` reads one.
    [[nodiscard]] virtual const std::filesystem::path& path() const = 0;
    [[nodiscard]] virtual const Json& notes() const = 0;
    [[nodiscard]] virtual std::vector<double> field(const std::string& name,
                                                    const Patch& points) const = 0;
    [[nodiscard]] virtual std::int64_t row_count(const std::string& table) const = 0;
    [[nodiscard]] virtual Rows rows(const std::string& table, std::int64_t first,
                                    std::int64_t count) const = 0;
};

class Resumable {
public:
    virtual ~Resumable() = default;

    /// What an input must share with this one to go on from its checkpoint, as a flat object under
    /// the names that users know, `kind` first. It leaves out the end, if that may be raised. Asked
    /// before `start`.
    [[nodiscard]] virtual Json identity() const = 0;
    /// After `dump_if_due` and before `finish`. It flushes what `Outlets::open` has opened, and
    /// changes nothing that the run will write.
    [[nodiscard]] virtual Memento remember() = 0;
    /// The run stops at its checkpoint. So `finish` is to write only into growing files, where a
    /// resumed run takes it back.
    virtual void suspend() {}
    /// In place of `load` and `start`. The growing files are as they were, and to be appended to.
    virtual void resume(const Recall& recall, const Outlets& outlets) = 0;
};

}  // namespace whorl
