// How runtime calls report failure. The runtime throws nothing.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>

namespace ovenbird {

/// Values never change; new ones go at the end.
enum class Status : std::uint8_t {
    ok,
    not_an_asset,
    wrong_kind,
    newer_version,
    truncated,
    bad_checksum,
    malformed,
    misaligned,
    out_of_memory,
    invalid_argument,
};

/// A phrase for a log, such as "the file is cut short". Never null.
const char* describe(Status status);

/// A value, or the reason that there is none.
template <class T>
class [[nodiscard]] Result {
public:
    Result(T value) : value_(std::move(value)) {}
    Result(Status failure) : status_(failure) {}

    explicit operator bool() const { return value_.has_value(); }
    Status status() const { return status_; }

    /// These need a value.
    T& operator*() & { return *value_; }
    const T& operator*() const& { return *value_; }
    T&& operator*() && { return *std::move(value_); }
    T* operator->() { return &*value_; }
    const T* operator->() const { return &*value_; }

private:
    std::optional<T> value_;
    Status status_ = Status::ok;
};

}  // namespace ovenbird
