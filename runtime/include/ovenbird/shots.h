// A billiards player (.obshots): a small network proposes strokes, and physics checks them.
//
//     planner.start({.layout = layout}, asset.profile(0).traits, seed);
//     if (planner.think(500)) {                                  // each frame, until it is true
//         const Choice choice = planner.choices().front();       // there is one while a target is left
//         simulation.strike(layout, perform(asset.table(), choice.cue, traits, random));
//     }
//     const Remarks remarks = review(asset.table(), {.layout = layout}, choice, simulation.outcome());
#pragma once

#include <ovenbird/shots_table.h>

#include <cstddef>
#include <span>
#include <string_view>

namespace ovenbird::shots {

/// Pot this ball in that pocket, and leave the cue ball there.
struct Request {
    Layout layout;
    std::uint32_t ball = 1;
    std::uint32_t pocket = 0;
    Point finish;
};

struct AimOptions {
    std::uint32_t simulations = 32;  ///< At most. With 0, the answer is the network's first proposal.
    double precision = 0.0001;       ///< The search stops once the cue ball finishes this near.
    double tolerance = 0.15;         ///< A finish further off than this was not reached.
    bool use_network = true;         ///< Without it, the search starts from guesses.
    /// A game's own physics, to check strokes with. It must fill `layout`, `first_hit` and `departure`.
    Outcome (*simulate)(void* user, const Layout& layout, const Cue& cue) = nullptr;
    void* user = nullptr;
};

/// Values never change; new ones go at the end.
enum class AimStatus : std::uint8_t {
    reached,    ///< It pots, and finishes within the tolerance.
    pot_only,   ///< The finish is out of reach. It pots, and finishes as near as was found.
    no_pot,     ///< Nothing that was tried pots. The cue is a plain attempt.
    unchecked,  ///< No simulation was allowed.
    invalid,    ///< The layout has a fault, there is no such ball or pocket, or the finish is off the table.
};

struct Aim {
    AimStatus status = AimStatus::invalid;
    bool in_domain = false;  ///< Whether the network was trained on requests like this one.
    Cue cue;
    Point finish;      ///< Where the cue ball stopped in the simulation.
    double error = 0;  ///< From there to the wanted finish.
    std::uint32_t simulations = 0;
};

inline constexpr std::uint32_t kProposalCount = 8;

/// Each runs from 0 to 1.
struct Traits {
    float accuracy = 0.8F;  ///< Each 0.25 halves the error of a stroke. At 0.8 the aim is off by 0.125°.
    float power = 1;        ///< The share of the trained speeds that the player uses.
    float spin = 1;         ///< And of the tip offsets.
    float caution = 0.3F;   ///< The player prefers a safety to a pot whose chance is under 0.8 times this.
    float look_ahead = 1;   ///< How much the shots after this one count.

    friend constexpr bool operator==(const Traits&, const Traits&) = default;
};

struct Profile {
    std::string_view id = "";  ///< UTF-8 in the asset's bytes, followed by a zero byte.
    Traits traits;
};

struct Model;

/// Immutable, and safe to share between threads. Only `open` allocates.
class Asset {
public:
    /// Verifies the checksum and every number. The bytes are read in place and must outlive the asset.
    static Result<Asset> open(std::span<const std::byte> bytes,
                              const Allocator& allocator = default_allocator());

    Asset(Asset&& other) noexcept;
    Asset& operator=(Asset&& other) noexcept;
    ~Asset();

    const Table& table() const;

    std::uint32_t profile_count() const;
    Profile profile(std::uint32_t index) const;
    std::optional<Profile> find_profile(std::string_view id) const;

    /// The network's strokes, the most promising first. It sees no other balls. Nothing for an invalid
    /// request.
    std::optional<std::array<Cue, kProposalCount>> propose(const Request& request) const;
    /// Proposes, and then refines by simulation with all the balls. The same request gives the same answer.
    Aim aim(const Request& request, const AimOptions& options = {}) const;

private:
    friend class Planner;
    Asset(Model* model, const Allocator& allocator) : model_(model), allocator_(allocator) {}

    Model* model_;
    Allocator allocator_;
};

/// The table as the game's rules see it.
struct Turn {
    Layout layout;
    BallSet targets = ~BallSet{1};       ///< The balls that may be hit first and potted.
    BallSet next_targets = ~BallSet{1};  ///< And on the shot after a pot.
    bool lowest_first = false;  ///< Of each set only the lowest on the table counts, as in nine-ball.
};

struct Choice {
    std::uint32_t ball = kNone;
    std::uint32_t pocket = kNone;  ///< None for a safety.
    Cue cue;                       ///< As intended. `perform` adds the player's error.
    Point finish;                  ///< Of the cue ball, if the stroke is exact.
    std::uint32_t next_ball = kNone;
    std::uint32_t next_pocket = kNone;
    float chance = 0;  ///< Of the pot with this player's error; for a safety, of a fair hit.
    float value = 0;   ///< From 0 to 1, with the position that it leaves.

    constexpr bool is_safety() const { return pocket == kNone; }
};

/// Chooses shots, for one thread at a time. Only `create` allocates.
class Planner {
public:
    /// The asset may be moved, but must outlive the planner.
    static Result<Planner> create(const Asset& asset, const Allocator& allocator = default_allocator());

    Planner(Planner&& other) noexcept;
    Planner& operator=(Planner&& other) noexcept;
    ~Planner();

    /// Drops any earlier search. After a fault there are no choices.
    Verdict start(const Turn& turn, const Traits& traits, std::uint64_t seed = 0);
    /// Runs at most this many simulations, and says whether the search is over. How the work is divided does
    /// not change the result.
    bool think(std::uint32_t simulations);
    /// The best first, once the search is over. Empty only when no target is on the table.
    std::span<const Choice> choices() const;
    /// Since `start`.
    std::uint32_t simulations() const;

    /// `start`, and `think` to the end.
    std::span<const Choice> choose(const Turn& turn, const Traits& traits, std::uint64_t seed = 0);

private:
    struct Search;
    Planner(Search* search, const Allocator& allocator) : search_(search), allocator_(allocator) {}

    Search* search_;
    Allocator allocator_;
};

/// The stroke as this player delivers it. It never miscues.
Cue perform(const Table& table, const Cue& intended, const Traits& traits, Random& random);

/// What a commentator might mention. Values never change; new ones go at the end.
enum class Remark : std::uint8_t {
    pot,            ///< The chosen ball went into the chosen pocket, without a foul.
    long_pot,       ///< And it and the cue ball had more than 0.8 of the table's length to go.
    thin_cut,       ///< And the cut was over 55°.
    fluke,          ///< A ball dropped that was not meant to, or not there.
    miss,           ///< The chosen pot failed.
    rattle,         ///< And the ball touched the jaws.
    good_position,  ///< After a pot, the next is easy.
    lost_position,  ///< After a pot, the next is hard, and the cue ball is not where it was meant to be.
    safety,         ///< A safety was played without a foul.
    snooker,        ///< The turn passes, and no target can be hit in a straight line.
    scratch,        ///< The cue ball dropped.
    foul,           ///< A scratch, or no target was hit first.
    cleared,        ///< The last ball dropped, without a foul.
};
inline constexpr std::uint32_t kRemarkCount = 13;

/// Its name in the enum. Never null.
const char* describe(Remark remark);

struct Remarks {
    std::uint32_t bits = 0;

    constexpr bool has(Remark remark) const { return (bits >> static_cast<unsigned>(remark) & 1) != 0; }
};

/// Compares a shot's outcome with what was meant. `turn` is from before the shot.
Remarks review(const Table& table, const Turn& turn, const Choice& choice, const Outcome& outcome);

}  // namespace ovenbird::shots
