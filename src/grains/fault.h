#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace whorl::grains {

/// What is wrong with a command. The interpreter, which knows its line, makes an InputError of it.
class Fault : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A fault that depends on the numbers in a formula, such as a division by zero.
class BadValue : public Fault {
public:
    using Fault::Fault;
};

template <class Kind = Fault, class... Values>
[[noreturn]] void fault(fmt::format_string<Values...> format, Values&&... values) {
    throw Kind(fmt::format(format, std::forward<Values>(values)...));
}

}  // namespace whorl::grains
