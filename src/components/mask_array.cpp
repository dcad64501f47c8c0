#include "components/mask_array.h"

#include "components/mask_labeller.h"
#include "device/capacity.h"

namespace whorl::components {

LabelledMask label_mask(device::Device& device, const io::Array& cells, const MaskRule& rule) {
    check_mask(cells.name, cells.shape, cells.element, rule);
    const bool in_place = device.properties().backend == device::Backend::cpu;
    const auto copied = in_place ? std::span<const std::byte>() : cells.bytes;
    device::require_room(device, {static_cast<double>(copied.size())}, "the mask");
    device::Buffer<std::byte> copy(device, copied.size());
    copy.write(copied);
    const void* const address = cells.bytes.data();

    MaskLabeller labeller(device, cells.shape, cells.element, rule);
    LabelledMask mask{{device, cells.bytes.size() / cells.element.bytes}, {}};
    mask.seconds = device.time([&] {
        labeller.label(in_place ? device::Untyped(&address) : copy, mask.labels, /*blank=*/true);
    });
    mask.sizes = labeller.sizes();
    return mask;
}

}  // namespace whorl::components
