#pragma once

#include <memory>

#include "core/resumable.h"

namespace whorl {

/// A simulation that is another one, but for what it overrides.
class Wrapper : public Simulation, public Resumable {
public:
    [[nodiscard]] Mesh mesh() const override { return inner->mesh(); }
    [[nodiscard]] Patch block() const override { return inner->block(); }
    [[nodiscard]] Traits traits() const override { return inner->traits(); }
    [[nodiscard]] std::vector<Field> fields() const override { return inner->fields(); }
    std::vector<double> read(const Field& field, const Slab& slab) override {
        return inner->read(field, slab);
    }
    std::vector<float> sample(const Field& field, const Sampling& sampling) override {
        return inner->sample(field, sampling);
    }
    Location locate(const Field& field) override { return inner->locate(field); }
    [[nodiscard]] std::optional<LinkLoads> link_loads() const override {
        return inner->link_loads();
    }
    [[nodiscard]] bool has_spheres() const override { return inner->has_spheres(); }
    Spheres spheres() override { return inner->spheres(); }
    Sprites sprites(const SpriteRequest& request) override { return inner->sprites(request); }
    [[nodiscard]] double watched_step_seconds() const override {
        return inner->watched_step_seconds();
    }
    [[nodiscard]] Progress progress() const override { return inner->progress(); }
    [[nodiscard]] Workload workload() const override { return inner->workload(); }
    [[nodiscard]] Json results() const override { return inner->results(); }
    [[nodiscard]] std::vector<std::filesystem::path> named_files(
        const std::filesystem::path& folder) const override {
        return inner->named_files(folder);
    }

    void load(const std::filesystem::path& initial) override { inner->load(initial); }
    void configure(const Configuration& chosen) override { inner->configure(chosen); }
    void start(const Outlets& outlets) override { inner->start(outlets); }
    void advance(std::int64_t steps) override { inner->advance(steps); }
    void dump_if_due() override { inner->dump_if_due(); }
    void wind_up() override { inner->wind_up(); }
    void settle() override { inner->settle(); }
    std::string finish() override { return inner->finish(); }

    Editable* editable() override { return inner->editable(); }
    Resumable* resumable() override { return inner->resumable() ? this : nullptr; }
    [[nodiscard]] Json identity() const override { return inner->resumable()->identity(); }
    Memento remember() override { return inner->resumable()->remember(); }
    void suspend() override { inner->resumable()->suspend(); }
    void resume(const Recall& recall, const Outlets& outlets) override {
        inner->resumable()->resume(recall, outlets);
    }

protected:
    std::unique_ptr<Simulation> inner;
};

}  // namespace whorl
