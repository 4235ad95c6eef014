// Runs a baked campaign (.obquest): the same net that the baker proved.
#pragma once

#include <ovenbird/allocator.h>
#include <ovenbird/status.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace ovenbird::quest {

inline constexpr std::uint32_t kMaxTokens = 0x7fff'ffff;

// Handles count from 0 and belong to one asset. Only ids last from one bake to the next.
// A call with a handle that is out of range gives an empty answer.
enum class ElementIndex : std::uint32_t { campaign = 0, none = UINT32_MAX };
enum class EventIndex : std::uint32_t { none = UINT32_MAX };
enum class PlaceIndex : std::uint32_t { none = UINT32_MAX };
enum class LanguageIndex : std::uint32_t { original = 0 };

// The values of these enums never change; new ones go at the end.
enum class ElementKind : std::uint8_t {
    campaign,
    level,
    quest,
    step,
    goal,
    item,
    counter,
    gate,
    place,
    transition
};

enum class EventKind : std::uint8_t {
    instant,  ///< "STEP", or a transition of the plain net
    begin,    ///< "STEP.begin"
    end,      ///< "STEP.end"
    abort,    ///< "STEP.abort"
};

/// How an element stands, for a journal. A goal that holds is `completed`, or `failed` if it is a bad
/// ending. An open gate is `completed`.
enum class Standing : std::uint8_t { locked, available, active, failed, completed };

enum class Firing : std::uint8_t {
    fired,
    not_enabled,
    unknown_event,
    overflow,  ///< A place would pass kMaxTokens.
};

enum class SaveError : std::uint8_t {
    none,
    not_a_save,
    newer_version,
    truncated,
    damaged,
    other_campaign,  ///< It shares no id with the asset.
};

/// Phrases for a log. Never null.
const char* describe(Firing firing);
const char* describe(SaveError error);

/// All text is UTF-8, lies in the asset's bytes, and is followed by a zero byte.
struct ElementInfo {
    std::string_view id;
    ElementKind kind = ElementKind::campaign;
    ElementIndex parent = ElementIndex::none;  ///< A step's quest, a quest's or gate's level, a goal's owner.
    std::string_view navigation;  ///< In the navigation asset: the id of a step's node, or of the gate.
};

struct EventInfo {
    std::string_view id;
    EventKind kind = EventKind::instant;
    ElementIndex element = ElementIndex::none;
};

struct Property {
    std::string_view key;
    std::string_view value;  ///< Numbers, true and false are spelt as in JSON.
};

/// An element's standing or count differs from what the last poll said.
struct Update {
    ElementIndex element;
    Standing standing;
    std::uint32_t count;
};

struct LoadReport {
    SaveError error = SaveError::none;
    std::string_view id;  ///< The entry at fault, as far as it can be read. Points into the save or asset.
    std::uint32_t dropped = 0;     ///< Places that held tokens, and that the asset no longer knows.
    std::uint32_t migrations = 0;  ///< Rules that were applied.

    explicit operator bool() const { return error == SaveError::none; }
};

struct Tables;
class Machine;

/// Immutable, and safe to share between threads.
class Asset {
public:
    /// Verifies the checksum and every index. The bytes are read in place and must outlive the asset.
    static Result<Asset> open(std::span<const std::byte> bytes,
                              const Allocator& allocator = default_allocator());

    Asset(Asset&& other) noexcept;
    Asset& operator=(Asset&& other) noexcept;
    ~Asset();

    /// A parent comes before its children, and elements of one kind keep the order of the source.
    std::uint32_t element_count() const;
    ElementIndex find_element(std::string_view id) const;
    ElementInfo element(ElementIndex element) const;

    std::uint32_t event_count() const;
    EventIndex find_event(std::string_view id) const;
    EventInfo event(EventIndex event) const;

    std::uint32_t place_count() const;
    PlaceIndex find_place(std::string_view id) const;
    std::string_view place_id(PlaceIndex place) const;

    std::uint32_t language_count() const;
    /// Letter case is ignored.
    std::optional<LanguageIndex> find_language(std::string_view name) const;
    std::string_view language_name(LanguageIndex language) const;

    /// What has no translation comes in the original language.
    std::string_view title(ElementIndex element, LanguageIndex language = LanguageIndex::original) const;
    std::string_view journal(ElementIndex element, LanguageIndex language = LanguageIndex::original) const;

    std::uint32_t property_count(ElementIndex element) const;
    Property property(ElementIndex element, std::uint32_t index) const;
    std::optional<std::string_view> find_property(ElementIndex element, std::string_view key) const;

private:
    friend class State;
    Asset(Tables* tables, const Allocator& allocator) : tables_(tables), allocator_(allocator) {}

    Tables* tables_;
    Allocator allocator_;
};

/// One playthrough, for one thread at a time. Only `create` and `reload` allocate.
class State {
public:
    /// A new game. The asset may be moved, but must outlive the state.
    static Result<State> create(const Asset& asset, const Allocator& allocator = default_allocator());

    State(State&& other) noexcept;
    State& operator=(State&& other) noexcept;
    ~State();

    /// Changes nothing unless the answer is `fired`. Its cost depends on what changes, not on the net's size.
    Firing fire(EventIndex event);
    Firing fire(std::string_view event_id);
    bool is_enabled(EventIndex event) const;
    /// In no particular order. Valid until the state changes.
    std::span<const EventIndex> enabled() const;

    Standing standing(ElementIndex element) const;
    /// How many of an item the player has, or how often a step was done. A step with no repeat limit
    /// counts only as far as conditions ask.
    std::uint32_t count(ElementIndex element) const;
    bool is_open(ElementIndex gate) const { return standing(gate) == Standing::completed; }
    std::uint32_t tokens(PlaceIndex place) const;

    /// The next element that changed, after firing, loading or restarting. Each element waits at most once,
    /// so nothing is lost however seldom the game polls. In a new state, all count as having been locked and
    /// 0.
    std::optional<Update> poll();

    void restart();

    /// The same for every state of an asset.
    std::size_t save_size() const;
    /// Writes `save_size()` bytes, with no need for alignment. False when `out` is too small.
    [[nodiscard]] bool save(std::span<std::byte> out) const;
    /// Takes a save of this or an earlier bake, and applies the migration rules that came since.
    /// After an error the state is as it was.
    [[nodiscard]] LoadReport load(std::span<const std::byte> save);

    /// Moves to a rebaked asset as a save would, and allocates to do so. `poll` then gives only what the game
    /// has not been told. After an error, in the result or in its report, the state is as it was.
    Result<LoadReport> reload(const Asset& asset);

private:
    State(Machine* machine, const Allocator& allocator) : machine_(machine), allocator_(allocator) {}

    Machine* machine_;
    Allocator allocator_;
};

}  // namespace ovenbird::quest
