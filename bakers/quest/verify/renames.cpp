#include "bakers/quest/verify/renames.h"

#include <algorithm>

namespace ovenbird::verify {
namespace {

using petri::Migration;
using Assignment = Migration::Assignment;

/// Assignments of one rule that together move the tokens of `from` to `to`.
struct Rename {
    std::string from;
    std::string to;
    std::string carrier;  ///< An id that holds them on the way, or empty.
    std::vector<Assignment> parts;
};

std::ptrdiff_t mentions(std::span<const Assignment> assignments, const std::string& id) {
    return std::ranges::count(assignments, id, &Assignment::place) +
           std::ranges::count(assignments, id, &Assignment::from);
}

bool mentions(const Migration& migration, const std::string& id) {
    return mentions(migration.then, id) > 0 ||
           std::ranges::count(migration.when, id, &Migration::Test::place) > 0;
}

bool is_copy(const Assignment& assignment) {
    return assignment.amount == 0 && !assignment.from.empty();
}

/// The rename that ends at an assignment. Later assignments may work on the new id, and may clear the old
/// one.
std::optional<Rename> rename_ending_at(const Migration& rule, std::size_t index) {
    const std::span<const Assignment> so_far = std::span(rule.then).first(index + 1);
    const Assignment& last = so_far.back();
    if (!rule.when.empty() || !is_copy(last) || mentions(so_far, last.place) != 1) return std::nullopt;
    Rename rename{.from = last.from, .to = last.place, .parts = {last}};
    auto reading = std::ranges::find(rule.then, last);
    if (const auto fill = std::ranges::find(rule.then.begin(), reading, last.from, &Assignment::place);
        fill != reading) {
        if (!is_copy(*fill) || mentions(rule.then, last.from) != 2) return std::nullopt;
        rename.carrier = last.from;
        rename.from = fill->from;
        rename.parts.push_back(*fill);
        reading = fill;
    }
    const Assignment clear{.place = rename.from};
    if (mentions(rule.then, rename.from) != 1 + std::count(reading, rule.then.end(), clear))
        return std::nullopt;
    rename.parts.push_back(clear);
    return rename;
}

/// Whether a release leaves the ids to the rename alone: it has the old place or the rule, and never both.
bool allows_folding(const Release& release, const Migration& rule, const Rename& rename) {
    const auto own = std::ranges::find(release.migrations, rule.id, &Migration::id);
    const bool has_rule = own != release.migrations.end();
    if (has_rule && *own != rule) return false;
    for (auto other = release.migrations.begin(); other != release.migrations.end(); ++other) {
        const bool meddles = mentions(*other, rename.from) || (other < own && mentions(*other, rename.to)) ||
                             (!rename.carrier.empty() && mentions(*other, rename.carrier));
        if (other != own && meddles) return false;
    }
    const auto has = [&](const std::string& id) { return petri::find_place(release.net, id).has_value(); };
    return has(rename.from) != has_rule && has(rename.to) == has_rule && !has(rename.carrier);
}

bool can_fold(const std::vector<Release>& releases, const Migration& rule, const Rename& rename) {
    const auto lacks_rule = [&](const Release& release) {
        return std::ranges::count(release.migrations, rule.id, &Migration::id) == 0;
    };
    return std::ranges::is_partitioned(releases, lacks_rule) &&
           std::ranges::all_of(releases,
                               [&](const Release& release) { return allows_folding(release, rule, rename); });
}

void fold(std::vector<Release>& releases, const std::string& rule_id, const Rename& rename) {
    for (Release& release : releases) {
        if (const auto place = petri::find_place(release.net, rename.from))
            release.net.places[*place].id = rename.to;
        const auto own = std::ranges::find(release.migrations, rule_id, &Migration::id);
        if (own == release.migrations.end()) continue;
        std::erase_if(own->then,
                      [&](const Assignment& part) { return std::ranges::count(rename.parts, part) > 0; });
    }
}

}  // namespace

void fold_renames(std::vector<Release>& releases) {
    // The search is quadratic in a rule's length. A longer rule is proved the slow way, under the limits.
    constexpr std::size_t kMaxAssignments = 10'000;
    for (const Migration& rule : releases.back().migrations) {
        if (rule.then.size() > kMaxAssignments) continue;
        for (std::size_t count = rule.then.size(); count > 0; count = std::min(count - 1, rule.then.size())) {
            const std::optional<Rename> rename = rename_ending_at(rule, count - 1);
            if (rename && can_fold(releases, rule, *rename)) fold(releases, rule.id, *rename);
        }
    }
}

}  // namespace ovenbird::verify
