#include "device/opencl/program.h"

#include <fmt/format.h>

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "device/contract.h"
#include "device/opencl/compiler.h"

namespace whorl::device::opencl {
namespace {

struct Shape {
    int group_size;
    int resident_groups;
};

/// OpenCL keeps a program alive for as long as one of its kernels is.
class ClLauncher final : public Launcher {
public:
    ClLauncher(cl_program program, const std::string& name, Shape shape, Queue& queue)
        : kernel_(create(name.c_str(), clCreateKernel, program, name.c_str())),
          name_(name),
          shape_(shape),
          queue_(queue) {}

    void launch(int groups, std::span<const Argument> arguments) override {
        if (generation_ != queue_.generation()) {
            generation_ = queue_.generation();
            for (std::string& bytes : bound_) bytes.clear();
        }
        for (cl_uint index = 0; index < arguments.size(); ++index) bind(index, arguments[index]);
        const cl_int status = queue_.launch(kernel_.get(), groups, shape_.group_size);
        if (status != CL_SUCCESS) fail(status, fmt::format("launching {}", name_));
    }

    [[nodiscard]] int resident_groups() const override { return shape_.resident_groups; }

    [[nodiscard]] Usage usage() const override {
        Usage usage;
        usage.spilled_bytes = static_cast<int>(query<cl_ulong>(
            clGetKernelWorkGroupInfo, kernel_.get(), queue_.device(), CL_KERNEL_PRIVATE_MEM_SIZE));
        return usage;
    }

private:
    /// A kernel remembers its arguments, and most do not change from one launch to the next.
    void bind(cl_uint index, const Argument& argument) {
        const std::string_view bytes(static_cast<const char*>(argument.value), argument.size);
        if (bound_.at(index) == bytes) return;
        const cl_int status = clSetKernelArg(kernel_.get(), index, argument.size, argument.value);
        if (status != CL_SUCCESS) fail(status, fmt::format("argument {} of {}", index, name_));
        bound_[index] = bytes;
    }

    Owned<cl_kernel, clReleaseKernel> kernel_;
    std::string name_;
    Shape shape_;
    Queue& queue_;
    std::array<std::string, most_parameters> bound_;
    std::uint64_t generation_ = 0;
};

class ClProgram final : public Program {
public:
    ClProgram(const Module& module, const BuildOptions& options, Shape shape, Queue& queue)
        : module_(module),
          program_(compile(queue.context(), queue.device(), module, options)),
          shape_(shape),
          queue_(queue) {}

    std::unique_ptr<Launcher> find(std::string_view name,
                                   const std::type_info& signature) override {
        check_signature(module_, name, signature);
        return std::make_unique<ClLauncher>(program_.get(), std::string(name), shape_, queue_);
    }

private:
    const Module& module_;
    ProgramHandle program_;
    Shape shape_;
    Queue& queue_;
};

}  // namespace

std::shared_ptr<Program> build_program(const Module& module, const BuildOptions& options,
                                       Queue& queue) {
    // OpenCL cannot be asked for the occupancy, so the wish stands for it.
    const auto units = device_info<cl_uint>(queue.device(), CL_DEVICE_MAX_COMPUTE_UNITS);
    const Shape shape{options.group_size, static_cast<int>(units) * options.groups_per_unit};
    return std::make_shared<ClProgram>(module, options, shape, queue);
}

}  // namespace whorl::device::opencl
