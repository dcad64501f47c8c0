#include "arrays.h"

#include <algorithm>
#include <array>
#include <utility>

#include "whorl/error.h"

namespace whorl::python {
namespace {

namespace nb = nanobind;
using Code = nb::dlpack::dtype_code;

/// In the order of io::Element::Kind.
constexpr std::array codes{Code::Bool, Code::Int, Code::UInt, Code::Float};

io::Element element_of(nb::dlpack::dtype type) {
    const auto* code = std::ranges::find(codes, static_cast<Code>(type.code));
    if (code == codes.end() || type.lanes != 1 || type.bits < (*code == Code::Float ? 32 : 8) ||
        type.bits > 64)
        throw InputError("the array must hold booleans, integers, or reals of 32 or 64 bits");
    return {static_cast<io::Element::Kind>(code - codes.begin()), type.bits / 8};
}

template <class... Access>
nb::object export_as(const runner::ArrayView& view) {
    using Owner = std::shared_ptr<const void>;
    const nb::capsule owner(new Owner(view.owner),
                            [](void* kept) noexcept { delete static_cast<Owner*>(kept); });
    const std::vector<std::size_t> shape(view.shape.begin(), view.shape.end());
    const nb::dlpack::dtype type{
        static_cast<std::uint8_t>(codes.at(static_cast<int>(view.element.kind))),
        static_cast<std::uint8_t>(8 * view.element.bytes), 1};
    return nb::cast(nb::ndarray<nb::array_api, Access...>(
        view.first, shape.size(), shape.data(), owner,
        view.strides.empty() ? nullptr : view.strides.data(), type,
        view.gpu ? nb::device::cuda::value : nb::device::cpu::value, view.gpu.value_or(0)));
}

}  // namespace

runner::ArrayView view_of(const PackedArray& array) {
    runner::ArrayView view{.first = const_cast<void*>(array.data()),
                           .element = element_of(array.dtype()),
                           .shape = {array.shape_ptr(), array.shape_ptr() + array.ndim()}};
    const int place = array.device_type();
    if (place == nb::device::cuda::value || place == nb::device::cuda_managed::value) {
        view.gpu = array.device_id();
    } else if (place != nb::device::cpu::value && place != nb::device::cuda_host::value) {
        throw InputError("the array must lie on the host or on a CUDA device");
    }
    return view;
}

nb::object exported(const runner::ArrayView& view, bool is_writable) {
    return is_writable ? export_as<>(view) : export_as<nb::ro>(view);
}

}  // namespace whorl::python
