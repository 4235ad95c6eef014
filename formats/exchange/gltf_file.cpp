#include "formats/exchange/gltf_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cstring>

#include "formats/common/text.h"
#include "formats/source/document.h"

namespace ovenbird::gltf {
namespace {

constexpr std::size_t kMaxNumbers = 100'000'000;

template <class T>
T load(std::span<const std::byte> bytes, std::size_t at) {
    if (at > bytes.size() || bytes.size() - at < sizeof(T)) throw Fault("it is cut short");
    T value;
    std::memcpy(&value, bytes.data() + at, sizeof value);
    return value;
}

Bytes from_base64(std::string_view text) {
    constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    Bytes bytes;
    std::size_t bits = 0;
    unsigned count = 0;
    for (const char letter : text.substr(0, text.find('='))) {
        const std::size_t digit = kDigits.find(letter);
        if (digit == std::string_view::npos) throw Fault("an embedded buffer is not Base64");
        bits = bits << 6 | digit;
        count += 6;
        if (count >= 8) bytes.push_back(static_cast<std::byte>(bits >> (count -= 8)));
    }
    return bytes;
}

std::string without_percent_escapes(std::string uri) {
    for (std::size_t at = 0; at + 2 < uri.size(); ++at) {
        unsigned char code = 0;
        const char* end = uri.data() + at + 3;
        if (uri[at] == '%' && std::from_chars(end - 2, end, code, 16).ptr == end)
            uri.replace(at, 3, 1, static_cast<char>(code));
    }
    return uri;
}

/// Whole numbers in an animation are shares of their range.
template <class T>
double load_share(std::span<const std::byte> bytes, std::size_t at) {
    if constexpr (std::is_integral_v<T>)
        return std::max(double(load<T>(bytes, at)) / std::numeric_limits<T>::max(), -1.0);
    return load<T>(bytes, at);
}

struct Component {
    std::size_t code;
    std::size_t size;
    double (*load)(std::span<const std::byte>, std::size_t);
};

constexpr std::array<Component, 5> kComponents{{{5120, 1, load_share<std::int8_t>},
                                                {5121, 1, load_share<std::uint8_t>},
                                                {5122, 2, load_share<std::int16_t>},
                                                {5123, 2, load_share<std::uint16_t>},
                                                {5126, 4, load_share<float>}}};

}  // namespace

const json::Array& list(const json::Value& object, std::string_view key) {
    static const json::Array none;
    const json::Value* value = object.find(key);
    if (value == nullptr) return none;
    if (value->get<json::Array>() == nullptr) throw Fault(fmt::format("\"{}\" is no list", key));
    return *value->get<json::Array>();
}

std::string text(const json::Value& object, std::string_view key, std::string otherwise) {
    const json::Value* value = object.find(key);
    return value != nullptr && value->get<std::string>() != nullptr ? *value->get<std::string>() : otherwise;
}

std::size_t whole(const json::Value& value) {
    const auto* number = value.get<double>();
    if (number == nullptr || *number < 0 || *number > UINT32_MAX || *number != std::floor(*number))
        throw Fault(fmt::format("line {} needs a whole number", value.place.line));
    return static_cast<std::size_t>(*number);
}

std::size_t whole(const json::Value& object, std::string_view key, std::optional<std::size_t> otherwise) {
    if (const json::Value* value = object.find(key)) return whole(*value);
    if (!otherwise) throw Fault(fmt::format("\"{}\" is missing at line {}", key, object.place.line));
    return *otherwise;
}

const json::Value& item(const json::Value& object, std::string_view key, std::size_t index) {
    const json::Array& items = list(object, key);
    if (index >= items.size()) throw Fault(fmt::format("\"{}\" has no item {}", key, index));
    return items[index];
}

std::optional<File> File::open(const std::filesystem::path& path, FileProvider& files,
                               Diagnostics& diagnostics) {
    const std::optional<Bytes> bytes = files.read(path, diagnostics);
    if (!bytes) return std::nullopt;
    File file(path, files);
    std::span<const std::byte> json = *bytes;
    if (as_text(*bytes).starts_with("glTF")) {
        std::size_t at = 12;
        const auto next_chunk = [&] {
            const std::size_t size = load<std::uint32_t>(*bytes, at);
            at += 8 + size;
            if (at > bytes->size()) throw Fault("it is cut short");
            return std::span(*bytes).subspan(at - size, size);
        };
        json = next_chunk();
        if (at < bytes->size()) {
            const std::span<const std::byte> binary = next_chunk();
            file.buffers_[0].assign(binary.begin(), binary.end());
        }
    }
    std::optional<json::Value> root = json::parse(as_text(json), path, diagnostics);
    if (!root) return std::nullopt;
    file.root_ = std::move(*root);
    return file;
}

const Bytes& File::buffer(std::size_t index) {
    if (const auto known = buffers_.find(index); known != buffers_.end()) return known->second;
    const std::string uri = text(item(root_, "buffers", index), "uri");
    if (uri.empty()) throw Fault(fmt::format("buffer {} has no data; it may be compressed", index));
    if (uri.starts_with("data:"))
        return buffers_[index] = from_base64(std::string_view(uri).substr(uri.find(',') + 1));
    Diagnostics reason;
    std::optional<Bytes> bytes =
        files_.read(source::resolve_path(path_, without_percent_escapes(uri)), reason);
    if (!bytes) throw Fault(fmt::format("its buffer \"{}\": {}", uri, reason.all().at(0).message));
    return buffers_[index] = std::move(*bytes);
}

std::vector<double> File::numbers(std::size_t accessor_index, std::size_t width) {
    const json::Value& accessor = item(root_, "accessors", accessor_index);
    const auto component = std::ranges::find(kComponents, whole(accessor, "componentType"), &Component::code);
    if (component == kComponents.end() || accessor.find("sparse") != nullptr ||
        text(accessor, "type") != (width == 1 ? "SCALAR" : fmt::format("VEC{}", width))) {
        throw Fault(
            fmt::format("accessor {} is sparse, or of the wrong type for an animation", accessor_index));
    }
    const json::Value& view = item(root_, "bufferViews", whole(accessor, "bufferView"));
    const Bytes& bytes = buffer(whole(view, "buffer"));
    const std::size_t first = whole(view, "byteOffset", 0) + whole(accessor, "byteOffset", 0);
    const std::size_t stride = std::max(whole(view, "byteStride", 0), width * component->size);
    const std::size_t count = whole(accessor, "count");
    if ((numbers_read_ += count * width) > kMaxNumbers) throw Fault("its animations are too large");
    std::vector<double> numbers;
    for (std::size_t element = 0; element < count; ++element) {
        for (std::size_t part = 0; part < width; ++part) {
            numbers.push_back(component->load(bytes, first + element * stride + part * component->size));
            if (!std::isfinite(numbers.back()))
                throw Fault(fmt::format("accessor {} holds a NaN or an infinity", accessor_index));
        }
    }
    return numbers;
}

}  // namespace ovenbird::gltf
