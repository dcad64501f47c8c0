#include "whorl/network.h"

#include <new>

#include "network/host.h"
#include "run/input.h"
#include "run/memory.h"

namespace whorl {
namespace {

network::Config read_network_config(const NetworkOptions& options) {
    RunOptions as_run;
    as_run.input = options.config;
    as_run.overrides = options.overrides;
    return {runner::read_input(as_run), options.warn};
}

}  // namespace

struct Network::State {
    explicit State(const NetworkOptions& options) : host(read_network_config(options), options) {}

    network::Host host;
};

Network::Network(const NetworkOptions& options) try : state_(std::make_unique<State>(options)) {
} catch (const std::bad_alloc&) {
    throw runner::out_of_memory();
}

Network::Network(Network&& other) noexcept = default;
Network& Network::operator=(Network&& other) noexcept = default;
Network::~Network() = default;

int Network::devices() const { return state_->host.devices(); }
std::int64_t Network::cycle() const { return state_->host.cycle(); }
bool Network::has_room(int source, std::size_t bytes) const {
    return state_->host.has_room(source, bytes);
}
void Network::push(const Message& message) { state_->host.push(message); }
void Network::advance() { state_->host.advance(); }
std::optional<Message> Network::pop(int destination) { return state_->host.pop(destination); }
std::optional<Message> Network::pop_lost() { return state_->host.pop_lost(); }
bool Network::busy() const { return state_->host.is_busy(); }

}  // namespace whorl
