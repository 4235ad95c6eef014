#include "formats/common/json.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "formats/common/json_parse.h"
#include "formats/common/text.h"

namespace ovenbird::json {

Value::Value() = default;
Value::Value(bool flag) : data_(flag) {}
Value::Value(double number) : data_(number) {}
Value::Value(float number) : data_(parse_number(fmt::format("{}", number)).value_or(number)) {}
Value::Value(std::string text) : data_(std::move(text)) {}
Value::Value(std::string_view text) : data_(std::string(text)) {}
Value::Value(const char* text) : data_(std::string(text)) {}
Value::Value(Vec3 point) : data_(Array{point.x, point.y, point.z}) {}
Value::Value(Array items) : data_(std::move(items)) {}
Value::Value(Object members) : data_(std::move(members)) {}
Value::Value(const Value& other) = default;
Value::Value(Value&& other) noexcept = default;
Value& Value::operator=(const Value& other) = default;
Value& Value::operator=(Value&& other) noexcept = default;
Value::~Value() = default;

bool Value::operator==(const Value& other) const {
    return data_ == other.data_;
}

const Value* Value::find(std::string_view key) const {
    const Object* members = get<Object>();
    if (members == nullptr) return nullptr;
    const auto member = std::ranges::find(*members, key, &Member::key);
    return member == members->end() ? nullptr : &member->value;
}

Value& Value::set(std::string_view key, Value value) {
    Object* members = get<Object>();
    if (members == nullptr) members = &data_.emplace<Object>();
    const auto member = std::ranges::find(*members, key, &Member::key);
    if (member == members->end()) {
        members->push_back({std::string(key), std::move(value)});
    } else {
        member->value = std::move(value);
    }
    return *this;
}

namespace {

bool holds_objects(const Array& items) {
    return std::ranges::any_of(items, [](const Value& item) { return item.get<Object>() != nullptr; });
}

/// Lists of elements get a line each, so that edits to different elements merge; so does what holds one.
bool needs_lines(const Value& value) {
    if (const Array* items = value.get<Array>()) return holds_objects(*items);
    const Object* members = value.get<Object>();
    return members != nullptr &&
           std::ranges::any_of(*members, [](const Member& member) { return needs_lines(member.value); });
}

enum class Layout : std::uint8_t { line, lines, as_needed };

void append(std::string& out, const Value& value, Layout layout, std::size_t depth);

template <class Items, class AppendItem>
void append_list(std::string& out, std::string_view brackets, const Items& items, bool lines,
                 std::size_t depth, AppendItem append_item) {
    out += brackets.front();
    for (const auto& item : items) {
        const bool first = &item == items.data();
        if (!first) out += lines ? "," : ", ";
        if (lines) out.append("\n").append(2 * (depth + 1), ' ');
        append_item(item);
    }
    if (lines && !items.empty()) out.append("\n").append(2 * depth, ' ');
    out += brackets.back();
}

void append(std::string& out, const Value& value, Layout layout, std::size_t depth) {
    const bool lines = layout == Layout::lines || (layout == Layout::as_needed && needs_lines(value));
    const Layout inner = lines ? Layout::as_needed : Layout::line;
    if (const Array* items = value.get<Array>()) {
        append_list(out, "[]", *items, lines, depth,
                    [&](const Value& item) { append(out, item, inner, depth + 1); });
    } else if (const Object* members = value.get<Object>()) {
        append_list(out, "{}", *members, lines, depth, [&](const Member& member) {
            out.append(quote(member.key)).append(": ");
            // A top-level list of paths or names also takes a line for each.
            const Array* list = member.value.get<Array>();
            const bool names = layout == Layout::lines && list != nullptr && !list->empty() &&
                               list->front().get<std::string>() != nullptr;
            append(out, member.value, names ? Layout::lines : inner, depth + 1);
        });
    } else if (const std::string* text = value.get<std::string>()) {
        out += quote(*text);
    } else if (const bool* flag = value.get<bool>()) {
        out += *flag ? "true" : "false";
    } else if (const double* number = value.get<double>(); number != nullptr && std::isfinite(*number)) {
        out += fmt::format("{}", *number == 0 ? 0.0 : *number);  // Never "-0".
    } else {
        out += "null";
    }
}

}  // namespace

std::string write(const Value& value) {
    std::string out;
    append(out, value, Layout::lines, 0);
    return out + '\n';
}

std::string write_line(const Value& value) {
    std::string out;
    append(out, value, Layout::line, 0);
    return out;
}

}  // namespace ovenbird::json
