// Arrays between Python and Whorl, by DLPack or the buffer protocol. All of this needs the GIL.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include "run/array_view.h"

namespace whorl::python {

using PackedArray = nanobind::ndarray<nanobind::ro, nanobind::c_contig>;

/// It holds as long as `array`. Throws InputError for a device or a type that Whorl does not know.
runner::ArrayView view_of(const PackedArray& array);

/// An object with `__dlpack__`, which keeps the view's owner.
nanobind::object exported(const runner::ArrayView& view, bool is_writable = true);

}  // namespace whorl::python
