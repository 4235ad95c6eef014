// Opponents that adapt (.obrules). The game supplies the facts and carries out the actions.
//
//     Script script = learner.draw(wizard, random);              // when an opponent appears
//     script.choose(facts, [&](const Option& option) { ... });   // on each of its turns
//     learner.update(script, fitness);                           // after the encounter, for each opponent
//     learner.record_result(opponents_won);                      // and once for all of them
#pragma once

#include <ovenbird/allocator.h>
#include <ovenbird/random.h>
#include <ovenbird/status.h>
#include <ovenbird/variable.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace ovenbird::rules {

inline constexpr std::uint32_t kMaxWeight = 2000;
inline constexpr std::uint32_t kMaxScriptSize = 64;  ///< With the default rules.
inline constexpr std::uint32_t kMaxRules = 4096;     ///< In one rulebase.

// Handles count from 0 and belong to one asset. Only ids last from one bake to the next.
// A call with a handle that is out of range gives an empty answer.
enum class VariableIndex : std::uint32_t { none = UINT32_MAX };
enum class ActionIndex : std::uint32_t { none = UINT32_MAX };
enum class RulebaseIndex : std::uint32_t { none = UINT32_MAX };
enum class RuleIndex : std::uint32_t { none = UINT32_MAX };

/// The values never change; new ones go at the end.
enum class Learning : std::uint8_t {
    off,
    classic,   ///< Spronck, Sprinkhuizen-Kuyper and Postma, 2003.
    standard,  ///< "default" in sources.
};

/// All text is UTF-8, lies in the asset's bytes, and is followed by a zero byte.
struct VariableInfo {
    std::string_view id = "";
    ValueType type = ValueType::number;
    std::uint32_t choice_count = 0;
};

struct ActionInfo {
    std::string_view id = "";
    /// Parameters are described as variables, which come after the facts and in the order of the arguments.
    VariableIndex first_parameter = VariableIndex::none;
    std::uint32_t parameter_count = 0;
};

struct RulebaseInfo {
    std::string_view id = "";
    RuleIndex first_rule = RuleIndex::none;
    std::uint32_t rule_count = 0;
    std::uint32_t default_count = 0;  ///< These follow the others.
    std::uint32_t script_size = 0;    ///< Without the default rules.
};

struct RuleInfo {
    std::string_view id = "";
    ActionIndex action = ActionIndex::none;
    std::span<const float> arguments;
    std::int32_t priority = 0;
    std::uint32_t weight = 0;  ///< At the start.
    bool locked = false;
};

/// What a rule of a script asks the game to do.
struct Option {
    std::uint32_t position = 0;  ///< In the script.
    RuleIndex rule = RuleIndex::none;
    ActionIndex action = ActionIndex::none;
    std::span<const float> arguments;
};

struct LoadReport {
    Status status = Status::ok;
    std::uint32_t restored = 0;  ///< Rules that the save and the asset share.
    std::uint32_t added = 0;     ///< Rules that the save lacks. They join with their starting weight.
    std::uint32_t dropped = 0;   ///< Rules that the asset lacks.

    explicit operator bool() const { return status == Status::ok; }
};

struct Tables;
struct Memory;

/// Immutable, and safe to share between threads.
class Asset {
public:
    /// Verifies the checksum and every index. The bytes are read in place and must outlive the asset.
    static Result<Asset> open(std::span<const std::byte> bytes,
                              const Allocator& allocator = default_allocator());

    Asset(Asset&& other) noexcept;
    Asset& operator=(Asset&& other) noexcept;
    ~Asset();

    /// The facts are this many floats, in the order of the variables. `find` calls search, so keep the
    /// handle.
    std::uint32_t fact_count() const;
    VariableIndex find_variable(std::string_view id) const;
    VariableInfo variable(VariableIndex variable) const;
    std::optional<std::uint32_t> find_choice(VariableIndex variable, std::string_view id) const;
    std::string_view choice(VariableIndex variable, std::uint32_t position) const;

    std::uint32_t action_count() const;
    ActionIndex find_action(std::string_view id) const;
    ActionInfo action(ActionIndex action) const;

    std::uint32_t rulebase_count() const;
    RulebaseIndex find_rulebase(std::string_view id) const;
    RulebaseInfo rulebase(RulebaseIndex rulebase) const;

    std::uint32_t rule_count() const;
    RuleIndex find_rule(std::string_view id) const;
    RuleInfo rule(RuleIndex rule) const;

    /// What a new learner starts with.
    Learning learning() const;
    std::optional<float> target_win_rate() const;

private:
    friend class Learner;
    Asset(Tables* tables, const Allocator& allocator) : tables_(tables), allocator_(allocator) {}

    Tables* tables_;
    Allocator allocator_;
};

/// One opponent's rules for one encounter. A plain value, which the asset must outlive.
class Script {
public:
    RulebaseIndex rulebase() const { return rulebase_; }
    /// With the default rules, which come last.
    std::uint32_t size() const { return size_; }
    Option option(std::uint32_t position) const;

    /// Offers each rule whose condition holds to `accept(const Option&)`, in order, until that returns true.
    template <class Accept>
    std::optional<Option> choose(std::span<const float> facts, Accept&& accept) {
        for (std::uint32_t at = next(facts, 0); at < size_; at = next(facts, at + 1)) {
            const Option offered = option(at);
            if (!accept(offered)) continue;
            mark_executed(at);
            return offered;
        }
        return std::nullopt;
    }

    /// The first position from `from` on whose condition holds, or `size()`. With too few facts, none does.
    std::uint32_t next(std::span<const float> facts, std::uint32_t from) const;
    void mark_executed(std::uint32_t position) {
        if (position < size_) executed_ |= std::uint64_t{1} << position;
    }
    bool was_executed(std::uint32_t position) const {
        return position < size_ && (executed_ >> position & 1);
    }

private:
    friend class Learner;

    const Tables* tables_ = nullptr;
    std::uint64_t executed_ = 0;
    RulebaseIndex rulebase_ = RulebaseIndex::none;
    std::uint32_t size_ = 0;
    std::array<std::uint32_t, kMaxScriptSize> rules_{};
};

/// What the opponents have learned about one player, for one thread at a time. Only `create` and
/// `reload` allocate.
class Learner {
public:
    /// The asset may be moved, but must outlive the learner.
    static Result<Learner> create(const Asset& asset, const Allocator& allocator = default_allocator());

    Learner(Learner&& other) noexcept;
    Learner& operator=(Learner&& other) noexcept;
    ~Learner();

    /// Draws different rules in proportion to weight, and orders them by priority, then weight, then chance.
    /// A rule of weight 0 is never drawn, so the script is shorter when too few have any weight.
    Script draw(RulebaseIndex rulebase, Random& random);

    /// `fitness` is how well this opponent did, from 0 to 1. The rulebase's total weight stays exactly as it
    /// was. A NaN, or a script of another asset, changes nothing.
    void update(const Script& script, float fitness);

    /// Steers the difficulty when there is a target. Call it once for each encounter.
    void record_result(bool opponents_won);

    void set_learning(Learning learning);
    /// The share of encounters that the opponents should win. With none, they do their best.
    void set_target_win_rate(std::optional<float> target);
    /// Scripts are drawn by the weights to this power, from -3 to 3. It is 1 without a target. At 0 the
    /// weights are ignored, and below that the lightest rules are favoured.
    float effort() const;

    /// By RuleIndex. Default rules have 0.
    std::span<const std::uint32_t> weights() const;
    /// Forgets all that was learned, and keeps the settings.
    void restart();

    /// The same for every learner of an asset.
    std::size_t save_size() const;
    /// Writes `save_size()` bytes, with no need for alignment. False when `out` is too small.
    [[nodiscard]] bool save(std::span<std::byte> out) const;
    /// Takes a save of this or any other bake, matches rules by id, and scales the weights to this asset's
    /// totals. Locked rules keep the asset's weight. After an error the learner is as it was.
    [[nodiscard]] LoadReport load(std::span<const std::byte> save);

    /// Moves to a rebaked asset as a save would, and allocates to do so. Settings that the game changed are
    /// kept. Scripts that were drawn before still need the old asset, and teach nothing.
    [[nodiscard]] LoadReport reload(const Asset& asset);

private:
    Learner(Memory* memory, const Allocator& allocator) : memory_(memory), allocator_(allocator) {}

    Memory* memory_;
    Allocator allocator_;
};

}  // namespace ovenbird::rules
