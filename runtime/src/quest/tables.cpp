#include "runtime/src/quest/tables.h"

#include <algorithm>
#include <functional>

#include "runtime/src/core/asset_view.h"

namespace ovenbird::quest {
namespace {

using format::kNone;
using std::ranges::all_of;

bool elements_are_valid(const Tables& tables) {
    if (tables.elements.empty() || tables.languages.empty() ||
        tables.words.size() != std::uint64_t{tables.elements.size()} * tables.languages.size()) {
        return false;
    }
    for (std::uint32_t index = 0; index < tables.elements.size(); ++index) {
        const format::Element& element = tables.elements[index];
        const bool count_is_own = element.count == kNone || (element.count < tables.places.size() &&
                                                             tables.places[element.count].element == index);
        if (!tables.has(element.id) || !tables.has(element.navigation) || !count_is_own ||
            !fits(element.properties, tables.properties.size()) ||
            element.kind > index_of(ElementKind::transition) ||
            (element.parent != kNone && element.parent >= index)) {
            return false;
        }
    }
    return all_of(tables.properties,
                  [&](auto item) { return tables.has(item.key) && tables.has(item.value); }) &&
           all_of(tables.words,
                  [&](auto item) { return tables.has(item.title) && tables.has(item.journal); }) &&
           all_of(tables.languages, [&](auto name) { return tables.has(name); });
}

/// Each event has a run of transitions, and each transition a run of changes, with no gap or overlap.
bool guards_are_valid(const Tables& tables) {
    std::uint32_t events_seen = 0;
    std::uint32_t last_event = 0;
    std::size_t changes_seen = 0;
    for (const format::Guard& guard : tables.guards) {
        if (guard.event == events_seen && last_event != kNone) {
            ++events_seen;
        } else if (guard.event != kNone && guard.event != last_event) {
            return false;
        }
        last_event = guard.event;
        if (guard.element >= tables.elements.size() || guard.standing > index_of(Standing::completed) ||
            guard.changes.first != changes_seen || !fits(guard.changes, tables.changes.size())) {
            return false;
        }
        changes_seen += guard.changes.count;
        const auto changes = part(tables.changes, guard.changes);
        if (std::ranges::adjacent_find(changes, std::greater_equal(), &format::Change::place) !=
            changes.end()) {
            return false;
        }
    }
    return events_seen == tables.events.size() && tables.guards.size() < format::Threshold::kBelow;
}

bool net_is_valid(const Tables& tables) {
    const auto event_is_valid = [&](const format::Event& event) {
        return tables.has(event.id) && event.element < tables.elements.size() &&
               event.kind <= index_of(EventKind::abort);
    };
    const auto place_is_valid = [&](const format::Place& place) {
        return tables.has(place.id) && place.element < tables.elements.size() && place.initial <= kMaxTokens;
    };
    const auto threshold_is_valid = [&](const format::Threshold& threshold) {
        return threshold.place < tables.places.size() && threshold.tokens > 0 &&
               (threshold.guard & ~format::Threshold::kBelow) < tables.guards.size();
    };
    return all_of(tables.events, event_is_valid) && all_of(tables.places, place_is_valid) &&
           all_of(tables.thresholds, threshold_is_valid) &&
           std::ranges::is_sorted(tables.thresholds, {},
                                  [](auto item) { return std::pair(item.place, item.tokens); }) &&
           all_of(tables.changes, [&](auto change) { return change.place < tables.places.size(); }) &&
           guards_are_valid(tables);
}

bool migrations_are_valid(const Tables& tables) {
    const std::size_t slots = tables.places.size() + tables.retired.size();
    const auto migration_is_valid = [&](const format::Migration& migration) {
        return tables.has(migration.id) && fits(migration.tests, tables.tests.size()) &&
               fits(migration.assignments, tables.assignments.size());
    };
    return all_of(tables.migrations, migration_is_valid) &&
           all_of(tables.retired, [&](auto id) { return tables.has(id); }) &&
           all_of(tables.tests, [&](auto test) { return test.place < slots; }) &&
           all_of(tables.assignments,
                  [&](auto item) { return item.place < slots && (item.from == kNone || item.from < slots); });
}

/// A search ends at a free slot, so each table must have one.
bool id_tables_are_valid(const Tables& tables) {
    for (std::uint8_t table = 0; table < format::kIdTableCount; ++table) {
        const std::span<const std::uint32_t> slots = tables.id_tables[table];
        const std::size_t count = tables.id_count(format::IdTable{table});
        if (!std::has_single_bit(slots.size()) || std::ranges::find(slots, kNone) == slots.end() ||
            !all_of(slots, [&](std::uint32_t slot) {
                return slot == kNone || (slot & (slots.size() - 1)) < count;
            })) {
            return false;
        }
    }
    return true;
}

}  // namespace

Result<Tables> Tables::open(std::span<const std::byte> bytes) {
    const Result<AssetView> view = AssetView::open(bytes, format::kKind, format::kVersion);
    if (!view) return view.status();
    bool whole = true;
    const auto take = [&]<class T>(std::span<const T>& out, baked::Tag tag, std::uint32_t index = 0) {
        const std::optional<std::span<const T>> array = view->array<T>(tag, index);
        whole = whole && array && array->size() < kNone;
        if (array) out = *array;
    };
    Tables tables;
    take(tables.text, format::kText);
    take(tables.elements, format::kElements);
    take(tables.properties, format::kProperties);
    take(tables.languages, format::kLanguages);
    take(tables.words, format::kWords);
    take(tables.events, format::kEvents);
    take(tables.places, format::kPlaces);
    take(tables.guards, format::kGuards);
    take(tables.changes, format::kChanges);
    take(tables.thresholds, format::kThresholds);
    take(tables.migrations, format::kMigrations);
    take(tables.tests, format::kTests);
    take(tables.assignments, format::kAssignments);
    take(tables.retired, format::kRetired);
    for (std::uint8_t table = 0; table < format::kIdTableCount; ++table) {
        take(tables.id_tables[table], format::kIdTable, table);
    }
    if (!whole || !elements_are_valid(tables) || !net_is_valid(tables) || !migrations_are_valid(tables) ||
        !id_tables_are_valid(tables)) {
        return Status::malformed;
    }
    return tables;
}

bool Tables::has(baked::StringRef ref) const {
    const std::uint64_t end = std::uint64_t{ref.offset} + ref.size;
    return end < text.size() && text[end] == '\0';
}

std::size_t Tables::id_count(format::IdTable table) const {
    return std::array{elements.size(), events.size(), places.size(), migrations.size(),
                      retired.size()}[table];
}

std::string_view Tables::id(format::IdTable table, std::uint32_t index) const {
    switch (table) {
        case format::kElementIds:
            return (*this)[elements[index].id];
        case format::kEventIds:
            return (*this)[events[index].id];
        case format::kPlaceIds:
            return (*this)[places[index].id];
        case format::kMigrationIds:
            return (*this)[migrations[index].id];
        default:
            return (*this)[retired[index]];
    }
}

std::uint32_t Tables::find(format::IdTable table, std::string_view wanted) const {
    const std::span<const std::uint32_t> slots = id_tables[table];
    const auto mask = static_cast<std::uint32_t>(slots.size() - 1);
    const std::uint32_t key = format::key_of(wanted);
    for (std::uint32_t at = key & mask; slots[at] != kNone; at = (at + 1) & mask) {
        if ((slots[at] ^ key) <= mask && id(table, slots[at] & mask) == wanted) return slots[at] & mask;
    }
    return kNone;
}

}  // namespace ovenbird::quest
