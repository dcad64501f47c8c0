#include "network/engine/credits.h"

namespace whorl::network {

Credits::Credits(const RouterSettings& settings, const std::vector<int>& round_trips,
                 const Cycle& now)
    : vcs_(settings.vcs),
      words_((vcs_ + 63) / 64),
      depth_(settings.buffers.depth),
      waits_for_tail_credit_(settings.buffers.waits_for_tail_credit),
      used_(round_trips.size() * vcs_),
      owned_(round_trips.size() * words_),
      tail_is_sent_(waits_for_tail_credit_ ? owned_.size() : 0) {
    if (settings.buffers.policy != BufferSettings::Policy::separate) {
        shared_ = std::make_unique<SharedBuffers>(settings.buffers, round_trips, now);
    }
}

double Credits::bytes_per_port(const RouterSettings& settings) {
    const bool shares = settings.buffers.policy != BufferSettings::Policy::separate;
    return 2.0 * sizeof(std::uint64_t) +
           settings.vcs * (sizeof(std::uint16_t) + (shares ? SharedBuffers::bytes_per_vc() : 0));
}

}  // namespace whorl::network
