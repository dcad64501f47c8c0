#include "run/show.h"

#include <fmt/format.h>

#include <algorithm>
#include <new>
#include <optional>

#include "core/error.h"
#include "core/file.h"
#include "core/json.h"
#include "core/stopwatch.h"
#include "io/animation.h"
#include "run/loop.h"
#include "run/memory.h"
#include "run/picture_options.h"
#include "run/prepared_run.h"
#include "run/replay.h"
#include "run/save_names.h"
#include "run/saved_series.h"
#include "view/state.h"

namespace whorl::runner {
namespace {

namespace fs = std::filesystem;

/// `final.h5` gives `final.png`, and `state_0.h5` with `state_50.h5` gives `state.png`.
fs::path default_picture(const SavedSeries& series) {
    std::string stem = series.entries().front().path.stem();
    if (series.size() > 1) stem.erase(stem.find_last_not_of("0123456789_-. ") + 1);
    std::erase(stem, '*');
    return (stem.empty() ? "film" : stem) + ".png";
}

/// The pictures of a series, which share their size and their colours.
class Album {
public:
    /// Checks the options, and looks through all the files. Writes nothing.
    Album(const SavedSeries& series, const ShowOptions& options)
        : series_(series), options_(options), saves_(options.run.saves) {
        const io::Snapshot first = series.open(0);
        style_ = style_of(options.run, first.mesh, first.fields);
        if (saves_.empty()) saves_.push_back(default_picture(series));
        for (const fs::path& save : saves_) {
            if (!is_picture(save))
                refuse_save(save, "unknown suffix; use .png, for an animation too");
            check_target(options.run.out, save, series.paths());
        }
        for (std::size_t number = 0; number < series.size(); ++number) {
            view::frame_state(open(number, "reading"), style_, framing_);
        }
        check_logarithms();
    }

    /// Returns the names of the files.
    [[nodiscard]] std::vector<std::string> write() const {
        std::vector<std::string> written;
        for (const fs::path& save : saves_) {
            const fs::path pattern = options_.run.out / save;
            make_folder(pattern.parent_path());
            if (series_.size() > 1 && !is_series(pattern)) {
                io::write_animation(pattern, series_.size(), options_.frames_per_second,
                                    [this](std::size_t number) { return draw(number); });
                written.push_back(pattern.lexically_normal());
                continue;
            }
            for (std::size_t number = 0; number < series_.size(); ++number) {
                const fs::path path =
                    at_step(pattern, std::to_string(series_.entries()[number].step));
                io::write_png(path, draw(number));
                written.push_back(path.lexically_normal());
            }
        }
        return written;
    }

    [[nodiscard]] const std::string& field() const { return style_.field.name; }
    [[nodiscard]] const view::Reach& values() const { return framing_.values; }

private:
    [[nodiscard]] io::Snapshot open(std::size_t number, std::string_view activity) const {
        if (options_.run.stop()) {
            throw Error("stopped", series_.entries()[number].path.string() + ": stopped here");
        }
        options_.progress(fmt::format("{} {} of {}", activity, number + 1, series_.size()));
        return series_.open(number);
    }

    [[nodiscard]] io::Image draw(std::size_t number) const {
        return view::draw_state(open(number, "drawing"), style_, framing_);
    }

    void check_logarithms() const {
        if (!style_.is_logarithmic) return;
        if (values().high <= 0) {
            throw InputError(fmt::format("--log: {} has no value above 0 to show", field()));
        }
        if (values().low <= 0) {
            options_.run.warn(fmt::format(
                "--log: {} goes down to {:.5g}; what is not above 0 gets the lowest colour",
                field(), values().low));
        }
    }

    const SavedSeries& series_;
    const ShowOptions& options_;
    std::vector<fs::path> saves_;
    view::Style style_;
    view::Framing framing_;
};

/// Returns when a page or the caller ends it.
void play(const SavedSeries& series, const ShowOptions& options, const Stopwatch& elapsed) {
    RunOptions run = without_saves(options.run);
    run.view_stays = true;
    Input input;
    input.name = series.entries().front().path;
    if (series.size() > 1) input.name += " to " + series.entries().back().path.filename().string();
    const auto replay = make_replay(series, options.run.field, options.frames_per_second);
    const RunResult result = drive(*replay, input, run, elapsed);
    if (result.status == "bad_input") throw InputError(result.error);
    if (!result.error.empty()) throw Error(result.status, result.error);
}

/// The page has its own controls for all but the field that it begins with.
void check_page_options(const SavedSeries& series, RunOptions options) {
    const io::Snapshot first = series.open(0);
    style_of(options, first.mesh, first.fields);
    options.field.clear();
    check_pictures_are_saved(options);
}

ShowReport show_series(const SavedSeries& series, const ShowOptions& options,
                       const Stopwatch& elapsed) {
    std::optional<Album> album;
    if (options.run.view && options.run.saves.empty()) {
        check_page_options(series, options.run);
    } else {
        album.emplace(series, options);
    }
    const double setup = elapsed.seconds();
    const std::vector<std::string> written = album ? album->write() : std::vector<std::string>{};
    if (options.run.view) play(series, options, elapsed);
    const double total = elapsed.seconds();

    Json object{{"status", "ok"}, {"device", "cpu"}};
    object["seconds"] = {{"setup", setup}, {"loop", total - setup}, {"total", total}};
    object["series"] = series.table();
    object["pictures"] = written;
    if (album) {
        object["field"] = album->field();
        // Infinities, where there is no finite value, become null.
        object["min"] = album->values().low;
        object["max"] = album->values().high;
    }
    std::string text;
    for (const std::string& name : written) text += name + '\n';
    return {text, to_text(object)};
}

}  // namespace

ShowReport show(const ShowOptions& options) try {
    const Stopwatch elapsed;
    check_options(options.run);
    if (options.frames_per_second > io::most_frames_per_second) {
        throw InputError(fmt::format("--fps {}: browsers play at most {}",
                                     options.frames_per_second, io::most_frames_per_second));
    }
    const SavedSeries series(options.files);
    return show_series(series, options, elapsed);
} catch (const std::bad_alloc&) {
    throw out_of_memory();
}

}  // namespace whorl::runner
