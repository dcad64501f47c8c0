#include "run/stepped_run.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "core/text.h"
#include "io/snapshot.h"
#include "run/input.h"
#include "run/prepared_run.h"
#include "run/saves.h"

namespace whorl::runner {
namespace {

std::shared_ptr<Rig> rig_alone(const Input& input, const RunOptions& options) {
    check_options(options);
    const Job job = read_job(input, options);
    return std::make_shared<Rig>(job, options, *find_partition(job, {}, options.warn));
}

void require_among(const std::string& name, const std::vector<std::string>& names,
                   std::string_view otherwise) {
    if (std::ranges::count(names, name) > 0) return;
    if (names.empty()) throw InputError(fmt::format("{}: this run has no arrays", name));
    const std::vector<std::string_view> known(names.begin(), names.end());
    throw InputError(fmt::format("{}: {}{}; use {}", name, otherwise, suggestion(name, known),
                                 alternatives(known)));
}

Field field_named(const Simulation& simulation, const std::string& name) {
    const std::vector<Field> fields = simulation.fields();
    return *std::ranges::find(fields, name, &Field::name);
}

template <class T>
std::vector<T> values_of(const Spheres::Record& record, std::size_t count) {
    std::vector<T> values;
    values.reserve(count * record.columns.size());
    for (std::size_t row = 0; row < count; ++row) {
        for (std::size_t k = 0; k < record.columns.size(); ++k)
            values.push_back(static_cast<T>(record.at(row, k)));
    }
    return values;
}

std::vector<std::string> record_names(const Spheres& spheres) {
    std::vector<std::string> names;
    names.reserve(spheres.records.size());
    for (const Spheres::Record& record : spheres.records) names.push_back(record.name);
    return names;
}

std::vector<std::int64_t> record_shape(const Spheres& spheres, const std::string& name) {
    require_among(name, record_names(spheres), "no such array");
    std::vector shape{static_cast<std::int64_t>(spheres.count)};
    if (const auto width = std::ssize(spheres.record(name).columns); width > 1)
        shape.push_back(width);
    return shape;
}

}  // namespace

SteppedRun::SteppedRun(RunOptions options)
    : options_(std::move(options)),
      input_(read_input(options_)),
      rig_(rig_alone(input_, options_)),
      loans_(rig_->device),
      course_(start_course(*rig_->simulation, input_, options_, elapsed_, rig_->tuner.get())) {
    advance(0);
}

void SteppedRun::note_result() {
    if (course_) result_ = course_->result();
    if (!result_.status.empty()) course_.reset();
    if (!result_.error.empty()) throw Error(result_.status, result_.error);
}

void SteppedRun::advance(std::int64_t steps) {
    if (course_) {
        loans_.settle();
        course_->advance(steps);
    }
    note_result();
}

void SteppedRun::end() {
    if (!course_) return;
    loans_.settle();
    course_->quit();
    note_result();
}

std::string SteppedRun::json() const {
    RunResult result = result_;
    if (course_) result.status = "running";
    return rig_->completed(result).json;
}

Spheres SteppedRun::spheres() {
    loans_.settle();  // To read grains works out their forces, which may sort them.
    return rig_->simulation->spheres();
}

std::vector<std::string> SteppedRun::names() {
    if (has_particles()) return record_names(spheres());
    std::vector<std::string> names;
    if (rig_->simulation->editable() != nullptr) {
        for (const Field& field : rig_->simulation->fields()) names.push_back(field.name);
    }
    return names;
}

std::vector<std::int64_t> SteppedRun::shape_of(const std::string& name) {
    if (has_particles()) return record_shape(spheres(), name);
    require_among(name, names(), "no such array");
    Simulation& simulation = *rig_->simulation;
    return io::shape_of(simulation.mesh(), field_named(simulation, name).centering);
}

ArrayView SteppedRun::read(const std::string& name) {
    using enum io::Element::Kind;
    if (!has_particles()) {
        const io::Shape shape = shape_of(name);
        Simulation& simulation = *rig_->simulation;
        const Slab all{0, shape.size() == 3 ? shape[0] : 1};
        return owning_view(simulation.read(field_named(simulation, name), all), real, shape);
    }
    const Spheres all = spheres();
    const io::Shape shape = record_shape(all, name);
    const Spheres::Record& record = all.record(name);
    if (record.type == Spheres::Record::Type::real)
        return owning_view(values_of<double>(record, all.count), real, shape);
    return owning_view(values_of<std::int64_t>(record, all.count), signed_integer, shape);
}

void SteppedRun::assign(const std::map<std::string, ArrayView>& arrays) {
    if (arrays.empty()) return;
    if (has_ended()) throw InputError(fmt::format("{}: the run has ended", assignment));
    loans_.settle();
    Editable* editable = rig_->simulation->editable();
    NamedValues values;
    for (const auto& [name, array] : arrays) {
        require_among(name, editable ? editable->assignable() : names(), "cannot be assigned");
        if (const auto shape = shape_of(name); array.shape != shape) {
            throw InputError(fmt::format("{}: {} has the shape ({}); it must be ({})", assignment,
                                         name, fmt::join(array.shape, ", "),
                                         fmt::join(shape, ", ")));
        }
        values[name] = {static_cast<const double*>(array.first), array.size()};
    }
    if (editable) editable->assign(values);
}

ArrayView SteppedRun::share(const std::string& name) {
    if (rig_->device->properties().backend == device::Backend::opencl)
        throw InputError(
            fmt::format("{}: only a CPU and CUDA share their arrays; read a copy", name));
    Editable* editable = rig_->simulation->editable();
    const auto locations = editable ? editable->locations() : std::map<std::string, Location>();
    std::vector<std::string> names;
    names.reserve(locations.size());
    for (const auto& entry : locations) names.push_back(entry.first);
    require_among(name, names, "the device holds no such array");
    return loans_.lend(locations.at(name), rig_);
}

void SteppedRun::save(const RunOptions& style) {
    if (has_particles()) loans_.settle();
    RunOptions options = style;
    options.input = options_.input;
    options.initial = options_.initial;
    const Saves saves(options, input_, *rig_->simulation, Ranks::alone());
    saves.make_folders();
    saves.write_final();
}

}  // namespace whorl::runner
