#pragma once

#include <sys/types.h>

#include <string>
#include <string_view>

namespace whorl::cli {

/// Opens a page in the user's browser. Every user of a machine can read a command line, so the
/// browser is given a private file that leads on to the address. The file goes with this object.
class Browser {
public:
    Browser() = default;
    Browser(const Browser&) = delete;
    Browser& operator=(const Browser&) = delete;
    ~Browser();

    /// Does nothing without a display, and nothing if it fails: the address has been printed.
    void open(std::string_view address);

private:
    std::string file_;
    pid_t opener_ = 0;
};

}  // namespace whorl::cli
