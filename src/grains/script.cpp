#include "grains/script.h"

#include <algorithm>
#include <cmath>

#include "grains/interpreter.h"
#include "grains/measure/meters.h"
#include "grains/run.h"
#include "grains/script/quantities.h"
#include "grains/setup.h"

namespace whorl::grains {
namespace {

/// After so many, a rehearsal skims the rest rather than keep the first step waiting.
constexpr std::int64_t most_rehearsed_lines = 200000;

double particles_to_pour(const World& world) {
    double count = 0;
    for (const Fix& fix : world.fixes) {
        if (const auto* pour = std::get_if<Pour>(&fix.what))
            count += static_cast<double>(pour->remaining());
    }
    return count;
}

/// All that a run looks up and checks, without its steps.
void rehearse_run(const RunOrder& order, Session& session) {
    World& world = session.world;
    begin_span(world, order);
    foresee_dynamic_groups(world);
    rules_of(session);

    world.bed.skip_run();
    session.is_ahead = true;
    session.line_is_guess = true;
    rehearse_meters(session);
    Quantities(session).thermo_row();
    for (Dump& dump : world.dumps) write_dump(dump, session);
    world.step = world.run.last;
    for (Fix& fix : world.fixes) {
        if (auto* pour = std::get_if<Pour>(&fix.what)) pour->skip_to(world.step);
    }
}

}  // namespace

bool looks_like_script(std::string_view text) {
    // Other inputs have `key = value`, or no such word with a blank after it.
    while (!text.empty()) {
        const std::string line = in_plain_ascii(take_first_line(text));
        const auto words = blank_separated(line);
        if (words.size() > 1 && is_command(words[0]) && !words[1].starts_with('=')) return true;
    }
    return false;
}

Script read_script(const Input& input, const Warn& warn) {
    Script script{input, std::make_shared<Readings>(), nullptr};
    Session session(input, Files(input.name, *input.ranks), script.readings, nullptr);
    session.open_log();
    Interpreter interpreter(session, input);
    double steps = 0;
    double particles = 0;
    while (const std::optional<RunOrder> order = interpreter.next_run()) {
        if (!session.is_ahead) particles = session.world.bed.count(GROUP_ALL);
        const double before = particles_to_pour(session.world);
        at_line(order->where, [&] { rehearse_run(*order, session); });
        particles += before - particles_to_pour(session.world);
        steps += static_cast<double>(order->steps);
        script.particle_steps += particles * static_cast<double>(order->steps);
        script.most_particles = std::max(script.most_particles, particles);
        if (interpreter.lines_taken() > most_rehearsed_lines) session.mode = Session::Mode::skim;
    }
    if (session.mode != Session::Mode::skim) {
        script.steps = static_cast<std::int64_t>(std::min(steps, 1e18));
        for (const auto& [key, value] : input.overrides) {
            const bool sets_variable = key != log_key && key != echo_key && !key.ends_with('+');
            if (sets_variable && !session.variables.was_used(key)) {
                warn(fmt::format("{}={}: the script never uses the variable {}", key, value, key));
            }
        }
    }
    script.files = std::make_shared<const FileNames>(session.files.names());
    return script;
}

double core_seconds(const Script& script) {
    constexpr double per_particle_step = 3e-8;
    const double cut =
        static_cast<double>(script.input.steps.value_or(INT64_MAX)) * script.most_particles;
    const double foreseen = script.steps ? script.particle_steps : 1e6 * script.most_particles;
    return per_particle_step * std::min(cut, foreseen);
}

}  // namespace whorl::grains
