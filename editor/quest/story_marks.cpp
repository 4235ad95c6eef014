#include "editor/quest/story_marks.h"

namespace ovenbird::editor::quests {
namespace {

using graph::Light;
using quest::ElementKind;
using quest::Standing;

graph::Mark mark_of(ElementKind kind, Standing standing, std::uint32_t count) {
    switch (kind) {
        case ElementKind::step:
        case ElementKind::transition:
            if (standing == Standing::active) return {.light = Light::active, .badge = "in progress"};
            if (count == 0) return {.light = Light::dimmed};
            return {.light = Light::done, .badge = count == 1 ? "done" : QString("done ×%1").arg(count)};
        case ElementKind::item:
        case ElementKind::counter:
            return count == 0 ? graph::Mark{Light::dimmed} : graph::Mark{.badge = QString::number(count)};
        case ElementKind::place:
            return {.tokens = count};
        case ElementKind::goal:
            if (standing < Standing::failed) return {Light::dimmed};
            return {.light = Light::active, .badge = "reached"};
        default:
            if (standing < Standing::failed) return {};
            return {.light = Light::done, .badge = standing == Standing::failed ? "failed" : "completed"};
    }
}

}  // namespace

graph::Marks editing_marks(const QuestDocument& document) {
    graph::Marks marks;
    const Catalogue& catalogue = document.catalogue();
    for (std::size_t file = 0; file < catalogue.file_count(); ++file) {
        for (const source::NetPlace& place : catalogue.file(file).places)
            marks[place.id].tokens = place.initial;
    }
    for (const Diagnostic& problem : document.problems().all()) {
        if (problem.severity == Severity::note) continue;
        graph::Alert& alert = marks[problem.element].alert;
        alert = std::max(alert,
                         problem.severity == Severity::error ? graph::Alert::error : graph::Alert::warning);
    }
    return marks;
}

graph::Marks playing_marks(const Playthrough& game) {
    graph::Marks marks;
    const std::vector<quest::Campaign::Element>& elements = game.campaign().elements;
    for (std::uint32_t index = 1; index < elements.size(); ++index) {
        const quest::ElementIndex element{index};
        marks[elements[index].id] =
            mark_of(elements[index].kind, game.state().standing(element), game.state().count(element));
    }
    for (const Playthrough::Event event : game.state().enabled()) {
        graph::Mark& mark = marks[game.element_of(event).id];
        if (mark.light != Light::active) mark.light = Light::ready;
    }
    const std::optional<Playthrough::Script>& script = game.script();
    if (!script) return marks;
    if (game.position() < game.moves().size())
        marks[game.element_of(game.moves()[game.position()]).id].badge = "next";
    if (script->kind == Playthrough::Script::Kind::soft_lock && !script->trace.empty() &&
        game.position() >= script->trace.size()) {
        graph::Mark& fatal = marks[game.element_of(game.moves()[script->trace.size() - 1]).id];
        fatal.alert = graph::Alert::error;
        fatal.badge = "point of no return";
    }
    return marks;
}

}  // namespace ovenbird::editor::quests
