#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

#include "formats/common/text.h"
#include "formats/exchange/pnml.h"
#include "formats/exchange/pnml_labels.h"
#include "formats/exchange/pnml_pages.h"

namespace ovenbird::pnml {
namespace {

using petri::ArcKind;
using petri::Tokens;
using pugi::xml_node;

constexpr std::size_t kMaxBytes = std::size_t{256} << 20;
constexpr int kMaxPageDepth = 100;
constexpr std::size_t kMaxErrors = 20;
constexpr std::size_t kMaxKindsOfWarning = 20;

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::find(words, word) != words.end();
}

std::string_view id_of(xml_node element) {
    return element.attribute("id").value();
}

xml_node tool_data(xml_node element, std::string_view tool) {
    return element.find_child([&](xml_node child) {
        return tag_of(child) == "toolspecific" && child.attribute("tool").value() == tool;
    });
}

[[noreturn]] void refuse_colours(xml_node element, std::string_view sign) {
    throw Fault{
        element, "pnml.coloured",
        fmt::format("has {}: coloured nets are not supported, so unfold it to a place/transition net", sign)};
}

class Reader {
public:
    Reader(std::string_view text, const std::filesystem::path& file, Diagnostics& diagnostics)
        : text_(text), file_(file), diagnostics_(diagnostics) {}

    std::optional<Document> read() {
        const pugi::xml_parse_result parsed = xml_.load_buffer(text_.data(), text_.size());
        // Offsets count the bytes of UTF-8, so they say little about a file of wide characters.
        if (parsed.encoding != pugi::encoding_utf8 && parsed.encoding != pugi::encoding_latin1) text_ = {};
        if (!parsed) {
            report_broken_xml(parsed);
            return std::nullopt;
        }
        xml_node net;
        guarded([&] { net = find_net(); });
        if (net) guarded([&] { read_page(net, net, 0); });
        if (errors_ > 0) return std::nullopt;
        document_.net.name = child_of(net, "name") ? label_of(net, "name") : id_of(net);
        for (const xml_node reference : references_) guarded([&] { resolve(reference, "ref"); });
        for (const xml_node arc : arcs_) guarded([&] { read_arc(arc); });
        guarded([&] { read_goal(net); });
        if (errors_ > 0) return std::nullopt;
        enforce_capacities();
        spread_pages(pages_, document_.net);
        return std::move(document_);
    }

private:
    struct Node {
        enum class Kind : std::uint8_t { place, transition, subprocess, reference };

        Kind kind;
        std::uint32_t index;
        xml_node element;
        xml_node net;  ///< The innermost <net> around it.
    };

    Place place_at(std::ptrdiff_t offset) const {
        if (offset < 0 || text_.empty()) return {};
        const std::string_view before = text_.substr(0, static_cast<std::size_t>(offset));
        return {static_cast<std::uint32_t>(std::ranges::count(before, '\n') + 1),
                static_cast<std::uint32_t>(before.size() - (before.rfind('\n') + 1) + 1)};
    }

    void report(Severity severity, const Fault& fault) {
        diagnostics_.add({.severity = severity,
                          .code = fault.code,
                          .message = describe(fault.element) + " " + fault.message,
                          .file = file_,
                          .place = place_at(fault.element.offset_debug() - 1),
                          .element = std::string(id_of(fault.element))});
    }

    void warn_once(std::string_view topic, const Fault& fault) {
        if (warned_.size() < kMaxKindsOfWarning && warned_.insert(topic).second) {
            report(Severity::warning, fault);
        }
    }

    template <class Step>
    void guarded(Step step) {
        if (errors_ >= kMaxErrors) return;
        try {
            step();
        } catch (const Fault& fault) {
            report(Severity::error, fault);
            errors_ = fault.code == "pnml.coloured" ? kMaxErrors : errors_ + 1;
        }
    }

    void report_broken_xml(const pugi::xml_parse_result& parsed) {
        // The parser keeps what it has read, so the last element with an id is at or just before the fault.
        xml_node last;
        for (xml_node node = xml_.last_child(); node; node = node.last_child()) {
            if (!id_of(node).empty() || (!last && node.type() == pugi::node_element)) last = node;
        }
        diagnostics_.add(
            {.code = "pnml.broken-xml",
             .message = fmt::format("broken XML{}: {}", last ? " at or after " + describe(last) : "",
                                    to_lower(parsed.description())),
             .file = file_,
             .place = place_at(parsed.offset),
             .element = std::string(id_of(last))});
    }

    xml_node find_net() {
        const xml_node root = xml_.document_element();
        const xml_node net = tag_of(root) == "net" ? root : child_of(root, "net");
        if (!net) throw Fault{root, "pnml.no-net", "holds no <net>, so this is not a PNML file"};
        if (const xml_node second = root.next_sibling(root.name())) {
            throw Fault{second, "pnml.broken-xml", "is a second root element, which XML does not allow"};
        }
        const std::string type = to_lower(net.attribute("type").value());
        for (const char* sign : {"symmetric", "highlevel", "hlpn", "hlcore", "colo"}) {
            if (type.find(sign) != std::string::npos) refuse_colours(net, "the type " + printable(type));
        }
        if (const xml_node shared = child_of(root, "shared-place")) {
            throw Fault{shared, "pnml.unsupported", "joins several nets; export them as one composed net"};
        }
        for (xml_node other = net.next_sibling(); other; other = other.next_sibling()) {
            if (tag_of(other) != "net") continue;
            warn_once("net", {other, "pnml.second-net", "is skipped: only a file's first net is read"});
        }
        return net;
    }

    void check_label(xml_node element, xml_node label) {
        const std::string_view tag = tag_of(label);
        if (label.type() != pugi::node_element) return;
        if (is_one_of(tag, {"hlinitialMarking", "hlinscription", "declaration", "condition"}) ||
            (tag == "type" && child_of(label, "structure"))) {
            refuse_colours(element, fmt::format("<{}>", tag));
        }
        if (label.attribute("source") && label.attribute("target")) {
            throw Fault{label, "pnml.unsupported", "is a kind of arc that is not supported"};
        }
        if (tag == "delay" || (tag == "timed" && text_of(label) == "true")) {
            warn_once("timed", {element, "pnml.timing", "is timed; all timing is ignored"});
        } else if (!is_one_of(tag, {"name", "graphics", "toolspecific", "initialMarking", "inscription",
                                    "type", "arctype", "capacity", "priority", "timed", "rate", "orientation",
                                    "infiniteServer", "arcpath", "tagged", "token", "tokenclass", "labels",
                                    "finalmarkings"})) {
            warn_once(tag,
                      {label, "pnml.unknown-element", "is unknown and is skipped, like others of its kind"});
        }
    }

    void check_labels(xml_node element) {
        for (const xml_node label : element.children()) check_label(element, label);
    }

    void read_page(xml_node page, xml_node net, int depth) {
        if (depth > kMaxPageDepth) {
            throw Fault{page, "pnml.too-deep", fmt::format("is nested more than {} deep", kMaxPageDepth)};
        }
        const std::size_t page_index = pages_.size();
        pages_.emplace_back();
        // WoPeD draws a subprocess as a transition, and defines it as a net on a page of the same id.
        for (const xml_node child : page.children()) {
            if (tag_of(child) == "page" && child_of(child, "net")) subprocesses_.insert(id_of(child));
        }
        for (const xml_node child : page.children()) {
            const std::string_view tag = tag_of(child);
            guarded([&] {
                if (tag == "place") {
                    read_place(child, net, pages_[page_index]);
                } else if (tag == "transition") {
                    read_transition(child, net, pages_[page_index]);
                } else if (tag == "referencePlace" || tag == "referenceTransition") {
                    declare({Node::Kind::reference, 0, child, net});
                    references_.push_back(child);
                } else if (is_one_of(tag, {"arc", "inputArc", "outputArc", "inhibitorArc"})) {
                    note_arc(child, net);
                } else if (tag == "page" || tag == "net") {
                    read_page(child, tag == "net" ? child : net, depth + 1);
                } else {
                    check_label(page, child);
                }
            });
        }
    }

    [[noreturn]] void refuse_duplicate(xml_node element, xml_node first) const {
        throw Fault{element, "pnml.duplicate-id",
                    fmt::format("has a duplicate id: the {} on line {} has it too", tag_of(first),
                                place_at(first.offset_debug()).line)};
    }

    /// False for a place that a subprocess declares again at its border.
    bool declare(const Node& node) {
        const std::string_view id = id_of(node.element);
        if (id.empty()) throw Fault{node.element, "pnml.missing-id", "has no id"};
        const auto [found, is_new] = nodes_.emplace(id, node);
        const Node& first = found->second;
        const bool at_border =
            node.kind == Node::Kind::place && first.kind == node.kind && first.net != node.net;
        if (!is_new && !at_border) refuse_duplicate(node.element, first.element);
        return is_new;
    }

    void note_arc(xml_node arc, xml_node net) {
        // WoPeD gives one id to all the arcs that it draws as one.
        if (!id_of(arc).empty() && !tool_data(arc, "WoPeD")) {
            const auto [found, is_new] = arc_ids_.emplace(std::pair(net, id_of(arc)), arc);
            if (!is_new) refuse_duplicate(arc, found->second);
        }
        arcs_.push_back(arc);
    }

    void read_place(xml_node element, xml_node net, Page& page) {
        check_labels(element);
        std::vector<petri::Place>& places = document_.net.places;
        const Tokens initial =
            parse_tokens(element, "initial marking", count_label_of(element, "initialMarking"), colour_);
        const Tokens capacity = parse_tokens(element, "capacity", label_of(element, "capacity"), colour_);
        if (capacity > 0 && initial > capacity) {
            throw Fault{
                element, "pnml.token-overflow",
                fmt::format("starts with {} tokens, which overflows its capacity of {}", initial, capacity)};
        }
        if (!declare({Node::Kind::place, static_cast<std::uint32_t>(places.size()), element, net})) {
            Tokens& known = places[nodes_.at(id_of(element)).index].initial;
            known = std::max(known, initial);
            return;
        }
        page.places.push_back(static_cast<petri::PlaceIndex>(places.size()));
        places.push_back({utf8_or_fault(element, id_of(element)),
                          utf8_or_fault(element, label_of(element, "name")), initial, position_of(element)});
        capacities_.push_back(capacity);
    }

    void read_transition(xml_node element, xml_node net, Page& page) {
        check_labels(element);
        if (to_lower(label_of(element, "type")) == "xor") {
            throw Fault{element, "pnml.unsupported", "is an XOR; draw one transition for each choice"};
        }
        if (const std::string_view priority = label_of(element, "priority"); !priority.empty()) {
            if (!priority_.empty() && priority != priority_) {
                throw Fault{element, "pnml.unsupported",
                            fmt::format("has priority {} where others have {}; priorities are not supported",
                                        printable(priority), printable(priority_))};
            }
            priority_ = priority;
        }
        if (subprocesses_.contains(id_of(element))) {
            declare({Node::Kind::subprocess, 0, element, net});
            return;
        }
        std::vector<petri::Transition>& transitions = document_.net.transitions;
        declare({Node::Kind::transition, static_cast<std::uint32_t>(transitions.size()), element, net});
        page.transitions.push_back(static_cast<petri::TransitionIndex>(transitions.size()));
        transitions.push_back({utf8_or_fault(element, id_of(element)),
                               utf8_or_fault(element, label_of(element, "name")), position_of(element)});
    }

    /// The place or transition that an attribute names, through any chain of references.
    Node resolve(xml_node element, const char* attribute) {
        std::vector<Node*> chain;
        for (xml_node from = element; chain.size() <= references_.size(); attribute = "ref") {
            const std::string_view id = from.attribute(attribute).value();
            const auto found = nodes_.find(id);
            if (found == nodes_.end()) {
                throw Fault{from, "pnml.dangling",
                            fmt::format("dangles: its {} \"{}\" is no place or transition", attribute,
                                        printable(id))};
            }
            if (found->second.kind != Node::Kind::reference) {
                for (Node* link : chain) *link = found->second;
                return found->second;
            }
            chain.push_back(&found->second);
            from = found->second.element;
        }
        throw Fault{element, "pnml.reference-loop", "leads into a loop of references"};
    }

    Tokens weight_of(xml_node arc) {
        std::string_view text = count_label_of(arc, "inscription");
        // TAPAAL writes the age that tokens must have there, and the weight beside it.
        if (text.starts_with('[') || text.starts_with('(')) {
            if (text != "[0,inf)")
                warn_once("timed", {arc, "pnml.timing", "is timed; all timing is ignored"});
            text = {};
        }
        if (const pugi::xml_attribute weight = arc.attribute("weight")) text = weight.value();
        const Tokens weight = text.empty() ? 1 : parse_tokens(arc, "weight", text, colour_);
        if (weight == 0) throw Fault{arc, "pnml.zero-weight", "has a weight of zero; the least is 1"};
        return weight;
    }

    void read_arc(xml_node element) {
        check_labels(element);
        const Node source = resolve(element, "source");
        const Node target = resolve(element, "target");
        const bool from_place = source.kind == Node::Kind::place;
        if (from_place == (target.kind == Node::Kind::place)) {
            throw Fault{element, "pnml.bad-arc", from_place ? "joins two places" : "joins two transitions"};
        }
        const std::optional<ArcKind> special = special_kind_of(element);
        if (special == ArcKind::inhibitor && !from_place) {
            throw Fault{element, "pnml.bad-arc", "is an inhibitor arc, so it must start at a place"};
        }
        const Node& transition = from_place ? target : source;
        if (transition.kind == Node::Kind::subprocess) return;
        const petri::Arc arc{special.value_or(from_place ? ArcKind::input : ArcKind::output),
                             (from_place ? source : target).index, transition.index, weight_of(element)};
        document_.net.arcs.push_back(arc);
    }

    petri::PlaceIndex place_named(xml_node element, const char* attribute) {
        const Node node = resolve(element, attribute);
        if (node.kind != Node::Kind::place) throw Fault{element, "pnml.bad-goal", "must name a place"};
        return node.index;
    }

    void read_goal(xml_node net) {
        for (const xml_node ending : child_of(tool_data(net, "Ovenbird"), "goal").children("ending")) {
            petri::Condition& condition = document_.goal.emplace_back();
            for (const xml_node bound : ending.children("tokens")) {
                const std::string_view most = label_of(bound, "max");
                condition.push_back(
                    {place_named(bound, "of"),
                     parse_tokens(bound, "minimum", label_of(bound, "min"), colour_),
                     most.empty() ? petri::kMaxTokens : parse_tokens(bound, "maximum", most, colour_)});
            }
        }
        for (const xml_node marking : child_of(net, "finalmarkings").children()) {
            petri::Marking tokens(document_.net.places.size());
            for (const xml_node entry : marking.children()) {
                if (tag_of(entry) != "place") continue;
                tokens[place_named(entry, "idref")] =
                    parse_tokens(entry, "final marking", text_of(entry), colour_);
            }
            // ProM writes a marking of zeros when none was chosen.
            if (std::ranges::all_of(tokens, [](Tokens count) { return count == 0; })) continue;
            petri::Condition& condition = document_.goal.emplace_back();
            for (petri::PlaceIndex p = 0; p < tokens.size(); ++p)
                condition.push_back({p, tokens[p], tokens[p]});
        }
    }

    /// A capacity blocks the transitions that would pass it, which is what an inhibitor arc does.
    void enforce_capacities() {
        if (std::ranges::all_of(capacities_, [](Tokens capacity) { return capacity == 0; })) return;
        const auto effects = petri::effects_of(document_.net);
        for (petri::TransitionIndex t = 0; t < effects.size(); ++t) {
            for (const petri::Effect& effect : effects[t]) {
                if (capacities_[effect.place] == 0 || effect.change <= 0) continue;
                const std::int64_t room = capacities_[effect.place] - effect.change;
                const auto weight = static_cast<Tokens>(std::max<std::int64_t>(room + 1, 1));
                document_.net.arcs.push_back({ArcKind::inhibitor, effect.place, t, weight});
                if (room < 0) document_.net.arcs.push_back({ArcKind::read, effect.place, t, 1});
            }
        }
    }

    std::string_view text_;
    const std::filesystem::path& file_;
    Diagnostics& diagnostics_;
    pugi::xml_document xml_;
    Document document_;
    std::unordered_map<std::string_view, Node> nodes_;
    std::map<std::pair<xml_node, std::string_view>, xml_node> arc_ids_;
    std::vector<Page> pages_;
    std::vector<xml_node> arcs_;
    std::vector<xml_node> references_;
    std::vector<Tokens> capacities_;  ///< By place; 0 is none.
    std::set<std::string_view> subprocesses_;
    std::set<std::string_view> warned_;
    std::string colour_;
    std::string_view priority_;
    std::size_t errors_ = 0;
};

}  // namespace

std::optional<Document> read(std::span<const std::byte> bytes, const std::filesystem::path& file,
                             Diagnostics& diagnostics) {
    if (bytes.size() > kMaxBytes) {
        diagnostics.error("pnml.too-large", fmt::format("the file is larger than {} MiB", kMaxBytes >> 20),
                          file);
        return std::nullopt;
    }
    return Reader({reinterpret_cast<const char*>(bytes.data()), bytes.size()}, file, diagnostics).read();
}

}  // namespace ovenbird::pnml
