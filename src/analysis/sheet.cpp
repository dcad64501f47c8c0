#include "analysis/sheet.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "expr/evaluator.h"

namespace whorl::analysis {
namespace {

std::vector<std::string> columns_in(const Spheres& spheres) {
    std::vector<std::string> columns;
    for (const Spheres::Record& record : spheres.records)
        columns.insert(columns.end(), record.columns.begin(), record.columns.end());
    return columns;
}

Vocabulary with_records(Vocabulary vocabulary, const Spheres& spheres) {
    for (const Spheres::Record& record : spheres.records) {
        const std::string list = fmt::to_string(fmt::join(record.columns, ", "));
        vocabulary.formulas[record.name] =
            record.columns.size() == 1 ? list : fmt::format("[{}]", list);
    }
    return vocabulary;
}

std::size_t gathered_rows(const Spheres& spheres, Ranks& ranks) {
    const std::size_t all = ranks.sum(spheres.count);
    return ranks.is_first() ? all : 0;
}

}  // namespace

Sheet::Sheet(device::Device& cpu, std::vector<std::string> columns, const Vocabulary& vocabulary,
             std::size_t rows, double time, Fetch fetch)
    : cpu_(cpu), columns_(std::move(columns)), rows_(rows), time_(time), fetch_(std::move(fetch)) {
    scope_.set_rows(static_cast<std::int64_t>(rows));
    scope_.provide(vocabulary);
    for (int n = 0; n < std::ssize(columns_); ++n)
        scope_.provide(columns_[n], expr::Scalar{&graph_, graph_.entry(n, VALUE)});
}

Sheet::Sheet(device::Device& cpu, const Spheres& spheres, const Vocabulary& vocabulary, double time,
             Ranks& ranks)
    : Sheet(cpu, columns_in(spheres), with_records(vocabulary, spheres),
            gathered_rows(spheres, ranks), time, [&spheres, &ranks](const std::string& name) {
                const auto value = quantity_of(spheres, name);
                std::vector<double> own(spheres.count);
                for (std::size_t row = 0; row < own.size(); ++row) own[row] = value(row);
                return joined(ranks.gather(std::move(own)));
            }) {}

const std::vector<double>& Sheet::column(const std::string& name) {
    if (!fetched_.contains(name)) fetched_[name] = fetch_(name);
    return fetched_[name];
}

std::vector<double> Sheet::values(expr::Scalar formula) {
    std::vector<int> read;
    for (const expr::Id id : graph_.all_behind({formula.id})) {
        if (graph_[id].reads_field()) read.push_back(graph_[id].index);
    }
    device::Buffer<double> table(cpu_, rows_ * read.size());
    std::vector<Location> locations(columns_.size());
    for (std::size_t n = 0; n < read.size(); ++n) {
        table.write(column(columns_[read[n]]), n * rows_);
        locations[read[n]] = {
            .memory = &table.memory(), .offset = n * rows_ * sizeof(double), .strides = {1}};
    }
    if (rows_ == 0) return {};
    const Mesh line{{static_cast<std::int64_t>(rows_)}};
    expr::Evaluator evaluator(cpu_, graph_, {line}, whole_of(line), Ranks::alone());
    evaluator.look_at(locations, time_);
    evaluator.reduce({&formula.id, 1});
    return evaluator.values(formula.id, evaluator.all_cells());
}

}  // namespace whorl::analysis
