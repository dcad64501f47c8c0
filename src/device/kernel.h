#pragma once

#include <array>
#include <memory>
#include <string_view>
#include <type_traits>

#include "device/buffer.h"
#include "device/device.h"

namespace whorl::device {

/// What the host passes for a kernel's parameter: the value itself, or a buffer for a pointer.
template <class T>
struct HostSide {
    static_assert(std::is_trivially_copyable_v<T>);
    using Type = const T&;
    static Argument argument(Type value) { return {&value, sizeof value}; }
};

template <class T>
struct HostSide<T*> {
    using Type = std::conditional_t<std::is_const_v<T>, const Buffer<std::remove_const_t<T>>&,
                                    Buffer<std::remove_const_t<T>>&>;
    static Argument argument(Type buffer) { return {buffer.memory().handle(), sizeof(void*)}; }
};

/// For a parameter `const void*`: a buffer of any type. What it is made from must outlive it.
class Untyped {
public:
    template <class T>
    Untyped(const Buffer<T>& buffer) : handle_(buffer.memory().handle()) {}
    explicit Untyped(const Memory& memory) : handle_(memory.handle()) {}
    /// Of memory that the device can reach. OpenCL takes no address.
    explicit Untyped(const void* const* address) : handle_(address) {}

    [[nodiscard]] const void* handle() const { return handle_; }

private:
    const void* handle_;
};

template <>
struct HostSide<const void*> {
    using Type = Untyped;
    static Argument argument(Type memory) { return {memory.handle(), sizeof(void*)}; }
};

/// Stands for a struct whose layout the host does not know until it runs.
using Bytes = std::span<const std::byte>;

template <>
struct HostSide<Bytes> {
    using Type = Bytes;
    static Argument argument(Type bytes) { return {bytes.data(), bytes.size()}; }
};

/// A kernel with its parameters' types, which are checked against its source when it is found.
template <class... Parameters>
class Kernel {
public:
    Kernel(Program& program, std::string_view name,
           const std::type_info& signature = typeid(void(Parameters...)))
        : launcher_(program.find(name, signature)) {}

    void operator()(int groups, typename HostSide<Parameters>::Type... values) const {
        const std::array arguments{HostSide<Parameters>::argument(values)...};
        if (groups > 0) launcher_->launch(groups, arguments);
    }

    [[nodiscard]] int resident_groups() const { return launcher_->resident_groups(); }
    [[nodiscard]] Usage usage() const { return launcher_->usage(); }

private:
    std::unique_ptr<Launcher> launcher_;
};

}  // namespace whorl::device
