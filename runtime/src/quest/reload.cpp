#include "runtime/src/quest/save.h"

namespace ovenbird::quest {

Result<LoadReport> State::reload(const Asset& asset) {
    Result<State> next = create(asset, allocator_);
    if (!next) return next.status();
    Buffer<std::byte> bytes;
    if (!bytes.allocate(allocator_, save_size())) return Status::out_of_memory;
    write_save(*machine_, bytes.begin());
    LoadReport report = next->load({bytes.begin(), bytes.size()});
    report.id = {};
    if (!report) return report;

    const Tables& tables = machine_->tables();
    for (std::uint32_t index = 0; index < tables.elements.size(); ++index) {
        // The campaign itself has no id.
        const ElementIndex same =
            index == 0 ? ElementIndex::campaign : asset.find_element(tables[tables.elements[index].id]);
        if (same != ElementIndex::none)
            next->machine_->inherit_poll(index_of(same), machine_->element(index));
    }
    *this = std::move(*next);
    return report;
}

}  // namespace ovenbird::quest
