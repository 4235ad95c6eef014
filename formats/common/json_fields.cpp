#include "formats/common/json_fields.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "formats/common/text.h"

namespace ovenbird::json {
namespace {

std::string_view type_of(const Value& value) {
    if (value.get<bool>() != nullptr) return "true or false";
    if (value.get<double>() != nullptr) return "a number";
    if (value.get<std::string>() != nullptr) return "text";
    if (value.get<Array>() != nullptr) return "a list";
    return value.is_null() ? "null" : "an object";
}

template <class T>
Range within(Range range) {
    return {std::max<double>(range.low, std::numeric_limits<T>::lowest()),
            std::min<double>(range.high, std::numeric_limits<T>::max())};
}

}  // namespace

Fields::Fields(const Value& object, const std::filesystem::path& file, Diagnostics& diagnostics,
               std::string element)
    : object_(object), file_(file), diagnostics_(diagnostics), element_(std::move(element)) {}

bool Fields::read_object(const Value& object, const std::filesystem::path& file, Diagnostics& diagnostics,
                         const Reader& reader, std::string element) {
    const std::size_t errors_before = diagnostics.error_count();
    Fields fields(object, file, diagnostics, std::move(element));
    const Object* members = object.get<Object>();
    if (members == nullptr) {
        fields.error("json.wrong-type", fmt::format("expected an object, not {}", type_of(object)));
        return false;
    }
    reader(fields);
    for (const Member& member : *members) {
        if (std::ranges::find(fields.known_, member.key) != fields.known_.end()) continue;
        fields.report("json.unknown-key",
                      fmt::format("unknown key \"{}\"{}", member.key, suggestion(member.key, fields.known_)),
                      member.value.place);
    }
    return diagnostics.error_count() == errors_before;
}

const Value* Fields::find(std::string_view key) {
    known_.emplace_back(key);
    return object_.find(key);
}

void Fields::report(std::string code, std::string message, Place place) {
    diagnostics_.add({.code = std::move(code),
                      .message = std::move(message),
                      .file = file_,
                      .place = place,
                      .element = element_});
}

void Fields::error(std::string code, std::string message, std::string_view key) {
    const Value* value = object_.find(key);
    report(std::move(code), std::move(message), value != nullptr ? value->place : object_.place);
}

template <class T>
const T* Fields::typed(const Value* value, std::string_view key, std::string_view expected) {
    if (value == nullptr) return nullptr;
    const T* content = value->get<T>();
    if (content == nullptr) {
        report("json.wrong-type", fmt::format("\"{}\" takes {}, not {}", key, expected, type_of(*value)),
               value->place);
    }
    return content;
}

std::optional<double> Fields::number(const Value* value, std::string_view key, Range range) {
    const auto* content = typed<double>(value, key, "a number");
    if (content == nullptr) return std::nullopt;
    if (*content >= range.low && *content <= range.high) return *content;
    const bool low = *content < range.low;
    report("json.out-of-range",
           fmt::format("\"{}\" must be at {} {:.10g}, not {}", key, low ? "least" : "most",
                       low ? range.low : range.high, *content),
           value->place);
    return std::nullopt;
}

bool Fields::read(std::string_view key, bool& out) {
    const bool* flag = typed<bool>(find(key), key, "true or false");
    if (flag != nullptr) out = *flag;
    return flag != nullptr;
}

bool Fields::read(std::string_view key, std::string& out) {
    const auto* text = typed<std::string>(find(key), key, "text");
    if (text != nullptr) out = *text;
    return text != nullptr;
}

bool Fields::read(std::string_view key, std::vector<std::string>& out) {
    const auto* items = typed<Array>(find(key), key, "a list");
    if (items == nullptr) return false;
    std::vector<std::string> texts;
    for (const Value& item : *items) {
        const auto* text = typed<std::string>(&item, key, "text");
        if (text == nullptr) return false;
        texts.push_back(*text);
    }
    out = std::move(texts);
    return true;
}

bool Fields::read(std::string_view key, double& out, Range range) {
    const std::optional<double> value = number(find(key), key, range);
    if (value) out = *value;
    return value.has_value();
}

bool Fields::read(std::string_view key, float& out, Range range) {
    const std::optional<double> value = number(find(key), key, within<float>(range));
    if (value) out = static_cast<float>(*value);
    return value.has_value();
}

bool Fields::read(std::string_view key, std::uint32_t& out, Range range) {
    const std::optional<double> value = number(find(key), key, within<std::uint32_t>(range));
    if (!value) return false;
    if (*value != std::floor(*value)) {
        error("json.wrong-type", fmt::format("\"{}\" takes a whole number, not {}", key, *value), key);
        return false;
    }
    out = static_cast<std::uint32_t>(*value);
    return true;
}

bool Fields::read(std::string_view key, std::span<float> out, Range range) {
    const auto* items = typed<Array>(find(key), key, fmt::format("a list of {} numbers", out.size()));
    if (items == nullptr) return false;
    if (items->size() != out.size()) {
        error("json.wrong-type",
              fmt::format("\"{}\" takes {} numbers, not {}", key, out.size(), items->size()), key);
        return false;
    }
    const auto is_valid = [&](const Value& item) {
        return number(&item, key, within<float>(range)).has_value();
    };
    if (!std::ranges::all_of(*items, is_valid)) return false;
    std::ranges::transform(*items, out.begin(),
                           [](const Value& item) { return static_cast<float>(*item.get<double>()); });
    return true;
}

bool Fields::read(std::string_view key, Vec3& out, Range range) {
    std::array<float, 3> numbers{};
    if (!read(key, std::span<float>(numbers), range)) return false;
    out = {numbers[0], numbers[1], numbers[2]};
    return true;
}

std::optional<std::size_t> Fields::choice(std::string_view key, std::span<const std::string_view> names) {
    std::string text;
    if (!read(key, text)) return std::nullopt;
    const auto name = std::ranges::find(names, to_lower(text));
    if (name != names.end()) return static_cast<std::size_t>(name - names.begin());
    error("json.unknown-choice",
          fmt::format("\"{}\" is one of {}, not \"{}\"", key, fmt::join(names, ", "), text), key);
    return std::nullopt;
}

bool Fields::read_id(std::string& out) {
    if (!require("id", out)) return false;
    if (out.empty()) error("json.empty-id", "\"id\" must not be empty", "id");
    element_ = out;
    return !out.empty();
}

bool Fields::object(std::string_view key, const Reader& reader) {
    const Value* value = find(key);
    return typed<Object>(value, key, "an object") != nullptr &&
           read_object(*value, file_, diagnostics_, reader, element_);
}

bool Fields::each(std::string_view key, const Reader& reader) {
    const auto* items = typed<Array>(find(key), key, "a list");
    if (items == nullptr) return false;
    bool all_read = true;
    for (const Value& item : *items) all_read &= read_object(item, file_, diagnostics_, reader, element_);
    return all_read;
}

}  // namespace ovenbird::json
