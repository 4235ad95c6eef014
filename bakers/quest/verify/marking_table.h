// Numbers rows of tokens in the order that they first appear.
#pragma once

#include "bakers/quest/verify/model.h"

namespace ovenbird::verify {

class MarkingTable {
public:
    MarkingTable(std::size_t width, Budget& budget) : width_(width), budget_(budget), lease_(budget) {}

    std::uint32_t size() const { return size_; }
    /// Valid until the next insertion.
    std::span<const Tokens> operator[](std::uint32_t index) const {
        return {tokens_.data() + index * width_, width_};
    }
    void copy(std::uint32_t index, Marking& marking) const {
        marking.assign((*this)[index].begin(), (*this)[index].end());
    }

    /// The row's number, and whether it is new.
    std::pair<std::uint32_t, bool> insert(std::span<const Tokens> row);
    std::optional<std::uint32_t> find(std::span<const Tokens> row) const;

private:
    std::size_t slot_of(std::span<const Tokens> row) const;

    std::size_t width_;
    Budget& budget_;
    Lease lease_;
    std::uint32_t size_ = 0;
    std::vector<Tokens> tokens_;
    std::vector<std::uint32_t> slots_ = std::vector<std::uint32_t>(8);  ///< A row's number plus one, or 0.
};

/// How a search first came to each of its markings. The start is number 0.
struct Arrival {
    std::uint32_t from = 0;
    std::uint32_t transition = 0;
};

Path path_to(std::span<const Arrival> arrivals, std::uint32_t index);

}  // namespace ovenbird::verify
