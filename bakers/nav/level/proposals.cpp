// What a designer does with the first guess's proposals.
#include <algorithm>

#include "bakers/nav/level/first_guess.h"

namespace ovenbird::nav {
namespace {

template <class Element>
auto find_pending(std::vector<Element>& list, std::string_view id) {
    return std::ranges::find_if(
        list, [&](const Element& element) { return element.guess.pending && element.id == id; });
}

template <class Element>
void replace_pending(std::vector<Element>& list, const std::vector<Element>& proposed) {
    std::erase_if(list, [](const Element& element) { return element.guess.pending; });
    list.insert(list.end(), proposed.begin(), proposed.end());
}

template <class Element>
bool accept(std::vector<Element>& list, std::string_view id) {
    const auto found = find_pending(list, id);
    if (found != list.end()) found->guess.pending = false;
    return found != list.end();
}

template <class Element>
bool reject(std::vector<Element>& list, std::string_view id, Vec3 Element::* position,
            std::vector<source::Rejection>& rejected) {
    const auto found = find_pending(list, id);
    if (found == list.end()) return false;
    rejected.push_back({found->type, found->guess.at.value_or((*found).*position)});
    list.erase(found);
    return true;
}

}  // namespace

void set_proposals(source::Level& level, const Proposals& proposals) {
    replace_pending(level.nodes, proposals.nodes);
    replace_pending(level.links, proposals.links);
}

bool accept_proposal(source::Level& level, std::string_view id) {
    return accept(level.nodes, id) || accept(level.links, id);
}

bool reject_proposal(source::Level& level, std::string_view id) {
    return reject(level.nodes, id, &source::Node::position, level.rejected) ||
           reject(level.links, id, &source::Link::from, level.rejected);
}

}  // namespace ovenbird::nav
