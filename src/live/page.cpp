#include "live/page.h"

#include <algorithm>
#include <array>

namespace whorl::embedded {
std::string_view page_index_html(), page_style_css(), page_main_js(), page_stage_js(),
    page_grid_js(), page_spheres_js(), page_links_js(), page_colours_js(), page_plots_js(),
    page_numbers_js();
}

namespace whorl::live {

std::optional<Response> page_file(std::string_view name) {
    struct File {
        std::string_view name;
        std::string_view (*content)();
        const char* type = "text/javascript; charset=utf-8";
    };
    static constexpr auto files = std::to_array<File>({
        {"", embedded::page_index_html, "text/html; charset=utf-8"},
        {"style.css", embedded::page_style_css, "text/css; charset=utf-8"},
        {"main.js", embedded::page_main_js},
        {"stage.js", embedded::page_stage_js},
        {"grid.js", embedded::page_grid_js},
        {"spheres.js", embedded::page_spheres_js},
        {"links.js", embedded::page_links_js},
        {"colours.js", embedded::page_colours_js},
        {"plots.js", embedded::page_plots_js},
        {"numbers.js", embedded::page_numbers_js},
    });
    const auto* file = std::ranges::find(files, name, &File::name);
    if (file == files.end()) return std::nullopt;
    return Response{Status::ok, std::string(file->content()), file->type};
}

}  // namespace whorl::live
