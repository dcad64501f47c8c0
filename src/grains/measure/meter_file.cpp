#include "grains/measure/meter_file.h"

#include <utility>

#include "grains/script/session.h"

namespace whorl::grains {

void MeterFile::begin(std::string heading, Session& session) {
    const bool overwrites = mode == Mode::overwrite;
    heading_ = std::move(heading);
    put(overwrites ? "" : heading_,
        mode == Mode::append ? OutputFile::Mode::append : OutputFile::Mode::replace, session);
}

void MeterFile::write(std::string_view text, Session& session) {
    put(text, OutputFile::Mode::append, session);
}

void MeterFile::put(std::string_view text, OutputFile::Mode opening, Session& session) {
    if (!name) return;
    if (!open_) {
        const std::filesystem::path path = session.files.to_write(*name);
        if (path.empty()) return;
        if (mode == Mode::overwrite) {
            return write_together(session.world.bed.ranks(), path, [&](OutputFile& file) {
                file.write(heading_);
                file.write(text);
            });
        }
        open_ = std::make_shared<OutputFile>(session.files.open(path, opening));
    }
    open_->write(text);
    open_->flush();
}

}  // namespace whorl::grains
