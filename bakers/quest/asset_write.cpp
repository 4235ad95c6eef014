#include <algorithm>
#include <cmath>

#include "bakers/quest/asset.h"
#include "bakers/quest/logic.h"
#include "formats/baked/quest.h"
#include "formats/common/asset_writer.h"

namespace ovenbird::quest {
namespace {

namespace format = baked::quest;
using format::kNone;

static_assert(kNone == kNoIndex && kMaxTokens == petri::kMaxTokens);

template <class Items>
std::uint32_t size_of(const Items& items) {
    return static_cast<std::uint32_t>(items.size());
}

template <class Enum>
std::uint32_t number_of(Enum value) {
    return static_cast<std::uint32_t>(value);
}

class Writer {
public:
    explicit Writer(const Campaign& campaign) : campaign_(campaign) {}

    Bytes run(const json::Object& proof) {
        add_elements();
        add_words();
        add_places_and_events();
        add_guards();
        add_migrations();
        add_net();
        add_drawing();
        out_.add(format::kProof, json::write_line(proof));
        out_.add(format::kText, text_.text());
        return out_.finish();
    }

private:
    template <class Items, class IdOf>
    void add_id_table(format::IdTable table, const Items& items, IdOf id_of) {
        std::vector<std::uint32_t> slots(std::bit_ceil(items.size() * 3 / 2 + 1), kNone);
        const std::uint32_t mask = size_of(slots) - 1;
        for (std::uint32_t index = 0; index < items.size(); ++index) {
            const std::uint32_t key = format::key_of(std::invoke(id_of, items[index]));
            std::uint32_t at = key & mask;
            while (slots[at] != kNone) at = (at + 1) & mask;
            slots[at] = (key & ~mask) | index;
        }
        out_.add(format::kIdTable, slots, table);
    }

    void add_elements() {
        std::vector<format::Element> elements;
        std::vector<format::Property> properties;
        for (const Campaign::Element& element : campaign_.elements) {
            elements.push_back({text_.add(element.id),
                                text_.add(element.navigation),
                                {size_of(properties), size_of(element.properties)},
                                element.parent,
                                element.count,
                                number_of(element.kind)});
            for (const auto& [key, value] : element.properties) {
                const auto* text = value.get<std::string>();
                properties.push_back(
                    {text_.add(key), text_.add(text != nullptr ? *text : json::write_line(value))});
            }
        }
        out_.add(format::kElements, elements);
        out_.add(format::kProperties, properties);
        add_id_table(format::kElementIds, campaign_.elements, &Campaign::Element::id);
    }

    void add_words() {
        std::vector<format::Words> original;
        for (const Campaign::Element& element : campaign_.elements) {
            original.push_back({text_.add(element.title), text_.add(element.journal)});
        }
        std::vector<baked::StringRef> languages;
        std::vector<format::Words> words;
        for (const std::string& language : campaign_.languages) {
            languages.push_back(text_.add(language));
            words.insert(words.end(), original.begin(), original.end());
        }
        for (const Campaign::Translation& translation : campaign_.translations) {
            format::Words& of = words[translation.language * original.size() + translation.element];
            (translation.field == source::QuestText::title ? of.title : of.journal) =
                text_.add(translation.text);
        }
        out_.add(format::kLanguages, languages);
        out_.add(format::kWords, words);
    }

    void add_places_and_events() {
        std::vector<format::Place> places;
        for (const petri::Place& place : campaign_.net.places) {
            places.push_back({text_.add(place.id), place.initial, campaign_.element_of_place[places.size()]});
        }
        std::vector<format::Event> events;
        for (const Campaign::Event& event : campaign_.events) {
            events.push_back({text_.add(event.id), event.element, number_of(event.kind)});
        }
        out_.add(format::kPlaces, places);
        out_.add(format::kEvents, events);
        add_id_table(format::kPlaceIds, campaign_.net.places, &petri::Place::id);
        add_id_table(format::kEventIds, campaign_.events, &Campaign::Event::id);
    }

    /// For the guard that is added next.
    void add_thresholds(petri::PlaceIndex place, std::int64_t at_least, std::int64_t at_most) {
        if (at_least > 0)
            thresholds_.push_back({place, static_cast<std::uint32_t>(at_least), size_of(guards_)});
        if (at_most == kMaxTokens) return;
        thresholds_.push_back(
            {place, static_cast<std::uint32_t>(at_most + 1), size_of(guards_) | format::Threshold::kBelow});
    }

    void add_standing(std::uint32_t element, Standing standing, const petri::Goal& when) {
        for (const petri::Condition& way : when) {
            for (const auto& [place, at_least, at_most] : way) add_thresholds(place, at_least, at_most);
            guards_.push_back({kNone, element, number_of(standing), {size_of(changes_), 0}});
        }
    }

    void add_guards() {
        for (const std::vector<petri::Effect>& effects : petri::effects_of(campaign_.net)) {
            const std::uint32_t first_change = size_of(changes_);
            for (const petri::Effect& effect : effects) {
                add_thresholds(effect.place, effect.at_least, effect.at_most);
                if (effect.change != 0)
                    changes_.push_back({effect.place, static_cast<std::int32_t>(effect.change)});
            }
            const std::uint32_t index = campaign_.event_of_transition[guards_.size()];
            const Campaign::Event& event = campaign_.events[index];
            const bool starts = event.kind == EventKind::instant || event.kind == EventKind::begin;
            guards_.push_back({index,
                               event.element,
                               number_of(starts ? Standing::available : Standing::locked),
                               {first_change, size_of(changes_) - first_change}});
        }
        for (std::uint32_t index = 0; index < campaign_.elements.size(); ++index) {
            const Campaign::Element& element = campaign_.elements[index];
            if (element.active != kNoIndex) {
                add_standing(index, Standing::active, Logic::between(element.active, 1));
                add_standing(index, Standing::completed, {{{element.active, 0, 0}, {element.count}}});
            } else if (element.kind == ElementKind::step || element.kind == ElementKind::gate) {
                add_standing(index, Standing::completed, Logic::between(element.count, 1));
            }
            add_standing(index, Standing::completed, element.completed);
            add_standing(index, Standing::failed, element.failed);
        }
        std::ranges::sort(thresholds_, {},
                          [](auto item) { return std::tuple(item.place, item.tokens, item.guard); });
        out_.add(format::kGuards, guards_);
        out_.add(format::kChanges, changes_);
        out_.add(format::kThresholds, thresholds_);
    }

    void add_migrations() {
        std::unordered_map<std::string_view, std::uint32_t> slots;
        for (const petri::Place& place : campaign_.net.places) slots.emplace(place.id, size_of(slots));
        std::vector<std::string_view> retired_ids;
        std::vector<baked::StringRef> retired;
        const auto slot_of = [&](const std::string& id) {
            const auto [slot, is_new] = slots.emplace(id, size_of(slots));
            if (is_new) {
                retired_ids.push_back(id);
                retired.push_back(text_.add(id));
            }
            return slot->second;
        };
        std::vector<format::Migration> migrations;
        std::vector<format::Bound> tests;
        std::vector<format::Assignment> assignments;
        for (const petri::Migration& rule : campaign_.migrations) {
            migrations.push_back({text_.add(rule.id),
                                  {size_of(tests), size_of(rule.when)},
                                  {size_of(assignments), size_of(rule.then)}});
            for (const auto& [place, at_least, at_most] : rule.when)
                tests.push_back({slot_of(place), at_least, at_most});
            for (const auto& [place, from, amount] : rule.then) {
                assignments.push_back({slot_of(place), from.empty() ? kNone : slot_of(from), amount});
            }
        }
        out_.add(format::kMigrations, migrations);
        out_.add(format::kTests, tests);
        out_.add(format::kAssignments, assignments);
        out_.add(format::kRetired, retired);
        add_id_table(format::kMigrationIds, campaign_.migrations, &petri::Migration::id);
        add_id_table(format::kRetiredIds, retired_ids, std::identity());
    }

    void add_net() {
        std::vector<baked::StringRef> ids;
        for (const petri::Transition& transition : campaign_.net.transitions)
            ids.push_back(text_.add(transition.id));
        std::vector<format::Arc> arcs;
        for (const petri::Arc& arc : campaign_.net.arcs)
            arcs.push_back({number_of(arc.kind), arc.place, arc.transition, arc.weight});
        std::vector<format::Range> endings;
        std::vector<format::Bound> bounds;
        for (const petri::Condition& ending : campaign_.goal) {
            endings.push_back({size_of(bounds), size_of(ending)});
            for (const auto& [place, at_least, at_most] : ending)
                bounds.push_back({place, at_least, at_most});
        }
        out_.add(format::kTransitionIds, ids);
        out_.add(format::kArcs, arcs);
        out_.add(format::kEndings, endings);
        out_.add(format::kEndingBounds, bounds);
    }

    void add_drawing() {
        std::vector<format::Point> positions;
        for (const Campaign::Element& element : campaign_.elements) {
            const source::CanvasPoint at = element.position.value_or(source::CanvasPoint{NAN, NAN});
            positions.push_back({at.x, at.y});
        }
        std::vector<format::Link> links;
        for (const auto& [from, to, kind] : campaign_.links) links.push_back({from, to, number_of(kind)});
        std::vector<format::Comment> comments;
        for (const source::CanvasComment& comment : campaign_.comments) {
            comments.push_back({text_.add(comment.text),
                                text_.add(comment.colour),
                                {comment.x, comment.y},
                                {comment.width, comment.height}});
        }
        std::vector<std::uint32_t> bad_goals;
        for (std::uint32_t index = 0; index < campaign_.elements.size(); ++index) {
            if (campaign_.elements[index].bad) bad_goals.push_back(index);
        }
        out_.add(format::kBadGoals, bad_goals);
        out_.add(format::kPositions, positions);
        out_.add(format::kLinks, links);
        out_.add(format::kComments, comments);
    }

    const Campaign& campaign_;
    AssetWriter out_{format::kKind, format::kVersion};
    StringPool text_;
    std::vector<format::Guard> guards_;
    std::vector<format::Change> changes_;
    std::vector<format::Threshold> thresholds_;
};

}  // namespace

Bytes write_asset(const Campaign& campaign, const json::Object& proof) {
    return Writer(campaign).run(proof);
}

}  // namespace ovenbird::quest
