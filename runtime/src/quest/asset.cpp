#include <algorithm>
#include <utility>

#include "runtime/src/core/object.h"
#include "runtime/src/quest/tables.h"

namespace ovenbird::quest {
namespace {

template <class T, class Handle>
const T* find_item(std::span<const T> items, Handle handle) {
    return index_of(handle) < items.size() ? &items[index_of(handle)] : nullptr;
}

std::string_view words_of(const Tables& tables, ElementIndex element, LanguageIndex language,
                          baked::StringRef format::Words::* field) {
    if (index_of(element) >= tables.elements.size() || index_of(language) >= tables.languages.size())
        return "";
    return tables[tables.words[index_of(language) * tables.elements.size() + index_of(element)].*field];
}

}  // namespace

Result<Asset> Asset::open(std::span<const std::byte> bytes, const Allocator& allocator) {
    const Result<Tables> tables = Tables::open(bytes);
    if (!tables) return tables.status();
    auto* kept = create_object<Tables>(allocator, *tables);
    if (kept == nullptr) return Status::out_of_memory;
    return Asset(kept, allocator);
}

Asset::Asset(Asset&& other) noexcept
    : tables_(std::exchange(other.tables_, nullptr)), allocator_(other.allocator_) {}

Asset& Asset::operator=(Asset&& other) noexcept {
    std::swap(tables_, other.tables_);
    std::swap(allocator_, other.allocator_);
    return *this;
}

Asset::~Asset() {
    destroy_object(allocator_, tables_);
}

std::uint32_t Asset::element_count() const {
    return static_cast<std::uint32_t>(tables_->elements.size());
}

ElementIndex Asset::find_element(std::string_view id) const {
    return ElementIndex{id.empty() ? format::kNone : tables_->find(format::kElementIds, id)};
}

ElementInfo Asset::element(ElementIndex element) const {
    const format::Element* found = find_item(tables_->elements, element);
    if (found == nullptr) return {.id = "", .navigation = ""};
    return {(*tables_)[found->id], static_cast<ElementKind>(found->kind), ElementIndex{found->parent},
            (*tables_)[found->navigation]};
}

std::uint32_t Asset::event_count() const {
    return static_cast<std::uint32_t>(tables_->events.size());
}

EventIndex Asset::find_event(std::string_view id) const {
    return EventIndex{tables_->find(format::kEventIds, id)};
}

EventInfo Asset::event(EventIndex event) const {
    const format::Event* found = find_item(tables_->events, event);
    if (found == nullptr) return {.id = ""};
    return {(*tables_)[found->id], static_cast<EventKind>(found->kind), ElementIndex{found->element}};
}

std::uint32_t Asset::place_count() const {
    return static_cast<std::uint32_t>(tables_->places.size());
}

PlaceIndex Asset::find_place(std::string_view id) const {
    return PlaceIndex{tables_->find(format::kPlaceIds, id)};
}

std::string_view Asset::place_id(PlaceIndex place) const {
    const format::Place* found = find_item(tables_->places, place);
    return found != nullptr ? (*tables_)[found->id] : "";
}

std::uint32_t Asset::language_count() const {
    return static_cast<std::uint32_t>(tables_->languages.size());
}

std::optional<LanguageIndex> Asset::find_language(std::string_view name) const {
    const auto lower = [](char letter) {
        return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
    };
    for (std::uint32_t index = 0; index < language_count(); ++index) {
        if (std::ranges::equal(language_name(LanguageIndex{index}), name, {}, lower, lower))
            return LanguageIndex{index};
    }
    return std::nullopt;
}

std::string_view Asset::language_name(LanguageIndex language) const {
    const baked::StringRef* found = find_item(tables_->languages, language);
    return found != nullptr ? (*tables_)[*found] : "";
}

std::string_view Asset::title(ElementIndex element, LanguageIndex language) const {
    return words_of(*tables_, element, language, &format::Words::title);
}

std::string_view Asset::journal(ElementIndex element, LanguageIndex language) const {
    return words_of(*tables_, element, language, &format::Words::journal);
}

std::uint32_t Asset::property_count(ElementIndex element) const {
    const format::Element* found = find_item(tables_->elements, element);
    return found != nullptr ? found->properties.count : 0;
}

Property Asset::property(ElementIndex element, std::uint32_t index) const {
    if (index >= property_count(element)) return {"", ""};
    const format::Property& found =
        tables_->properties[tables_->elements[index_of(element)].properties.first + index];
    return {(*tables_)[found.key], (*tables_)[found.value]};
}

std::optional<std::string_view> Asset::find_property(ElementIndex element, std::string_view key) const {
    for (std::uint32_t index = 0; index < property_count(element); ++index) {
        if (const Property found = property(element, index); found.key == key) return found.value;
    }
    return std::nullopt;
}

}  // namespace ovenbird::quest
