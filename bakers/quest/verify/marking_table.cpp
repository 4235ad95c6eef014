#include "bakers/quest/verify/marking_table.h"

#include <functional>

namespace ovenbird::verify {

std::size_t MarkingTable::slot_of(std::span<const Tokens> row) const {
    const std::string_view bytes(reinterpret_cast<const char*>(row.data()), row.size_bytes());
    const std::size_t mask = slots_.size() - 1;
    std::size_t slot = std::hash<std::string_view>{}(bytes)&mask;
    while (slots_[slot] != 0 && !std::ranges::equal((*this)[slots_[slot] - 1], row)) slot = (slot + 1) & mask;
    return slot;
}

std::pair<std::uint32_t, bool> MarkingTable::insert(std::span<const Tokens> row) {
    budget_.spend(3 + width_ / 8);
    if (std::size_t{size_} * 2 >= slots_.size()) {
        lease_.add(slots_.size() * sizeof(std::uint32_t));
        slots_.assign(slots_.size() * 2, 0);
        for (std::uint32_t i = 0; i < size_; ++i) slots_[slot_of((*this)[i])] = i + 1;
    }
    std::uint32_t& slot = slots_[slot_of(row)];
    if (slot != 0) return {slot - 1, false};
    lease_.reserve(tokens_, width_);
    tokens_.insert(tokens_.end(), row.begin(), row.end());
    slot = ++size_;
    return {slot - 1, true};
}

std::optional<std::uint32_t> MarkingTable::find(std::span<const Tokens> row) const {
    const std::uint32_t slot = slots_[slot_of(row)];
    if (slot == 0) return std::nullopt;
    return slot - 1;
}

Path path_to(std::span<const Arrival> arrivals, std::uint32_t index) {
    Path path;
    for (; index != 0; index = arrivals[index].from) path.push_back(arrivals[index].transition);
    std::ranges::reverse(path);
    return path;
}

}  // namespace ovenbird::verify
