// Whorl under the name of another program, with that program's arguments.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "cli/arguments.h"

namespace whorl::cli {

/// The same request in Whorl's words.
struct Translation {
    std::vector<std::string> words;        ///< after `whorl run`
    std::vector<std::string> overrides{};  ///< which might pass for options there
    std::optional<std::string> screen{};   ///< a file in place of stdout, or `none`
    std::string help{};                    ///< if not empty, all that is asked for
};

/// Whether `argv[0]` is a peer's name.
bool is_peer(Arguments arguments);

/// Of a peer's arguments. Throws InputError for bad usage.
Translation translate(Arguments arguments);

/// The words of WHORL_OPTIONS, for which a peer's command line has no place.
std::vector<std::string> own_options();

/// Makes links to this program under the peers' names, or all of them. Returns their paths. Throws
/// InputError, and makes none, if a name is taken by another file.
std::vector<std::filesystem::path> make_links(const std::filesystem::path& folder,
                                              std::vector<std::string> names);

}  // namespace whorl::cli
