#include "bakers/quest/check/check.h"

#include <fmt/format.h>

#include <algorithm>

#include "bakers/quest/check/subject.h"
#include "bakers/quest/review.h"
#include "formats/common/text.h"

namespace ovenbird::quest {
namespace {

using verify::Count;
using verify::Questions;
using verify::Verdict;

constexpr const char* kUnknown = "unknown";

struct Key {
    std::string_view name;
    bool Questions::* question;  ///< Null for a key that takes other calls.
    bool usual;
};

constexpr Key kKeys[] = {
    {"states", &Questions::states, true},
    {"max_tokens", &Questions::max_tokens, true},
    {"deadlock", &Questions::deadlock, true},
    {"soft_lock", &Questions::soft_lock, true},
    {"trace", &Questions::soft_lock, true},
    {"dead_transitions", &Questions::dead_transitions, true},
    {"unbounded_places", &Questions::unbounded_places, true},
    {"walkthrough", &Questions::walkthrough, true},
    {"edges", &Questions::edges, false},
    {"max_total_tokens", &Questions::max_total_tokens, false},
    {"live", &Questions::live, false},
    {"mandatory_transitions", nullptr, false},
    {"mandatory", nullptr, true},
    {"optional", nullptr, true},
    {"before", nullptr, true},
    {"beside", nullptr, true},
    {"stuck_saves", nullptr, true},
};

json::Value to_json(Verdict verdict) {
    return verdict == Verdict::unknown ? json::Value(kUnknown) : json::Value(verdict == Verdict::yes);
}

/// As a string, since it may have hundreds of digits.
json::Value to_decimal(const Count& count) {
    return count.kind == Count::Kind::exact       ? count.decimal
           : count.kind == Count::Kind::unbounded ? "unbounded"
                                                  : kUnknown;
}

json::Value to_number(const Count& count) {
    return count.kind == Count::Kind::exact ? json::Value(std::stoull(count.decimal)) : to_decimal(count);
}

class Checker {
public:
    Checker(const CheckRequest& request, Subject subject, Progress& progress, Diagnostics& diagnostics)
        : request_(request), subject_(std::move(subject)), progress_(progress), diagnostics_(diagnostics) {}

    json::Object run() {
        if (!choose_goal() || !load_shipped()) return {};
        Questions questions;
        for (const Key& key : kKeys) {
            if (key.question != nullptr && wants(key.name)) questions.*key.question = true;
        }
        const verify::Report found = prove(questions);
        if (questions.states) add("states", to_decimal(found.states));
        if (questions.edges) add("edges", to_decimal(found.edges));
        if (questions.max_tokens) add("max_tokens", to_number(found.max_tokens));
        if (questions.max_total_tokens) add("max_total_tokens", to_number(found.max_total_tokens));
        if (questions.deadlock) add("deadlock", to_json(found.deadlock));
        if (questions.live) add("live", to_json(found.live));
        if (questions.soft_lock) report_soft_lock(found);
        if (questions.dead_transitions) report_dead_transitions(found);
        if (questions.unbounded_places) report_unbounded_places(found);
        if (questions.walkthrough) add_trace("walkthrough", found.finishable, found.walkthrough);
        if (wants("mandatory_transitions")) add("mandatory_transitions", mandatory_transitions());
        report_quest_order();
        if (!found.blame.empty()) add("blame", subject_.names_of_places(found.blame));
        if (found.overflow) report_overflow(*found.overflow);
        if (!shipped_.empty()) report_patch();
        return std::move(report_);
    }

private:
    const petri::Goal& goal() const { return subject_.campaign.goal; }
    void add(std::string key, json::Value value) { report_.push_back({std::move(key), std::move(value)}); }

    bool wants(std::string_view key) const {
        if (request_.only.empty()) return std::ranges::find(kKeys, key, &Key::name)->usual;
        return std::ranges::count(request_.only, key) > 0;
    }

    /// Any intended ending rules out a soft-lock, but a walkthrough should lead to a good one.
    verify::Report prove(Questions questions) {
        const bool has_endings = request_.goal.empty() && subject_.has_events();
        const petri::Goal good = has_endings ? subject_.campaign.elements.front().completed : petri::Goal{};
        const bool walks_apart = questions.walkthrough && !good.empty();
        if (walks_apart) questions.walkthrough = false;
        verify::Report found = verify::check(subject_.net(), goal(), questions, request_.limits, progress_);
        if (!walks_apart) return found;
        verify::Report walked =
            verify::check(subject_.net(), good, {.walkthrough = true}, request_.limits, progress_);
        found.finishable = walked.finishable;
        found.walkthrough = std::move(walked.walkthrough);
        if (found.blame.empty()) found.blame = std::move(walked.blame);
        return found;
    }

    bool choose_goal() {
        if (request_.goal.empty()) return true;
        if (const auto place = petri::find_place(subject_.net(), request_.goal)) {
            subject_.campaign.goal = {{{.place = *place}}};
            return true;
        }
        std::vector<std::string> ids;
        for (const petri::Place& place : subject_.net().places) ids.push_back(place.id);
        const auto named = std::ranges::find(subject_.net().places, request_.goal, &petri::Place::name);
        const std::string hint = named == subject_.net().places.end()
                                     ? suggestion(request_.goal, ids)
                                     : fmt::format("; the place of that name has the id \"{}\"", named->id);
        diagnostics_.add(
            {.code = "quest.unknown-goal",
             .message = fmt::format("the goal \"{}\" is not the id of a place{}", request_.goal, hint),
             .file = subject_.file,
             .element = request_.goal});
        return false;
    }

    bool load_shipped() {
        if (!request_.against.empty() && goal().empty()) {
            diagnostics_.error("quest.no-goal", "a patch check needs a goal; name a place with --goal",
                               subject_.file);
            return false;
        }
        for (const std::filesystem::path& file : request_.against) {
            std::optional<Subject> release = load_subject(file, progress_, diagnostics_);
            if (!release) return false;
            shipped_.push_back(std::move(*release));
        }
        return true;
    }

    std::string limits_passed(std::span<const petri::PlaceIndex> blame) const {
        std::vector<std::string_view> ids;
        for (const petri::PlaceIndex place : blame) ids.push_back(subject_.net().places[place].id);
        const std::string cause =
            ids.empty() ? "" : fmt::format(", most likely because of \"{}\"", fmt::join(ids, "\", \""));
        return fmt::format("the proof passed its limits{}; --work and --memory raise them", cause);
    }

    /// The key promises a shortest trace, so any other goes under a key of its own.
    void add_trace(const std::string& key, Verdict exists, const std::optional<verify::Trace>& trace) {
        if (goal().empty() || exists == Verdict::no) return add(key, {});
        if (trace && trace->shortest) return add(key, subject_.names_of(trace->steps));
        add(key, kUnknown);
        if (trace) add("example_" + key, subject_.names_of(trace->steps));
    }

    void report_soft_lock(const verify::Report& found) {
        add("soft_lock", goal().empty() ? json::Value() : to_json(found.soft_lock));
        add_trace("trace", found.soft_lock, found.trace);
        if (goal().empty() || found.soft_lock == Verdict::no) return;
        if (found.soft_lock == Verdict::unknown) {
            diagnostics_.error("quest.unknown-verdict",
                               "whether the player can get stuck is unknown: " + limits_passed(found.blame),
                               subject_.file);
        } else if (!found.trace) {
            diagnostics_.error("quest.soft-lock", "the player can get stuck", subject_.file);
        } else if (found.trace->steps.empty()) {
            diagnostics_.error("quest.soft-lock",
                               "the player is stuck from the start: the goal cannot be reached",
                               subject_.file);
        } else {
            diagnostics_.add(subject_.error_at(found.trace->steps.back(), "quest.soft-lock",
                                               "the player can get stuck: the goal cannot be reached after " +
                                                   subject_.quote(found.trace->steps)));
        }
    }

    void add_list(const std::string& key, json::Array proved, bool complete) {
        if (complete) return add(key, std::move(proved));
        add(key, kUnknown);
        if (!proved.empty()) add("some_" + key, std::move(proved));
    }

    void report_dead_transitions(const verify::Report& found) {
        std::vector<petri::TransitionIndex> suspects = found.dead_transitions;
        suspects.insert(suspects.end(), found.undecided_transitions.begin(),
                        found.undecided_transitions.end());
        const json::Array dead = subject_.names_covered_by(found.dead_transitions);
        add_list("dead_transitions", dead, dead.size() == subject_.names_covered_by(suspects).size());
    }

    void report_unbounded_places(const verify::Report& found) {
        json::Array places;
        json::Array loops;
        for (const verify::Growth& growth : found.unbounded_places) {
            places.emplace_back(subject_.net().places[growth.place].id);
            json::Value loop = json::Object{{"place", places.back()},
                                            {"after", subject_.names_of(growth.lead_in)},
                                            {"repeat", subject_.names_of(growth.loop)}};
            if (growth.needs_stock) loop.set("needs_stock", true);
            loops.push_back(std::move(loop));
        }
        add_list("unbounded_places", std::move(places), found.undecided_places.empty());
        if (!loops.empty()) add("loops", std::move(loops));
    }

    void report_overflow(petri::PlaceIndex place) {
        const std::string& id = subject_.net().places[place].id;
        diagnostics_.add({.code = "quest.token-overflow",
                          .message = fmt::format("place \"{}\" can overflow the limit of {} tokens", id,
                                                 petri::kMaxTokens),
                          .file = subject_.file,
                          .element = id});
    }

    json::Value mandatory_transitions() {
        if (goal().empty()) return {};
        std::vector<verify::Query> queries{{goal()}};
        for (petri::TransitionIndex t = 0; t < subject_.net().transitions.size(); ++t) {
            if (t == 0 || subject_.name_of(t) != subject_.name_of(t - 1)) queries.push_back({goal()});
            queries.back().without.push_back(t);
        }
        const std::vector<Verdict> verdicts =
            verify::can_reach(subject_.net(), queries, request_.limits, progress_);
        if (verdicts.front() == Verdict::no) return {};
        if (std::ranges::count(verdicts, Verdict::unknown) > 0) return kUnknown;
        json::Array names;
        for (std::size_t q = 1; q < queries.size(); ++q) {
            if (verdicts[q] == Verdict::no) names.emplace_back(subject_.name_of(queries[q].without.front()));
        }
        return names;
    }

    void report_quest_order() {
        const bool wanted = wants("mandatory") || wants("optional") || wants("before") || wants("beside");
        if (!wanted || !subject_.has_events()) return;
        const QuestOrder order = order_of_quests(subject_.campaign, request_.limits, progress_);
        for (json::Member& member : report_of(subject_.campaign, order)) {
            const bool is_key = !fault_of_key(member.key);
            if (!is_key || wants(member.key)) report_.push_back(std::move(member));
        }
    }

    void report_patch() {
        const auto release_of = [](const Subject& subject) {
            return verify::Release{subject.net(), subject.campaign.migrations};
        };
        std::vector<verify::Release> releases;
        for (const Subject& subject : shipped_) releases.push_back(release_of(subject));
        const verify::PatchReport found =
            verify::check_patch(releases, release_of(subject_), goal(), request_.limits, progress_);
        add("stuck_saves", to_json(found.stuck));
        if (found.stuck == Verdict::unknown) {
            diagnostics_.error(
                "quest.unknown-verdict",
                "whether the patch leaves a save stuck is unknown: " + limits_passed(found.blame),
                subject_.file);
        } else if (found.save) {
            report_stuck_save(*found.save, found.then);
        } else if (found.stuck == Verdict::yes) {
            diagnostics_.error("quest.stuck-save", "the patch leaves some save stuck", subject_.file);
        }
    }

    void report_stuck_save(const verify::StuckSave& save, std::span<const petri::TransitionIndex> then) {
        const Subject& old = shipped_[save.release];
        add("save_from", to_utf8(old.file));
        add("save_after", save.trace ? json::Value(old.names_of(save.trace->steps)) : json::Value());
        add("save", old.tokens_of(save.saved));
        add("save_loads_as", subject_.tokens_of(save.loaded));
        add("save_stuck_after", subject_.names_of(then));
        const std::string when = !save.trace ? "after it was carried over from an earlier release"
                                 : save.trace->steps.empty() ? "at the very start"
                                                             : "after " + old.quote(save.trace->steps);
        const std::string fate = then.empty() ? "is stuck once patched, unless a migration rule mends it"
                                              : "can get stuck once patched, after " + subject_.quote(then);
        diagnostics_.add(
            subject_.error_at(then.empty() ? std::nullopt : std::optional(then.back()), "quest.stuck-save",
                              fmt::format("a game of {} saved {} {}", to_utf8(old.file), when, fate)));
    }

    const CheckRequest& request_;
    Subject subject_;
    std::vector<Subject> shipped_;
    Progress& progress_;
    Diagnostics& diagnostics_;
    json::Object report_;
};

}  // namespace

std::optional<std::string> fault_of_key(std::string_view key) {
    std::vector<std::string> names;
    for (const Key& known : kKeys) names.emplace_back(known.name);
    if (std::ranges::count(names, key) > 0) return std::nullopt;
    const std::string hint = suggestion(key, names);
    return fmt::format("the report has no key \"{}\"{}", key,
                       hint.empty() ? fmt::format("; it has {}", fmt::join(names, ", ")) : hint);
}

json::Object check(const CheckRequest& request, Progress& progress, Diagnostics& diagnostics) {
    std::optional<Subject> subject = load_subject(request.input, progress, diagnostics);
    if (!subject) return {};
    return Checker(request, std::move(*subject), progress, diagnostics).run();
}

}  // namespace ovenbird::quest
