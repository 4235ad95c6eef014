// Saves and restores a population. formats/baked/behaviour.h has the layout.
#include <algorithm>
#include <cstring>

#include "runtime/src/behaviour/minds.h"
#include "runtime/src/core/asset_view.h"

namespace ovenbird::behaviour {
namespace {

using format::kNone;
using format::SavedActivation;
using format::SavedAgent;
using format::SavedFact;
using format::SavedPopulation;

constexpr std::uint64_t kWord = sizeof(std::uint32_t);

std::uint64_t name_of(std::string_view id, std::uint64_t hash = 0xCBF29CE484222325ULL) {
    for (const char letter : id) hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001B3ULL;
    return hash;
}

std::uint64_t key_name(const Tables& tables, std::uint32_t key) {
    return name_of(tables[tables.keys[key].id]) + tables.keys[key].type;
}

std::uint64_t relation_name(const Tables& tables, std::uint32_t relation) {
    std::uint64_t name = name_of(tables[tables.relations[relation].id]);
    for (const format::Key& field : part(tables.keys, tables.relations[relation].keys))
        name = name_of(tables[field.id], name) + field.type;
    return name;
}

std::uint32_t choice_name(const Tables& tables, const format::Key& key, std::uint32_t position) {
    return static_cast<std::uint32_t>(name_of(tables[tables.choices[key.choices.first + position]]));
}

std::uint32_t encode(const Tables& tables, std::uint32_t key, float value) {
    if (tables.keys[key].type != index_of(KeyType::choice)) return as_word(value);
    return tables.fits(key, value) ? choice_name(tables, tables.keys[key], static_cast<std::uint32_t>(value))
                                   : 0;
}

/// False, with `out` as it was, when the key cannot hold what was saved.
bool decode(const Tables& tables, std::uint32_t index, std::uint32_t word, float& out) {
    const format::Key& key = tables.keys[index];
    float value = as_float(word);
    if (key.type == index_of(KeyType::choice)) {
        std::uint32_t position = 0;
        while (position < key.choices.count && choice_name(tables, key, position) != word) ++position;
        value = static_cast<float>(position);
    }
    if (!tables.fits(index, value)) return false;
    out = value;
    return true;
}

/// Where each part starts.
struct Layout {
    explicit Layout(const SavedPopulation& top)
        : teams(names + 8 * (std::uint64_t{top.own_key_count} + top.team_key_count)),
          agents(teams + kWord * top.team_count * top.team_key_count),
          agent_size(sizeof(SavedAgent) + kWord * top.own_key_count + kWord * top.state_words),
          facts(agents + agent_size * top.agent_count),
          activations(facts + sizeof(SavedFact) * std::uint64_t{top.fact_count}),
          size((activations + sizeof(SavedActivation) * std::uint64_t{top.activation_count} + 7) / 8 * 8) {}

    std::uint64_t names = sizeof(baked::Header) + sizeof(SavedPopulation);
    std::uint64_t teams, agents, agent_size, facts, activations, size;
};

SavedPopulation count(Minds& minds) {
    Usage usage;
    minds.network.report(usage);
    SavedPopulation top{minds.tables.checksum,
                        minds.tables.settings.own_key_count,
                        minds.team_key_count(),
                        minds.tables.state_words,
                        minds.limits.teams,
                        minds.agent_count,
                        usage.facts};
    minds.network.sift_activations(
        [](void* user, std::uint64_t, Mask agents) {
            ++*static_cast<std::uint32_t*>(user);
            return agents;
        },
        &top.activation_count);
    return top;
}

struct Cursor {
    std::byte* at;

    template <class T>
    void put(const T& value) {
        std::memcpy(at, &value, sizeof value);
        at += sizeof value;
    }
};

/// A save, which need not be aligned.
class Loader {
public:
    Loader(Minds& minds, std::span<const std::byte> bytes)
        : minds_(minds),
          tables_(minds.tables),
          bytes_(bytes),
          top_(at<SavedPopulation>(sizeof(baked::Header))),
          layout_(top_) {}

    Status verify() const {
        // Within these, no sum in the layout overflows.
        const std::uint32_t largest = std::max(
            {top_.own_key_count, top_.team_key_count, top_.state_words, top_.team_count, top_.agent_count});
        if (largest > 1U << 28 || layout_.size != bytes_.size()) return Status::malformed;
        if (at<baked::Header>(0).checksum != baked::checksum(bytes_)) return Status::bad_checksum;
        if (same_bake() && top_.state_words != tables_.state_words) return Status::malformed;
        for (std::uint32_t index = 0; index < top_.agent_count; ++index) {
            const auto agent = at<SavedAgent>(agent_at(index));
            if (index > 0 && agent.index <= at<SavedAgent>(agent_at(index - 1)).index)
                return Status::malformed;
            if (agent.index >= minds_.limits.agents || agent.team >= minds_.limits.teams)
                return Status::out_of_memory;
            const std::uint32_t root = root_of(agent);
            if (!same_bake() || root == kNone) continue;
            for (std::uint32_t node = root; node < tables_.nodes[root].end; ++node) {
                if (!state_is_valid(node, state_at(index) + kWord * tables_.nodes[node].state))
                    return Status::malformed;
            }
        }
        return same_bake() && top_.fact_count > minds_.limits.facts ? Status::out_of_memory : Status::ok;
    }

    void restore() {
        minds_.reset_teams();
        for (std::uint32_t index = 0; index < top_.agent_count; ++index) restore_agent(index);
        for (std::uint32_t saved = 0; saved < top_.own_key_count + top_.team_key_count; ++saved)
            restore_key(saved);
        for (std::uint32_t index = 0; index < top_.fact_count; ++index)
            restore_fact(at<SavedFact>(layout_.facts + index * sizeof(SavedFact)));
        if (!same_bake()) return;
        minds_.network.sift_activations([](void* user, std::uint64_t match,
                                           Mask) { return static_cast<Loader*>(user)->waiting_for(match); },
                                        this);
    }

private:
    template <class T>
    T at(std::uint64_t offset) const {
        T value;
        std::memcpy(&value, bytes_.data() + offset, sizeof value);
        return value;
    }
    std::uint32_t word(std::uint64_t first, std::uint64_t index) const {
        return at<std::uint32_t>(first + kWord * index);
    }
    bool same_bake() const { return top_.asset == tables_.checksum; }
    std::uint64_t agent_at(std::uint32_t index) const { return layout_.agents + index * layout_.agent_size; }
    std::uint64_t state_at(std::uint32_t index) const {
        return agent_at(index + 1) - kWord * top_.state_words;
    }

    std::uint32_t root_of(const SavedAgent& agent) const {
        for (const format::Behaviour& behaviour : tables_.behaviours) {
            if (name_of(tables_[behaviour.id]) == agent.behaviour) return behaviour.root;
        }
        return kNone;
    }

    /// Only the words that name nodes can lead a tick astray.
    bool state_is_valid(std::uint32_t node, std::uint64_t first) const {
        using enum NodeType;
        const auto names_child = [&](std::uint32_t parent) {
            return word(first, 0) == 0 || tables_.is_child(word(first, 0), parent);
        };
        const auto names_goal = [&](std::uint32_t goal) { return goal == 0 || tables_.is_goal(goal, node); };
        switch (type_of(tables_.nodes[node])) {
            case sequence:
            case selector:
            case if_else:
            case machine:
            case utility:
            case team_goal:
            case rules:
                return names_child(node);
            case state:
                return names_child(tables_.labels[node].parent);
            case planner:
                break;
            default:
                return true;
        }
        bool valid = names_goal(word(first, kGoal)) && names_goal(word(first, kWanted)) &&
                     (word(first, kStep) == 0 || tables_.is_child(word(first, kStep), node, step));
        if (word(first, kGoal) == 0) return valid;
        const std::uint32_t size = word(first, kSize);
        valid &= size <= kPlanSteps && word(first, kPosition) < size;
        for (std::uint32_t place = 0; valid && place < size; ++place)
            valid = tables_.is_child(word(first, kSteps + place), node, step);
        return valid;
    }

    void restore_agent(std::uint32_t index) {
        const auto saved = at<SavedAgent>(agent_at(index));
        const std::uint32_t root = root_of(saved);
        if (root == kNone) return;
        minds_.place(saved.index, root, saved.team);
        Agent& agent = minds_.agents[saved.index];
        agent.microseconds = saved.microseconds;
        agent.random = std::bit_cast<Random>(saved.random);
        if (!same_bake()) return;
        std::uint32_t* const words = minds_.words_of(saved.index);
        for (std::uint32_t place = 0; place < top_.state_words; ++place)
            words[place] = word(state_at(index), place);
        for (const format::Node& node : tables_.nodes.subspan(root, tables_.nodes[root].end - root)) {
            if (type_of(node) == NodeType::planner && words[node.state + kWanted] != 0) ++agent.searches;
        }
        minds_.searches += agent.searches;
    }

    /// A key that has moved between the agent and the team starts afresh.
    void restore_key(std::uint32_t saved) {
        const bool own = saved < top_.own_key_count;
        const std::uint32_t own_keys = tables_.settings.own_key_count;
        const std::uint32_t end = own ? own_keys : tables_.settings.key_count;
        std::uint32_t key = own ? 0 : own_keys;
        while (key < end &&
               key_name(tables_, key) != at<std::uint64_t>(layout_.names + std::uint64_t{8} * saved))
            ++key;
        if (key == end) return;
        for (std::uint32_t index = 0; own && index < top_.agent_count; ++index) {
            decode(tables_, key, word(agent_at(index) + sizeof(SavedAgent), saved),
                   minds_.values_of(at<SavedAgent>(agent_at(index)).index)[key]);
        }
        for (std::uint32_t team = 0; !own && team < std::min(top_.team_count, minds_.limits.teams); ++team) {
            decode(
                tables_, key,
                word(layout_.teams, std::uint64_t{team} * top_.team_key_count + saved - top_.own_key_count),
                minds_.team_values_of(team)[key - own_keys]);
        }
    }

    void restore_fact(const SavedFact& saved) {
        Fact fact{.block = saved.block};
        while (fact.relation < tables_.relations.size() &&
               relation_name(tables_, fact.relation) != saved.relation)
            ++fact.relation;
        if (fact.relation == tables_.relations.size() || saved.block > minds_.limits.agents / kBlockSize)
            return;
        const format::Range keys = tables_.relations[fact.relation].keys;
        for (std::uint32_t field = 0; field < keys.count; ++field) {
            if (!decode(tables_, keys.first + field, saved.fields[field], fact.fields[field])) return;
        }
        for (std::uint32_t bit = 0; bit < kBlockSize; ++bit) {
            if (minds_.has(saved.block * kBlockSize + bit)) fact.agents |= saved.agents & bit_of(bit);
        }
        minds_.network.change(fact, true);
    }

    Mask waiting_for(std::uint64_t match) const {
        for (std::uint32_t index = 0; index < top_.activation_count; ++index) {
            const auto saved = at<SavedActivation>(layout_.activations + index * sizeof(SavedActivation));
            if (saved.match == match) return saved.agents;
        }
        return 0;
    }

    Minds& minds_;
    const Tables& tables_;
    std::span<const std::byte> bytes_;
    SavedPopulation top_;
    Layout layout_;
};

}  // namespace

std::size_t Population::save_size() const {
    return static_cast<std::size_t>(Layout(count(*minds_)).size);
}

bool Population::save(std::span<std::byte> out) const {
    const Tables& tables = minds_->tables;
    const SavedPopulation top = count(*minds_);
    const auto size = static_cast<std::size_t>(Layout(top).size);
    if (out.size() < size || minds_->busy()) return false;
    std::memset(out.data(), 0, size);
    baked::Header header{baked::kMagic, format::kSaveKind, format::kSaveVersion, 0, size, 0};
    Cursor cursor{out.data()};
    cursor.put(header);
    cursor.put(top);
    for (std::uint32_t key = 0; key < tables.settings.key_count; ++key) cursor.put(key_name(tables, key));
    for (std::size_t at = 0; at < minds_->team_values.size(); ++at) {
        const auto key = static_cast<std::uint32_t>(top.own_key_count + at % top.team_key_count);
        cursor.put(encode(tables, key, minds_->team_values[at]));
    }
    for (std::uint32_t index = 0; index < minds_->agent_limit; ++index) {
        if (!minds_->has(index)) continue;
        const Agent& agent = minds_->agents[index];
        cursor.put(SavedAgent{name_of(tables[tables.behaviours[index_of(behaviour(AgentIndex{index}))].id]),
                              std::bit_cast<std::uint64_t>(agent.random), agent.microseconds, index,
                              agent.team});
        for (std::uint32_t key = 0; key < top.own_key_count; ++key)
            cursor.put(encode(tables, key, minds_->values_of(index)[key]));
        for (std::uint32_t word = 0; word < top.state_words; ++word)
            cursor.put(minds_->words_of(index)[word]);
    }
    for (const Fact& fact : minds_->network.facts()) {
        if (fact.agents == 0) continue;
        SavedFact saved{relation_name(tables, fact.relation), fact.agents, fact.block};
        const format::Range keys = tables.relations[fact.relation].keys;
        for (std::uint32_t field = 0; field < keys.count; ++field)
            saved.fields[field] = encode(tables, keys.first + field, fact.fields[field]);
        cursor.put(saved);
    }
    minds_->network.sift_activations(
        [](void* user, std::uint64_t match, Mask agents) {
            static_cast<Cursor*>(user)->put(SavedActivation{match, agents});
            return agents;
        },
        &cursor);
    header.checksum = baked::checksum(out.first(size));
    Cursor{out.data()}.put(header);
    return true;
}

Status Population::load(std::span<const std::byte> save) {
    if (minds_->busy()) return Status::invalid_argument;
    const Result<baked::Header> header = read_header(save);
    if (!header) return header.status();
    if (header->kind != format::kSaveKind) return Status::wrong_kind;
    if (header->version > format::kSaveVersion) return Status::newer_version;
    if (save.size() < header->size || save.size() < Layout({}).size) return Status::truncated;
    Loader loader(*minds_, save);
    if (const Status status = loader.verify(); status != Status::ok) return status;
    for (std::uint32_t agent = 0; agent < minds_->agent_limit; ++agent) remove(AgentIndex{agent});
    loader.restore();
    return Status::ok;
}

Status Population::reload(const Asset& asset, const Game& game) {
    Result<Population> fresh = create(asset, minds_->limits, minds_->allocator);
    if (!fresh) return fresh.status();
    Buffer<std::byte> bytes;
    if (!bytes.allocate(minds_->allocator, save_size())) return Status::out_of_memory;
    if (!save(bytes)) return Status::invalid_argument;
    if (const Status status = fresh->load(bytes); status != Status::ok) return status;
    if (asset.tables_->checksum != minds_->tables.checksum) {
        for (std::uint32_t agent = 0; agent < minds_->agent_limit; ++agent) restart(AgentIndex{agent}, game);
    }
    *this = *std::move(fresh);
    return Status::ok;
}

}  // namespace ovenbird::behaviour
