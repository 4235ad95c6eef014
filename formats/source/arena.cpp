#include "formats/source/arena.h"

#include <fmt/core.h>

#include <algorithm>

#include "formats/common/text.h"
#include "formats/source/document.h"

namespace ovenbird::source {
namespace {

using json::Fields;

constexpr json::Range kAmount{0, 1e6};
constexpr json::Range kChance{0, 1};
constexpr json::Range kBonus{-1, 1};
constexpr json::Range kFactor{0, 10};

template <class Element>
std::optional<std::uint32_t> resolve(Fields& fields, std::string_view key, const std::string& id,
                                     const std::vector<Element>& known, std::string_view noun) {
    if (const Element* found = find_by_id(known, id)) return static_cast<std::uint32_t>(found - known.data());
    fields.error("arena.unknown-name",
                 fmt::format("there is no {} \"{}\"{}", noun, id, suggestion(id, ids_of(known))), key);
    return std::nullopt;
}

template <class Element>
std::optional<std::uint32_t> read_name(Fields& fields, std::string_view key,
                                       const std::vector<Element>& known, std::string_view noun) {
    std::string id;
    return fields.read(key, id) ? resolve(fields, key, id, known, noun) : std::nullopt;
}

template <class Element, class Reader>
void read_list(Fields& fields, std::string_view key, std::vector<Element>& out, std::size_t most,
               const Reader& reader) {
    const json::Value* list = fields.find(key);
    if (list != nullptr && list->get<json::Array>() != nullptr && list->get<json::Array>()->size() > most) {
        fields.error("arena.too-many", fmt::format("\"{}\" holds at most {}", key, most), key);
        return;
    }
    fields.each(key, [&](Fields& inner) {
        Element element;
        if constexpr (requires { element.id; }) {
            if (inner.read_id(element.id) && find_by_id(out, element.id) != nullptr)
                inner.error("source.duplicate-id", fmt::format("the id \"{}\" is used twice", element.id),
                            "id");
        }
        reader(inner, element);
        out.push_back(std::move(element));
    });
}

void read_damage(Fields& fields, std::string_view key, Damage& out) {
    if (fields.read(key, std::span<float>(out), kAmount) && out[0] > out[1])
        fields.error("arena.bad-damage", fmt::format("\"{}\" takes the least and then the most", key), key);
}

void read_script(Fields& fields, std::string_view key, const std::string& owner,
                 std::vector<ScriptRule>& out) {
    fields.each(key, [&](Fields& inner) {
        ScriptRule& rule = out.emplace_back();
        rule.id = fmt::format("{} {}", owner, out.size());
        read_rule_body(inner, rule);
    });
}

void read_status(Fields& fields, ArenaStatus& status) {
    fields.require("turns", status.turns, json::Range{1, 1000});
    fields.read("disables", status.disables);
    fields.read("charms", status.charms);
    fields.read("frees", status.frees);
    fields.read("accuracy", status.accuracy, kBonus);
    fields.read("defence", status.defence, kBonus);
    fields.read("resistance", status.resistance, kBonus);
    fields.read("spell_failure", status.spell_failure, kChance);
    fields.read("damage_factor", status.damage_factor, kFactor);
    fields.read("speed_factor", status.speed_factor, kFactor);
    fields.read("fire_factor", status.fire_factor, kFactor);
    fields.read("wound", status.wound, kAmount);
    fields.read("images", status.images, {0, 100});
}

void read_creature(Fields& fields, ArenaCreature& creature) {
    fields.require("health", creature.health, json::Range{1, kAmount.high});
    fields.require("speed", creature.speed, kAmount);
    fields.read("accuracy", creature.accuracy, kChance);
    fields.read("defence", creature.defence, kChance);
    fields.read("resistance", creature.resistance, kChance);
    read_damage(fields, "melee", creature.melee);
    read_damage(fields, "ranged", creature.ranged);
    fields.read("range", creature.range, kAmount);
    fields.read("spells", creature.spells);
    fields.read("potions", creature.potions);
    read_script(fields, "script", creature.id, creature.script);
}

void read_potion(Fields& fields, const Arena& arena, ArenaPower& potion) {
    fields.read("healing", potion.healing, kAmount);
    potion.status = read_name(fields, "status", arena.statuses, "status");
}

void read_spell(Fields& fields, const Arena& arena, ArenaPower& spell) {
    read_potion(fields, arena, spell);
    fields.require("kind", spell.kind, std::span(kSpellKindNames));
    fields.read("range", spell.range, kAmount);
    fields.read("radius", spell.radius, kAmount);
    read_damage(fields, "damage", spell.damage);
    fields.read("fire", spell.fire);
    fields.read("resistible", spell.resistible);
    spell.summons = read_name(fields, "summons", arena.creatures, "creature");
    fields.read("count", spell.count, {1, 8});
    if ((spell.kind == SpellKind::summoning) != (fields.find("summons") != nullptr))
        fields.error("arena.bad-spell", "summoning spells, and no others, name a creature in \"summons\"");
}

void read_tactic(Fields& fields, const Arena& arena, ArenaTactic& tactic) {
    fields.read("mix", tactic.mix, std::span(kMixNames));
    std::vector<std::string> parts;
    if (fields.find("mix") != nullptr && fields.require("of", parts) && parts.empty())
        fields.error("arena.bad-tactic", "a mix needs at least one tactic", "of");
    for (const std::string& id : parts) {
        const auto part = resolve(fields, "of", id, arena.tactics, "earlier tactic");
        if (part && arena.tactics[*part].mix)
            fields.error("arena.bad-tactic", fmt::format("\"{}\" is itself a mix", id), "of");
        tactic.parts.push_back(part.value_or(0));
    }
    if (fields.find("mix") != nullptr) return;
    tactic.scripts.resize(arena.creatures.size());
    fields.object("scripts", [&](Fields& inner) {
        for (std::size_t index = 0; index < arena.creatures.size(); ++index) {
            const std::string& creature = arena.creatures[index].id;
            read_script(inner, creature, tactic.id + " " + creature, tactic.scripts[index]);
        }
    });
    for (const ArenaMember& member : arena.party) {
        if (member.creature >= tactic.scripts.size() || !tactic.scripts[member.creature].empty()) continue;
        fields.error("arena.bad-tactic", fmt::format("the tactic \"{}\" has no script for \"{}\"", tactic.id,
                                                     arena.creatures[member.creature].id));
        break;
    }
}

}  // namespace

std::optional<Arena> read_arena(std::string_view text, const std::filesystem::path& file,
                                Diagnostics& diagnostics) {
    Arena arena;
    Preamble preamble;
    const bool valid = read_document(text, file, kArenaVersion, preamble, diagnostics, [&](Fields& fields) {
        fields.read("size", std::span<float>(arena.size), {1, 1e4});
        fields.read("rounds", arena.rounds, {1, 1000});
        fields.read("reach", arena.reach, {0.1, 100});
        fields.read("melee_penalty", arena.melee_penalty, kChance);
        read_list(fields, "statuses", arena.statuses, kMaxStatuses, read_status);
        read_list(fields, "creatures", arena.creatures, kMaxArenaList, read_creature);
        read_list(fields, "spells", arena.spells, kMaxArenaList,
                  [&](Fields& inner, ArenaPower& spell) { read_spell(inner, arena, spell); });
        read_list(fields, "potions", arena.potions, kMaxArenaList,
                  [&](Fields& inner, ArenaPower& potion) { read_potion(inner, arena, potion); });
        read_list(fields, "party", arena.party, kMaxPartySize, [&](Fields& inner, ArenaMember& member) {
            std::string id;
            if (inner.require("creature", id))
                member.creature = resolve(inner, "creature", id, arena.creatures, "creature").value_or(0);
            std::span<float> position(member.position);
            inner.require("position", position, json::Range{-1e4, 1e4});
        });
        read_list(fields, "tactics", arena.tactics, kMaxArenaList,
                  [&](Fields& inner, ArenaTactic& tactic) { read_tactic(inner, arena, tactic); });
        if (arena.party.empty() || arena.tactics.empty())
            fields.error("arena.empty", "an arena needs a party and at least one tactic");
    });
    if (!valid) return std::nullopt;
    return arena;
}

}  // namespace ovenbird::source
