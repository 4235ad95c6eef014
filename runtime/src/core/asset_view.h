// Reads the asset container in place. Each kind's loader starts here, and then checks its own indices.
#pragma once

#include <ovenbird/status.h>

#include <optional>
#include <span>
#include <type_traits>

#include "formats/baked/container.h"

namespace ovenbird {

/// The header alone, to learn a file's kind. Nothing after it is checked.
Result<baked::Header> read_header(std::span<const std::byte> bytes);

class AssetView {
public:
    /// Checks the header, the checksum and the table. The bytes must outlive the view.
    static Result<AssetView> open(std::span<const std::byte> bytes, baked::Tag kind,
                                  std::uint32_t newest_version);

    std::uint32_t version() const { return version_; }

    /// An absent array is empty. One that is not a whole number of elements gives nothing.
    template <class T>
    std::optional<std::span<const T>> array(baked::Tag tag, std::uint32_t index = 0) const {
        static_assert(std::is_trivially_copyable_v<T> && alignof(T) <= baked::kAlignment);
        const std::span<const std::byte> found = find(tag, index);
        if (found.size() % sizeof(T) != 0) return std::nullopt;
        return std::span(reinterpret_cast<const T*>(found.data()), found.size() / sizeof(T));
    }

private:
    std::span<const std::byte> find(baked::Tag tag, std::uint32_t index) const;

    std::span<const std::byte> bytes_;
    std::span<const baked::ArrayEntry> table_;
    std::uint32_t version_ = 0;
};

}  // namespace ovenbird
