#include "tests/bakers/quest/verify/nets.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <sstream>
#include <stdexcept>

#include "formats/common/csv.h"
#include "formats/exchange/pnml.h"

namespace ovenbird::test {
namespace {

using petri::ArcKind;

std::vector<std::uint32_t> permutation(std::size_t size, Random& random) {
    std::vector<std::uint32_t> order(size);
    std::iota(order.begin(), order.end(), 0U);
    for (std::uint32_t i = 1; i < size; ++i) std::swap(order[i], order[random.below(i + 1)]);
    return order;
}

template <class Value>
Value or_throw(std::optional<Value> value, const Diagnostics& diagnostics) {
    if (!value) throw std::runtime_error(to_string(diagnostics.all().back()));
    return std::move(*value);
}

}  // namespace

petri::Net net_of(std::string_view text) {
    petri::Net net;
    std::map<std::string, petri::PlaceIndex> places;
    const auto place = [&](const std::string& id) {
        const auto [found, is_new] = places.emplace(id, static_cast<petri::PlaceIndex>(net.places.size()));
        if (is_new) net.places.push_back({.id = id});
        return found->second;
    };
    std::string spaced(text);
    std::ranges::replace(spaced, ';', ' ');
    std::istringstream words(spaced);
    bool after_arrow = false;
    for (std::string word; words >> word;) {
        const std::size_t sign = word.find_first_of("=*");
        const auto number =
            static_cast<petri::Tokens>(sign == std::string::npos ? 1 : std::stoul(word.substr(sign + 1)));
        if (word == "->") {
            after_arrow = true;
        } else if (word.back() == ':') {
            net.transitions.push_back({.id = word.substr(0, word.size() - 1)});
            after_arrow = false;
        } else if (sign != std::string::npos && word[sign] == '=') {
            const petri::PlaceIndex p = place(word.substr(0, sign));
            net.places[p].initial = number;
        } else {
            const ArcKind kind = word[0] == '?'   ? ArcKind::read
                                 : word[0] == '!' ? ArcKind::inhibitor
                                 : after_arrow    ? ArcKind::output
                                                  : ArcKind::input;
            const std::size_t first = word.find_first_not_of("?!");
            net.arcs.push_back({kind, place(word.substr(first, sign - first)),
                                static_cast<petri::TransitionIndex>(net.transitions.size() - 1), number});
        }
    }
    return net;
}

petri::Goal token_in(const petri::Net& net, std::string_view place) {
    return {{{.place = petri::find_place(net, place).value()}}};
}

petri::Net random_net(Random& random) {
    const std::uint32_t machines = 1 + random.below(random.below(4) == 0 ? 8 : 3);
    const std::uint32_t counters = 1 + random.below(3);
    const bool capped = random.below(3) > 0;
    std::string text;
    for (std::uint32_t c = 0; c < counters; ++c) text += fmt::format("c{}={}; ", c, random.below(4));
    const std::uint32_t stages = machines > 4 ? 2 : 2 + random.below(3);
    std::uint32_t transitions = 0;
    const auto add = [&](std::string before, std::string after) {
        for (std::uint32_t extra = random.below(3); extra > 0; --extra) {
            const std::uint32_t counter = random.below(2) == 0 ? 0 : random.below(counters);
            const std::uint32_t weight = 1 + random.below(4) / 2 + random.below(8) / 7;
            const std::uint32_t machine = random.below(machines);
            const std::uint32_t stage = random.below(stages);
            const std::uint32_t choice = random.below(9);
            if (choice < 2) before += fmt::format(" c{}*{}", counter, weight);
            if (choice >= 2 && choice < 5) after += fmt::format(" c{}*{}", counter, weight);
            if (choice >= 2 && choice < 5 && capped)
                before += fmt::format(" !c{}*{}", counter, 3 + random.below(4));
            if (choice == 5) before += fmt::format(" ?c{}*{}", counter, weight);
            if (choice == 6) before += fmt::format(" !c{}*{}", counter, weight);
            if (choice > 6) before += fmt::format(" {}m{}s{}", choice == 7 ? '?' : '!', machine, stage);
        }
        text += fmt::format("t{}: {} -> {}; ", transitions++, before, after);
    };
    for (std::uint32_t m = 0; m < machines; ++m) {
        const auto stage = [&](std::uint32_t s) { return fmt::format("m{}s{}", m, s); };
        text += fmt::format("{}={}; ", stage(0), 1 + random.below(8) / 7);
        for (std::uint32_t s = 1; s < stages; ++s) add(stage(s - 1), stage(s));
        for (std::uint32_t more = random.below(3); more > 0; --more) {
            const std::string from = stage(random.below(stages));
            add(from, stage(random.below(stages)));
        }
    }
    for (std::uint32_t loose = random.below(3); loose > 0; --loose) add("", "");
    return net_of(text);
}

petri::Goal random_goal(const petri::Net& net, Random& random) {
    petri::Goal goal(1 + random.below(2));
    for (petri::Condition& condition : goal) {
        for (std::uint32_t bounds = 1 + random.below(2); bounds > 0; --bounds) {
            petri::Bound bound{.place = random.below(static_cast<std::uint32_t>(net.places.size()))};
            if (random.below(6) == 0) bound.at_least = random.below(4);
            if (random.below(6) == 0) bound.at_most = random.below(3);
            condition.push_back(bound);
        }
    }
    return goal;
}

petri::Net random_economy(Random& random) {
    const std::uint32_t cap = 4 + random.below(5);
    const std::uint32_t start = random.below(3);
    std::string text =
        fmt::format("gold={} playing=1; win: playing gold*{} -> won; ", start, 1 + random.below(4));
    for (std::uint32_t q = 0; q < 7; ++q) {
        const std::uint32_t amount = 1 + random.below(2);
        std::string deal = fmt::format("open{}", q);
        if (q > 0 && random.below(2) == 0) {
            const char sign = random.below(4) == 0 ? '!' : '?';
            deal += fmt::format(" {}done{}", sign, random.below(q));
        }
        text += fmt::format("open{}=1; ", q);
        if (random.below(3) == 0) {
            text += fmt::format("buy{0}: {1} gold*{2} -> done{0}; ", q, deal, amount);
        } else {
            text += fmt::format("earn{0}: {1} !gold*{2} -> done{0} gold*{3}; ", q, deal, cap, amount);
            if (random.below(2) == 0)
                text += fmt::format("skip{0}: {1} ?gold*{2} -> done{0}; ", q, deal, cap);
        }
        if (random.below(3) == 0) text += fmt::format("fail{0}: open{0} ->; ", q);
    }
    const std::string needs[] = {"", "", "?gold", "?done0", "!done1"};
    if (random.below(3) > 0) text += fmt::format("work: {} !gold*{} -> gold;", needs[random.below(5)], cap);
    return net_of(text);
}

petri::Net campaign_net(const CampaignShape& shape, Random& random) {
    std::string text;
    const auto add_quest = [&](const std::string& q, const std::string& needs, const char* price, bool pays) {
        text += fmt::format("{0}.new=1; {0}.accept: {0}.new {1} -> {0}.a; {0}.work: {0}.a {2} -> {0}.b; ", q,
                            needs, price);
        text += fmt::format("{0}.end: {0}.b {1} -> {0}.done {2}; ", q,
                            pays && shape.gold_cap ? "!gold*20" : "", pays ? "gold" : "");
        if (pays && shape.gold_cap) text += fmt::format("{0}.end_rich: {0}.b ?gold*20 -> {0}.done; ", q);
    };
    std::string opens_region;
    for (std::uint32_t region = 0; region < shape.regions; ++region) {
        for (std::uint32_t side = 0; side < 9; ++side) {
            const std::string quest = fmt::format("side{}_{}", region, side);
            std::string needs = opens_region;
            if (side > 0 && random.below(2) == 0)
                needs += fmt::format(" ?side{}_{}.done", region, random.below(side));
            const std::uint32_t money = shape.gold ? random.below(9) : 9;
            add_quest(quest, needs, money == 0 ? "gold*2" : "", money > 0 && money < 7);
            text += fmt::format("{0}.abandon: {0}.a -> {0}.new; ", quest);
            if (shape.failable) text += fmt::format("{0}.fail: {0}.b -> {0}.failed; ", quest);
        }
        const bool is_finale = region + 1 == shape.regions;
        const std::string main = is_finale ? "finale" : fmt::format("main{}", region);
        add_quest(main, opens_region, is_finale && shape.gold ? "gold*5" : "", false);
        opens_region = fmt::format("?{}.done", main);
    }
    if (shape.income) text += fmt::format("earn: {} -> gold;", shape.gold_cap ? "!gold*20" : "");
    return net_of(text);
}

petri::Net shuffled(const petri::Net& net, Random& random) {
    petri::Net result = net;
    const std::vector<std::uint32_t> places = permutation(net.places.size(), random);
    const std::vector<std::uint32_t> transitions = permutation(net.transitions.size(), random);
    const std::vector<std::uint32_t> arcs = permutation(net.arcs.size(), random);
    for (std::size_t p = 0; p < places.size(); ++p) {
        result.places[places[p]] = {fmt::format("p{}", places[p]), net.places[p].id, net.places[p].initial};
    }
    for (std::size_t t = 0; t < transitions.size(); ++t) {
        result.transitions[transitions[t]] = {fmt::format("t{}", transitions[t]), net.transitions[t].id};
    }
    for (std::size_t a = 0; a < arcs.size(); ++a) {
        const petri::Arc& arc = net.arcs[a];
        result.arcs[arcs[a]] = {arc.kind, places[arc.place], transitions[arc.transition], arc.weight};
    }
    return result;
}

petri::Goal token_in_named(const petri::Net& net, std::string_view name) {
    return token_in(net, std::ranges::find(net.places, name, &petri::Place::name)->id);
}

std::optional<petri::Marking> replay(const petri::Net& net, std::span<const petri::TransitionIndex> steps,
                                     petri::Marking from) {
    const auto effects = petri::effects_of(net);
    for (const petri::TransitionIndex t : steps) {
        if (!petri::fire(effects[t], from)) return std::nullopt;
    }
    return from;
}

std::vector<std::string> ids_of(const petri::Net& net, std::span<const petri::TransitionIndex> transitions) {
    std::vector<std::string> ids;
    for (const petri::TransitionIndex t : transitions) ids.push_back(net.transitions[t].id);
    return ids;
}

petri::Net read_net(const std::filesystem::path& file) {
    Diagnostics diagnostics;
    const Bytes bytes = or_throw(read_file(file, diagnostics), diagnostics);
    return or_throw(pnml::read(bytes, file, diagnostics), diagnostics).net;
}

std::vector<Answers> read_answers(const std::filesystem::path& file) {
    Diagnostics diagnostics;
    const Bytes bytes = or_throw(read_file(file, diagnostics), diagnostics);
    constexpr std::string_view kRequired[] = {"file"};
    const csv::Table table = or_throw(csv::read(as_text(bytes), kRequired, file, diagnostics), diagnostics);
    std::vector<Answers> rows;
    for (const csv::Row& row : table.rows) {
        Answers& answers = rows.emplace_back();
        for (std::size_t c = 0; c < row.cells.size(); ++c) answers[table.header.cells[c]] = row.cells[c];
    }
    return rows;
}

std::string as_published(const verify::Count& count) {
    using Kind = verify::Count::Kind;
    return count.kind == Kind::exact ? count.decimal : count.kind == Kind::unbounded ? "inf" : "unknown";
}

std::string as_published(verify::Verdict verdict) {
    return verdict == verify::Verdict::unknown ? "unknown" : verdict == verify::Verdict::yes ? "yes" : "no";
}

}  // namespace ovenbird::test
