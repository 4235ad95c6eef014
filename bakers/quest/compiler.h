// What the stages of `compile` share. Each stage has a file: compile_*.cpp.
#pragma once

#include <set>
#include <unordered_map>

#include "bakers/quest/campaign.h"
#include "bakers/quest/logic.h"

namespace ovenbird::quest {

inline constexpr std::string_view kDoneSuffix = ".done";
inline constexpr std::string_view kActiveSuffix = ".active";
/// Conditions multiply transitions, so a small source could otherwise ask for any amount of memory.
inline constexpr std::size_t kMaxArcs = 20'000'000;

class Compiler {
public:
    Compiler(const Sources& sources, const LevelMaps& maps, Diagnostics& diagnostics)
        : sources_(sources), maps_(maps), diagnostics_(diagnostics) {}

    std::optional<Campaign> run();

private:
    using Element = Campaign::Element;
    using Kinds = std::initializer_list<ElementKind>;

    /// What a message is about.
    struct Subject {
        std::string id;
        std::filesystem::path file;
        Place place;
    };

    /// A step, quest or other part of a source, and the element that it became.
    template <class Source>
    struct Declared {
        const Source* source;
        std::uint32_t element;
    };

    // compile_elements.cpp
    template <class Source>
    std::vector<Declared<Source>> declare(std::vector<Source> source::QuestFile::* list, ElementKind kind);
    void declare_elements();
    void declare_gates();
    std::uint32_t gate_element(std::uint32_t level, const std::string& name);
    void declare_places();
    petri::PlaceIndex add_place(std::uint32_t element, std::string_view suffix, petri::Tokens initial);
    bool claim_id(const Subject& subject, std::string id);
    void add_translations();

    // compile_conditions.cpp
    void compile_goals();
    void default_campaign_goal();
    void work_out_endings(std::uint32_t element);
    petri::Goal holds(const source::QuestConditions& conditions, std::uint32_t owner);
    petri::Goal holds(const source::QuestCondition& condition, const Subject& subject, std::uint32_t owner);
    petri::Goal test(const source::QuestCondition& condition, const Subject& subject, std::uint32_t target);
    void check_size(const Subject& subject);

    // compile_transitions.cpp
    void compile_transitions();
    petri::Goal way_to_node(const source::QuestStep& step, std::uint32_t element);
    void add_step(const source::QuestStep& step, std::uint32_t element, const petri::Goal& ways);
    void add_plain_layer();
    std::vector<petri::Arc> arcs_of(const std::vector<source::QuestAmount>& amounts, petri::ArcKind kind,
                                    std::uint32_t element);
    void add_event(std::uint32_t element, EventKind kind);
    void add_transitions(const petri::Goal& ways, const std::vector<petri::Arc>& arcs);

    // compile_migrations.cpp
    void compile_migrations();
    void add_migration(const source::QuestMigration& rule, const Subject& subject);
    std::vector<petri::Migration::Assignment> assignments_of(const source::QuestMigration& rule,
                                                             const Subject& subject);
    petri::Goal test_retired(const source::QuestCondition& condition);

    // compile.cpp
    Subject subject_of(std::uint32_t element) const;
    void report(const Subject& subject, std::string code, std::string message,
                Severity severity = Severity::error);
    /// kNoIndex, after an error, unless `id` names an element of one of these kinds.
    std::uint32_t find(const std::string& id, Kinds kinds, const Subject& subject);
    /// Element 0 when it is in none.
    std::uint32_t level_of(std::uint32_t element) const;
    const LevelMap* map_of(std::uint32_t level) const;

    const Sources& sources_;
    const LevelMaps& maps_;
    Diagnostics& diagnostics_;
    std::size_t error_count_ = 0;
    Campaign campaign_;
    Logic logic_;

    std::vector<Declared<source::QuestLevel>> levels_;
    std::vector<Declared<source::Quest>> quests_;
    std::vector<Declared<source::QuestStep>> steps_;
    std::vector<Declared<source::QuestGoal>> goals_;
    std::vector<Declared<source::QuestItem>> items_;
    std::vector<Declared<source::NetPlace>> places_;
    std::vector<Declared<source::NetTransition>> transitions_;
    std::unordered_map<std::string, Subject> claimed_ids_;
    std::unordered_map<std::string, std::uint32_t> element_of_id_;
    std::vector<std::vector<std::uint32_t>> children_;

    /// For each place: the most that it may hold, and the highest count that a condition tells from lower
    /// ones.
    std::vector<petri::Tokens> capacity_;
    std::vector<petri::Tokens> highest_tested_;

    enum class Work : std::uint8_t { waiting, under_way, finished };
    std::vector<Work> endings_work_;
    std::size_t depth_ = 0;

    std::map<std::uint32_t, std::optional<std::vector<std::vector<GateSet>>>> routes_of_level_;
    std::size_t transitions_of_event_ = 0;

    /// While a migration is compiled: the ids that it retires, and their places, numbered after the net's.
    std::set<std::string> retired_ids_;
    std::vector<std::string> retired_places_;
};

}  // namespace ovenbird::quest
