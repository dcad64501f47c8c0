// What the name of a `--save` means. One with a `*` is a series, with a file for each step.
#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

namespace whorl::runner {

bool is_state(const std::filesystem::path& save);
bool is_picture(const std::filesystem::path& save);
bool is_table(const std::filesystem::path& save);
bool is_series(const std::filesystem::path& save);

std::filesystem::path at_step(std::filesystem::path pattern, std::string_view step);

/// Throws InputError.
[[noreturn]] void refuse_save(const std::filesystem::path& save, std::string_view cause);

/// Refuses a save in `out` that names no file, or one of `inputs` or `others`.
void check_target(const std::filesystem::path& out, const std::filesystem::path& save,
                  const std::vector<std::filesystem::path>& inputs,
                  const std::vector<std::filesystem::path>& others = {});

}  // namespace whorl::runner
