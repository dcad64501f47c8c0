#include "run/gathering.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

namespace whorl::runner {
namespace {

/// Far more than a picture has pixels.
constexpr std::int64_t most_drawn_cells = 4096;  ///< along an axis
constexpr std::int64_t most_drawn_spheres = 4'000'000;

std::int64_t rounded_up(std::int64_t count, std::int64_t unit) {
    return std::max<std::int64_t>(count + unit - 1, 0) / unit;
}

/// The first rank gets the points of a sampling of the whole mesh.
std::vector<float> sample_all(Simulation& simulation, const Field& field, const Sampling& sampling,
                              Ranks& ranks) {
    const Patch points = points_of(simulation.block(), field.centering, simulation.mesh());
    Patch wanted;
    Patch own;
    Sampling local;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const Comb& comb = sampling[axis];
        wanted.high[axis] = comb.count;
        own.low[axis] = rounded_up(points.low[axis] - comb.first, comb.stride);
        own.high[axis] =
            std::min(rounded_up(points.high[axis] - comb.first, comb.stride), comb.count);
        local[axis] = {comb.at(own.low[axis]) - points.low[axis], comb.stride, own.length(axis)};
    }
    return assemble(ranks, wanted, own,
                    own.size() > 0 ? simulation.sample(field, local) : std::vector<float>());
}

/// With every digit, so that the picture is that of one process.
std::vector<double> slice_of_all(Simulation& simulation, const Field& field, const io::Slice& slice,
                                 Ranks& ranks) {
    const Mesh mesh = simulation.mesh();
    Patch wanted = points_of(whole_of(mesh), field.centering, mesh);
    wanted.low[slice.axis] = slice.index;
    wanted.high[slice.axis] = slice.index + 1;
    const Patch points = points_of(simulation.block(), field.centering, mesh);
    const Patch own = common_part(points, wanted);
    const io::Slice local{slice.axis, slice.index - points.low[slice.axis]};
    return assemble(ranks, wanted, own,
                    own.size() > 0 ? io::read_slice(own_state(simulation), field, local)
                                   : std::vector<double>());
}

void gather_plane(io::Snapshot& state, Simulation& simulation, const view::Style& style,
                  Ranks& ranks) {
    Mesh& mesh = state.mesh = simulation.mesh();
    if (mesh.size() == 2)
        state.thinning = rounded_up(std::max(mesh[0].cells, mesh[1].cells), most_drawn_cells);
    std::vector<double> values;
    if (state.thinning == 1) {
        values = slice_of_all(simulation, style.field,
                              style.slice.value_or(io::Slice{2, middle_plane(mesh).first}), ranks);
    } else {
        Sampling sampling;
        for (std::size_t n = 0; n < 2; ++n) {
            const std::int64_t stride = std::min(state.thinning, mesh[n].cells);
            const std::int64_t cells = mesh[n].cells / stride;
            mesh[n].spacing *= static_cast<double>(mesh[n].cells) / static_cast<double>(cells);
            mesh[n].cells = cells;
            sampling[n] = {0, stride, cells + (style.field.centering == Centering::node ? 1 : 0)};
        }
        const std::vector<float> sampled = sample_all(simulation, style.field, sampling, ranks);
        values.assign(sampled.begin(), sampled.end());
    }
    const auto plane = [values = std::move(values)](const Field&, const auto&) { return values; };
    state.read = plane;
    state.cut = plane;
}

void gather_spheres(io::Snapshot& state, const view::Style& style, Ranks& ranks) {
    using Row = std::array<double, 5>;
    Spheres& spheres = *state.spheres;
    state.thinning =
        rounded_up(ranks.sum(static_cast<std::int64_t>(spheres.count)) + 1, most_drawn_spheres);
    const Spheres::Record position = spheres.record("position");
    const auto radius = quantity_of(spheres, "radius");
    const auto value = quantity_of(spheres, style.field.name);
    std::vector<Row> own;
    for (std::size_t row = 0; row < spheres.count; row += state.thinning) {
        own.push_back({0, 0, 0, radius(row), value(row)});
        for (std::size_t axis = 0; axis < position.columns.size(); ++axis)
            own.back()[axis] = position.at(row, axis);
    }

    const auto rows = std::make_shared<std::vector<Row>>(joined(ranks.gather(std::move(own))));
    const auto from = [&rows](std::size_t first) {
        return
            [rows, first](std::size_t row, std::size_t part) { return (*rows)[row][first + part]; };
    };
    spheres.count = rows->size();
    spheres.records = {{"position", position.columns, from(0)},
                       {"radius", {"radius"}, from(3)},
                       {style.field.name, {style.field.name}, from(4)}};
}

}  // namespace

io::Snapshot own_state(Simulation& simulation) {
    const Progress now = simulation.progress();
    io::Snapshot state{.mesh = mesh_of(simulation.block(), simulation.mesh()),
                       .fields = simulation.fields(),
                       .read = std::bind_front(&Simulation::read, &simulation),
                       .step = now.step,
                       .time = now.time,
                       .dt = now.dt,
                       .traits = simulation.traits()};
    if (simulation.has_spheres()) state.spheres = simulation.spheres();
    return state;
}

io::Snapshot state_for_picture(Simulation& simulation, const view::Style& style, Ranks& ranks) {
    io::Snapshot state = own_state(simulation);
    if (ranks.is_alone()) return state;
    if (state.spheres) {
        gather_spheres(state, style, ranks);
    } else {
        gather_plane(state, simulation, style, ranks);
    }
    return state;
}

struct Gathered::Order {
    enum class Kind { release, save, sample, sprites };

    Kind kind = Kind::release;
    std::size_t field = 0;
    Sampling sampling{};
    std::array<double, 3> low{}, high{};
    std::size_t most = 0;
};

Gathered::Order Gathered::announce(const Order& order) { return ranks_.broadcast(order); }

std::size_t Gathered::index_of(const std::string& field) const {
    const std::vector<Field> all = fields();
    return std::ranges::find(all, field, &Field::name) - all.begin();
}

void Gathered::serve() {
    for (;;) {
        const Order order = announce({});
        if (order.kind == Order::Kind::release) return;
        if (order.kind == Order::Kind::save) save_();
        if (order.kind == Order::Kind::sample) gather_sample(order);
        if (order.kind == Order::Kind::sprites) gather_sprites(order);
    }
}

void Gathered::release() { announce({}); }

void Gathered::save() {
    announce({.kind = Order::Kind::save});
    save_();
}

std::vector<float> Gathered::sample(const Field& field, const Sampling& sampling) {
    return gather_sample(announce({Order::Kind::sample, index_of(field.name), sampling}));
}

Sprites Gathered::sprites(const SpriteRequest& request) {
    return gather_sprites(announce({Order::Kind::sprites, index_of(request.quantity), Sampling{},
                                    request.low, request.high, request.most}));
}

std::vector<float> Gathered::gather_sample(const Order& order) {
    return sample_all(simulation_, fields().at(order.field), order.sampling, ranks_);
}

Sprites Gathered::gather_sprites(const Order& order) {
    const std::size_t share = std::max<std::size_t>(order.most / ranks_.count(), 1);
    Sprites own =
        simulation_.sprites({fields().at(order.field).name, order.low, order.high, share});
    own.in_request = ranks_.sum(own.in_request);
    own.shown = joined(ranks_.gather(std::move(own.shown)));
    return own;
}

}  // namespace whorl::runner
