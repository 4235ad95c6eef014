#include "editor/quest/playthrough.h"

#include <QStringList>
#include <algorithm>

#include "editor/shell/text.h"

namespace ovenbird::editor::quests {
namespace {

using quest::ElementKind;

QString obstacle(const quest::Campaign& campaign, const petri::Effect& test, petri::Tokens tokens) {
    const quest::Campaign::Element& owner = campaign.elements[campaign.element_of_place[test.place]];
    const QString name = u'"' + title_of(owner) + u'"';
    const bool too_few = tokens < test.at_least;
    if (owner.kind == ElementKind::gate) return "the gate " + name + (too_few ? " is closed" : " is open");
    if (test.place == owner.active) return name + (too_few ? " is not in progress" : " is in progress");
    if (owner.kind == ElementKind::step) {
        if (tokens == 0) return name + " is not done";
        if (tokens == 1 && !too_few) return name + " is done";
        return QString("%1 was done %2 %3")
            .arg(name, too_few ? "only" : "already", tokens == 1 ? "once" : QString("%1 times").arg(tokens));
    }
    if (too_few)
        return QString("it needs %1 %2 and there are %3")
            .arg(QString::number(test.at_least), name, QString::number(tokens));
    return QString("it allows at most %1 %2 and there are %3")
        .arg(QString::number(test.at_most), name, QString::number(tokens));
}

}  // namespace

Playthrough::Playthrough(std::shared_ptr<const Build> build, quest::Asset asset, quest::State state)
    : build_(std::move(build)), asset_(std::move(asset)), state_(std::move(state)) {}

std::unique_ptr<Playthrough> Playthrough::start(std::shared_ptr<const Build> build) {
    if (!build || !build->campaign) return nullptr;
    Result<quest::Asset> asset = quest::Asset::open(build->asset);
    if (!asset) return nullptr;
    Result<quest::State> state = quest::State::create(*asset);
    if (!state) return nullptr;
    return std::unique_ptr<Playthrough>(
        new Playthrough(std::move(build), *std::move(asset), *std::move(state)));
}

bool Playthrough::fire(Event event) {
    if (state_.fire(event) != quest::Firing::fired) return false;
    if (position_ == moves_.size() || moves_[position_] != event) {
        if (position_ < moves_.size() || (script_ && script_->kind != Script::Kind::soft_lock))
            script_.reset();
        moves_.resize(position_);
        moves_.push_back(event);
    }
    ++position_;
    return true;
}

void Playthrough::go_to(std::size_t position) {
    // A game cannot run backwards, but firing again from the start takes nanoseconds a move.
    if (position < position_) {
        state_.restart();
        position_ = 0;
    }
    while (position_ < std::min(position, moves_.size()) &&
           state_.fire(moves_[position_]) == quest::Firing::fired)
        ++position_;
}

void Playthrough::load(Script script) {
    go_to(0);
    moves_.clear();
    // The loop goes round twice, to show that it can.
    for (const auto* part : {&script.trace, &script.loop, &script.loop}) {
        for (const petri::TransitionIndex transition : *part)
            moves_.push_back(Event{campaign().event_of_transition[transition]});
    }
    script_ = std::move(script);
}

void Playthrough::carry_on_from(const Playthrough& earlier) {
    for (std::size_t move = 0; move < earlier.position_; ++move) {
        if (!fire(asset_.find_event(earlier.asset_.event(earlier.moves_[move]).id))) return;
    }
}

std::vector<Playthrough::Event> Playthrough::enabled(std::string_view element) const {
    std::vector<Event> events;
    for (const Event event : state_.enabled()) {
        if (element.empty() || element_of(event).id == element) events.push_back(event);
    }
    std::ranges::sort(events);
    return events;
}

const quest::Campaign::Element& Playthrough::element_of(Event event) const {
    return campaign().elements[campaign().events[static_cast<std::size_t>(event)].element];
}

QString Playthrough::to_words(Event event) const {
    return event_in_words(campaign(), static_cast<std::uint32_t>(event));
}

QString Playthrough::why_not(std::string_view element) const {
    const std::vector<std::vector<petri::Effect>> effects = petri::effects_of(campaign().net);
    const petri::Marking tokens = marking();
    // Of the ways to begin, the one with the fewest obstacles.
    std::optional<QStringList> fewest;
    for (std::size_t transition = 0; transition < effects.size(); ++transition) {
        const quest::Campaign::Event& event = campaign().event_of(transition);
        if (campaign().elements[event.element].id != element || event.kind == quest::EventKind::abort)
            continue;
        const petri::PlaceIndex active = campaign().elements[event.element].active;
        if ((event.kind == quest::EventKind::end) != (active != quest::kNoIndex && tokens[active] > 0))
            continue;
        QStringList obstacles;
        for (const petri::Effect& test : effects[transition]) {
            if (test.at_least > test.at_most) {
                obstacles << "its conditions can never hold";
            } else if (tokens[test.place] < test.at_least || tokens[test.place] > test.at_most) {
                obstacles << obstacle(campaign(), test, tokens[test.place]);
            }
        }
        if (!fewest || obstacles.size() < fewest->size()) fewest = obstacles;
    }
    return fewest.value_or(QStringList()).join(", and ");
}

petri::Marking Playthrough::marking() const {
    petri::Marking tokens;
    for (std::uint32_t place = 0; place < asset_.place_count(); ++place)
        tokens.push_back(state_.tokens(quest::PlaceIndex{place}));
    return tokens;
}

}  // namespace ovenbird::editor::quests
