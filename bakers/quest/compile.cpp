#include <fmt/format.h>

#include <algorithm>

#include "bakers/quest/compiler.h"
#include "formats/common/text.h"

namespace ovenbird::quest {
namespace {

constexpr std::size_t kMostSuggestions = 20;

std::string_view word_for(ElementKind kind) {
    constexpr std::array<std::string_view, 10> kWords{"campaign", "level",   "quest", "step",  "goal",
                                                      "item",     "counter", "gate",  "place", "transition"};
    return kWords[static_cast<std::size_t>(kind)];
}

std::string either_of(std::initializer_list<ElementKind> kinds) {
    std::string text;
    for (const ElementKind& kind : kinds) {
        if (!text.empty()) text += &kind + 1 == kinds.end() ? " or " : ", ";
        text += word_for(kind);
    }
    return text;
}

const std::string& title_or_id(const Campaign::Element& element) {
    return element.title.empty() ? element.id : element.title;
}

}  // namespace

std::optional<Campaign> Compiler::run() {
    const source::QuestFile& root = sources_.front().content;
    campaign_.net.name = root.title;
    campaign_.allow_soft_lock = root.allow_soft_lock;
    campaign_.allow_unknown = root.allow_unknown;
    campaign_.maps = maps_;
    declare_elements();
    declare_gates();
    declare_places();
    compile_goals();
    compile_migrations();
    compile_transitions();
    add_translations();
    if (error_count_ > 0) return std::nullopt;
    std::ranges::sort(campaign_.links);
    campaign_.links.erase(std::unique(campaign_.links.begin(), campaign_.links.end()), campaign_.links.end());
    return std::move(campaign_);
}

Compiler::Subject Compiler::subject_of(std::uint32_t element) const {
    const Element& found = campaign_.elements[element];
    return {found.id, found.file, found.place};
}

void Compiler::report(const Subject& subject, std::string code, std::string message, Severity severity) {
    if (severity == Severity::error) ++error_count_;
    diagnostics_.add(
        {severity, std::move(code), std::move(message), subject.file, subject.place, subject.id});
}

std::uint32_t Compiler::find(const std::string& id, Kinds kinds, const Subject& subject) {
    const auto suits = [&](const Element& element) { return std::ranges::count(kinds, element.kind) > 0; };
    if (const auto found = element_of_id_.find(id); found != element_of_id_.end()) {
        const Element& element = campaign_.elements[found->second];
        if (suits(element)) return found->second;
        report(subject, "quest.wrong-kind",
               fmt::format("the {} \"{}\" is no {}", word_for(element.kind), id, either_of(kinds)));
        return kNoIndex;
    }
    std::vector<std::string> known;
    for (std::size_t index = 0; error_count_ < kMostSuggestions && index < campaign_.elements.size();
         ++index) {
        if (suits(campaign_.elements[index])) known.push_back(campaign_.elements[index].id);
    }
    report(subject, "quest.unknown-id",
           fmt::format("there is no {} \"{}\"{}", either_of(kinds), id, suggestion(id, known)));
    return kNoIndex;
}

std::uint32_t Compiler::level_of(std::uint32_t element) const {
    while (element != 0 && campaign_.elements[element].kind != ElementKind::level) {
        element = campaign_.elements[element].parent;
    }
    return element;
}

const LevelMap* Compiler::map_of(std::uint32_t level) const {
    const auto found = maps_.find(campaign_.elements[level].id);
    return found == maps_.end() ? nullptr : &found->second;
}

std::optional<Campaign> compile(const Sources& sources, const LevelMaps& maps, Diagnostics& diagnostics) {
    return Compiler(sources, maps, diagnostics).run();
}

std::optional<Campaign> load_campaign(const std::filesystem::path& input, FileProvider& files,
                                      Progress& progress, Diagnostics& diagnostics,
                                      std::span<const SourceFile> unsaved) {
    const std::optional<Sources> sources = load_sources(input, files, diagnostics, unsaved);
    if (!sources) return std::nullopt;
    const std::optional<LevelMaps> maps = read_level_maps(*sources, files, progress, diagnostics);
    if (!maps) return std::nullopt;
    return compile(*sources, *maps, diagnostics);
}

std::string name_of(const Campaign::Element& element) {
    if (element.kind == ElementKind::campaign) return "the campaign";
    return fmt::format("{} \"{}\"", word_for(element.kind),
                       element.kind == ElementKind::gate ? element.navigation : title_or_id(element));
}

std::vector<std::string> in_words(const Campaign& campaign, std::span<const petri::TransitionIndex> trace) {
    const auto event_at = [&](std::size_t at) -> const Campaign::Event& {
        return campaign.event_of(trace[at]);
    };
    constexpr std::array<std::string_view, 4> kVerbs{"", "begin ", "finish ", "give up "};
    std::vector<std::string> words;
    for (std::size_t at = 0; at < trace.size(); ++at) {
        const Campaign::Event& event = event_at(at);
        const bool whole = event.kind == EventKind::begin && at + 1 < trace.size() &&
                           event_at(at + 1).kind == EventKind::end &&
                           event_at(at + 1).element == event.element;
        if (whole) ++at;
        words.push_back(std::string(kVerbs[whole ? 0 : static_cast<std::size_t>(event.kind)]) +
                        title_or_id(campaign.elements[event.element]));
    }
    return words;
}

}  // namespace ovenbird::quest
