// Chooses a shot. Exact strokes find ideas, and strokes with the player's error sort them, in rounds that
// each keep the better few. Every step is one simulation, so the search can pause anywhere.
#include <utility>

#include "runtime/src/core/object.h"
#include "runtime/src/shots/engine.h"
#include "runtime/src/shots/model.h"
#include "runtime/src/shots/position.h"

namespace ovenbird::shots {
namespace {

constexpr std::uint32_t kMaxPots = 6;
constexpr std::uint32_t kMaxSpots = 8;
constexpr std::uint32_t kProposalsPerSpot = 3;
constexpr std::uint32_t kPlainStrokes = 8;
constexpr std::uint32_t kIdeasPerPot = 4;
constexpr std::uint32_t kMaxIdeas = kMaxPots * kIdeasPerPot;

constexpr std::uint32_t kSafetyBalls = 4;
constexpr std::array<double, 7> kSafetyHits{0, 0.4, -0.4, 0.7, -0.7, 0.88, -0.88};
constexpr std::array<double, 4> kSafetyRuns{0.05, 0.3, 0.8, 1.8};  ///< Beyond the ball, in table lengths.
constexpr std::uint32_t kDirectSafeties = kSafetyHits.size() * kSafetyRuns.size();
constexpr std::uint32_t kKicks = 120;
constexpr std::uint32_t kSafetyIdeas = 8;

struct Round {
    std::uint32_t ideas;
    std::uint32_t trials;  ///< In all, by its end.
};
constexpr std::array<Round, 3> kRounds{{{kMaxIdeas, 8}, {8, 24}, {3, 56}}};

/// The next pot is judged as if the player were this much worse, or every easy pot would look the same.
constexpr double kModesty = 2.5;

/// The best `Size` of what it is offered, best first.
template <class T, std::uint32_t Size>
struct Shortlist {
    std::array<T, Size> items{};
    std::uint32_t count = 0;

    void offer(const T& item, std::uint32_t most = Size) {
        if (count == most && item.score <= items[count - 1].score) return;
        std::uint32_t at = count < most ? count++ : count - 1;
        for (; at > 0 && items[at - 1].score < item.score; --at) items[at] = items[at - 1];
        items[at] = item;
    }
};

struct Target {
    double score;
    std::uint32_t ball;
    std::uint32_t pocket;
    Point spot;
};

struct Idea {
    double score;
    Choice choice;
    std::uint32_t trials;
    std::uint32_t successes;
    double total;
};

}  // namespace

struct Planner::Search {
    enum class Stage : std::uint8_t { pots, safeties, trials, done };

    const Model* model;
    Turn turn{};
    Traits traits{};
    std::uint64_t seed = 0;
    Limits limits{};       ///< The player's own.
    double top_speed = 0;  ///< As a part of a stroke.
    BallSet targets = 0;
    std::uint32_t simulations = 0;

    Stage stage = Stage::done;
    bool playing_safe = false;
    Shortlist<Target, kMaxPots> pots{};
    Shortlist<Target, kMaxSpots> spots{};  ///< For the present pot; or the balls to play safe on.
    Proposals proposals{};
    std::optional<Stroke> correction{};
    Shortlist<Idea, kMaxIdeas> found{};  ///< For the present pot, or the safeties.
    Shortlist<Idea, kMaxIdeas> ideas{};
    std::uint32_t outer = 0;  ///< The pot, or the round.
    std::uint32_t inner = 0;  ///< The stroke, or the idea.

    std::array<Choice, kMaxPots + 1> choices{};
    std::uint32_t choice_count = 0;

    const Table& table() const { return model->table; }
    Point position(std::uint32_t ball) const { return turn.layout.balls[ball].position; }
    double aim_error() const { return noise_of(traits).aim; }

    void begin();
    void step();
    /// Simulates a stroke, and gives its worth from 0 to 1, or less than 0 if it failed.
    double play(Choice& choice, Point* departure = nullptr);
    void find_spots(const Target& pot, const PotLine& line);
    void explore_pot();
    void begin_safeties();
    Cue safety(std::uint32_t index, std::uint32_t& ball) const;
    void explore_safety();
    void begin_trials();
    void try_idea();
    void conclude();
};

void Planner::Search::begin() {
    limits = model->settings.limits;
    limits.max_offset *= static_cast<float>(within(traits.spin, 0, 1));
    top_speed = kSpeedSpan * within(traits.power, 0, 1);
    targets = playable(turn.layout, turn.targets, turn.lowest_first);
    if (targets == 0) return;
    for (std::uint32_t ball = 1; ball < turn.layout.count; ++ball) {
        for (std::uint32_t pocket = 0; pocket < kPocketCount && (targets >> ball & 1) != 0; ++pocket) {
            const PotLine line(table(), position(0), position(ball), pocket);
            const double chance = ease(line, aim_error());
            if (chance > 0.02 && is_open(line, turn.layout, ball)) pots.offer({chance, ball, pocket});
        }
    }
    stage = Stage::pots;
    if (pots.count == 0) begin_safeties();
}

double Planner::Search::play(Choice& choice, Point* departure) {
    Engine engine(table());
    engine.strike(turn.layout, choice.cue);
    const Outcome& outcome = engine.finish();
    const Layout& after = outcome.layout;
    ++simulations;
    choice.finish = after.balls[0].position;
    if (departure != nullptr && outcome.first_hit == choice.ball) *departure = outcome.departure;
    if (choice.is_safety()) {
        if (outcome.first_hit == kNone || (targets >> outcome.first_hit & 1) == 0 ||
            !after.balls[0].on_table())
            return -1;
        choice.ball = outcome.first_hit;
        const BallSet left = playable(after, turn.targets, turn.lowest_first);
        return 1 - 0.8 * prospect(table(), after, left, noise_of({}).aim).best;
    }
    if (!is_clean_pot(outcome, choice.ball, choice.pocket)) return -1;
    const BallSet next = playable(after, turn.next_targets, turn.lowest_first);
    if (next == 0) return 1;
    const Prospect seen = prospect(table(), after, next, kModesty * aim_error());
    choice.next_ball = seen.ball;
    choice.next_pocket = seen.pocket;
    // The first half of look-ahead minds the next pot, and the second half minds having another in reserve.
    const double look_ahead = within(traits.look_ahead, 0, 1);
    const double reserve = (next & (next - 1)) == 0 ? 0 : 0.3 * greater(2 * look_ahead - 1, 0);
    const double worth = seen.best + reserve * (seen.second - seen.best);
    return 1 - 0.5 * lesser(2 * look_ahead, 1) * (1 - worth);
}

void Planner::Search::find_spots(const Target& pot, const PotLine& line) {
    const TableSpec& spec = table().spec();
    const BallSet potted = 1U << pot.ball;
    const BallSet next = playable(turn.layout, turn.next_targets & ~potted, turn.lowest_first);
    const bool single = (next & (next - 1)) == 0;
    spots = {};
    for (std::uint32_t ball = 1; ball < turn.layout.count && traits.look_ahead > 0; ++ball) {
        Shortlist<Target, kMaxSpots> own;
        for (std::uint32_t pocket = 0; pocket < kPocketCount && (next >> ball & 1) != 0; ++pocket) {
            const PotLine straight(table(), position(0), position(ball), pocket);
            // A little angle on the next ball lets the cue ball move on from that one too.
            for (const double degrees : {20.0, -20.0}) {
                const Point wanted =
                    straight.ghost - turned(straight.line, direction(degrees)) * (11 * spec.ball_radius);
                const double margin = 2 * spec.ball_radius;
                const Point spot{within(wanted.x, margin, spec.width - margin),
                                 within(wanted.y, margin, spec.length - margin)};
                const PotLine then(table(), spot, position(ball), pocket);
                if (!is_open(then, turn.layout, ball, potted)) continue;
                const double travel = length(spot - line.ghost) / spec.length;
                own.offer({ease(then, kModesty * aim_error()) - 0.3 * travel, ball, pocket, spot},
                          single ? kMaxSpots : 4);
            }
        }
        for (std::uint32_t at = 0; at < own.count; ++at) spots.offer(own.items[at]);
    }
}

void Planner::Search::explore_pot() {
    const Target& pot = pots.items[outer];
    const PotLine line(table(), position(0), position(pot.ball), pot.pocket);
    const bool corrected = correction.has_value();
    Stroke stroke;
    if (corrected) {
        stroke = *std::exchange(correction, std::nullopt);
    } else if (inner < kPlainStrokes) {
        if (inner == 0) find_spots(pot, line);
        stroke = guess(line, limits, inner);
    } else {
        const std::uint32_t rank = (inner - kPlainStrokes) % kProposalsPerSpot;
        const Point spot = spots.items[(inner - kPlainStrokes) / kProposalsPerSpot].spot;
        if (rank == 0) proposals = model->propose(line.inputs(spot));
        stroke = proposals[rank];
    }
    stroke[kSpeed] = lesser(stroke[kSpeed], top_speed);
    Choice choice{pot.ball, pot.pocket, line.decode(stroke, limits)};
    Point departure = line.line;
    const double worth = play(choice, &departure);
    // A pot that only just drops leaves no room for error, so centre it first.
    if (!corrected && std::abs(cross(line.line, departure)) * line.pocket_distance > 0.15 * line.window) {
        stroke[kTurn] -= line.turn_of(departure);
        correction = stroke;
        return;
    }
    // Hard strokes and side spin magnify errors, which exact strokes do not show.
    const double risk = 0.01 * stroke[kSpeed] + 0.005 * std::abs(stroke[kSide]);
    if (worth >= 0) found.offer({worth - risk, choice}, kIdeasPerPot);
    if (++inner < kPlainStrokes + spots.count * kProposalsPerSpot) return;
    for (std::uint32_t at = 0; at < found.count; ++at) ideas.offer(found.items[at]);
    found.count = 0;
    inner = 0;
    if (++outer < pots.count) return;
    if (ideas.count == 0) return begin_safeties();
    begin_trials();
}

void Planner::Search::begin_safeties() {
    spots = {};
    for (std::uint32_t ball = 1; ball < turn.layout.count; ++ball) {
        if ((targets >> ball & 1) == 0) continue;
        const bool seen = is_clear(table(), turn.layout, position(0), position(ball), 1U | 1U << ball);
        spots.offer({(seen ? 100 : 0) - length(position(ball) - position(0)), ball}, kSafetyBalls);
    }
    found.count = 0;
    inner = 0;
    playing_safe = true;
    stage = Stage::safeties;
}

Cue Planner::Search::safety(std::uint32_t index, std::uint32_t& ball) const {
    const TableSpec& spec = table().spec();
    const bool direct = index < spots.count * kDirectSafeties;
    ball = spots.items[direct ? index / kDirectSafeties : 0].ball;
    const Point way = position(ball) - position(0);
    const double hit = kSafetyHits[index % kSafetyHits.size()] * 2 * spec.ball_radius;
    const double beyond = direct ? kSafetyRuns[index / kSafetyHits.size() % kSafetyRuns.size()] : 8;
    const double speed = std::sqrt(2 * 9.81 * spec.rolling_friction * (length(way) + beyond * spec.length));
    const double aim =
        direct ? degrees_of(way + left_of(unit(way)) * hit) : 360.0 / kKicks * (index % kKicks);
    return {aim < 0 ? aim + 360 : aim, lesser(1.4 * speed, limits.max_speed)};
}

void Planner::Search::explore_safety() {
    Choice choice;
    choice.cue = safety(inner, choice.ball);
    const double worth = play(choice);
    // One that fouls is kept too, since a player with no fair hit must still play something.
    found.offer({worth, choice}, kSafetyIdeas);
    const std::uint32_t direct = spots.count * kDirectSafeties;
    ++inner;
    if (inner < direct || (inner < direct + kKicks && (inner > direct || found.items[0].score < 0))) return;
    ideas = found;
    begin_trials();
}

void Planner::Search::begin_trials() {
    outer = 0;
    inner = 0;
    stage = Stage::trials;
}

void Planner::Search::try_idea() {
    Idea& idea = ideas.items[inner];
    // Each idea meets the same errors, so that luck does not sort them.
    Random random(seed, idea.trials++);
    Choice tried = idea.choice;
    tried.cue = perform(table(), tried.cue, traits, random);
    const double worth = play(tried);
    if (worth >= 0) {
        ++idea.successes;
        idea.total += worth;
    }
    const Round& round = kRounds[outer];
    const std::uint32_t running = ideas.count < round.ideas ? ideas.count : round.ideas;
    if (idea.trials < round.trials || ++inner < running) return;
    Shortlist<Idea, kMaxIdeas> sorted;
    for (std::uint32_t at = 0; at < running; ++at) {
        Idea& next = ideas.items[at];
        next.choice.chance = static_cast<float>(next.successes) / static_cast<float>(next.trials);
        next.choice.value = static_cast<float>(next.total / next.trials);
        // Trials are too few to show a rare miss, so the estimate from the geometry has a say.
        next.score = next.choice.value;
        for (const Target& pot : std::span(pots.items).first(pots.count)) {
            if (pot.ball == next.choice.ball && pot.pocket == next.choice.pocket)
                next.score += 0.1 * pot.score;
        }
        sorted.offer(next);
    }
    for (std::uint32_t at = 0; at < running; ++at) ideas.items[at] = sorted.items[at];
    inner = 0;
    if (++outer == kRounds.size()) conclude();
}

void Planner::Search::conclude() {
    stage = Stage::done;
    if (playing_safe) {
        // It goes first, unless it is less sure than the pot that it would replace.
        const Choice& safe = ideas.items[0].choice;
        std::uint32_t at = choice_count++;
        for (; at > 0 && safe.chance > choices[at - 1].chance; --at) choices[at] = choices[at - 1];
        choices[at] = safe;
        return;
    }
    for (std::uint32_t at = 0; at < ideas.count; ++at) {
        const Choice& choice = ideas.items[at].choice;
        bool listed = false;
        for (std::uint32_t other = 0; other < choice_count; ++other)
            listed = listed || (choices[other].ball == choice.ball && choices[other].pocket == choice.pocket);
        if (!listed) choices[choice_count++] = choice;
    }
    if (choices[0].chance < greater(0.8 * traits.caution, 0.05)) begin_safeties();
}

void Planner::Search::step() {
    if (stage == Stage::pots) return explore_pot();
    if (stage == Stage::safeties) return explore_safety();
    try_idea();
}

Result<Planner> Planner::create(const Asset& asset, const Allocator& allocator) {
    auto* search = create_object<Search>(allocator, asset.model_);
    if (search == nullptr) return Status::out_of_memory;
    return Planner(search, allocator);
}

Planner::Planner(Planner&& other) noexcept
    : search_(std::exchange(other.search_, nullptr)), allocator_(other.allocator_) {}

Planner& Planner::operator=(Planner&& other) noexcept {
    std::swap(search_, other.search_);
    std::swap(allocator_, other.allocator_);
    return *this;
}

Planner::~Planner() {
    destroy_object(allocator_, search_);
}

Verdict Planner::start(const Turn& turn, const Traits& traits, std::uint64_t seed) {
    *search_ = {search_->model, turn, traits, seed};
    const Verdict verdict = search_->table().check(turn.layout);
    if (verdict) search_->begin();
    return verdict;
}

bool Planner::think(std::uint32_t simulations) {
    for (; simulations > 0 && search_->stage != Search::Stage::done; --simulations) search_->step();
    return search_->stage == Search::Stage::done;
}

std::span<const Choice> Planner::choices() const {
    return {search_->choices.data(), search_->stage == Search::Stage::done ? search_->choice_count : 0};
}

std::uint32_t Planner::simulations() const {
    return search_->simulations;
}

std::span<const Choice> Planner::choose(const Turn& turn, const Traits& traits, std::uint64_t seed) {
    start(turn, traits, seed);
    think(UINT32_MAX);
    return choices();
}

}  // namespace ovenbird::shots
