// The values that commands name for measuring.
#include <algorithm>

#include "grains/measure/commands.h"
#include "grains/measure/reference.h"

namespace whorl::grains {

std::optional<std::string> accept_input(Arguments& arguments) {
    const std::string_view word = arguments.peek();
    if (!is_variable(word) && !is_reference(word)) return std::nullopt;
    const std::string input = arguments.word("a value");
    if (is_reference(input)) Reference::from(input);
    return input;
}

std::string parse_input(Arguments& arguments, Words names) {
    if (const auto input = accept_input(arguments)) return *input;
    std::vector<std::string_view> all{"c_ID", "f_ID", "v_name"};
    all.insert(all.end(), names.begin(), names.end());
    return std::string(all[arguments.choice("value", all)]);
}

std::vector<std::string> parse_inputs(Arguments& arguments, Words names,
                                      std::initializer_list<std::string_view> endings) {
    std::vector<std::string> inputs;
    do {
        inputs.push_back(parse_input(arguments, names));
    } while (!arguments.is_done() && std::ranges::count(endings, arguments.peek()) == 0);
    return inputs;
}

void check_variables(std::span<const std::string> inputs, Session& session) {
    for (const std::string& input : inputs) {
        if (is_variable(input)) static_cast<void>(session.variables.at(input.substr(2)));
    }
}

}  // namespace whorl::grains
