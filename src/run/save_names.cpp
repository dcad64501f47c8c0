#include "run/save_names.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <system_error>

#include "core/error.h"
#include "core/text.h"
#include "io/xdmf.h"

namespace whorl::runner {
namespace {

namespace fs = std::filesystem;

/// Whether `pattern` names `file`, or if that exists, does so at any step.
bool would_overwrite(const fs::path& pattern, const fs::path& file) {
    std::error_code absent;
    if (pattern.lexically_normal() == file.lexically_normal()) return true;
    const fs::path target = fs::canonical(file, absent);
    if (absent) return false;
    const std::string name = target.filename();
    const std::string wanted = pattern.filename();
    std::string step;
    if (is_series(pattern) && name.size() >= wanted.size()) {
        step = name.substr(wanted.find('*'), name.size() - wanted.size() + 1);
        if (!parse_integer(step)) return false;
    }
    return fs::equivalent(fs::weakly_canonical(at_step(pattern, step), absent), target, absent);
}

}  // namespace

bool is_state(const fs::path& save) { return lower_case(save.extension().native()) == ".h5"; }
bool is_picture(const fs::path& save) { return lower_case(save.extension().native()) == ".png"; }
bool is_table(const fs::path& save) { return lower_case(save.extension().native()) == ".csv"; }

bool is_series(const fs::path& save) {
    return save.filename().native().find('*') != std::string::npos;
}

fs::path at_step(fs::path pattern, std::string_view step) {
    if (!is_series(pattern)) return pattern;
    std::string name = pattern.filename();
    return pattern.replace_filename(name.replace(name.find('*'), 1, step));
}

void refuse_save(const fs::path& save, std::string_view cause) {
    throw InputError(fmt::format("--save {}: {}", save.string(), cause));
}

void check_target(const fs::path& out, const fs::path& save, const std::vector<fs::path>& inputs,
                  const std::vector<fs::path>& others) {
    if (std::ranges::count(save.native(), '*') > (is_series(save) ? 1 : 0)) {
        refuse_save(save, "* may stand once, in the file's own name");
    }
    const fs::path pattern = out / save;
    if (std::error_code absent; fs::is_directory(pattern, absent))
        refuse_save(save, "this is a folder");
    const auto protect = [&](const fs::path& file, std::string_view role) {
        if (would_overwrite(pattern, file) ||
            (is_state(save) && would_overwrite(io::xdmf_path(pattern), file))) {
            refuse_save(save, fmt::format("this would overwrite {}{}", role, file.string()));
        }
    };
    for (const fs::path& input : inputs) protect(input, "the input ");
    for (const fs::path& other : others) protect(other, "");
}

}  // namespace whorl::runner
