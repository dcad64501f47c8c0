#include "neighbors/pair_lists.h"

#include <fmt/format.h>

#include <bit>

#include "core/error.h"
#include "device/capacity.h"
#include "device/kernel.h"
#include "device/scan.h"
#include "neighbors/cell_list.h"

namespace whorl::kernels {
extern const device::Module sphere_lists;
}

namespace whorl::neighbors {
namespace {

constexpr std::string_view lists_name = "the neighbour lists";

int slice_bits_on(const device::Properties& device) {
    const unsigned slice = device.backend == device::Backend::cpu ? device.lanes : SPHERE_PADDING;
    return std::countr_zero(slice);
}

std::size_t checked_total(const device::Scan& scan) {
    const std::uint64_t total = scan.total();
    if (total <= UINT32_MAX) return total;
    throw Error("no_memory", fmt::format("{} would have {} entries; the limit is {}", lists_name,
                                         total, UINT32_MAX));
}

}  // namespace

struct PairLists::Kernels {
    using Word = std::uint32_t;
    using Count = std::int64_t;
    template <class... More>
    using Searching = device::Kernel<const SphereGrid*, const Word*, const Quad*, const SphereTag*,
                                     const Exclusion*, int, More...>;

    Kernels(device::Device& device, device::Program& program)
        : clear(program, "clear_cells"),
          count_cells(program, "count_cells"),
          place(program, "place_spheres"),
          count_partners(program, "count_partners"),
          count_crowded(program, "count_crowded"),
          measure(program, "measure_slices"),
          list(program, "list_partners"),
          list_crowded(program, "list_crowded"),
          scan(device) {}

    device::Kernel<Count, Word*> clear;
    device::Kernel<const SphereGrid*, Count, const Quad*, const SphereTag*, Word*, Word*, Word*>
        count_cells;
    device::Kernel<Count, const Word*, const Word*, Word*> place;
    Searching<Count, Count, int, Quad*, Word*, Word*, Word*> count_partners;
    Searching<const Word*, Word*> count_crowded;
    device::Kernel<Count, int, const Word*, Word*> measure;
    Searching<Count, Count, int, const Quad*, const Word*, const Word*, Word*> list;
    Searching<int, const Word*, const Word*, Word*> list_crowded;
    device::Scan scan;
};

PairLists::PairLists(device::Device& device)
    : device_(device),
      kernels_(std::make_unique<Kernels>(
          device, *device.build(kernels::sphere_lists, one_point_an_item(device.properties())))),
      slice_bits_(slice_bits_on(device.properties())) {}

PairLists::~PairLists() = default;

std::size_t PairLists::sort(const SphereGrid& grid, const device::Buffer<Quad>& places,
                            const device::Buffer<SphereTag>& tags, std::size_t count) {
    const std::size_t buckets = std::size_t{grid.bucket_count} + 1;
    device::make_room(device_, starts_, buckets, lists_name);
    device::make_room(device_, buckets_, count, lists_name);
    device::make_room(device_, ranks_, count, lists_name);
    grid_.write({&grid, 1});

    const auto spheres = static_cast<std::int64_t>(count);
    kernels_->clear(groups_for(buckets), static_cast<std::int64_t>(buckets), starts_);
    kernels_->count_cells(groups_for(count), grid_, spheres, places, tags, buckets_, ranks_,
                          starts_);
    kernels_->scan(starts_, buckets);
    kernels_->place(groups_for(count), spheres, buckets_, starts_, ranks_);
    return count_ = starts_.read(grid.bucket_count, 1).front();
}

void PairLists::build(const device::Buffer<Quad>& places, const device::Buffer<SphereTag>& tags,
                      std::span<const Exclusion> exclusions, device::Buffer<Quad>& scratch) {
    static_assert(WAITING_PARTNERS * sizeof(std::uint32_t) <= 3 * sizeof(Quad));
    const std::size_t all = padded(count_);
    const std::size_t slices = all >> slice_bits_;
    device::make_room(device_, firsts_, all + 1, lists_name);
    device::make_room(device_, slices_, slices + 1, lists_name);
    device::make_room(device_, exclusions_, exclusions.size(), lists_name);
    exclusions_.write(exclusions);

    const auto search = [&](const auto& kernel, int groups, auto&&... more) {
        kernel(groups, grid_, starts_, places, tags, exclusions_,
               static_cast<int>(exclusions.size()), more...);
    };
    const auto for_all = [&](const auto& kernel, auto&... more) {
        search(kernel, groups_for(all + 1), static_cast<std::int64_t>(count_),
               static_cast<std::int64_t>(all), slice_bits_, scratch, firsts_, more...);
    };
    kernels_->clear(1, 1, counter_);
    for_all(kernels_->count_partners, buckets_, counter_);
    crowded_count_ = static_cast<int>(counter_.read(0, 1).front());
    search(kernels_->count_crowded, crowded_count_, crowded(), firsts_);

    kernels_->measure(groups_for(slices + 1), static_cast<std::int64_t>(slices), slice_bits_,
                      firsts_, slices_);
    kernels_->scan(firsts_, all + 1);
    length_ = checked_total(kernels_->scan);
    kernels_->scan(slices_, slices + 1);
    device::make_room(device_, entries_, checked_total(kernels_->scan), lists_name);

    for_all(kernels_->list, slices_, entries_);
    search(kernels_->list_crowded, crowded_count_, slice_bits_, crowded(), slices_, entries_);
}

std::size_t PairLists::bytes() const {
    return buckets_.bytes() + ranks_.bytes() + starts_.bytes() + firsts_.bytes() + slices_.bytes() +
           entries_.bytes();
}

}  // namespace whorl::neighbors
