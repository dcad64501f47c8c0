#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "core/archive.h"
#include "core/file.h"

namespace whorl::grains {

struct Session;

/// Where a meter writes, if anywhere.
class MeterFile {
public:
    enum class Mode { replace, append, overwrite };

    void keep(Archive& archive) { archive("name", name)("mode", mode)("heading", heading_); }

    void begin(std::string heading, Session& session);
    /// After what it has, or with `overwrite` in place of all but the heading.
    void write(std::string_view text, Session& session);

    std::optional<std::string> name;
    Mode mode = Mode::replace;

private:
    void put(std::string_view text, OutputFile::Mode opening, Session& session);

    std::string heading_;
    std::shared_ptr<OutputFile> open_;  ///< a resumed run opens it again
};

}  // namespace whorl::grains
