// The private module whorl._native. The package checks and converts what it passes here.
#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <mutex>
#include <new>
#include <utility>

#include "arrays.h"
#include "run/array_labeller.h"
#include "run/memory.h"
#include "run/stepped_run.h"
#include "run/sweep.h"
#include "whorl/devices.h"
#include "whorl/version.h"

namespace whorl::python {
namespace {

namespace nb = nanobind;
using runner::ArrayLabeller;
using runner::ArrayView;
using runner::SteppedRun;

/// A message may quote bytes of an input that are no UTF-8.
nb::str text_of(std::string_view bytes) {
    return nb::steal<nb::str>(PyUnicode_DecodeUTF8(bytes.data(), std::ssize(bytes), "replace"));
}

void set_error(const Error& error) {
    // An error that a Ctrl-C has caused gives way to its KeyboardInterrupt.
    if (PyErr_CheckSignals() != 0) return;
    const nb::object raised = nb::module_::import_("whorl._errors")
                                  .attr("error_of")(error.status(), text_of(error.what()));
    PyErr_SetObject(raised.type().ptr(), raised.ptr());
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) try {
    std::rethrow_exception(thrown);
} catch (const Error& error) {
    set_error(error);
} catch (const std::bad_alloc&) {
    set_error(runner::out_of_memory());
}

template <class Work>
auto without_gil(const Work& work) {
    const nb::gil_scoped_release released;
    return work();
}

/// What a call has to say. Any thread may add to it, without the GIL.
class Messages {
public:
    void listen(RunOptions& options) {
        options.print = options.inform = [this](std::string_view text) {
            const std::scoped_lock lock(mutex_);
            report_ += text;
        };
        options.warn = warner();
    }

    std::function<void(std::string_view)> warner() {
        return [this](std::string_view line) {
            const std::scoped_lock lock(mutex_);
            warnings_.emplace_back(line);
        };
    }

    nb::str report() {
        const std::scoped_lock lock(mutex_);
        return text_of(report_);
    }

    nb::list take_warnings() {
        const std::scoped_lock lock(mutex_);
        nb::list lines;
        for (const std::string& line : std::exchange(warnings_, {})) lines.append(text_of(line));
        return lines;
    }

private:
    std::mutex mutex_;
    std::string report_;
    std::vector<std::string> warnings_;
};

/// It leaves the signal to Python, whose handlers must not run in the middle of a call.
bool has_ctrl_c_come() {
    const nb::gil_scoped_acquire held;
    if (PyOS_InterruptOccurred() == 0) return false;
    PyErr_SetInterrupt();
    return true;
}

void start_run(SteppedRun* place, RunOptions options, Messages& messages) {
    messages.listen(options);
    options.stop = has_ctrl_c_come;
    new (place) SteppedRun(std::move(options));
}

void bind_options(nb::module_& module) {
    nb::class_<Analysis>(module, "Analysis")
        .def_rw("find", &Analysis::find)
        .def_rw("connectivity", &Analysis::connectivity)
        .def_rw("link", &Analysis::link)
        .def_rw("link_length", &Analysis::link_length)
        .def_rw("min_size", &Analysis::min_size)
        .def_rw("weight", &Analysis::weight)
        .def_rw("peak", &Analysis::peak)
        .def_rw("spectra", &Analysis::spectra)
        .def_rw("profiles", &Analysis::profiles)
        .def_rw("histograms", &Analysis::histograms);
    nb::class_<RunOptions>(module, "RunOptions")
        .def(nb::init<>())
        .def_rw("input", &RunOptions::input)
        .def_rw("overrides", &RunOptions::overrides)
        .def_rw("kind", &RunOptions::kind)
        .def_rw("steps", &RunOptions::steps)
        .def_rw("initial", &RunOptions::initial)
        .def_rw("device", &RunOptions::device)
        .def_rw("threads", &RunOptions::threads)
        .def_prop_rw(
            "is_single",
            [](const RunOptions& options) { return options.precision == Precision::float32; },
            [](RunOptions& options, bool is_single) {
                options.precision = is_single ? Precision::float32 : Precision::float64;
            })
        .def_rw("tuning", &RunOptions::tuning)
        .def_rw("out", &RunOptions::out)
        .def_rw("saves", &RunOptions::saves)
        .def_rw("every", &RunOptions::every)
        .def_rw("analysis", &RunOptions::analysis)
        .def_rw("field", &RunOptions::field)
        .def_rw("slice", &RunOptions::slice)
        .def_rw("range", &RunOptions::range)
        .def_rw("log", &RunOptions::log);
    nb::class_<LabelOptions>(module, "LabelOptions")
        .def(nb::init<>())
        .def_rw("periodic", &LabelOptions::periodic)
        .def_rw("connectivity", &LabelOptions::connectivity)
        .def_rw("binary", &LabelOptions::binary)
        .def_rw("threshold", &LabelOptions::threshold)
        .def_rw("link_length", &LabelOptions::link_length)
        .def_rw("box", &LabelOptions::box)
        .def_rw("device", &LabelOptions::device)
        .def_rw("threads", &LabelOptions::threads);
    nb::class_<Messages>(module, "Messages")
        .def(nb::init<>())
        .def("report", &Messages::report)
        .def("take_warnings", &Messages::take_warnings);
}

void bind_runs(nb::module_& module) {
    const auto released = nb::call_guard<nb::gil_scoped_release>();
    nb::class_<SteppedRun>(module, "Run")
        .def("__init__", start_run, nb::keep_alive<1, 3>(), released)
        .def("advance", &SteppedRun::advance, released)
        .def("end", &SteppedRun::end, released)
        .def("has_ended", &SteppedRun::has_ended)
        .def("steps", [](const SteppedRun& run) { return run.progress().step; })
        .def("time", [](const SteppedRun& run) { return run.progress().time; })
        .def("kind", &SteppedRun::kind)
        .def("device", &SteppedRun::device)
        .def("json", &SteppedRun::json, released)
        .def("has_particles", &SteppedRun::has_particles)
        .def("names", &SteppedRun::names, released)
        .def("shape", &SteppedRun::shape_of, released)
        .def("read",
             [](SteppedRun& run, const std::string& name) {
                 return exported(without_gil([&] { return run.read(name); }));
             })
        .def("share",
             [](SteppedRun& run, const std::string& name) {
                 const ArrayView view = without_gil([&] { return run.share(name); });
                 // The libraries for GPUs have no arrays that are only read, and some refuse one.
                 return exported(view, view.gpu.has_value());
             })
        .def("assign",
             [](SteppedRun& run, const std::map<std::string, PackedArray>& arrays) {
                 std::map<std::string, ArrayView> views;
                 for (const auto& [name, array] : arrays) views[name] = view_of(array);
                 without_gil([&] { run.assign(views); });
             })
        .def("save", &SteppedRun::save, released);

    module.def(
        "sweep", [](RunOptions options, int seeds, Messages& messages, const nb::callable& stop) {
            messages.listen(options);
            options.stop = [&stop] {
                const nb::gil_scoped_acquire held;
                return nb::cast<bool>(stop());
            };
            const runner::SweepReport report = without_gil([&] {
                return runner::sweep({.run = std::move(options), .seeds = seeds, .column = {}});
            });
            return std::tuple(report.columns, text_of(report.error));
        });
}

template <class Work>
auto with_labeller(const LabelOptions& options, const ArrayView& first, const Work& work) {
    return without_gil([&] { return work(ArrayLabeller(options, first.gpu)); });
}

void bind_labels(nb::module_& module) {
    module.def("can_take", [](const nb::ndarray<nb::ro>& array) {
        bool is_packed = true;
        for (std::int64_t axis = static_cast<std::int64_t>(array.ndim()) - 1, stride = 1; axis >= 0;
             --axis) {
            is_packed &= array.shape(axis) == 1 || array.stride(axis) == stride;
            stride *= array.shape_ptr()[axis];
        }
        return is_packed && reinterpret_cast<std::uintptr_t>(array.data()) % 16 == 0;
    });
    module.def("label_mask", [](const LabelOptions& options, const PackedArray& array) {
        const ArrayView cells = view_of(array);
        const auto [labels, count] = with_labeller(
            options, cells, [&](const auto& labeller) { return labeller.mask(cells); });
        return std::tuple(exported(labels), count);
    });
    module.def("label_points", [](const LabelOptions& options, const PackedArray& array) {
        const ArrayView rows = view_of(array);
        return exported(with_labeller(options, rows,
                                      [&](const auto& labeller) { return labeller.points(rows); }));
    });
    module.def("label_edges",
               [](const LabelOptions& options, const PackedArray& array, std::size_t vertices) {
                   const ArrayView ends = view_of(array);
                   return exported(with_labeller(options, ends, [&](const auto& labeller) {
                       return labeller.edges(ends, vertices);
                   }));
               });
    module.def("label_rows",
               [](const LabelOptions& options, const PackedArray& starts, const PackedArray& ends) {
                   const ArrayView offsets = view_of(starts);
                   const ArrayView neighbours = view_of(ends);
                   return exported(with_labeller(options, offsets, [&](const auto& labeller) {
                       return labeller.rows(offsets, neighbours);
                   }));
               });
}

void bind_all(nb::module_& module) {
    // A script may well end with a simulation in hand.
    nb::set_leak_warnings(false);
    nb::register_exception_translator(translate);
    module.attr("version") = text_of(version());
    module.def("devices", [] {
        std::vector<std::tuple<std::string, bool, std::string>> rows;
        for (const auto& [name, usable, detail] : without_gil(devices))
            rows.emplace_back(name, usable, detail);
        return rows;
    });
    bind_options(module);
    bind_runs(module);
    bind_labels(module);
}

}  // namespace
}  // namespace whorl::python

NB_MODULE(_native, module) { whorl::python::bind_all(module); }
