#include "device/opencl/api.h"

#include <fmt/format.h>

#include "core/error.h"

namespace whorl::device::opencl {
namespace {

/// OpenCL has no function for this. These are the statuses that Whorl's calls can give.
std::string status_name(cl_int status) {
#define NAME(constant) \
    case constant: return #constant
    switch (status) {
        NAME(CL_DEVICE_NOT_FOUND);
        NAME(CL_DEVICE_NOT_AVAILABLE);
        NAME(CL_COMPILER_NOT_AVAILABLE);
        NAME(CL_MEM_OBJECT_ALLOCATION_FAILURE);
        NAME(CL_OUT_OF_RESOURCES);
        NAME(CL_OUT_OF_HOST_MEMORY);
        NAME(CL_PROFILING_INFO_NOT_AVAILABLE);
        NAME(CL_BUILD_PROGRAM_FAILURE);
        NAME(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
        NAME(CL_DEVICE_PARTITION_FAILED);
        NAME(CL_INVALID_VALUE);
        NAME(CL_INVALID_PLATFORM);
        NAME(CL_INVALID_DEVICE);
        NAME(CL_INVALID_CONTEXT);
        NAME(CL_INVALID_QUEUE_PROPERTIES);
        NAME(CL_INVALID_COMMAND_QUEUE);
        NAME(CL_INVALID_MEM_OBJECT);
        NAME(CL_INVALID_BINARY);
        NAME(CL_INVALID_BUILD_OPTIONS);
        NAME(CL_INVALID_PROGRAM);
        NAME(CL_INVALID_PROGRAM_EXECUTABLE);
        NAME(CL_INVALID_KERNEL_NAME);
        NAME(CL_INVALID_KERNEL_DEFINITION);
        NAME(CL_INVALID_KERNEL);
        NAME(CL_INVALID_ARG_INDEX);
        NAME(CL_INVALID_ARG_VALUE);
        NAME(CL_INVALID_ARG_SIZE);
        NAME(CL_INVALID_KERNEL_ARGS);
        NAME(CL_INVALID_WORK_GROUP_SIZE);
        NAME(CL_INVALID_WORK_ITEM_SIZE);
        NAME(CL_INVALID_EVENT);
        NAME(CL_INVALID_OPERATION);
        NAME(CL_INVALID_BUFFER_SIZE);
        NAME(CL_INVALID_GLOBAL_WORK_SIZE);
        NAME(CL_INVALID_DEVICE_PARTITION_COUNT);
        default: return fmt::format("OpenCL error {}", status);
    }
#undef NAME
}

}  // namespace

void fail(cl_int status, std::string_view what) {
    const bool no_memory = status == CL_MEM_OBJECT_ALLOCATION_FAILURE ||
                           status == CL_OUT_OF_HOST_MEMORY || status == CL_INVALID_BUFFER_SIZE;
    throw Error(no_memory ? "no_memory" : "device_failed",
                fmt::format("{}: {}", what, status_name(status)));
}

std::string platform_info(cl_device_id device, cl_platform_info which) {
    auto* platform = device_info<cl_platform_id>(device, CL_DEVICE_PLATFORM);
    return query<std::string>(clGetPlatformInfo, platform, which);
}

bool has_extension(cl_device_id device, std::string_view name) {
    const auto all = fmt::format(" {} ", device_info<std::string>(device, CL_DEVICE_EXTENSIONS));
    return all.find(fmt::format(" {} ", name)) != std::string::npos;
}

}  // namespace whorl::device::opencl
