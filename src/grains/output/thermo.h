#pragma once

#include <nlohmann/json_fwd.hpp>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "grains/output/number_format.h"

namespace whorl::grains {

/// What `thermo_style` and `thermo_modify` have set.
struct Thermo {
    enum class OnLoss { error, warn, ignore };

    void keep(auto& archive) {
        archive("columns", columns)("is_custom", is_custom)("is_modified", is_modified);
        archive("is_per_particle", is_per_particle)("on_loss", on_loss)("formats", formats);
    }

    std::vector<std::string> columns{"step", "temp", "epair", "emol", "etotal", "press"};
    bool is_custom = false, is_modified = false;
    std::optional<bool> is_per_particle;
    OnLoss on_loss = OnLoss::error;
    Formats formats;
};

struct ThermoValue {
    std::string name, title;
    double value = 0;
    bool is_whole = false;
};

std::string thermo_heading(std::span<const ThermoValue> row);
std::string thermo_line(std::span<const ThermoValue> row, const Formats& formats);

/// All rows of all runs. A column has NaN in the rows of a run without it.
class Series {
public:
    void add(std::span<const ThermoValue> row);
    /// The next row takes the place of the last.
    void step_back() { --rows_; }
    [[nodiscard]] nlohmann::ordered_json to_json() const;
    void keep(auto& archive) { archive("columns", columns_)("rows", rows_); }

private:
    struct Values {
        void keep(auto& archive) { archive("name", name)("is_whole", is_whole)("values", values); }

        std::string name;
        bool is_whole;
        std::vector<double> values;
    };

    std::vector<Values> columns_;
    std::size_t rows_ = 0;
};

}  // namespace whorl::grains
