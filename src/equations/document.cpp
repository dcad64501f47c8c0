#include "equations/document.h"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "core/error.h"
#include "core/text.h"

namespace whorl::equations {
namespace {

using expr::Place;
using expr::refuse;

constexpr int deepest_item = 8;

// NOLINTBEGIN(misc-no-recursion): no deeper than `deepest_item`
/// Makes items of what toml++ has read from a source's text, from `start` on.
class Converter {
public:
    Converter(std::shared_ptr<const expr::Source> source, std::size_t start)
        : source_(std::move(source)) {
        const std::string& text = source_->text;
        lines_.emplace_back();
        for (std::size_t at = start; at < text.size(); ++at) {
            if (expr::begins_character(text[at])) lines_.back().push_back(at);
            if (text[at] == '\n') lines_.emplace_back();
        }
        lines_.back().push_back(text.size());
    }

    [[nodiscard]] Place place_of(const toml::source_region& region) const {
        return {source_, offset_of(region.begin),
                std::max(offset_of(region.begin), offset_of(region.end))};
    }

    [[nodiscard]] Item item_of(const toml::node& node, int depth) const {
        Item item{.place = place_of(node.source())};
        item.key_place = item.place;
        if (depth > deepest_item) refuse(item.place, "tables and lists are nested too deeply here");
        if (const toml::table* table = node.as_table()) {
            for (const auto& [key, value] : *table) {
                Item& entry = item.items.emplace_back(item_of(value, depth + 1));
                entry.key = key.str();
                entry.key_place = place_of(key.source());
            }
            std::ranges::sort(item.items, {},
                              [](const Item& entry) { return entry.key_place.begin; });
        } else if (const toml::array* list = node.as_array()) {
            item.kind = Item::Kind::list;
            for (const toml::node& value : *list) item.items.push_back(item_of(value, depth + 1));
        } else if (const auto* text = node.as_string()) {
            item.kind = Item::Kind::text;
            item.text = text->get();
            const std::string_view written = item.place.text();
            const std::size_t quotes =
                written.starts_with(R"(""")") || written.starts_with("'''") ? 3 : 1;
            item.place.begin += std::min(quotes, written.size() / 2);
            item.place.end -= std::min(quotes, written.size() / 2);
        } else if (node.is_number()) {
            item.kind = Item::Kind::number;
            item.number = node.is_integer() ? static_cast<double>(node.as_integer()->get())
                                            : node.as_floating_point()->get();
        } else {
            refuse(item.place, "a case has only numbers, texts in quotes, lists and tables");
        }
        return item;
    }

private:
    /// Lines and columns count from 1, and the columns are characters.
    [[nodiscard]] std::size_t offset_of(const toml::source_position& position) const {
        const auto& line = lines_[std::clamp<std::size_t>(position.line, 1, lines_.size()) - 1];
        return line[std::clamp<std::size_t>(position.column, 1, line.size()) - 1];
    }

    std::shared_ptr<const expr::Source> source_;
    std::vector<std::vector<std::size_t>> lines_;
};

void flatten(const Item& item, const std::string& path, Json& flat) {
    if (item.kind == Item::Kind::number) flat[path] = item.number;
    if (item.kind == Item::Kind::text) {
        std::string text = item.text;
        std::erase_if(text, [](unsigned char c) { return c <= ' '; });
        flat[path] = text;
    }
    for (std::size_t n = 0; n < item.items.size(); ++n) {
        const Item& inner = item.items[n];
        flatten(inner,
                item.kind == Item::Kind::list ? fmt::format("{}[{}]", path, n)
                                              : path + (path.empty() ? "" : ".") + inner.key,
                flat);
    }
}
// NOLINTEND(misc-no-recursion)

/// Without what editors leave, and TOML forbids: lone carriage returns, no-break spaces and a last
/// Ctrl-Z.
std::string plain(std::string_view saved) {
    if (saved.ends_with('\x1A')) saved.remove_suffix(1);
    std::string text;
    while (!saved.empty()) text.append(take_first_line(saved)).push_back('\n');
    for (std::size_t at = 0; (at = text.find("\u00A0", at)) != std::string::npos; ++at)
        text.erase(at, 1)[at] = ' ';
    return text;
}

/// `place` is the value's in KEY=VALUE.
Item value_of_override(const Place& place) {
    std::string text(place.text());
    // The other inputs, and so Python, spell a list in braces.
    if (text.starts_with('{') && text.find('=') == std::string::npos && text != "{}") {
        std::ranges::replace(text, '{', '[');
        std::ranges::replace(text, '}', ']');
    }
    try {
        const toml::table table = toml::parse("v=" + text);
        if (table.size() == 1)
            return Converter(place.source, place.begin - 2).item_of(*table.get("v"), 0);
    } catch (const toml::parse_error&) {  // NOLINT(bugprone-empty-catch): so it is a formula
    }
    return {.kind = Item::Kind::text, .place = place, .text = text};
}

}  // namespace

const std::vector<Item>& Item::entries() const {
    if (kind != Kind::table)
        refuse(place, fmt::format("{0} must be a table: [{0}], or {0} = {{ ... }}", key));
    return items;
}

const Item* Item::find(std::string_view name) const {
    const auto found = std::ranges::find(entries(), name, &Item::key);
    return found == items.end() ? nullptr : &*found;
}

const Item& Item::require(std::string_view name, std::string_view example) const {
    if (const Item* found = find(name)) return *found;
    const std::string message = fmt::format("{} needs {}, such as {} = {}",
                                            key.empty() ? "a case" : key, name, name, example);
    if (key.empty()) throw InputError(located({place.source->name}, message));
    refuse(key_place, message);
}

const std::vector<Item>& Item::entries_of(std::string_view name) const {
    static const std::vector<Item> none;
    const Item* table = find(name);
    return table ? table->entries() : none;
}

void Item::allow_only(const std::vector<std::string_view>& names) const {
    for (const Item& entry : entries()) {
        if (std::ranges::count(names, entry.key) > 0) continue;
        refuse(entry.key_place,
               fmt::format("{} has no such key{}; it may have {}", key.empty() ? "this case" : key,
                           suggestion(entry.key, names), alternatives(names)));
    }
}

// NOLINTNEXTLINE(misc-no-recursion)
expr::Formula Item::formula() const {
    if (kind == Kind::number) return expr::Formula::of_number(number, place);
    if (kind == Kind::text) return expr::parse(text, place);
    if (kind == Kind::table) {
        refuse(key_place,
               "this must be a number, a formula in quotes, or a list of them, and is a table");
    }
    std::vector<expr::Formula> parts;
    parts.reserve(items.size());
    for (const Item& item : items) parts.push_back(item.formula());
    return expr::Formula::of_list(parts, place);
}

// NOLINTNEXTLINE(misc-no-recursion)
std::string Item::spelt() const {
    if (kind != Kind::list) return kind == Kind::number ? fmt::to_string(number) : text;
    std::string list;
    // An item may end in a comment.
    for (const Item& item : items)
        list += fmt::format("{}{}\n", list.empty() ? '[' : ',', item.spelt());
    return list + ']';
}

std::size_t Item::choice(std::initializer_list<std::string_view> words,
                         std::string_view otherwise) const {
    const auto* const found = std::ranges::find(words, text);
    if (found != words.end()) return found - words.begin();
    refuse(place, fmt::format("this must be {}{}{}{}", alternatives(words), suggestion(text, words),
                              otherwise.empty() ? "" : ", or a table such as ", otherwise));
}

Item read_document(const std::string& name, const std::string& saved) {
    if (saved.size() > largest_case_bytes)
        throw InputError(
            located({name}, fmt::format("a case may have {} bytes", largest_case_bytes)));
    const std::string text = plain(saved);
    const Converter converter(std::make_shared<expr::Source>(expr::Source{name, text}), 0);
    try {
        return converter.item_of(toml::parse(text), 0);
    } catch (const toml::parse_error& error) {
        const std::string_view cause = error.description();
        if (cause.find("utf-8") != std::string_view::npos)
            throw InputError(
                located({name}, "TOML must be UTF-8, also in its comments; save the file so"));
        const bool is_repeat = cause.find("redefine") != std::string_view::npos;
        refuse(converter.place_of(error.source()),
               fmt::format(
                   "this is not TOML ({}){}", cause,
                   is_repeat
                       ? ""
                       : R"(; a line is key = value, and a formula stands in "straight quotes")"));
    }
}

void apply_override(Item& document, const Override& change) {
    const Place whole = Place::of_argument("command line", change.key + "=" + change.value);
    const Place key_place{whole.source, 0, change.key.size()};
    const std::vector<std::string_view> path = split(change.key, '.');
    if (std::ssize(path) > deepest_item) refuse(key_place, "this key has too many parts");
    if (whole.end > largest_case_bytes) refuse(key_place, "this value is too long");
    Item* item = &document;
    for (const std::string_view key : path) {
        if (item->kind != Item::Kind::table)
            refuse(key_place, item->key + " is no table; give all of its value");
        const auto found = std::ranges::find(item->items, key, &Item::key);
        item = found != item->items.end()
                   ? &*found
                   : &item->items.emplace_back(
                         Item{Item::Kind::table, std::string(key), key_place, key_place});
    }
    *item = value_of_override({whole.source, key_place.end + 1, whole.end});
    item->key = path.back();
    item->key_place = key_place;
}

Json flattened(const Item& document) {
    Json flat = Json::object();
    flatten(document, "", flat);
    return flat;
}

}  // namespace whorl::equations
