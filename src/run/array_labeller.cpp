#include "run/array_labeller.h"

#include <fmt/format.h>

#include <utility>

#include "components/friends.h"
#include "components/graph_labeller.h"
#include "components/mask_labeller.h"
#include "components/point_cloud.h"
#include "device/borrowed.h"
#include "run/edges.h"
#include "run/label_kind.h"

namespace whorl::runner {
namespace {

std::string device_beside(const std::string& asked, std::optional<int> gpu) {
    if (!gpu) return asked;
    std::string name = fmt::format("cuda:{}", *gpu);
    if (asked == "auto" || asked == "cuda" || asked == name) return name;
    throw InputError(
        fmt::format("device {}: the array lies on {}, and is labelled there", asked, name));
}

}  // namespace

ArrayLabeller::ArrayLabeller(LabelOptions options, std::optional<int> gpu)
    : options_(std::move(options)),
      gpu_(gpu),
      device_(open_for_edges(device_beside(options_.device, gpu), options_.threads)) {
    if (gpu) device_->finish_all();  // The arrays may still be in the making.
}

template <class T>
device::Buffer<T> ArrayLabeller::reach(const ArrayView& array) const {
    const std::size_t size = array.size() * array.element.bytes / sizeof(T);
    if (gpu_ || device_->properties().backend == device::Backend::cpu)
        return device::borrow<T>(array.first, size);
    device::Buffer<T> copy(*device_, size);
    copy.write({static_cast<const T*>(array.first), size});
    return copy;
}

ArrayView ArrayLabeller::hand_over(device::Buffer<Vertex> labels,
                                   std::vector<std::int64_t> shape) const {
    // Libraries know signed integers best.
    using enum io::Element::Kind;
    const auto kind = labels.size() <= INT32_MAX ? signed_integer : unsigned_integer;
    if (!gpu_ && labels.memory().on_host() == nullptr)
        return owning_view(labels.read(0, labels.size()), kind, shape);
    device_->finish();
    struct Owner {
        std::shared_ptr<device::Device> device;
        device::Buffer<Vertex> labels;
    };
    const auto owner = std::make_shared<Owner>(Owner{device_, std::move(labels)});
    return {.first = owner->labels.memory().address(),
            .element = {kind, sizeof(Vertex)},
            .shape = std::move(shape),
            .gpu = gpu_,
            .owner = owner};
}

ArrayLabeller::Regions ArrayLabeller::mask(const ArrayView& cells) const {
    const components::MaskRule rule = mask_rule_of(options_, cells.shape.size());
    components::MaskLabeller labeller(*device_, cells.shape, cells.element, rule);
    const auto bytes = reach<std::byte>(cells);
    device::Buffer<Vertex> labels(*device_, cells.size());
    labeller.label(bytes, labels, /*blank=*/true);
    const std::size_t count = labeller.count();
    return {hand_over(std::move(labels), cells.shape), count};
}

ArrayView ArrayLabeller::points(const ArrayView& rows) const {
    const components::PointRule rule = point_rule_of(options_, rows.shape);
    const neighbors::Space space =
        components::space_of({"the points", rows.shape, rows.element, {}, {}}, rule);
    const auto count = static_cast<std::size_t>(rows.shape[0]);
    const auto coordinates = reach<double>(rows);
    device::Buffer<Vertex> labels(*device_, count);
    components::FriendsOfFriends friends(*device_, space, rule.link_length, count);
    friends.label(coordinates, count, labels);
    return hand_over(std::move(labels), {rows.shape[0]});
}

ArrayView ArrayLabeller::edges(const ArrayView& ends, std::size_t vertices) const {
    using components::Algorithm;
    const components::EdgeList list(reach<Vertex>(ends));
    components::GraphLabeller labeller(
        *device_, vertices,
        components::choose_algorithm(Algorithm::Layout::edges, vertices, list.size()));
    labeller.label(list);
    return hand_over(std::move(labeller.labels()), {static_cast<std::int64_t>(vertices)});
}

ArrayView ArrayLabeller::rows(const ArrayView& offsets, const ArrayView& neighbours) const {
    // Nothing tells that every arc has its reverse, so a sample would spare none of them.
    const components::Adjacency graph{reach<std::uint64_t>(offsets), reach<Vertex>(neighbours)};
    components::GraphLabeller labeller(*device_, graph.vertices(),
                                       {.layout = components::Algorithm::Layout::csr});
    labeller.label(graph);
    return hand_over(std::move(labeller.labels()), {offsets.shape[0] - 1});
}

}  // namespace whorl::runner
