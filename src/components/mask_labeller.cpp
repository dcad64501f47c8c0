#include "components/mask_labeller.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <stdexcept>
#include <string>

#include "core/error.h"
#include "device/capacity.h"
#include "device/scan.h"

namespace whorl::kernels {
extern const device::Module components_mask;
}

namespace whorl::components {
namespace {

/// Whole words of runs, all numbered below NO_VERTEX.
constexpr std::int64_t most_runs = (std::int64_t{1} << 32) - WORD_BITS;

int shares_of(std::int64_t count, std::int64_t each) {
    return static_cast<int>((count + each - 1) / each);
}

/// Noise starts a run in at most a quarter of the cells, and at half of the rows' beginnings.
std::int64_t runs_of_noise(const MaskGrid& grid) {
    return std::min(grid.cells / 4 + grid.cells / 64 + grid.ny * grid.nz / 2, most_runs);
}

/// The kernels that look at a cell's neighbours come in two kinds.
std::string by_reach(std::string_view verb, const MaskGrid& grid) {
    return fmt::format("{}_by_{}", verb, grid.reach == 1 ? "faces" : "all");
}

Slabs slabs_for_threads(const MaskGrid& grid, int threads) {
    // A touched run may start a whole row before the farthest neighbour.
    const std::int64_t reach = (grid.nz > 1 ? grid.nx * grid.ny : 0) + 2 * grid.nx;
    const std::int64_t seam = shares_of(reach, std::int64_t{WORD_BITS} * TILE_WORDS);
    const std::int64_t each = shares_of(shares_of(grid.words, TILE_WORDS), threads);
    // Several for each thread even out the work, as long as the seams stay a small part.
    const std::int64_t tiles = threads == 1 ? each : std::clamp(32 * seam, each / 4, each);
    return {std::max<std::int64_t>(tiles, 1) * TILE_WORDS, seam * TILE_WORDS};
}

}  // namespace

/// All that takes memory by the run.
struct RunForest {
    RunForest(device::Device& device, std::size_t words)
        : parent(device, words * WORD_BITS), roots(device, words), roots_before(device, words) {}

    static double bytes(std::int64_t runs) { return 4.25 * static_cast<double>(runs); }

    device::Buffer<std::uint32_t> parent;
    device::Buffer<std::uint32_t> roots;
    device::Buffer<std::uint32_t> roots_before;
};

struct MaskLabeller::Parts {
    using Counts = const std::uint32_t*;
    using Pass =
        device::Kernel<MaskGrid, Slabs, const void*, const MaskWord*, Counts, std::uint32_t*>;
    template <class... More>
    using Sizing = device::Kernel<MaskGrid, std::int64_t, const MaskWord*, Counts, Counts, Counts,
                                  Counts, std::uint64_t*, More...>;

    Parts(device::Device& on, device::Program& program, const MaskPlan& planned, int cell_bytes)
        : device(on),
          plan(planned),
          pack(program, fmt::format("pack_{}", cell_bytes)),
          link_first(program, by_reach("link_first", plan.grid)),
          shorten_paths(program, "shorten_paths"),
          link_rest(program, by_reach("link_rest", plan.grid)),
          link_across(program, "link_across"),
          mark_roots(program, "mark_roots"),
          number_runs(program, "number_runs"),
          paint(program, "paint_labels"),
          add_numbered_sizes(program, "add_numbered_sizes"),
          add_own_sizes(program, "add_own_sizes"),
          add_sizes(program, "add_sizes"),
          words(on, plan.grid.words + 1),  // a row may be lined up from one word further
          before(on, plan.grid.words),
          varied(on, 1),
          scan(on) {
        make_room(runs_of_noise(plan.grid));
    }

    void make_room(std::int64_t runs) {
        if (forest && runs <= static_cast<std::int64_t>(forest->parent.size())) return;
        forest.reset();
        device::require_room(device, {RunForest::bytes(runs)}, "linking the mask's runs");
        forest = std::make_unique<RunForest>(device, shares_of(runs, WORD_BITS));
    }

    /// Gives their count.
    std::int64_t find_runs(device::Untyped cells) {
        if (plan.grid.width != 0) varied.write(std::array{0U});
        pack(tiles, plan.grid, plan.range, cells, words, before, varied);
        scan(before, plan.grid.words);
        const auto runs = static_cast<std::int64_t>(scan.total());
        if (runs > most_runs) {
            throw InputError(fmt::format(
                "the mask has {} runs of like cells along its last axis; at most {} are allowed",
                runs, most_runs));
        }
        return runs;
    }

    void link_runs(device::Untyped cells, std::int64_t runs) const {
        MaskGrid grid = plan.grid;
        if (grid.width != 0 && varied.read(0, 1)[0] == 0) grid.width = 0;
        device::Buffer<std::uint32_t>& parent = forest->parent;
        link_first(shares_of(grid.words, slabs.words), grid, slabs, cells, words, before, parent);
        if (!on_cpu) shorten_paths(shares_of(runs, TILE_RUNS), runs, parent);
        link_rest(tiles, grid, slabs, cells, words, before, parent);
        const std::array lengths{grid.nx, grid.ny, grid.nz};
        for (int axis = 0; axis < 3; ++axis) {
            if ((plan.periodic >> axis & 1) == 0) continue;
            link_across(shares_of(grid.cells / lengths.at(axis), TILE_WORDS), grid, plan.periodic,
                        axis, cells, words, before, parent);
        }
    }

    void paint_runs(std::int64_t runs, device::Buffer<std::uint32_t>& labels, bool blank) {
        RunForest& trees = *forest;
        const int root_words = is_alone ? 1 : shares_of(runs, WORD_BITS);
        if (is_alone) {
            number_runs(1, runs, trees.parent, trees.roots_before);
        } else {
            mark_roots(shares_of(root_words, TILE_WORDS), runs, trees.parent, trees.roots,
                       trees.roots_before);
        }
        scan(trees.roots_before, root_words);
        paint(tiles, plan.grid, words, before, trees.parent, trees.roots, trees.roots_before,
              labels, static_cast<int>(blank), static_cast<int>(is_alone));
    }

    void count_cells(device::Buffer<std::uint64_t>& sizes) {
        const RunForest& trees = *forest;
        if (is_alone)
            return add_numbered_sizes(1, plan.grid.words, words, before, trees.parent, sizes);
        const std::int64_t share = on_cpu ? slabs.words : std::int64_t{SIZING_TILES} * TILE_WORDS;
        const auto launch = [&](auto& kernel, auto... more) {
            kernel(shares_of(plan.grid.words, share), plan.grid, share, words, before, trees.parent,
                   trees.roots, trees.roots_before, sizes, more...);
        };
        if (on_cpu) launch(add_own_sizes);
        launch(add_sizes, static_cast<int>(on_cpu));
    }

    device::Device& device;
    MaskPlan plan;
    bool on_cpu = device.properties().backend == device::Backend::cpu;
    bool is_alone = on_cpu && device.properties().units == 1;
    Slabs slabs =
        on_cpu ? slabs_for_threads(plan.grid, device.properties().units) : Slabs{TILE_WORDS, 0};
    int tiles = shares_of(plan.grid.words, TILE_WORDS);
    device::Kernel<MaskGrid, KeyRange, const void*, MaskWord*, std::uint32_t*, std::uint32_t*> pack;
    Pass link_first;
    device::Kernel<std::int64_t, std::uint32_t*> shorten_paths;
    Pass link_rest;
    device::Kernel<MaskGrid, int, int, const void*, const MaskWord*, Counts, std::uint32_t*>
        link_across;
    device::Kernel<std::int64_t, Counts, std::uint32_t*, std::uint32_t*> mark_roots;
    device::Kernel<std::int64_t, std::uint32_t*, std::uint32_t*> number_runs;
    device::Kernel<MaskGrid, const MaskWord*, Counts, std::uint32_t*, Counts, Counts,
                   std::uint32_t*, int, int>
        paint;
    device::Kernel<std::int64_t, const MaskWord*, Counts, Counts, std::uint64_t*>
        add_numbered_sizes;
    Sizing<> add_own_sizes;
    Sizing<int> add_sizes;
    device::Buffer<MaskWord> words;
    device::Buffer<std::uint32_t> before;  ///< the runs that start before each word
    device::Buffer<std::uint32_t> varied;  ///< whether any cell is above 1
    std::unique_ptr<RunForest> forest;
    device::Scan scan;
};

MaskLabeller::MaskLabeller(device::Device& device, std::span<const std::int64_t> shape,
                           io::Element element, const MaskRule& rule) {
    check_mask("the mask", shape, element, rule);
    const MaskPlan plan = plan_mask(shape, element, rule);
    const auto cells = static_cast<double>(plan.grid.cells);
    device::require_room(device,
                         {4 * cells, 12 * static_cast<double>(plan.grid.words),
                          RunForest::bytes(runs_of_noise(plan.grid))},
                         "labelling the mask");
    device::BuildOptions options;
    options.group_size = std::min<int>(TILE_WORDS, device.properties().largest_group);
    parts_ = std::make_unique<Parts>(device, *device.build(kernels::components_mask, options), plan,
                                     element.bytes);
}

MaskLabeller::~MaskLabeller() = default;

void MaskLabeller::label(device::Untyped cells, device::Buffer<std::uint32_t>& labels, bool blank) {
    if (static_cast<std::int64_t>(labels.size()) < parts_->plan.grid.cells) {
        throw std::logic_error("a mask has more cells than the buffer for its labels");
    }
    const std::int64_t runs = parts_->find_runs(cells);
    parts_->make_room(runs);
    parts_->link_runs(cells, runs);
    parts_->paint_runs(runs, labels, blank);
}

std::size_t MaskLabeller::count() const { return parts_->scan.total(); }

std::vector<std::uint64_t> MaskLabeller::sizes() const {
    device::Buffer<std::uint64_t> sums(parts_->device, count());
    parts_->count_cells(sums);
    return sums.read(0, sums.size());
}

}  // namespace whorl::components
