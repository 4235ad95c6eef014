#include "bakers/quest/verify/level.h"

#include <numeric>

namespace ovenbird::verify {

Level::Level(std::vector<std::uint32_t> places, const Marking& initial, Tokens cap, Budget& budget)
    : places_(std::move(places)),
      cap_(cap),
      budget_(budget),
      lease_(budget),
      values_(places_.size() + 1, budget) {
    for (const std::uint32_t p : places_) row_.push_back(std::min(initial[p], cap_));
    row_.push_back(initial[places_.front()] > cap_ ? 1 : 0);
    intern_row();
}

std::uint32_t Level::intern_row() {
    const auto [value, is_new] = values_.insert(row_);
    if (is_new && row_.back() != 0) open_values_[row_.front()] = value;
    return value;
}

std::uint32_t Level::value_of(const Marking& marking) {
    row_.clear();
    for (const std::uint32_t p : places_) row_.push_back(marking[p]);
    row_.push_back(0);
    if (const std::optional<std::uint32_t> value = values_.find(row_)) return *value;
    return std::prev(open_values_.upper_bound(row_.front()))->second;
}

std::uint32_t Level::action_of(const Rule& part) {
    Rule rule = part;
    std::vector<std::int64_t> key;
    for (Effect& effect : rule) {
        effect.place =
            static_cast<std::uint32_t>(std::ranges::lower_bound(places_, effect.place) - places_.begin());
        key.insert(key.end(), {effect.place, effect.at_least, effect.at_most, effect.change});
    }
    const auto [found, is_new] = action_numbers_.emplace(key, static_cast<std::uint32_t>(actions_.size()));
    if (is_new) actions_.push_back({.rule = std::move(rule)});
    return found->second;
}

Level::Move Level::apply(const Rule& rule, std::uint32_t value) {
    constexpr Move kNever{.sure = true};
    values_.copy(value, row_);
    const bool open = row_.back() != 0;
    bool sure = true;
    for (const Effect& effect : rule) {
        std::int64_t tokens = row_[effect.place];
        if (tokens > effect.at_most || (!open && tokens < effect.at_least)) return kNever;
        if (open && (tokens < effect.at_least || has_ceiling(effect))) sure = false;
        if (effect.change == 0) continue;
        tokens = std::max(tokens, effect.at_least) + effect.change;
        if (tokens > cap_) row_.back() = 1;
        row_[effect.place] = static_cast<Tokens>(std::min<std::int64_t>(tokens, cap_));
    }
    return {intern_row(), sure};
}

Level::Move Level::find_move(std::uint32_t action, std::uint32_t value) {
    std::vector<Move>& moves = actions_[action].moves;
    if (value >= moves.size()) {
        lease_.reserve(moves, value + 1 - moves.size());
        moves.resize(value + 1);
    }
    budget_.spend(1);
    moves[value] = apply(actions_[action].rule, value);
    return moves[value];
}

void Level::discover_all() {
    for (std::uint32_t value = 0; value < value_count(); ++value) {
        for (std::uint32_t action = 0; action < actions_.size(); ++action) move(action, value);
    }
}

std::span<const std::uint32_t> Level::sources(std::uint32_t action, std::uint32_t value) {
    Action& entry = actions_[action];
    if (entry.first_source.empty()) {
        std::vector<std::pair<std::uint32_t, std::uint32_t>> moves;
        for (std::uint32_t from = 0, count = value_count(); from < count; ++from) {
            if (const Move found = move(action, from); found.to != Move::kBlocked)
                moves.emplace_back(found.to, from);
        }
        lease_.add((moves.size() + value_count()) * sizeof(std::uint32_t));
        std::ranges::sort(moves);
        entry.first_source.resize(value_count() + 1);
        for (const auto& [to, from] : moves) {
            entry.sources.push_back(from);
            ++entry.first_source[to + 1];
        }
        std::partial_sum(entry.first_source.begin(), entry.first_source.end(), entry.first_source.begin());
    }
    if (value + 1 >= entry.first_source.size()) return {};
    return {entry.sources.data() + entry.first_source[value],
            entry.sources.data() + entry.first_source[value + 1]};
}

}  // namespace ovenbird::verify
