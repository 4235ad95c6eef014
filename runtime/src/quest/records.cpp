#include "runtime/src/quest/records.h"

namespace ovenbird::quest {
namespace {

using format::kNone;
constexpr std::uint32_t kBelow = format::Threshold::kBelow;

class Builder {
public:
    Builder(const Tables& tables, Records& records) : tables_(tables), records_(records) {}

    bool run(const Allocator& allocator) {
        if (!records_.events.allocate(allocator, tables_.events.size(), kNone) ||
            !records_.guards.allocate(allocator, tables_.guards.size(), kNone) ||
            !records_.places.allocate(allocator, tables_.places.size(), kNone) ||
            !records_.elements.allocate(allocator, tables_.elements.size(), kNone) ||
            !first_threshold_.allocate(allocator, tables_.places.size() + 1)) {
            return false;
        }
        for (const format::Threshold& threshold : tables_.thresholds) ++first_threshold_[threshold.place + 1];
        for (std::size_t place = 0; place < tables_.places.size(); ++place)
            first_threshold_[place + 1] += first_threshold_[place];
        reserve_all();
        if (words_ >= kBelow || !records_.block.allocate(allocator, static_cast<std::size_t>(words_))) {
            return false;
        }
        write_elements();
        write_guards();
        write_places();
        return true;
    }

private:
    std::span<const format::Threshold> thresholds_of(std::uint32_t place) const {
        return part(tables_.thresholds,
                    {first_threshold_[place], first_threshold_[place + 1] - first_threshold_[place]});
    }

    /// False if the record has its room already.
    bool reserve(Offset& offset, std::uint64_t words) {
        if (offset != kNone) return false;
        offset = static_cast<Offset>(words_);
        words_ += words;
        return true;
    }

    void reserve_element(std::uint32_t element) {
        while (element != kNone && reserve(records_.elements[element], kWordsOf<ElementRecord>)) {
            element = tables_.elements[element].parent;
        }
    }

    void reserve_guard(std::uint32_t guard) {
        reserve(records_.guards[guard],
                kWordsOf<GuardRecord> +
                    std::uint64_t{tables_.guards[guard].changes.count} * kWordsOf<ChangeRecord>);
    }

    void reserve_place(std::uint32_t place) {
        const std::span<const format::Threshold> thresholds = thresholds_of(place);
        if (!reserve(records_.places[place],
                     kWordsOf<PlaceRecord> + (thresholds.size() + 2) * kWordsOf<ThresholdRecord>))
            return;
        reserve_element(tables_.places[place].element);
        for (const format::Threshold& threshold : thresholds) {
            if (tables_.guards[threshold.guard & ~kBelow].event == kNone)
                reserve_guard(threshold.guard & ~kBelow);
        }
    }

    /// Each event, and then whatever it is the first to touch.
    void reserve_all() {
        const std::span<const format::Guard> guards = tables_.guards;
        std::uint32_t end = 0;
        for (std::uint32_t event = 0; event < tables_.events.size(); ++event) {
            reserve(records_.events[event], kWordsOf<EventRecord>);
            const std::uint32_t first = end;
            for (; end < guards.size() && guards[end].event == event; ++end) reserve_guard(end);
            for (const format::Guard& guard : guards.subspan(first, end - first)) {
                reserve_element(guard.element);
                for (const format::Change& change : part(tables_.changes, guard.changes))
                    reserve_place(change.place);
            }
        }
        for (std::uint32_t place = 0; place < tables_.places.size(); ++place) reserve_place(place);
        for (std::uint32_t guard = 0; guard < guards.size(); ++guard) reserve_guard(guard);
        for (std::uint32_t element = 0; element < tables_.elements.size(); ++element)
            reserve_element(element);
    }

    /// Gives the offset after the record.
    template <class Record>
    Offset write(Offset offset, const Record& record) {
        new (&records_.block[offset]) Record(record);
        return offset + kWordsOf<Record>;
    }

    void write_elements() {
        for (std::uint32_t index = 0; index < tables_.elements.size(); ++index) {
            const format::Element& element = tables_.elements[index];
            const auto kind = static_cast<ElementKind>(element.kind);
            const bool feeds =
                element.parent != kNone &&
                (kind == ElementKind::step || kind == ElementKind::quest || kind == ElementKind::level);
            write(records_.elements[index],
                  ElementRecord{ElementIndex{index}, feeds ? records_.elements[element.parent] : kNone});
        }
    }

    void write_guards() {
        for (std::uint32_t event = 0; event < tables_.events.size(); ++event)
            write(records_.events[event], EventRecord{EventIndex{event}});
        for (std::size_t index = 0; index < tables_.guards.size(); ++index) {
            const format::Guard& guard = tables_.guards[index];
            Offset next = write(records_.guards[index],
                                GuardRecord{guard.event == kNone ? kNone : records_.events[guard.event],
                                            records_.elements[guard.element], guard.changes.count,
                                            static_cast<Standing>(guard.standing)});
            for (const auto& [place, amount] : part(tables_.changes, guard.changes)) {
                next = write(next, ChangeRecord{records_.places[place], static_cast<std::uint32_t>(amount)});
            }
        }
    }

    void write_places() {
        for (std::uint32_t place = 0; place < tables_.places.size(); ++place) {
            const std::uint32_t element = tables_.places[place].element;
            const Offset counted_by =
                tables_.elements[element].count == place ? records_.elements[element] : kNone;
            Offset next = write(records_.places[place] + kWordsOf<PlaceRecord>, ThresholdRecord{0, kNone});
            write(records_.places[place], PlaceRecord{counted_by, next});
            for (const format::Threshold& threshold : thresholds_of(place)) {
                const Offset guard = records_.guards[threshold.guard & ~kBelow];
                next = write(next, ThresholdRecord{threshold.tokens, guard | (threshold.guard & kBelow)});
                if ((threshold.guard & kBelow) == 0) ++records_.at<GuardRecord>(guard).unmet;
            }
            write(next, ThresholdRecord{UINT32_MAX, kNone});
        }
    }

    const Tables& tables_;
    Records& records_;
    Buffer<std::uint32_t> first_threshold_;
    std::uint64_t words_ = 0;
};

}  // namespace

bool Records::build(const Tables& tables, const Allocator& allocator) {
    return Builder(tables, *this).run(allocator);
}

}  // namespace ovenbird::quest
