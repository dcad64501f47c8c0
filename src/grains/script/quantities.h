#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "grains/measure/sources.h"
#include "grains/script/session.h"

namespace whorl::grains {

/// What the names in formulas and in thermo output stand for, at one moment.
class Quantities final : public Scope {
public:
    explicit Quantities(Session& session) : session_(session), step_(session.world.step) {}
    /// For a fix, whose numbers are needed before the step is reached. It refuses all that depends
    /// on the particles.
    Quantities(Session& session, std::int64_t step)
        : session_(session), step_(step), is_foreseen_(true) {}
    Quantities(const Quantities&) = delete;
    Quantities& operator=(const Quantities&) = delete;

    [[nodiscard]] Session& session() const { return session_; }
    [[nodiscard]] Sources& sources() { return sources_; }

    /// If a guess leads to a BadValue, the result is 1.
    double evaluate(const Formula& formula);
    double of_variable(const std::string& name);
    /// For `${name}`.
    std::string text_of(const std::string& name);
    /// `v_name` or a reference. It must not outlive this object.
    Gauge gauge(const std::string& name);
    /// Likewise, or an attribute.
    Column column(const std::string& name);
    std::vector<ThermoValue> thermo_row();

    double value(const std::string& name) override;
    double element(const std::string& name, std::span<const double> indices) override;
    double call(const std::string& name, std::span<const double> arguments) override;
    double of_group(const std::string& name, std::span<const std::string> words) override;

private:
    double of_reference(const std::string& name, std::span<const double> indices);
    [[nodiscard]] Particle particle_with(double id);
    double value_for_all(const std::string& name);
    double sum_over_group(const std::string& name, std::span<const std::string> words);
    double random_number(const std::string& name, std::span<const double> arguments);
    void refuse_if_foreseen(std::string_view name) const;
    template <class Find>
    double once_for_all(const std::string& key, const Find& find);

    Session& session_;
    Sources sources_{*this};
    std::int64_t step_;
    bool is_foreseen_ = false;
    const Particle* particle_ = nullptr;
    std::map<std::string, double> for_all_particles_;
    std::size_t depth_ = 0, lookups_ = 0;
};

/// Of the present step.
void write_dump(Dump& dump, Session& session);

/// With the session's variables.
std::string substituted(std::string_view text, Session& session);

}  // namespace whorl::grains
