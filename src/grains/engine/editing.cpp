#include "grains/engine/editing.h"

#include <algorithm>
#include <utility>

#include "device/capacity.h"
#include "grains/engine/engine.h"
#include "grains/engine/modules.h"
#include "neighbors/cell_list.h"

namespace whorl::grains {
namespace {

constexpr std::string_view edited_name = "the grains of a region or a group";

Particle particle_of(const Traveller& grain) {
    const SphereTag& tag = grain.tag;
    return {.id = tag.id,
            .type = tag.type,
            .groups = tag.groups,
            .image = {tag.image[0], tag.image[1], tag.image[2]},
            .position = xyz(grain.planes[PLACE_PLANE]),
            .velocity = xyz(grain.planes[MOTION_PLANE]),
            .spin = xyz(grain.planes[SPIN_PLANE]),
            .radius = grain.planes[PLACE_PLANE].w,
            .mass = grain.planes[MOTION_PLANE].w,
            .slot = grain.slot};
}

}  // namespace

Editor::Editor(device::Device& device)
    : Editor(device, *device.build(kernels::grains_editing,
                                   neighbors::one_point_an_item(device.properties()))) {}

Editor::Editor(device::Device& device, device::Program& program)
    : find_(program, "find_grains"),
      set_groups_(program, "set_groups"),
      found_(device, 0),
      counter_(device, 1),
      changes_(device, 0) {}

Particles Editor::find(const Store& store, const Territory& bounds, Groups group) {
    for (;;) {
        counter_.write(std::array<Word, 1>{});
        find_(neighbors::groups_for(store.count), bounds, group, static_cast<Count>(store.count),
              static_cast<Word>(store.pitch), store.now, store.tags,
              static_cast<Word>(found_.size()), found_, counter_);
        const std::size_t count = counter_.read(0, 1).front();
        if (count <= found_.size()) {
            Particles particles(count);
            std::ranges::transform(found_.read(0, count), particles.begin(), particle_of);
            return particles;
        }
        device::make_room(store.device, found_, count, edited_name);
    }
}

void Editor::set_groups(Store& store, std::span<const Particle> particles) {
    std::vector<Word> changes;
    for (const Particle& particle : particles)
        changes.insert(changes.end(), {particle.slot, particle.groups});
    device::make_room(store.device, changes_, changes.size(), edited_name);
    changes_.write(changes);
    set_groups_(neighbors::groups_for(particles.size()), std::ssize(particles),
                static_cast<Word>(store.pitch), changes_, store.now, store.tags);
}

Particles Engine::read_midway(const Territory& bounds, Groups group) {
    if (!editor_) editor_.emplace(store_.device);
    renew_lists();  // Else the next reader would, and so change the slots.
    return by_id(editor_->find(store_, bounds, group));
}

void Engine::regroup(Particles particles) {
    population_ -= ranks_.sum<std::size_t>(std::ranges::count(particles, 0U, &Particle::groups));
    editor_->set_groups(store_, ranks_.deal(std::move(particles), std::mem_fn(&Particle::home)));
    if (borders_) {
        borders_->send_ghosts(store_, rules_, false);
        borders_->take_ghosts(store_);
    }
    const auto is_by_groups = [](const Exclusion& exclusion) { return exclusion.groups[0] != 0; };
    if (std::ranges::any_of(rules_.exclusions, is_by_groups)) has_unlisted_ = true;
    forget_reports();
}

}  // namespace whorl::grains
