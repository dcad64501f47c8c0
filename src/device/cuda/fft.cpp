#include "device/cuda/fft.h"

#include <fmt/format.h>

#include "device/cuda/library.h"

namespace whorl::device::cuda {
namespace {

/// These few are declared here, so that the build needs no header of cuFFT's. All return 0 if they
/// succeed.
struct Cufft {
    static constexpr int double_to_complex = 0x6a;

    void* library;
    Import<int (*)(int*, int, int*, int*, int, int, int*, int, int, int, int)> plan{
        library, "cufftPlanMany"};
    Import<int (*)(int, void*, void*)> execute{library, "cufftExecD2Z"};
    Import<int (*)(int)> destroy{library, "cufftDestroy"};
};

class CufftPlan final : public FftPlan {
public:
    CufftPlan(Device& device, const Cufft& cufft, int handle)
        : device_(device), cufft_(cufft), handle_(handle) {}
    CufftPlan(const CufftPlan&) = delete;
    CufftPlan& operator=(const CufftPlan&) = delete;
    ~CufftPlan() override { cufft_.destroy.function(handle_); }

    void run(Memory& values, Memory& modes) override {
        device_.finish();
        if (const int status = cufft_.execute.function(handle_, values.address(), modes.address());
            status != 0)
            throw Error("device_failed",
                        fmt::format("{} has failed with status {}", cufft_.execute.name, status));
        device_.finish_all();
    }

private:
    Device& device_;
    Cufft cufft_;
    int handle_;
};

}  // namespace

std::unique_ptr<FftPlan> plan_fft(Device& device, std::vector<int> shape) {
    device.finish();  // It also makes the device's context this thread's.
    for (const std::filesystem::path& folder : library_folders("cufft")) {
        for (const char* suffix : {".12", ".11", ".10", ""}) {
            void* library = load_library(folder / fmt::format("libcufft.so{}", suffix));
            if (library == nullptr) continue;
            const Cufft cufft{library};
            if (int handle = 0;
                cufft.plan.function(&handle, static_cast<int>(shape.size()), shape.data(), nullptr,
                                    1, 0, nullptr, 1, 0, Cufft::double_to_complex, 1) == 0)
                return std::make_unique<CufftPlan>(device, cufft, handle);
        }
    }
    return nullptr;
}

}  // namespace whorl::device::cuda
