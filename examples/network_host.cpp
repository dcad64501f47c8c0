// A host for whorl::Network: shaders read lines from memories that are slower than the network, so
// that requests back up.
//
//     network_host examples/crossbar.icnt
#include <whorl/network.h>

#include <cstdint>
#include <iostream>
#include <vector>

namespace {

constexpr int shaders = 12;
constexpr int memories = 4;
constexpr int reads_each = 200;
constexpr std::size_t request_bytes = 8;
constexpr std::size_t line_bytes = 128;
constexpr int cycles_per_line = 6;

void run(whorl::Network& network) {
    std::vector<int> issued(shaders);
    int answered = 0;
    std::int64_t waited = 0;
    while (answered < shaders * reads_each) {
        for (int shader = 0; shader < shaders; ++shader) {
            if (issued[shader] < reads_each && network.has_room(shader, request_bytes)) {
                network.push({.source = shader,
                              .destination = shaders + (shader + issued[shader]++) % memories,
                              .bytes = request_bytes,
                              .payload = static_cast<std::uint64_t>(network.cycle()),
                              .kind = whorl::PacketKind::read_request});
            }
            while (const auto reply = network.pop(shader)) {
                ++answered;
                waited += network.cycle() - static_cast<std::int64_t>(reply->payload);
            }
        }
        // A memory takes a request only when it can answer. Until then that one waits in the
        // network.
        for (int memory = shaders; memory < shaders + memories; ++memory) {
            if (network.cycle() % cycles_per_line != 0 || !network.has_room(memory, line_bytes))
                continue;
            if (const auto request = network.pop(memory)) {
                network.push({.source = memory,
                              .destination = request->source,
                              .bytes = line_bytes,
                              .payload = request->payload,
                              .kind = whorl::PacketKind::read_reply});
            }
        }
        network.advance();
    }
    std::cout << answered << " reads in " << network.cycle() << " cycles; each took "
              << waited / answered << " on average\n";
}

}  // namespace

int main(int argc, char** argv) try {
    whorl::NetworkOptions options;
    options.config = argc > 1 ? argv[1] : "examples/crossbar.icnt";
    options.shaders = shaders;
    options.memories = memories;
    whorl::Network network(options);
    run(network);
} catch (const whorl::Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
