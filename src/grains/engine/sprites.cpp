#include "grains/engine/sprites.h"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <string>

#include "grains/engine/modules.h"

namespace whorl::grains {
namespace {

static_assert(sizeof(Sprite) == SPRITE_NUMBERS * sizeof(float));

struct SpriteSource {
    int plane = 0;
    int part = 0;
    std::optional<int> report{};
};

SpriteSource sprite_source(std::string_view quantity) {
    struct Named {
        std::string_view name;
        SpriteSource source;
        std::optional<std::string_view> prefix{};  ///< of a vector's components
    };
    static constexpr auto known = std::to_array<Named>({
        {"position", {PLACE_PLANE, PART_LENGTH}, ""},
        {"velocity", {MOTION_PLANE, PART_LENGTH}, "v"},
        {"angularVelocity", {SPIN_PLANE, PART_LENGTH}, "omega"},
        {"force", {PLACE_PLANE, PART_LENGTH, REPORT_FORCE_AND_VIRIAL}, "f"},
        {"torque", {PLACE_PLANE, PART_LENGTH, REPORT_TORQUE}, "tq"},
        {"", {TAG_AS_PLANE}, "i"},
        {"radius", {PLACE_PLANE, PART_W}},
        {"mass", {MOTION_PLANE, PART_W}},
        {"id", {TAG_AS_PLANE, PART_ID}},
        {"type", {TAG_AS_PLANE, PART_TYPE}},
        {"groups", {TAG_AS_PLANE, PART_GROUPS}},
    });
    for (const auto& [name, source, prefix] : known) {
        if (name == quantity) return source;
        for (int axis = 0; prefix && axis < 3; ++axis) {
            if (std::string(*prefix) + "xyz"[axis] == quantity)
                return {source.plane, axis, source.report};
        }
    }
    throw std::logic_error("grains have no " + std::string(quantity));
}

}  // namespace

SpritePicker::SpritePicker(device::Device& device)
    : SpritePicker(device, *device.build(kernels::grains_sprites, {})) {}

SpritePicker::SpritePicker(device::Device& device, device::Program& program)
    : count_sprites_(program, "count_sprites"),
      pick_sprites_(program, "pick_sprites"),
      counter_(device, 1),
      numbers_(device, 0) {}

std::optional<int> SpritePicker::report_for(std::string_view quantity) {
    return sprite_source(quantity).report;
}

Sprites SpritePicker::operator()(const Store& store, const SpriteRequest& request) {
    const SpriteSource source = sprite_source(request.quantity);
    SpriteChoice choice{.low = {request.low[0], request.low[1], request.low[2]},
                        .high = {request.high[0], request.high[1], request.high[2]},
                        .count = static_cast<unsigned>(store.count),
                        .pitch = static_cast<unsigned>(store.pitch),
                        .most = static_cast<unsigned>(std::min(request.most, store.count)),
                        .thinning_factor = thinning_factor,
                        .thinning_limit = 0,
                        .plane = source.plane,
                        .part = source.part};
    const int groups =
        std::min(pick_sprites_.resident_groups(), static_cast<int>(store.count / 2048 + 1));

    Sprites sprites;
    count_sprites_(groups, choice, store.now, store.tags, counter_);
    sprites.in_request = take_counter();
    choice.thinning_limit = thinning_limit(request.most, sprites.in_request);

    const std::size_t room = std::size_t{SPRITE_NUMBERS} * choice.most;
    if (numbers_.size() < room) numbers_ = device::Buffer<float>(store.device, room + room / 4);
    pick_sprites_(groups, choice, store.now, source.report ? store.next : store.now, store.tags,
                  counter_, numbers_);
    sprites.shown.resize(std::min(take_counter(), choice.most));
    if (const std::size_t bytes = sprites.shown.size() * sizeof(Sprite); bytes > 0)
        numbers_.memory().download({0, bytes, 1, bytes}, sprites.shown.data());
    return sprites;
}

std::uint32_t SpritePicker::take_counter() {
    const std::uint32_t count = counter_.read(0, 1).front();
    counter_.write(std::array{0U});
    return count;
}

}  // namespace whorl::grains
