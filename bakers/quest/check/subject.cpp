#include "bakers/quest/check/subject.h"

#include <fmt/format.h>

#include <set>

#include "bakers/quest/asset.h"
#include "formats/common/text.h"
#include "formats/exchange/pnml.h"

namespace ovenbird::quest {

const std::string& Subject::name_of(petri::TransitionIndex transition) const {
    return has_events() ? campaign.events[campaign.event_of_transition[transition]].id
                        : net().transitions[transition].id;
}

json::Array Subject::names_of(std::span<const petri::TransitionIndex> transitions) const {
    json::Array names;
    for (const petri::TransitionIndex t : transitions) names.emplace_back(name_of(t));
    return names;
}

json::Array Subject::names_of_places(std::span<const petri::PlaceIndex> places) const {
    json::Array names;
    for (const petri::PlaceIndex p : places) names.emplace_back(net().places[p].id);
    return names;
}

json::Array Subject::names_covered_by(std::span<const petri::TransitionIndex> transitions) const {
    const std::set<petri::TransitionIndex> listed(transitions.begin(), transitions.end());
    std::set<std::string_view> left_out;
    for (petri::TransitionIndex t = 0; t < net().transitions.size(); ++t) {
        if (!listed.contains(t)) left_out.insert(name_of(t));
    }
    json::Array names;
    for (const petri::TransitionIndex t : listed) {
        if (left_out.insert(name_of(t)).second) names.emplace_back(name_of(t));
    }
    return names;
}

std::string Subject::quote(std::span<const petri::TransitionIndex> firings) const {
    constexpr std::size_t kLongestQuote = 12;
    std::vector<std::string> words;
    if (has_events()) {
        words = in_words(campaign, firings);
    } else {
        for (const petri::TransitionIndex t : firings) words.push_back(name_of(t));
    }
    const std::size_t skipped = words.size() > kLongestQuote + 1 ? words.size() - kLongestQuote : 0;
    return fmt::format("{}\"{}\"", skipped > 0 ? fmt::format("{} steps and then ", skipped) : "",
                       fmt::join(std::span(words).subspan(skipped), "\", \""));
}

json::Object Subject::tokens_of(const petri::Marking& marking) const {
    json::Object tokens;
    for (std::size_t p = 0; p < marking.size(); ++p) {
        if (marking[p] > 0) tokens.push_back({net().places[p].id, marking[p]});
    }
    return tokens;
}

Diagnostic Subject::error_at(std::optional<petri::TransitionIndex> transition, std::string code,
                             std::string message) const {
    Diagnostic error{.code = std::move(code), .message = std::move(message), .file = file};
    if (!transition) return error;
    error.element = name_of(*transition);
    if (!has_events()) return error;
    const Campaign::Element& element =
        campaign.elements[campaign.events[campaign.event_of_transition[*transition]].element];
    error.element = element.id;
    error.place = element.place;
    if (!element.file.empty()) error.file = element.file;
    return error;
}

std::optional<Subject> load_subject(const std::filesystem::path& file, Progress& progress,
                                    Diagnostics& diagnostics) {
    std::optional<Campaign> campaign;
    if (has_suffix(file, ".json")) {
        FileProvider files;
        campaign = load_campaign(file, files, progress, diagnostics);
    } else if (const std::optional<Bytes> bytes = read_file(file, diagnostics)) {
        if (!has_suffix(file, ".pnml") && !has_suffix(file, ".xml")) {
            campaign = read_asset({file, *bytes, {}, diagnostics});
        } else if (std::optional<pnml::Document> document = pnml::read(*bytes, file, diagnostics)) {
            campaign = Campaign{.net = std::move(document->net), .goal = std::move(document->goal)};
        }
    }
    if (!campaign) return std::nullopt;
    return Subject{file, std::move(*campaign)};
}

}  // namespace ovenbird::quest
