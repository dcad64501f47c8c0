#pragma once

#include <string>
#include <utility>

#include "device/module.h"

namespace whorl::device {

/// A module that a run has written: its own macros before a text from whorl_add_kernel_template.
/// A CPU compiles it too. Nothing checks the types of its kernels' parameters, and it must outlive
/// its programs.
class WrittenModule {
public:
    WrittenModule(const char* name, std::string source)
        : source_(std::move(source)), module_{.name = name, .written = source_} {}
    WrittenModule(const WrittenModule&) = delete;
    WrittenModule& operator=(const WrittenModule&) = delete;

    [[nodiscard]] const Module& module() const { return module_; }

private:
    std::string source_;
    Module module_;
};

}  // namespace whorl::device
