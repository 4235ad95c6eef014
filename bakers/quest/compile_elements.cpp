// Gives every element its number, its parent, its places and its text.
#include <fmt/format.h>

#include <algorithm>

#include "bakers/quest/compiler.h"
#include "bakers/quest/translation.h"
#include "formats/common/text.h"

namespace ovenbird::quest {

bool Compiler::claim_id(const Subject& subject, std::string id) {
    const auto [earlier, is_new] = claimed_ids_.try_emplace(std::move(id), subject);
    if (is_new) return true;
    const Subject& first = earlier->second;
    std::string where = to_utf8(first.file);
    if (first.place.line > 0) where += fmt::format(":{}", first.place.line);
    report(subject, "quest.duplicate-id",
           first.id == subject.id ? fmt::format("the id \"{}\" is already used at {}", subject.id, where)
                                  : fmt::format("both this and \"{}\" at {} need the id \"{}\"; rename one",
                                                first.id, where, earlier->first));
    return false;
}

template <class Source>
std::vector<Compiler::Declared<Source>> Compiler::declare(std::vector<Source> source::QuestFile::* list,
                                                          ElementKind kind) {
    std::vector<Declared<Source>> declared;
    for (const SourceFile& file : sources_) {
        for (const Source& source : file.content.*list) {
            if (!claim_id({source.id, file.path, source.read_at.place}, source.id)) continue;
            const auto index = static_cast<std::uint32_t>(campaign_.elements.size());
            Element& element = campaign_.elements.emplace_back(Element{source.id, kind, 0, source.title});
            element.file = file.path;
            element.place = source.read_at.place;
            if constexpr (requires { source.journal; }) element.journal = source.journal;
            if constexpr (requires { source.properties; }) element.properties = source.properties;
            if constexpr (requires { source.position; }) element.position = source.position;
            element_of_id_[source.id] = index;
            declared.push_back({&source, index});
        }
    }
    return declared;
}

void Compiler::declare_elements() {
    using source::QuestFile;
    campaign_.elements.push_back({.title = sources_.front().content.title, .file = sources_.front().path});
    levels_ = declare(&QuestFile::levels, ElementKind::level);
    quests_ = declare(&QuestFile::quests, ElementKind::quest);
    steps_ = declare(&QuestFile::steps, ElementKind::step);
    goals_ = declare(&QuestFile::goals, ElementKind::goal);
    items_ = declare(&QuestFile::items, ElementKind::item);
    places_ = declare(&QuestFile::places, ElementKind::place);
    transitions_ = declare(&QuestFile::transitions, ElementKind::transition);
    for (const SourceFile& file : sources_) {
        for (const source::NetArc& arc : file.content.arcs)
            claim_id({arc.id, file.path, arc.read_at.place}, arc.id);
        campaign_.comments.insert(campaign_.comments.end(), file.content.comments.begin(),
                                  file.content.comments.end());
    }

    children_.resize(campaign_.elements.size());
    const auto adopt = [&](std::uint32_t element, const std::string& parent_id, Kinds kinds) {
        const std::uint32_t parent = parent_id.empty() ? 0 : find(parent_id, kinds, subject_of(element));
        if (parent == kNoIndex) return;
        campaign_.elements[element].parent = parent;
        children_[parent].push_back(element);
    };
    for (const auto& [quest, element] : quests_) adopt(element, quest->level, {ElementKind::level});
    for (const auto& [goal, element] : goals_) {
        adopt(element, goal->of, {ElementKind::quest, ElementKind::level});
        campaign_.elements[element].bad = goal->bad;
    }
    for (const auto& [step, element] : steps_) {
        adopt(element, step->quest, {ElementKind::quest});
        campaign_.elements[element].navigation = step->at;
    }
    for (const auto& [item, element] : items_) {
        if (item->counter) campaign_.elements[element].kind = ElementKind::counter;
    }
}

std::uint32_t Compiler::gate_element(std::uint32_t level, const std::string& name) {
    const std::string id = (level == 0 ? "gate" : campaign_.elements[level].id) + "." + name;
    const auto found = element_of_id_.find(id);
    if (found != element_of_id_.end() && campaign_.elements[found->second].kind == ElementKind::gate) {
        return found->second;
    }
    claim_id(subject_of(level), id);
    const auto index = static_cast<std::uint32_t>(campaign_.elements.size());
    campaign_.elements.push_back({.id = id,
                                  .kind = ElementKind::gate,
                                  .parent = level,
                                  .navigation = name,
                                  .file = campaign_.elements[level].file,
                                  .place = campaign_.elements[level].place});
    return element_of_id_[id] = index;
}

void Compiler::declare_gates() {
    for (const auto& level : levels_) {
        const LevelMap* map = map_of(level.element);
        if (map == nullptr) continue;
        for (const LevelMap::Gate& gate : map->gates)
            add_place(gate_element(level.element, gate.id), "", gate.open ? 1 : 0);
    }
    for (const auto& [step, element] : steps_) {
        const std::uint32_t level = level_of(element);
        const LevelMap* map = map_of(level);
        for (const std::string& name : step->opens) {
            const std::uint32_t gate = gate_element(level, name);
            if (campaign_.elements[gate].count != kNoIndex) continue;
            add_place(gate, "", 0);
            if (map == nullptr) continue;
            std::vector<std::string> known;
            for (const LevelMap::Gate& other : map->gates) known.push_back(other.id);
            report(subject_of(element), "quest.unknown-gate",
                   fmt::format("{} has no gate \"{}\"{}", name_of(campaign_.elements[level]), name,
                               suggestion(name, known)));
        }
    }
}

petri::PlaceIndex Compiler::add_place(std::uint32_t element, std::string_view suffix, petri::Tokens initial) {
    Element& owner = campaign_.elements[element];
    const auto place = static_cast<petri::PlaceIndex>(campaign_.net.places.size());
    campaign_.net.places.push_back({owner.id + std::string(suffix), "", initial});
    if (!suffix.empty()) claim_id(subject_of(element), campaign_.net.places.back().id);
    (suffix == kActiveSuffix ? owner.active : owner.count) = place;
    campaign_.element_of_place.push_back(element);
    capacity_.push_back(petri::kMaxTokens);
    highest_tested_.push_back(1);
    return place;
}

void Compiler::declare_places() {
    for (const auto& [item, element] : items_) {
        const petri::PlaceIndex place = add_place(element, "", item->initial);
        capacity_[place] = item->max.value_or(petri::kMaxTokens);
        if (item->initial <= capacity_[place]) continue;
        report(subject_of(element), "quest.over-max",
               fmt::format("it starts at {}, which is above its max of {}", item->initial, capacity_[place]));
    }
    // Quest by quest, which is a good variable order for the verifier.
    std::ranges::stable_sort(steps_, {},
                             [&](const auto& step) { return campaign_.elements[step.element].parent; });
    for (const auto& [step, element] : steps_) {
        if (!step->instant) add_place(element, kActiveSuffix, 0);
        add_place(element, kDoneSuffix, 0);
    }
    for (const auto& [place, element] : places_) add_place(element, "", place->initial);
}

void Compiler::add_translations() {
    std::vector<std::string>& languages = campaign_.languages;
    languages.push_back(sources_.front().content.language);
    std::set<std::tuple<std::uint32_t, std::uint32_t, source::QuestText>> seen;
    for (const SourceFile& file : sources_) {
        for (const source::QuestTranslation& translation : file.content.translations) {
            const Subject subject{translation.element, file.path, translation.read_at.place};
            const auto complain = [&](const char* code, std::string_view what, Severity severity) {
                report(subject, code,
                       fmt::format("the {} in \"{}\" {}",
                                   source::kQuestTextNames[static_cast<std::size_t>(translation.field)],
                                   translation.language, what),
                       severity);
            };
            if (!is_language_tag(translation.language)) {
                complain("quest.bad-language", R"(needs a language such as "de" or "pt-BR")",
                         Severity::error);
            }
            const auto found = element_of_id_.find(translation.element);
            if (found == element_of_id_.end() && !translation.element.empty()) {
                complain("quest.unused-translation", "is of an element that no longer exists",
                         Severity::warning);
                continue;
            }
            const std::uint32_t element = translation.element.empty() ? 0 : found->second;
            const auto language = static_cast<std::uint32_t>(
                std::ranges::find(languages, to_lower(translation.language), to_lower) - languages.begin());
            if (language == languages.size()) languages.push_back(translation.language);
            if (languages.size() > kMaxLanguages) {
                complain("quest.too-large", fmt::format("passes the limit of {} languages", kMaxLanguages),
                         Severity::error);
                return;
            }
            if (language == 0 || !seen.emplace(language, element, translation.field).second) {
                complain("quest.duplicate-translation", "is given twice", Severity::error);
            }
            if (!translation.original.empty() &&
                translation.original != campaign_.elements[element].text(translation.field)) {
                complain("quest.stale-translation", "translates an earlier text", Severity::warning);
            }
            campaign_.translations.push_back(
                {language, element, translation.field, translation.text, translation.original});
        }
    }
}

}  // namespace ovenbird::quest
