#include "bakers/nav/surface/draft_bytes.h"

#include <algorithm>

namespace ovenbird::nav::surface {

std::vector<std::byte> draft_to_bytes(const Draft& draft) {
    std::vector<std::byte> bytes;
    const auto append = [&](std::span<const std::byte> more) {
        const std::size_t start = bytes.size();
        bytes.resize(start + more.size());
        std::ranges::copy(more, bytes.data() + start);
    };
    const auto put = [&](const auto& array) {
        append(std::as_bytes(std::span<const std::size_t>(std::array{array.size()})));
        append(std::as_bytes(std::span(array)));
    };
    Triangulation::for_each_array(draft.coarse, put);
    Triangulation::for_each_array(draft.fine, put);
    return bytes;
}

Draft draft_from_bytes(std::span<const std::byte> bytes) {
    const auto fill = [&](std::span<std::byte> out) {
        std::ranges::copy(bytes.first(out.size()), out.begin());
        bytes = bytes.subspan(out.size());
    };
    const auto take = [&](auto& array) {
        std::size_t size = 0;
        fill(std::as_writable_bytes(std::span(&size, 1)));
        array.resize(size);
        fill(std::as_writable_bytes(std::span(array)));
    };
    Draft draft;
    Triangulation::for_each_array(draft.coarse, take);
    Triangulation::for_each_array(draft.fine, take);
    gather_seams(draft);
    return draft;
}

}  // namespace ovenbird::nav::surface
