#include <algorithm>
#include <cmath>

#include "bakers/quest/asset.h"
#include "formats/common/asset_error.h"
#include "runtime/src/core/asset_view.h"
#include "runtime/src/quest/tables.h"

namespace ovenbird::quest {
namespace {

/// The runtime has verified `tables`. This verifies the arrays that only the tools read.
class Reader {
public:
    Reader(const Tables& tables, const AssetView& view) : tables_(tables), view_(view) {}

    std::optional<Campaign> run(json::Object* proof) {
        read_elements();
        read_net();
        read_migrations();
        read_drawing();
        const std::span<const char> text = array<char>(format::kProof);
        Diagnostics ignored;
        const std::optional<json::Value> figures = json::parse({text.data(), text.size()}, {}, ignored);
        if (!expect(figures && figures->get<json::Object>() != nullptr)) return std::nullopt;
        if (proof != nullptr) *proof = *figures->get<json::Object>();
        return std::move(campaign_);
    }

private:
    /// False from the first fault on.
    bool expect(bool condition) { return valid_ = valid_ && condition; }

    template <class T>
    std::span<const T> array(baked::Tag tag) {
        const std::optional<std::span<const T>> found = view_.array<T>(tag);
        return expect(found.has_value()) ? *found : std::span<const T>();
    }

    std::string text(baked::StringRef ref) {
        return expect(tables_.has(ref)) ? std::string(tables_[ref]) : "";
    }

    void read_elements() {
        for (const baked::StringRef name : tables_.languages) campaign_.languages.push_back(text(name));
        for (std::uint32_t index = 0; index < tables_.elements.size(); ++index) {
            const format::Element& element = tables_.elements[index];
            const format::Words& original = tables_.words[index];
            campaign_.elements.push_back({.id = text(element.id),
                                          .kind = static_cast<ElementKind>(element.kind),
                                          .parent = element.parent,
                                          .title = text(original.title),
                                          .journal = text(original.journal),
                                          .navigation = text(element.navigation),
                                          .count = element.count});
            expect((index == 0) == (element.parent == kNoIndex));
            for (std::uint32_t language = 1; language < tables_.languages.size(); ++language) {
                const format::Words& words = tables_.words[language * tables_.elements.size() + index];
                const auto add = [&](source::QuestText field, baked::StringRef own,
                                     baked::StringRef fallback) {
                    if (own.offset != fallback.offset)
                        campaign_.translations.push_back({language, index, field, text(own)});
                };
                add(source::QuestText::title, words.title, original.title);
                add(source::QuestText::journal, words.journal, original.journal);
            }
        }
        for (const format::Event& event : tables_.events) {
            campaign_.events.push_back({text(event.id), static_cast<EventKind>(event.kind), event.element});
        }
    }

    void read_net() {
        petri::Net& net = campaign_.net;
        net.name = campaign_.elements[0].title;
        for (const format::Place& place : tables_.places) {
            net.places.push_back({text(place.id), "", place.initial});
            campaign_.element_of_place.push_back(place.element);
        }
        for (const format::Guard& guard : tables_.guards) {
            if (guard.event != format::kNone) campaign_.event_of_transition.push_back(guard.event);
        }
        for (const baked::StringRef id : array<baked::StringRef>(format::kTransitionIds))
            net.transitions.push_back({text(id)});
        expect(net.transitions.size() == campaign_.event_of_transition.size());
        for (const auto& [kind, place, transition, weight] : array<format::Arc>(format::kArcs)) {
            expect(kind <= index_of(petri::ArcKind::inhibitor) && place < net.places.size() &&
                   transition < net.transitions.size() && weight > 0 && weight <= kMaxTokens);
            net.arcs.push_back({static_cast<petri::ArcKind>(kind), place, transition, weight});
        }
        const auto bounds = array<format::Bound>(format::kEndingBounds);
        for (const format::Range ending : array<format::Range>(format::kEndings)) {
            if (!expect(fits(ending, bounds.size()))) return;
            petri::Condition& condition = campaign_.goal.emplace_back();
            for (const auto& [place, at_least, at_most] : part(bounds, ending)) {
                expect(place < net.places.size());
                condition.push_back({place, at_least, at_most});
            }
        }
    }

    void read_migrations() {
        const auto id_of = [&](std::uint32_t slot) {
            if (slot == format::kNone) return std::string();
            const std::size_t places = tables_.places.size();
            return text(slot < places ? tables_.places[slot].id : tables_.retired[slot - places]);
        };
        for (const format::Migration& migration : tables_.migrations) {
            petri::Migration& rule = campaign_.migrations.emplace_back(petri::Migration{text(migration.id)});
            for (const auto& [place, at_least, at_most] : part(tables_.tests, migration.tests)) {
                rule.when.push_back({id_of(place), at_least, at_most});
            }
            for (const auto& [place, from, amount] : part(tables_.assignments, migration.assignments)) {
                rule.then.push_back({id_of(place), id_of(from), amount});
            }
        }
    }

    void read_drawing() {
        const std::size_t count = campaign_.elements.size();
        const auto is_set = [](format::Point point) {
            return std::isfinite(point.x) && std::isfinite(point.y);
        };
        const auto positions = array<format::Point>(format::kPositions);
        if (!expect(positions.size() == count)) return;
        for (std::size_t index = 0; index < count; ++index) {
            if (is_set(positions[index]))
                campaign_.elements[index].position = {positions[index].x, positions[index].y};
        }
        for (const std::uint32_t goal : array<std::uint32_t>(format::kBadGoals)) {
            if (expect(goal < count)) campaign_.elements[goal].bad = true;
        }
        for (const auto& [from, to, kind] : array<format::Link>(format::kLinks)) {
            expect(from < count && to < count && kind <= index_of(Campaign::Link::Kind::gives));
            campaign_.links.push_back({from, to, static_cast<Campaign::Link::Kind>(kind)});
        }
        for (const auto& [words, colour, corner, size] : array<format::Comment>(format::kComments)) {
            expect(is_set(corner) && is_set(size));
            campaign_.comments.push_back({"", text(words), corner.x, corner.y, size.x, size.y, text(colour)});
        }
    }

    const Tables& tables_;
    const AssetView& view_;
    Campaign campaign_;
    bool valid_ = true;
};

}  // namespace

std::optional<Campaign> read_asset(const AssetRequest& asset, json::Object* proof) {
    const Result<Tables> tables = Tables::open(asset.bytes);
    if (!tables) {
        asset.diagnostics.add(asset_error(tables.status(), asset.file));
        return std::nullopt;
    }
    const Result<AssetView> view = AssetView::open(asset.bytes, format::kKind, format::kVersion);
    std::optional<Campaign> campaign = Reader(*tables, *view).run(proof);
    if (!campaign) asset.diagnostics.add(asset_error(Status::malformed, asset.file));
    return campaign;
}

}  // namespace ovenbird::quest
