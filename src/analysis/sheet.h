#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/ranks.h"
#include "core/spheres.h"
#include "device/device.h"
#include "expr/scope.h"

namespace whorl::analysis {

/// Formulas over the rows of a table on the host.
class Sheet {
public:
    using Fetch = std::function<std::vector<double>(const std::string& column)>;

    Sheet(device::Device& cpu, std::vector<std::string> columns, const Vocabulary& vocabulary,
          std::size_t rows, double time, Fetch fetch);

    /// All particles, as the first rank's rows. All ranks then ask for the same values together.
    Sheet(device::Device& cpu, const Spheres& spheres, const Vocabulary& vocabulary, double time,
          Ranks& ranks);

    [[nodiscard]] expr::Scope& scope() { return scope_; }
    [[nodiscard]] std::size_t rows() const { return rows_; }
    [[nodiscard]] const std::vector<double>& column(const std::string& name);
    [[nodiscard]] std::vector<double> values(expr::Scalar formula);

private:
    device::Device& cpu_;
    std::vector<std::string> columns_;
    std::size_t rows_;
    double time_;
    Fetch fetch_;
    expr::Graph graph_;
    expr::Scope scope_{graph_};
    std::map<std::string, std::vector<double>> fetched_;
};

}  // namespace whorl::analysis
