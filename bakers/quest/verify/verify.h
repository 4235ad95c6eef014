// Proofs about a plain net. An answer is right or absent, never a guess, and the same on every run.
#pragma once

#include "bakers/common/progress.h"
#include "formats/petri/migration.h"
#include "formats/petri/net.h"

namespace ovenbird::verify {

using petri::PlaceIndex;
using petri::TransitionIndex;

enum class Verdict : std::uint8_t { no, yes, unknown };

inline Verdict verdict_of(bool truth) {
    return truth ? Verdict::yes : Verdict::no;
}

enum class Engine : std::uint8_t {
    automatic,
    breadth_first,  ///< Lists the markings of the whole net one by one: the second opinion.
    symbolic,       ///< Never falls back on that list.
};

struct Limits {
    /// Elementary steps for each question. A core does some tens of millions in a second.
    std::uint64_t work = 200'000'000;
    std::uint64_t memory_bytes = std::uint64_t{1} << 30;
    Engine engine = Engine::automatic;
};

/// What to work out. Start from `Questions{}` and set the ones wanted.
struct Questions {
    bool states = false;
    bool max_tokens = false;
    bool deadlock = false;
    bool soft_lock = false;  ///< Brings the trace.
    bool dead_transitions = false;
    bool unbounded_places = false;
    bool walkthrough = false;
    bool edges = false;
    bool max_total_tokens = false;
    bool live = false;
};

/// A number of any size.
struct Count {
    enum class Kind : std::uint8_t { exact, unbounded, unknown };

    Kind kind = Kind::unknown;
    std::string decimal;  ///< When exact.

    bool operator==(const Count&) const = default;
};

/// Firings from the initial marking.
struct Trace {
    std::vector<TransitionIndex> steps;
    bool shortest = true;  ///< False when the limits did not allow a proof that none is shorter.
};

/// After `lead_in`, `loop` can repeat for ever, and each round adds tokens to `place`.
struct Growth {
    PlaceIndex place = 0;
    std::vector<TransitionIndex> lead_in;
    std::vector<TransitionIndex> loop;
    /// The loop spends tokens of other unbounded places, so it repeats as often as those were filled first.
    bool needs_stock = false;
};

/// What was not asked, or was cancelled, stays unknown. Lists are in order of index.
struct Report {
    Count states;                         ///< Reachable markings.
    Count edges;                          ///< Pairs of a reachable marking and a transition that it enables.
    Count max_tokens;                     ///< The most ever in one place.
    Count max_total_tokens;               ///< The most ever in one marking.
    Verdict deadlock = Verdict::unknown;  ///< Whether some reachable marking enables nothing.
    Verdict live = Verdict::unknown;      ///< Whether every transition can always fire again.

    Verdict soft_lock = Verdict::unknown;  ///< Whether the goal can become unreachable.
    std::optional<Trace> trace;            ///< Ends with the point of no return.

    Verdict finishable = Verdict::unknown;  ///< Whether the goal is reachable. Comes with the walkthrough.
    std::optional<Trace> walkthrough;

    std::vector<TransitionIndex> dead_transitions;
    std::vector<TransitionIndex> undecided_transitions;  ///< Neither proved dead nor seen to fire.

    std::vector<Growth> unbounded_places;
    std::vector<PlaceIndex> undecided_places;  ///< Neither proved bounded nor unbounded.

    /// A place that some play takes past petri::kMaxTokens, which leaves answers unknown.
    std::optional<PlaceIndex> overflow;
    /// When something asked stays unknown: the few places that made it hard, the worst first.
    std::vector<PlaceIndex> blame;
};

/// A goal counts as reached only while it holds: a marking after the ending from which it cannot hold again
/// is a soft-lock. With an empty goal, `soft_lock` and `walkthrough` are not worked out.
Report check(const petri::Net& net, const petri::Goal& goal, const Questions& questions, const Limits& limits,
             Progress& progress);

/// Can `goal` come to hold if the transitions in `without` never fire?
struct Query {
    petri::Goal goal;
    std::vector<TransitionIndex> without;
};

/// One verdict for each query. They share their work and one limit, so ask many at once.
/// A quest is mandatory when the campaign's goal cannot be reached without its transitions.
std::vector<Verdict> can_reach(const petri::Net& net, std::span<const Query> queries, const Limits& limits,
                               Progress& progress);

/// result[r][c] says whether rows[r] and columns[c] hold together in some reachable marking. Far cheaper than
/// a query for each pair, above all when each condition of a column has one bound. A comes before B when "B
/// has begun" never meets "A is not done"; they run beside each other when both can be in progress.
std::vector<std::vector<Verdict>> can_coincide(const petri::Net& net, std::span<const petri::Goal> rows,
                                               std::span<const petri::Goal> columns, const Limits& limits,
                                               Progress& progress);

/// A net as it ships, with the migrations that it applies to older saves.
struct Release {
    petri::Net net;
    std::vector<petri::Migration> migrations;
};

struct StuckSave {
    std::size_t release = 0;  ///< Index of the shipped release that wrote the save.
    petri::Marking saved;     ///< Over that release's places.
    petri::Marking loaded;    ///< Over the patched net's places, after migration.
    /// How a new game of that release gets there. Absent when only a save carried over from an earlier one
    /// does.
    std::optional<Trace> trace;
};

struct PatchReport {
    Verdict stuck = Verdict::unknown;  ///< Whether the goal is unreachable from some save, or can become so.
    std::optional<StuckSave> save;
    /// Firings in the patched net from `save->loaded` to the point of no return. Empty if stuck on loading.
    std::vector<TransitionIndex> then;
    std::vector<PlaceIndex> blame;  ///< Places of the patched net, when unknown.
};

/// Covers every save that a player can hold: made in any of `shipped` (oldest first), perhaps after being
/// carried through any of the earlier ones. `goal` is over the patched net.
PatchReport check_patch(std::span<const Release> shipped, const Release& patched, const petri::Goal& goal,
                        const Limits& limits, Progress& progress);

}  // namespace ovenbird::verify
