// A glTF file's JSON and the numbers in its buffers. Assimp forgets how animation keys interpolate, so
// animations are read with this instead.
#pragma once

#include <map>
#include <stdexcept>

#include "formats/common/files.h"
#include "formats/common/json.h"

namespace ovenbird::gltf {

/// What everything here throws for a file that breaks the format.
struct Fault : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// An absent member is an empty list, or `otherwise`.
const json::Array& list(const json::Value& object, std::string_view key);
std::string text(const json::Value& object, std::string_view key, std::string otherwise = {});
std::size_t whole(const json::Value& value);
std::size_t whole(const json::Value& object, std::string_view key, std::optional<std::size_t> otherwise = {});
/// The item of one of `object`'s lists.
const json::Value& item(const json::Value& object, std::string_view key, std::size_t index);

class File {
public:
    /// Nothing after it reports that the file cannot be read.
    static std::optional<File> open(const std::filesystem::path& path, FileProvider& files,
                                    Diagnostics& diagnostics);

    const json::Value& root() const { return root_; }
    /// `width` numbers for each element, all finite.
    std::vector<double> numbers(std::size_t accessor, std::size_t width);

private:
    File(std::filesystem::path path, FileProvider& files) : path_(std::move(path)), files_(files) {}
    const Bytes& buffer(std::size_t index);

    std::filesystem::path path_;
    FileProvider& files_;
    json::Value root_;
    std::map<std::size_t, Bytes> buffers_;
    std::size_t numbers_read_ = 0;
};

}  // namespace ovenbird::gltf
