// Reads a JSON object into a struct, with an error for each wrong type, wrong range or unknown key.
#pragma once

#include <functional>
#include <limits>
#include <span>

#include "formats/common/json.h"

namespace ovenbird::json {

/// Both ends included.
struct Range {
    double low = -std::numeric_limits<double>::max();
    double high = std::numeric_limits<double>::max();
};

/// Each `read` leaves its output alone when the key is absent or wrong, and returns whether it wrote it.
class Fields {
public:
    using Reader = std::function<void(Fields&)>;

    /// Calls `reader` on an object, then reports the keys that it never asked for. False after any error.
    static bool read_object(const Value& object, const std::filesystem::path& file, Diagnostics& diagnostics,
                            const Reader& reader, std::string element = {});

    bool read(std::string_view key, bool& out);
    bool read(std::string_view key, std::string& out);
    bool read(std::string_view key, std::vector<std::string>& out);
    bool read(std::string_view key, double& out, Range range = {});
    bool read(std::string_view key, float& out, Range range = {});
    bool read(std::string_view key, std::uint32_t& out, Range range = {});
    bool read(std::string_view key, std::span<float> out, Range range = {});  ///< Exactly that many numbers.
    bool read(std::string_view key, Vec3& out, Range range = {});

    template <class T, class... Limits>
    bool read(std::string_view key, std::optional<T>& out, Limits... limits) {
        T value{};
        if (!read(key, value, limits...)) return false;
        out = std::move(value);
        return true;
    }

    /// `names` are in the order of the enum's values. Letter case is ignored.
    template <class Enum>
        requires std::is_enum_v<Enum>
    bool read(std::string_view key, Enum& out, std::span<const std::string_view> names) {
        const std::optional<std::size_t> index = choice(key, names);
        if (index) out = static_cast<Enum>(*index);
        return index.has_value();
    }

    /// As `read`, but an absent key is an error.
    template <class T, class... Limits>
    bool require(std::string_view key, T& out, Limits... limits) {
        if (find(key) == nullptr)
            error("json.missing-key", "the key \"" + std::string(key) + "\" is missing");
        return read(key, out, limits...);
    }

    /// Reads the required key "id", which later errors in this object then carry.
    bool read_id(std::string& out);

    bool object(std::string_view key, const Reader& reader);
    /// Calls `reader` on each object of a list.
    bool each(std::string_view key, const Reader& reader);

    /// The raw value, or null when absent. Either way the key counts as known.
    const Value* find(std::string_view key);

    /// Reports at the key's value, or without a key at the object.
    void error(std::string code, std::string message, std::string_view key = {});

    Place place() const { return object_.place; }

private:
    Fields(const Value& object, const std::filesystem::path& file, Diagnostics& diagnostics,
           std::string element);

    template <class T>
    const T* typed(const Value* value, std::string_view key, std::string_view expected);
    std::optional<double> number(const Value* value, std::string_view key, Range range);
    std::optional<std::size_t> choice(std::string_view key, std::span<const std::string_view> names);
    void report(std::string code, std::string message, Place place);

    const Value& object_;
    const std::filesystem::path& file_;
    Diagnostics& diagnostics_;
    std::string element_;
    std::vector<std::string> known_;
};

}  // namespace ovenbird::json
