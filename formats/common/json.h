// JSON values that remember their place in the file, one strict parser and one canonical writer.
#pragma once

#include <ovenbird/vec.h>

#include <concepts>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "formats/common/diagnostic.h"

namespace ovenbird::json {

inline constexpr std::size_t kMaxDepth = 128;
inline constexpr std::size_t kMaxBytes = std::size_t{256} << 20;

class Value;
struct Member;
using Array = std::vector<Value>;
using Object = std::vector<Member>;  ///< Keeps its order.

class Value {
public:
    Value();  ///< null
    Value(bool flag);
    Value(double number);
    Value(float number);  ///< As its shortest decimal, so 0.1F is written as 0.1.
    template <std::integral Integer>
    Value(Integer number) : Value(static_cast<double>(number)) {}
    Value(std::string text);
    Value(std::string_view text);
    Value(const char* text);
    Value(Vec3 point);
    Value(Array items);
    Value(Object members);

    // Out of line, since the recursive variant is slow to compile.
    Value(const Value& other);
    Value(Value&& other) noexcept;
    Value& operator=(const Value& other);
    Value& operator=(Value&& other) noexcept;
    ~Value();

    bool is_null() const { return data_.index() == 0; }

    /// T is bool, double, std::string, Array or Object. Null when the value is something else.
    template <class T>
    const T* get() const {
        return std::get_if<T>(&data_);
    }
    template <class T>
    T* get() {
        return std::get_if<T>(&data_);
    }

    /// A member, or null when there is none or this is no object.
    const Value* find(std::string_view key) const;

    /// Replaces or appends a member. A value that is no object becomes an empty one first.
    Value& set(std::string_view key, Value value);

    /// Ignores places.
    bool operator==(const Value& other) const;

    Place place;

private:
    std::variant<std::monostate, bool, double, std::string, Array, Object> data_;
};

struct Member {
    std::string key;
    Value value;

    bool operator==(const Member& other) const = default;
};

/// An array of anything that converts to a value.
template <class Items>
Array array_of(const Items& items) {
    return Array(std::begin(items), std::end(items));
}

/// Refuses duplicate keys, and text past kMaxBytes or kMaxDepth.
std::optional<Value> parse(std::string_view text, const std::filesystem::path& file,
                           Diagnostics& diagnostics);

/// For files kept in version control: a member a line at the top, and a line for each element of a list.
std::string write(const Value& value);

/// On one line, with no line end. A number that is not finite becomes null.
std::string write_line(const Value& value);

}  // namespace ovenbird::json
