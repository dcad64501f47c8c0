#include "analysis/finder.h"

#include <algorithm>

namespace whorl::analysis {

Criteria::Criteria(const Search& search, expr::Scope& scope,
                   std::initializer_list<const char*> weights)
    : condition(scope.truth_of(search.condition, "what is to be found")),
      weight(condition.literal(1)) {
    if (search.weight) {
        weight = scope.value_of(*search.weight, 0, "the weight")[0];
    } else if (const auto* const usual =
                   std::ranges::find_if(weights, [&](const char* name) { return scope.has(name); });
               usual != weights.end()) {
        if (const expr::Value value = scope.value_named(*usual, search.condition.place());
            value.rank() == 0)
            weight = value[0];
    }
    peak = search.peak ? scope.value_of(*search.peak, 0, "the peak")[0] : weight;
    if (search.peak) return;

    // Of the first comparison, the side that varies; of two that do, the greater.
    const expr::Graph& graph = scope.graph();
    expr::Id id = condition.id;
    while (graph[id].operation == OP_MIN || graph[id].operation == OP_MAX)
        id = graph[id].operands[0];
    if (graph[id].operation != OP_LESS && graph[id].operation != OP_AT_MOST) return;
    const auto [lesser, greater, none] = graph[id].operands;
    sense = graph[greater].level == expr::Level::varying ? 1 : -1;
    peak.id = sense > 0 ? greater : lesser;
}

}  // namespace whorl::analysis
