#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <type_traits>
#include <variant>
#include <vector>

#include "core/json.h"

namespace whorl {

template <class T, template <class...> class Template>
inline constexpr bool is_a = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool is_a<Template<Arguments...>, Template> = true;

/// Copies values into a JSON object or back out of it, so that a type lists its members only once:
///
///     void keep(Archive& archive) { archive("low", low)("high", high); }
///
/// A type without that member has a function `keep(Archive&, T&)` in this namespace. The names, the
/// numbers of enumerators and the order of a variant's types are part of the checkpoints' format.
/// A value whose name is absent stays as it is, which lets a later version add members.
class Archive {
public:
    /// Such as `[&](Archive& archive) { archive("step", step); }`.
    template <class List>
    static Json write(const List& list) {
        Json object = Json::object();
        Archive archive(&object, nullptr);
        list(archive);
        return object;
    }

    /// Throws Json::exception if a value has another type.
    template <class List>
    static void read(const Json& object, const List& list) {
        Archive archive(nullptr, &object);
        list(archive);
    }

    [[nodiscard]] bool is_reading() const { return from_ != nullptr; }

    template <class T>
    Archive& operator()(const std::string& name, T& value) {
        if (to_) {
            (*to_)[name] = encoded(value);
        } else if (from_->contains(name)) {
            decode(from_->at(name), value);
        }
        return *this;
    }

private:
    Archive(Json* to, const Json* from) : to_(to), from_(from) {}

    template <class T>
    static constexpr bool is_plain =
        std::is_arithmetic_v<T> || std::is_enum_v<T> || std::is_same_v<T, std::string> ||
        std::is_same_v<T, Json> || std::is_same_v<T, std::set<std::string>>;

    template <class T>
    void visit(T& value) {
        if constexpr (requires { value.keep(*this); }) {
            value.keep(*this);
        } else if constexpr (!std::is_empty_v<T>) {
            keep(*this, value);
        }
    }

    template <class T>
    static Json encoded(T& value) {
        if constexpr (is_plain<std::remove_const_t<T>>) {
            return value;
        } else if constexpr (is_a<T, std::optional>) {
            return value ? encoded(*value) : Json();
        } else if constexpr (is_a<T, std::variant>) {
            const Json held = std::visit([](auto& one) { return encoded(one); }, value);
            return Json::array({value.index(), held});
        } else if constexpr (is_a<T, std::map>) {
            Json pairs = Json::array();
            for (auto& [key, one] : value) pairs.push_back(Json::array({key, encoded(one)}));
            return pairs;
        } else if constexpr (requires { std::begin(value); }) {
            Json list = Json::array();
            for (auto& one : value) list.push_back(encoded(one));
            return list;
        } else {
            return write([&](Archive& archive) { archive.visit(value); });
        }
    }

    template <std::size_t Index = 0, class Variant>
    static void decode_variant(const Json& json, Variant& value) {
        if (json.at(0) == Index) return decode(json.at(1), value.template emplace<Index>());
        if constexpr (Index + 1 < std::variant_size_v<Variant>) {
            decode_variant<Index + 1>(json, value);
        }
    }

    template <class T>
    static void decode(const Json& json, T& value) {
        if constexpr (is_plain<T>) {
            value = json.get<T>();
        } else if constexpr (is_a<T, std::optional>) {
            value.reset();
            if (!json.is_null()) decode(json, value.emplace(typename T::value_type{}));
        } else if constexpr (is_a<T, std::variant>) {
            decode_variant(json, value);
        } else if constexpr (is_a<T, std::map>) {
            value.clear();
            for (const Json& pair : json)
                decode(pair.at(1), value[pair.at(0).get<typename T::key_type>()]);
        } else if constexpr (requires { std::begin(value); }) {
            if constexpr (is_a<T, std::vector>) value.resize(json.size());
            for (std::size_t n = 0; n < std::size(value); ++n) decode(json.at(n), value[n]);
        } else {
            read(json, [&](Archive& archive) { archive.visit(value); });
        }
    }

    Json* to_;
    const Json* from_;
};

}  // namespace whorl
