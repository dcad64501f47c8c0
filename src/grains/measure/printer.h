#pragma once

#include <string>

#include "grains/measure/meter_file.h"
#include "grains/measure/readout.h"
#include "grains/measure/schedule.h"

namespace whorl::grains {

/// `fix print`
struct Printer {
    void keep(Archive& archive) { archive("text", text)("shows", shows)("file", file); }

    void rehearse(Session& session) const;
    void sample(Session& session, Groups group, const Schedule::Turn& turn);
    [[nodiscard]] static Readout readout() { return {}; }

    std::string text;
    bool shows = true;
    MeterFile file;
};

}  // namespace whorl::grains
