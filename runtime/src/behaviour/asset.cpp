#include <cmath>
#include <utility>

#include "runtime/src/behaviour/minds.h"
#include "runtime/src/core/object.h"

namespace ovenbird::behaviour {
namespace {

template <class Handle, class T>
Handle find_in(const Tables& tables, std::span<const T> items, std::string_view id) {
    std::uint32_t index = 0;
    while (index < items.size() && tables[items[index].id] != id) ++index;
    return index < items.size() ? Handle{index} : Handle::none;
}

Signature signature_at(const Tables& tables, std::span<const format::Signature> all, std::uint32_t index) {
    if (index >= all.size()) return {};
    return {tables[all[index].id], KeyIndex{all[index].keys.first}, all[index].keys.count};
}

}  // namespace

bool Tables::fits(std::uint32_t key, float value) const {
    const auto type = static_cast<KeyType>(keys[key].type);
    if (type != KeyType::flag && type != KeyType::choice) return std::isfinite(value);
    const double count = type == KeyType::flag ? 2 : keys[key].choices.count;
    return value >= 0 && value < count && value == std::floor(value);
}

float Tables::through(format::Range curve, float x) const {
    if (curve.count == 0) return x;
    const std::span<const CurvePoint> all = part(points, curve);
    CurvePoint before = all.front();
    if (!(x >= before.x)) return before.y;
    for (const CurvePoint point : all) {
        if (x < point.x) return before.y + (point.y - before.y) * ((x - before.x) / (point.x - before.x));
        before = point;
    }
    return before.y;
}

Result<Asset> Asset::open(std::span<const std::byte> bytes, const Allocator& allocator) {
    Asset asset(create_object<Tables>(allocator, allocator));
    if (asset.tables_ == nullptr) return Status::out_of_memory;
    const Status status = open_tables(bytes, *asset.tables_);
    if (status != Status::ok) return status;
    return asset;
}

Asset::Asset(Asset&& other) noexcept : tables_(std::exchange(other.tables_, nullptr)) {}

Asset& Asset::operator=(Asset&& other) noexcept {
    std::swap(tables_, other.tables_);
    return *this;
}

Asset::~Asset() {
    if (tables_ != nullptr) destroy_object(tables_->allocator, tables_);
}

std::uint32_t Asset::key_count() const {
    return tables_->settings.key_count;
}

KeyIndex Asset::find_key(std::string_view id) const {
    return find_in<KeyIndex>(*tables_, tables_->keys.first(key_count()), id);
}

KeyInfo Asset::key(KeyIndex key) const {
    const std::uint32_t index = index_of(key);
    if (index >= tables_->keys.size()) return {};
    const format::Key& found = tables_->keys[index];
    KeyInfo info{(*tables_)[found.id],
                 static_cast<KeyType>(found.type),
                 found.choices.count,
                 found.initial,
                 index >= tables_->settings.own_key_count && index < key_count(),
                 found.input != 0};
    for (const format::Motive& motive : tables_->motives) info.motive |= motive.key == index;
    return info;
}

std::optional<std::uint32_t> Asset::find_choice(KeyIndex index, std::string_view id) const {
    for (std::uint32_t position = key(index).choice_count; position-- > 0;) {
        if (choice(index, position) == id) return position;
    }
    return std::nullopt;
}

std::string_view Asset::choice(KeyIndex key, std::uint32_t position) const {
    if (index_of(key) >= tables_->keys.size()) return "";
    const format::Range choices = tables_->keys[index_of(key)].choices;
    return position < choices.count ? (*tables_)[tables_->choices[choices.first + position]] : "";
}

std::uint32_t Asset::action_count() const {
    return static_cast<std::uint32_t>(tables_->actions.size());
}

ActionIndex Asset::find_action(std::string_view id) const {
    return find_in<ActionIndex>(*tables_, tables_->actions, id);
}

Signature Asset::action(ActionIndex action) const {
    return signature_at(*tables_, tables_->actions, index_of(action));
}

std::uint32_t Asset::relation_count() const {
    return static_cast<std::uint32_t>(tables_->relations.size());
}

RelationIndex Asset::find_relation(std::string_view id) const {
    return find_in<RelationIndex>(*tables_, tables_->relations, id);
}

Signature Asset::relation(RelationIndex relation) const {
    return signature_at(*tables_, tables_->relations, index_of(relation));
}

std::uint32_t Asset::behaviour_count() const {
    return static_cast<std::uint32_t>(tables_->behaviours.size());
}

BehaviourIndex Asset::find_behaviour(std::string_view id) const {
    return find_in<BehaviourIndex>(*tables_, tables_->behaviours, id);
}

BehaviourInfo Asset::behaviour(BehaviourIndex behaviour) const {
    if (index_of(behaviour) >= behaviour_count()) return {};
    const format::Behaviour& found = tables_->behaviours[index_of(behaviour)];
    return {(*tables_)[found.id], NodeIndex{found.root}};
}

std::uint32_t Asset::node_count() const {
    return static_cast<std::uint32_t>(tables_->nodes.size());
}

NodeInfo Asset::node(NodeIndex node) const {
    if (index_of(node) >= node_count()) return {};
    const format::Node& found = tables_->nodes[index_of(node)];
    const format::Label& label = tables_->labels[index_of(node)];
    return {(*tables_)[label.id], type_of(found), NodeIndex{label.parent}, NodeIndex{found.end},
            type_of(found) == NodeType::action ? ActionIndex{found.number} : ActionIndex::none};
}

std::size_t Asset::state_bytes() const {
    return sizeof(Agent) + sizeof(std::uint32_t) * tables_->state_words;
}

}  // namespace ovenbird::behaviour
