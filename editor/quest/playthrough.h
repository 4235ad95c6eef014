// The token game, played on the runtime that ships. It knows no widget.
#pragma once

#include "editor/quest/builder.h"
#include "editor/quest/wording.h"

namespace ovenbird::editor::quests {

class Playthrough {
public:
    using Event = quest::EventIndex;

    /// Moves that the verifier found.
    struct Script {
        enum class Kind : std::uint8_t { walkthrough, soft_lock, endless_loop, other };

        Kind kind = Kind::other;
        std::vector<petri::TransitionIndex> trace;
        std::vector<petri::TransitionIndex> loop;
    };

    /// Null for a build with no campaign.
    static std::unique_ptr<Playthrough> start(std::shared_ptr<const Build> build);

    const std::shared_ptr<const Build>& build() const { return build_; }
    const quest::Campaign& campaign() const { return *build_->campaign; }
    const quest::Asset& asset() const { return asset_; }
    const quest::State& state() const { return state_; }

    /// Those made, and then those taken back or still to replay.
    const std::vector<Event>& moves() const { return moves_; }
    /// How many are made.
    std::size_t position() const { return position_; }
    /// Until the player leaves it.
    const std::optional<Script>& script() const { return script_; }

    /// Forgets the moves ahead, unless this is the next of them. False when it is not enabled.
    bool fire(Event event);
    void go_to(std::size_t position);
    /// Lines up its moves from a new game, and makes none yet.
    void load(Script script);
    /// Makes the moves that were made on an earlier build, as far as they are still possible.
    void carry_on_from(const Playthrough& earlier);

    /// Of one element or, with an empty id, of all. In the asset's order, so an end comes before an abort.
    std::vector<Event> enabled(std::string_view element = {}) const;
    const quest::Campaign::Element& element_of(Event event) const;
    /// "Begin: Ring the bell".
    QString to_words(Event event) const;
    /// What keeps a step or a transition from happening now.
    QString why_not(std::string_view element) const;
    petri::Marking marking() const;

private:
    Playthrough(std::shared_ptr<const Build> build, quest::Asset asset, quest::State state);

    std::shared_ptr<const Build> build_;
    quest::Asset asset_;
    quest::State state_;
    std::vector<Event> moves_;
    std::size_t position_ = 0;
    std::optional<Script> script_;
};

}  // namespace ovenbird::editor::quests
