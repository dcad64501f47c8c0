#include "live/frames.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <vector>

#include "view/colour_map.h"
#include "view/link_plan.h"
#include "view/scale.h"

namespace whorl::live {
namespace {

using Json = nlohmann::ordered_json;

static_assert(std::endian::native == std::endian::little);

constexpr std::int64_t most_pixels = 2048;  ///< along one side
constexpr std::int64_t most_sprites = 500'000;

Json channels_of(io::Rgb colour) { return {colour.red, colour.green, colour.blue}; }

Json table_of(const view::ColourMap& map) {
    constexpr int last = 254;  // even, so that the middle of a map is in the table
    Json table = Json::array();
    for (int n = 0; n <= last; ++n) table.push_back(channels_of(map(1.0 * n / last)));
    return table;
}

/// The range and the map that a picture of these values would have.
template <class Values, class ValueOf>
Json colour_scale(const Values& values, const ValueOf& value_of, const Field& field) {
    if (field.name == structure_field) return {{"map", "structures"}};
    // Several extremes at once, since each comparison would wait for the last.
    constexpr std::size_t ways = 8;
    std::array<float, ways> low{};
    std::array<float, ways> high{};
    low.fill(INFINITY);
    high.fill(-INFINITY);
    for (std::size_t first = 0; first < values.size(); first += ways) {
        for (std::size_t way = 0; way < ways; ++way) {
            const float value = value_of(values[std::min(first + way, values.size() - 1)]);
            if (!std::isfinite(value)) continue;
            low[way] = std::min(low[way], value);
            high[way] = std::max(high[way], value);
        }
    }
    const std::array<double, 2> ends{std::ranges::min(low), std::ranges::max(high)};
    view::Reach reach;
    reach.cover(ends);
    const view::Scale scale = view::Scale::covering(reach, field.is_signed);
    return {{"low", scale.low()},
            {"high", scale.high()},
            {"map", scale.is_centred_on_zero() ? "diverging" : "sequential"}};
}

Field chosen_field(const Watchable& simulation, const Request& request) {
    const std::vector<Field> fields = simulation.fields();
    return fields.at(request.integer("field", 0, 0, std::ssize(fields) - 1));
}

/// At most `pixels` of the points between two shares of an axis. They are multiples of their
/// stride, so that the picture does not shimmer as it is moved.
Comb comb_across(std::int64_t points, double from, double to, std::int64_t pixels) {
    const auto point_at = [&](double share) {
        return std::min(static_cast<std::int64_t>(share * static_cast<double>(points)), points - 1);
    };
    const std::int64_t first = std::max<std::int64_t>(point_at(from) - 1, 0);
    const std::int64_t last = std::min(point_at(to) + 1, points - 1);
    std::int64_t stride = (last - first) / pixels + 1;
    while (last / stride - first / stride >= pixels) ++stride;
    return {first / stride * stride, stride, last / stride - first / stride + 1};
}

/// A line is shown as a strip.
Mesh shown_mesh(const Watchable& simulation) {
    Mesh mesh = simulation.mesh();
    if (mesh.size() == 1)
        mesh.push_back({1, 0, static_cast<double>(mesh[0].cells) * mesh[0].spacing / 8});
    return mesh;
}

std::string grid_frame(Watchable& simulation, const Request& request, Json& header) {
    const Mesh mesh = shown_mesh(simulation);
    const Field field = chosen_field(simulation, request);
    const auto points = [&](std::int64_t axis) {
        return mesh[axis].cells + (field.centering == Centering::node ? 1 : 0);
    };
    Sampling sampling;
    const std::int64_t normal = mesh.size() == 3 ? request.integer("normal", 2, 0, 2) : 2;
    if (mesh.size() == 3)
        sampling[normal].first =
            request.integer("plane", points(normal) / 2, 0, points(normal) - 1);

    Json axes = Json::array();
    const auto add_axis = [&](std::int64_t axis, const char* low, const char* high,
                              const char* pixels) {
        const double from = request.real(low, 0, 0, 1);
        const Comb comb = comb_across(points(axis), from, request.real(high, 1, from, 1),
                                      request.integer(pixels, 1024, 1, most_pixels));
        sampling[axis] = comb;
        axes.push_back({{"axis", axis},
                        {"first", comb.first},
                        {"stride", comb.stride},
                        {"count", comb.count}});
    };
    add_axis(normal == 0 ? 1 : 0, "left", "right", "width");
    add_axis(normal == 2 ? 1 : 2, "bottom", "top", "height");

    const std::vector<float> values = simulation.sample(field, sampling);
    header["picture"] = {{"field", field.name},
                         {"axes", axes},
                         {"onNodes", field.centering == Centering::node},
                         {"normal", normal},
                         {"plane", sampling[normal].first},
                         {"scale", colour_scale(values, std::identity{}, field)}};
    return encode_frame(header, std::as_bytes(std::span(values)));
}

/// Five floats for each, as in a Sprite.
std::string spheres_frame(Watchable& simulation, const Request& request, Json& header) {
    const Field field = chosen_field(simulation, request);
    SpriteRequest wanted{
        .quantity = field.name,
        .most = static_cast<std::size_t>(request.integer("most", 100'000, 1, most_sprites))};
    constexpr double far = 1e30;  // within a float's range
    for (std::size_t axis = 0; axis < 3; ++axis) {
        wanted.low[axis] = request.real(fmt::format("low{}", axis), -far, -far, far);
        wanted.high[axis] = request.real(fmt::format("high{}", axis), far, -far, far);
    }
    const Sprites sprites = simulation.sprites(wanted);
    header["picture"] = {{"field", field.name},
                         {"inRequest", sprites.in_request},
                         {"dimensions", sprites.dimensions},
                         {"low", sprites.low},
                         {"high", sprites.high}};
    if (field.name != own_colour) {
        header["picture"]["scale"] =
            colour_scale(sprites.shown, std::mem_fn(&Sprite::value), field);
    }
    return encode_frame(header, std::as_bytes(std::span(sprites.shown)));
}

/// Ten floats for each: two ends, the thickness, the load or NaN if the link is dead, its router,
/// its port, its target, and 1 if that is a node.
std::string links_frame(const LinkLoads& loads, Json& header) {
    const view::LinkPlan plan = view::plan_links(loads);
    std::vector<float> numbers;
    double greatest = 0;
    for (const auto& [link, from, to, thickness] : plan.strokes) {
        greatest = std::max(greatest, link.load);
        for (const double number :
             {from.x, from.y, to.x, to.y, thickness, link.is_dead ? double{NAN} : link.load,
              1.0 * link.router, 1.0 * link.port, 1.0 * link.target, link.leads_to_node ? 1.0 : 0})
            numbers.push_back(static_cast<float>(number));
    }
    Json planes = Json::array();
    for (const auto& [box, name] : plan.planes)
        planes.push_back({{"name", name}, {"box", {box.left, box.top, box.width, box.height}}});
    header["picture"] = {
        {"field", "flits per cycle"},
        {"width", plan.width},
        {"height", plan.height},
        {"planes", planes},
        {"cycles", loads.cycles},
        {"scale", {{"low", 0}, {"high", greatest > 0 ? greatest : 1}, {"map", "sequential"}}}};
    return encode_frame(header, std::as_bytes(std::span(numbers)));
}

}  // namespace

Json describe_scene(const Watchable& simulation) {
    Json scene{{"kind", simulation.has_spheres() ? "spheres" : "grid"},
               {"fields", Json::array()},
               {"mesh", Json::array()}};
    if (simulation.link_loads()) scene["kind"] = "links";
    for (const Field& field : simulation.fields()) scene["fields"].push_back(field.name);
    for (const auto& [cells, origin, spacing] : shown_mesh(simulation))
        scene["mesh"].push_back({{"cells", cells}, {"origin", origin}, {"spacing", spacing}});
    scene["maps"] = {{"sequential", table_of(view::ColourMap::sequential())},
                     {"diverging", table_of(view::ColourMap::diverging())}};
    for (int number = 0; number <= view::structure_colours; ++number)
        scene["maps"]["structures"].push_back(channels_of(view::structure_colour(number)));
    scene["notANumber"] = channels_of(view::ColourMap::sequential()(NAN));
    return scene;
}

std::string encode_frame(const Json& header, std::span<const std::byte> floats) {
    std::string text = json_text(header);
    text.append((sizeof(float) - text.size() % sizeof(float)) % sizeof(float), ' ');
    const auto length = std::bit_cast<std::array<char, 4>>(static_cast<std::uint32_t>(text.size()));
    std::string frame;
    frame.reserve(length.size() + text.size() + floats.size());
    frame.append(length.data(), length.size()).append(text);
    return std::move(frame.append(reinterpret_cast<const char*>(floats.data()), floats.size()));
}

std::string make_frame(Watchable& simulation, const Request& request, Json header) {
    if (const auto loads = simulation.link_loads()) return links_frame(*loads, header);
    if (simulation.has_spheres()) return spheres_frame(simulation, request, header);
    return grid_frame(simulation, request, header);
}

}  // namespace whorl::live
