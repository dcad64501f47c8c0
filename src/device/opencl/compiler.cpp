#include "device/opencl/compiler.h"

#include <CL/cl_ext.h>
#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <vector>

#include "core/error.h"
#include "device/compile.h"

namespace whorl::device::opencl {
namespace {

int ptx_target(cl_device_id device) {
    if (!has_extension(device, "cl_nv_device_attribute_query")) return 0;
    return static_cast<int>(
        10 * device_info<cl_uint>(device, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) +
        device_info<cl_uint>(device, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV));
}

/// What CUDA derives from __launch_bounds__. Each quarter of a multiprocessor shares 512 registers
/// per lane among its warps, eight at a time.
int nvidia_register_limit(const BuildOptions& options) {
    const int warps = options.groups_per_unit * ((options.group_size + 31) / 32);
    const int warps_per_quarter = std::max(1, (warps + 3) / 4);
    return std::clamp(512 / warps_per_quarter / 8 * 8, 32, 255);
}

std::string compiler_options(cl_device_id device, const BuildOptions& options) {
    std::vector<std::string> words = macro_options("WHORL_OPENCL", ptx_target(device), options);
    // Without -w, some compilers print a count of their warnings on the user's terminal.
    words.insert(words.end(), {"-cl-std=CL1.2", "-w"});
    if ((device_info<cl_device_fp_config>(device, CL_DEVICE_SINGLE_FP_CONFIG) &
         CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0) {
        words.emplace_back("-cl-fp32-correctly-rounded-divide-sqrt");
    }
    if (has_extension(device, "cl_nv_compiler_options")) {
        words.push_back(fmt::format("-cl-nv-maxrregcount={}", nvidia_register_limit(options)));
    }
    return command_line(words);
}

/// Nothing if the driver refuses the binary, as it may after an update that kept its version.
ProgramHandle from_binary(cl_context context, cl_device_id device, const std::string& binary,
                          const std::string& options) {
    const std::size_t size = binary.size();
    const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
    cl_int status = CL_SUCCESS;
    ProgramHandle program(
        clCreateProgramWithBinary(context, 1, &device, &size, &bytes, nullptr, &status));
    if (status != CL_SUCCESS) return nullptr;
    status = clBuildProgram(program.get(), 1, &device, options.c_str(), nullptr, nullptr);
    return status == CL_SUCCESS ? std::move(program) : nullptr;
}

ProgramHandle from_source(cl_context context, cl_device_id device, const Module& module,
                          const std::string& options) {
    const char* text = module.source().data();
    const std::size_t size = module.source().size();
    ProgramHandle program(
        create("clCreateProgramWithSource", clCreateProgramWithSource, context, 1, &text, &size));
    const cl_int status =
        clBuildProgram(program.get(), 1, &device, options.c_str(), nullptr, nullptr);
    if (status == CL_BUILD_PROGRAM_FAILURE) {
        const auto log =
            query<std::string>(clGetProgramBuildInfo, program.get(), device, CL_PROGRAM_BUILD_LOG);
        throw Error("compile_failed",
                    fmt::format("OpenCL cannot compile {}:\n{}", module.name, log));
    }
    check(status, "clBuildProgram");
    return program;
}

std::string binary_of(cl_program program) {
    std::string binary(query<std::size_t>(clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES),
                       '\0');
    char* bytes = binary.data();
    check(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof bytes, &bytes, nullptr),
          "clGetProgramInfo");
    return binary;
}

}  // namespace

ProgramHandle compile(cl_context context, cl_device_id device, const Module& module,
                      const BuildOptions& options) {
    const std::string words = compiler_options(device, options);
    // PoCL has a cache of its own. To give out a binary it would compile every kernel a second
    // time.
    if (platform_info(device, CL_PLATFORM_NAME) == "Portable Computing Language") {
        return from_source(context, device, module, words);
    }
    const CacheEntry entry{module.source(), words, device_info<std::string>(device, CL_DEVICE_NAME),
                           device_info<std::string>(device, CL_DRIVER_VERSION),
                           platform_info(device, CL_PLATFORM_VERSION)};
    if (const auto binary = entry.load()) {
        if (auto program = from_binary(context, device, *binary, words)) return program;
    }
    ProgramHandle program = from_source(context, device, module, words);
    entry.store(binary_of(program.get()));
    return program;
}

}  // namespace whorl::device::opencl
