#include "runtime/src/nav/saved_state.h"

#include "runtime/src/core/asset_view.h"

namespace ovenbird::nav {
namespace {

struct EntryHeader {
    Entry kind;
    std::uint16_t value_size;
    std::uint32_t id_size;
};

std::size_t padded(std::size_t size) {
    return (size + baked::kAlignment - 1) / baked::kAlignment * baked::kAlignment;
}

Status check_header(std::span<const std::byte> bytes, baked::Tag kind) {
    const Result<baked::Header> header = read_header(bytes);
    if (!header) return header.status();
    if (header->kind != kind) return Status::wrong_kind;
    if (header->version > stored::kSaveVersion) return Status::newer_version;
    if (header->size > bytes.size()) return Status::truncated;
    if (header->size != padded(bytes.size()) || header->version == 0) return Status::malformed;
    return header->checksum == baked::checksum(bytes) ? Status::ok : Status::bad_checksum;
}

}  // namespace

void StateWriter::put(const void* bytes, std::size_t size) {
    if (is_writing() && size > 0) std::memcpy(&out_[size_], bytes, size);
    size_ += size;
}

void StateWriter::entry(Entry kind, std::string_view id, const void* value, std::size_t size) {
    const EntryHeader header{kind, static_cast<std::uint16_t>(size), size32(id)};
    put(&header, sizeof header);
    put(id.data(), id.size());
    put(value, size);
}

std::size_t StateWriter::begin_writing(std::span<std::byte> out) {
    const std::size_t size = padded(std::exchange(size_, sizeof(baked::Header)));
    if (out.size() >= size) out_ = out.first(size);
    return size;
}

void StateWriter::finish(baked::Tag kind) {
    std::ranges::fill(out_.subspan(size_), std::byte{0});
    baked::Header header{baked::kMagic, kind, stored::kSaveVersion, 0, out_.size(), 0};
    std::memcpy(out_.data(), &header, sizeof header);
    header.checksum = baked::checksum(out_);
    std::memcpy(out_.data(), &header, sizeof header);
    out_ = {};
}

StateReader::StateReader(std::span<const std::byte> bytes, baked::Tag kind)
    : report{check_header(bytes, kind)}, bytes_(bytes) {}

bool StateReader::next() {
    EntryHeader header{};
    if (!report || bytes_.size() - at_ < sizeof header) return false;
    std::memcpy(&header, &bytes_[at_], sizeof header);
    at_ += sizeof header;
    require(std::uint64_t{header.id_size} + header.value_size <= bytes_.size() - at_);
    if (!report) return false;
    kind_ = header.kind;
    id_ = {reinterpret_cast<const char*>(bytes_.data() + at_), header.id_size};
    value_ = bytes_.subspan(at_ + id_.size(), header.value_size);
    at_ += id_.size() + value_.size();
    return true;
}

bool StateReader::rewind() {
    at_ = sizeof(baked::Header);
    return static_cast<bool>(report);
}

std::uint32_t StateReader::find(const AssetData& asset, const std::byte* items, std::size_t stride,
                                std::uint32_t count) {
    // Entries mostly come in the asset's order.
    for (std::uint32_t step = 0; step < count; ++step) {
        const std::uint32_t index = (last_found_ + step) % count;
        baked::StringRef id{};
        std::memcpy(&id, items + index * stride, sizeof id);
        if (asset.string(id) == id_) return last_found_ = index;
    }
    ++report.dropped;
    return kNone;
}

}  // namespace ovenbird::nav
