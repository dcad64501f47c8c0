#pragma once

namespace whorl::cli {

/// From now on the first SIGINT or SIGTERM is only noted, and a second one kills. SIGUSR1 is
/// always only noted. A closed pipe and a file over its size limit become failed writes.
void catch_signals();

/// The number of the signal that was noted, or 0.
int stop_signal();

}  // namespace whorl::cli
