#include "network/identity.h"

#include <system_error>

#include "io/seal.h"

namespace whorl::network {

Json identity_of(const Study& study) {
    Json identity{{"kind", "network"}};
    // Its number may change, but with any the thresholds no longer end the run.
    if (study.schedule.has_rates() && study.schedule.last_cycle) identity["--steps"] = "given";
    for (const auto& [key, text] : study.settings) identity[key] = text;
    for (const auto& [key, path] : study.files_of_keys) {
        identity.erase(key);
        // A pipe cannot be read again.
        if (std::error_code absent; std::filesystem::is_regular_file(path, absent))
            identity["the checksum of " + key] = io::checksum_of(path).value_or(0);
    }
    identity["the number of ports"] = study.model.wiring().ports();
    if (study.schedule.mode == Mode::trace)
        identity["the number of messages"] = study.trace.messages.size();
    return identity;
}

}  // namespace whorl::network
