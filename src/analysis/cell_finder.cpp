#include "analysis/cell_finder.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>
#include <tuple>

#include "io/snapshot.h"

namespace whorl::analysis {
namespace {

constexpr io::Element mask_element{io::Element::Kind::unsigned_integer, 1};

components::MaskLabeller labeller_for(const Search& search, Lens& lens) {
    if (search.link || search.link_length > 0)
        throw InputError(
            "--link and --link-length are for particles; cells join by --connectivity");
    io::Shape shape{lens.block.length(1), lens.block.length(0)};
    if (lens.space().dimensions() == 3) shape.insert(shape.begin(), lens.block.length(2));
    const components::MaskRule rule{.connectivity = search.connectivity, .binary = true};
    components::check_mask("--connectivity", shape, mask_element, rule);
    const auto cells = static_cast<double>(lens.block.size());
    device::require_room(lens.device, {cells, 4 * cells, 4 * cells}, "the labels of --find");
    return {lens.device, shape, mask_element, rule};
}

std::vector<Periods> ways_for(int connectivity, int dimensions) {
    const int most_axes = connectivity == 26 ? 3 : 1 + (connectivity >= 8 ? 1 : 0);
    std::vector<Periods> ways;
    for (int n = 0; n < 27; ++n) {
        const Periods way{n % 3 - 1, n / 3 % 3 - 1, n / 9 - 1};
        if (3 - std::ranges::count(way, 0) <= most_axes &&
            std::count(way.begin() + dimensions, way.end(), 0) == 3 - dimensions)
            ways.push_back(way);
    }
    return ways;
}

Picks picks_at(const Location& location) {
    Picks picks{static_cast<double>(location.offset) / location.bytes, {}, {}};
    std::copy(location.strides.rbegin(), location.strides.rend(), picks.steps);
    return picks;
}

/// The inverse of `ordered_bits`.
double number_with(std::uint64_t bits) {
    constexpr std::uint64_t sign = std::uint64_t{1} << 63;
    return std::bit_cast<double>(bits >= sign ? bits - sign : ~bits);
}

}  // namespace

CellFinder::CellFinder(const Search& search, Lens& lens)
    : lens_(lens),
      min_size_(search.min_size),
      criteria_(search, lens.scope(), {"density", "rho"}),
      has_weights_(criteria_.weight.id != expr::Graph::one),
      ways_(ways_for(search.connectivity, lens.space().dimensions())),
      blocks_(lens.ranks.pool(std::vector{lens.block})),
      cells_(lens.device),
      strands_(cells_.strands_in(lens.block)),
      measure_(*cells_.program, "measure_pieces"),
      count_overlaps_(*cells_.program, "count_overlaps"),
      pick_plane_(*cells_.program, "pick_plane"),
      paint_(*cells_.program, "paint_identities"),
      labeller_(labeller_for(search, lens)),
      mask_(lens.device, lens.block.size()),
      labels_(lens.device, lens.block.size()),
      identities_(lens.device, lens.block.size()),
      words_(lens.device, 0),
      pieces_(lens.device, 0),
      table_(lens.device, 0) {
    // What is kept for the peak need not be worked out again for the condition.
    // Of a norm that is its square, which an rms has too.
    is_peak_squared_ = criteria_.peak.node().operation == OP_SQRT;
    if (is_peak_squared_) criteria_.peak.id = criteria_.peak.node().operands[0];
    const expr::Scalar peak = lens.keep(criteria_.peak);
    criteria_.condition = lens.need(replaced(criteria_.condition, criteria_.peak, peak));
    criteria_.peak = peak;
    criteria_.weight = has_weights_ ? lens.keep(criteria_.weight) : peak;
    if (has_weights_) weight_bound_ = lens.bound_of(criteria_.weight);
}

std::vector<CellFinder::Weighed> CellFinder::measure(const FixedPoint& masses) {
    const Location peaks = lens_.location_of(criteria_.peak);
    cells_.clear(pieces_, count_ * PIECE_WORDS);
    measure_(groups_of(strands_), strands_, labels_, device::Untyped(*peaks.memory),
             picks_at(lens_.location_of(criteria_.weight)), has_weights_ ? masses.scale() : 0,
             picks_at(peaks), criteria_.sense, pieces_);
    const std::vector<Wide> all = pieces_.read(0, count_ * PIECE_WORDS);
    const Patch& block = lens_.block;
    std::vector<Weighed> pieces(count_);
    for (std::size_t n = 0; n < count_; ++n) {
        const Wide* words = &all[n * PIECE_WORDS];
        Piece& piece = pieces[n].piece;
        std::copy_n(words + PIECE_MASS, LIMBS, pieces[n].mass.begin());
        piece.size = static_cast<std::int64_t>(words[PIECE_SIZE]);
        piece.peak = number_with(words[PIECE_PEAK]);
        auto place = static_cast<std::int64_t>(~words[PIECE_FIRST]);
        Patch::Corner first{};
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const auto corner = static_cast<double>(block.low[axis]);
            piece.sum[axis] = static_cast<double>(words[PIECE_SUMS + axis]) +
                              (corner + 0.5) * static_cast<double>(piece.size);
            piece.low[axis] = corner + static_cast<double>(~words[PIECE_LOW + axis]);
            piece.high[axis] = corner + static_cast<double>(words[PIECE_HIGH + axis]) + 1;
            first[axis] = block.low[axis] + place % block.length(axis);
            place /= block.length(axis);
        }
        piece.first = static_cast<std::int64_t>(lens_.whole.index_of(first));
    }
    return pieces;
}

std::vector<SharedCells> CellFinder::shared_cells() {
    for (auto bits = static_cast<int>(std::bit_width(2 * std::max(count_, earlier_pairs_) + 64));;
         ++bits) {
        const std::size_t places = (std::size_t{1} << bits) + 1;
        cells_.clear(table_, places);
        count_overlaps_(groups_of(strands_), strands_, labels_, identities_, bits, table_);
        std::vector<SharedCells> table = table_.read(0, places);
        if (table.back().cells != 0) continue;
        std::erase_if(table, [](const SharedCells& place) { return place.cells == 0; });
        for (SharedCells& place : table) place.piece += before_;
        earlier_pairs_ = table.size();
        return table;
    }
}

std::vector<CellFinder::Word> CellFinder::plane_at(int axis, std::int64_t index) {
    Patch wanted = lens_.whole;
    wanted.high[axis] = (wanted.low[axis] = index) + 1;
    const Patch& block = lens_.block;
    const Patch own = common_part(wanted, block);
    std::vector<Word> labels;
    if (own.size() > 0) {
        const Strands strands = cells_.strands_in(own);
        const auto row = static_cast<double>(block.length(0));
        device::make_room(lens_.device, words_, own.size(), "a plane of labels");
        pick_plane_(groups_of(strands), strands,
                    {static_cast<double>(block.index_of(own.low)),
                     {1, row, row * static_cast<double>(block.length(1))},
                     {}},
                    labels_, words_);
        labels = words_.read(0, own.size());
        for (Word& label : labels) label += label == 0 ? 0 : before_;
    }
    return assemble(lens_.ranks, wanted, own, std::move(labels));
}

std::int64_t CellFinder::wrapped(int axis, std::int64_t place, Periods& periods) const {
    const std::int64_t length = lens_.whole.high[axis];
    periods[axis] = (place >= length ? 1 : 0) - (place < 0 ? 1 : 0);
    return periods[axis] != 0 && !lens_.traits.is_periodic[axis] ? -1
                                                                 : place - periods[axis] * length;
}

void CellFinder::link_rows(std::span<const Word> below, std::span<const Word> above, int along,
                           int way, Periods periods, Joiner& joiner) const {
    std::tuple<Word, Word, int> last{};
    for (std::int64_t n = 0; n < std::ssize(below); ++n) {
        const Word own = below[n];
        const std::int64_t place = own == 0 ? -1 : wrapped(along, n + way, periods);
        const Word other = place < 0 ? 0 : above[place];
        if (other == 0 || last == std::tuple(own, other, periods[along])) continue;
        last = {own, other, periods[along]};
        joiner.link(own - 1, other - 1, periods);
    }
}

void CellFinder::link_across(int axis, std::int64_t cut, Joiner& joiner) {
    const Patch::Corner& cells = lens_.whole.high;
    const std::vector<Word> below = plane_at(axis, (cut + cells[axis] - 1) % cells[axis]);
    const std::vector<Word> above = plane_at(axis, cut);
    if (!lens_.ranks.is_first()) return;
    const int along = axis == 0 ? 1 : 0;
    const int across = axis == 2 ? 1 : 2;
    const auto row_of = [&](std::span<const Word> plane, std::int64_t row) {
        return plane.subspan(row * cells[along], cells[along]);
    };
    for (const Periods& way : ways_) {
        Periods periods{};
        periods[axis] = cut == 0 ? 1 : 0;
        for (std::int64_t row = 0; way[axis] == 1 && row < cells[across]; ++row) {
            const std::int64_t other = wrapped(across, row + way[across], periods);
            if (other >= 0)
                link_rows(row_of(below, row), row_of(above, other), along, way[along], periods,
                          joiner);
        }
    }
}

void CellFinder::link_blocks(Joiner& joiner) {
    for (int axis = 0; axis < lens_.space().dimensions(); ++axis) {
        std::set<std::int64_t> cuts;
        for (const Patch& block : blocks_) cuts.insert(block.low[axis]);
        if (!lens_.traits.is_periodic[axis]) cuts.erase(0);
        for (const std::int64_t cut : cuts) link_across(axis, cut, joiner);
    }
}

Sighting CellFinder::look() {
    lens_.evaluator().store(criteria_.condition.id, packed_in(mask_.memory(), lens_.block, 1));
    labeller_.label(mask_, labels_);
    count_ = labeller_.count();
    before_ = static_cast<Word>(lens_.ranks.sum_before(static_cast<std::int64_t>(count_)));
    const FixedPoint masses(has_weights_ ? lens_.evaluator().number(weight_bound_.id) : 1);
    const std::vector<Weighed> weighed = joined(lens_.ranks.gather(measure(masses)));
    const std::vector<SharedCells> shared = joined(lens_.ranks.gather(shared_cells()));

    Joiner joiner(weighed.size());
    link_blocks(joiner);
    std::vector<Piece> pieces(weighed.size());
    std::ranges::transform(weighed, pieces.begin(), &Weighed::piece);
    Frame frame{.is_periodic = lens_.traits.is_periodic};
    std::ranges::copy(lens_.whole.high, frame.high.begin());
    auto [structures, numbers] = joiner.join(pieces, frame, min_size_);
    numbers_ = std::move(numbers);

    std::vector<std::array<Wide, LIMBS>> limbs(structures.size() + 1);
    for (std::size_t n = 0; n < weighed.size(); ++n)
        std::ranges::transform(limbs[numbers_[n]], weighed[n].mass, limbs[numbers_[n]].begin(),
                               std::plus());
    const Mesh& mesh = lens_.space().mesh;
    for (std::size_t n = 0; n < structures.size(); ++n) {
        Structure& structure = structures[n];
        structure.mass =
            has_weights_ ? masses.value_of(limbs[n + 1]) : static_cast<double>(structure.size);
        structure.peak *= criteria_.sense;
        if (is_peak_squared_) structure.peak = std::sqrt(structure.peak);
        for (std::size_t axis = 0; axis < mesh.size(); ++axis) {
            structure.mass *= mesh[axis].spacing;
            structure.centroid[axis] =
                mesh[axis].origin + structure.centroid[axis] * mesh[axis].spacing;
            structure.extent[axis] *= mesh[axis].spacing;
        }
    }
    Sighting sighting{lens_.space().dimensions(), std::move(structures)};
    for (const auto& [piece, identity, cells] : shared) {
        if (numbers_[piece - 1] != 0)
            sighting.overlaps.push_back({numbers_[piece - 1], identity, cells});
    }
    return sighting;
}

void CellFinder::name(std::span<const Identity> identities) {
    const std::vector<std::size_t> counts = joined(lens_.ranks.gather(std::vector{count_}));
    std::vector<std::vector<Identity>> by_rank(lens_.ranks.count());
    auto number = numbers_.begin();
    for (std::size_t rank = 0; rank < counts.size(); ++rank) {
        by_rank[rank].push_back(0);
        for (std::size_t n = 0; n < counts[rank]; ++n, ++number)
            by_rank[rank].push_back(*number == 0 ? 0 : identities[*number - 1]);
    }
    const std::vector<Identity> by_label = joined(lens_.ranks.trade(std::move(by_rank)));
    device::make_room(lens_.device, words_, by_label.size(), "the identities of structures");
    words_.write(by_label);
    paint_(groups_of(strands_), strands_, labels_, words_, identities_);
}

std::vector<double> CellFinder::read(const Slab& slab) const {
    const std::size_t plane = lens_.block.across({}).size();
    const std::vector<Word> identities = identities_.read(slab.first * plane, slab.planes * plane);
    return {identities.begin(), identities.end()};
}

void CellFinder::remember(Memento& memento) const {
    memento.fields.push_back({std::string(structure_field)});
}

void CellFinder::recall(const Recall& recall) {
    const std::vector<double> identities = recall.field(std::string(structure_field), lens_.block);
    identities_.write(std::vector<Word>(identities.begin(), identities.end()));
}

}  // namespace whorl::analysis
