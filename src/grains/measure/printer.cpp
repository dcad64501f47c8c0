#include "grains/measure/printer.h"

#include "grains/script/quantities.h"

namespace whorl::grains {

void Printer::rehearse(Session& session) const { substituted(text, session); }

void Printer::sample(Session& session, Groups /*group*/, const Schedule::Turn& /*turn*/) {
    const std::string line = substituted(text, session) + '\n';
    if (shows) session.files.print(line);
    file.write(line, session);
}

}  // namespace whorl::grains
