// A simulated network for a program that makes its own traffic, such as a simulator of processors.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "whorl/error.h"

namespace whorl {

/// Chooses the virtual channels, by keys such as `read_request_begin_vc`. `any` may use them all.
enum class PacketKind : std::uint8_t { any, read_request, write_request, read_reply, write_reply };

/// Travels as one packet. Members will be added, so set them by name.
struct Message {
    int source = 0;
    int destination = 0;
    std::size_t bytes = 0;
    std::uint64_t payload = 0;          ///< the caller's own, such as an index or an address
    PacketKind kind = PacketKind::any;  ///< counts only in a network with `memories`
};

/// Members will be added, so set them by name.
struct NetworkOptions {
    std::filesystem::path config;        ///< BookSim's, or an `.icnt` file
    std::vector<std::string> overrides;  ///< each `KEY=VALUE`

    /// As in GPGPU-Sim: the devices are the shaders and then the memories, which send on the second
    /// subnet. If both are 0, each node is a device.
    int shaders = 0;
    int memories = 0;

    /// Takes one line, without a newline.
    std::function<void(std::string_view)> warn = [](std::string_view) {};
};

/// For one thread at a time. A bad configuration or argument throws InputError, and changes
/// nothing.
class Network {
public:
    explicit Network(const NetworkOptions& options);
    Network(Network&& other) noexcept;
    Network& operator=(Network&& other) noexcept;
    ~Network();

    [[nodiscard]] int devices() const;
    /// How often `advance` has been called.
    [[nodiscard]] std::int64_t cycle() const;

    /// Whether a device's input buffer can take so many bytes now. Throws if it never could.
    [[nodiscard]] bool has_room(int source, std::size_t bytes) const;
    /// There must be room.
    void push(const Message& message);
    /// One cycle. Throws Error `deadlock`, with the channels that wait for each other.
    void advance();
    /// A message that has arrived whole. Until it is taken it fills a buffer, and holds others up.
    std::optional<Message> pop(int destination);
    /// A message that dead links or routers have kept from arriving.
    std::optional<Message> pop_lost();
    /// Whether some message is under way, or has arrived and not been taken.
    [[nodiscard]] bool busy() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace whorl
