#include "formats/exchange/pnml_labels.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "formats/common/json.h"
#include "formats/common/text.h"

namespace ovenbird::pnml {
namespace {

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view kSpace = " \t\r\n";
    const std::size_t first = text.find_first_not_of(kSpace);
    if (first == std::string_view::npos) return {};
    return text.substr(first, text.find_last_not_of(kSpace) - first + 1);
}

petri::Tokens parse_count(pugi::xml_node element, std::string_view what, std::string_view text) {
    const std::string_view digits = text.starts_with('+') ? text.substr(1) : text;
    std::uint64_t count = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), count);
    const std::string shown = printable(text.substr(0, 40));
    if (error == std::errc::invalid_argument || end != digits.data() + digits.size()) {
        throw Fault{element, "pnml.bad-number",
                    fmt::format("has the {} \"{}\", which is not a whole number of tokens", what, shown)};
    }
    if (error != std::errc{} || count > petri::kMaxTokens) {
        throw Fault{element, "pnml.token-overflow",
                    fmt::format("has the {} {}, which overflows the limit of {} tokens", what, shown,
                                petri::kMaxTokens)};
    }
    return static_cast<petri::Tokens>(count);
}

std::string_view take_field(std::string_view& list) {
    const std::size_t comma = list.find(',');
    const std::string_view field = trimmed(list.substr(0, comma));
    list = comma == std::string_view::npos ? std::string_view{} : list.substr(comma + 1);
    return field;
}

}  // namespace

std::string_view tag_of(pugi::xml_node element) {
    const std::string_view name = element.name();
    return name.substr(name.find(':') + 1);
}

pugi::xml_node child_of(pugi::xml_node element, std::string_view tag) {
    return element.find_child([&](pugi::xml_node child) { return tag_of(child) == tag; });
}

std::string describe(pugi::xml_node element) {
    const std::string_view id = element.attribute("id").value();
    if (!id.empty()) return fmt::format("{} \"{}\"", tag_of(element), printable(id));
    if (!element.attribute("source")) return fmt::format("<{}>", tag_of(element));
    return fmt::format("the arc from \"{}\" to \"{}\"", printable(element.attribute("source").value()),
                       printable(element.attribute("target").value()));
}

std::string_view text_of(pugi::xml_node label) {
    for (const char* tag : {"text", "value"}) {
        if (const pugi::xml_node inner = child_of(label, tag)) return trimmed(inner.text().get());
    }
    if (const pugi::xml_attribute value = label.attribute("value")) return trimmed(value.value());
    return trimmed(label.text().get());
}

std::string_view label_of(pugi::xml_node element, const char* name) {
    if (const pugi::xml_node label = child_of(element, name)) return text_of(label);
    return trimmed(element.attribute(name).value());
}

std::string_view count_label_of(pugi::xml_node element, const char* name) {
    const std::string_view text = label_of(element, name);
    const pugi::xml_node other = child_of(element, name).find_child([](pugi::xml_node child) {
        const std::string_view tag = tag_of(child);
        return child.type() == pugi::node_element && tag != "text" && tag != "value" && tag != "graphics" &&
               tag != "toolspecific";
    });
    if (!text.empty() || !other) return text;
    throw Fault{element, "pnml.unsupported",
                fmt::format("gives its <{}> as <{}>, and not as a number", name, tag_of(other))};
}

std::string utf8_or_fault(pugi::xml_node element, std::string_view text) {
    constexpr std::string_view kReplacement = "\xEF\xBF\xBD";
    const auto is_ascii = [](char c) { return static_cast<unsigned char>(c) < 0x80; };
    // The JSON writer puts a replacement character for each byte that is not UTF-8.
    if (std::ranges::all_of(text, is_ascii) || text.find(kReplacement) != std::string_view::npos ||
        json::write_line(text).find(kReplacement) == std::string::npos) {
        return std::string(text);
    }
    throw Fault{element, "pnml.encoding", "has an id or a name that is not UTF-8; save the file as UTF-8"};
}

petri::Tokens parse_tokens(pugi::xml_node element, std::string_view what, std::string_view text,
                           std::string& colour) {
    if (text.empty()) return 0;
    // "1,000" is a badly written number, not no tokens of the colour "1".
    const bool names_colour = text.find(',') != std::string_view::npos && (text[0] < '0' || text[0] > '9');
    if (!names_colour) return parse_count(element, what, text);
    petri::Tokens tokens = 0;
    while (!text.empty()) {
        const std::string_view name = take_field(text);
        const petri::Tokens count = parse_count(element, what, take_field(text));
        if (count == 0) continue;
        if (!colour.empty() && colour != name) {
            throw Fault{element, "pnml.coloured",
                        fmt::format("uses a second token colour, \"{}\"; coloured nets are not supported",
                                    printable(name))};
        }
        colour = name;
        tokens = count;
    }
    return tokens;
}

std::optional<petri::Point> position_of(pugi::xml_node element) {
    const pugi::xml_node position = child_of(child_of(element, "graphics"), "position");
    const auto x =
        parse_number((position ? position.attribute("x") : element.attribute("positionX")).value());
    const auto y =
        parse_number((position ? position.attribute("y") : element.attribute("positionY")).value());
    if (!x || !y) return std::nullopt;
    return petri::Point{*x, *y};
}

std::optional<petri::ArcKind> special_kind_of(pugi::xml_node arc) {
    if (tag_of(arc) == "inhibitorArc") return petri::ArcKind::inhibitor;
    for (const std::string_view written :
         {text_of(child_of(arc, "type")), label_of(arc, "arctype"), trimmed(arc.attribute("type").value())}) {
        const std::string kind = to_lower(written);
        if (kind == "inhibitor" || kind == "tapninhibitor") return petri::ArcKind::inhibitor;
        if (kind == "read" || kind == "test") return petri::ArcKind::read;
        if (!kind.empty() && kind != "normal" && kind != "timed") {
            throw Fault{
                arc, "pnml.unsupported",
                fmt::format("is of the kind \"{}\"; only normal, read and inhibitor arcs are supported",
                            printable(written))};
        }
    }
    return std::nullopt;
}

}  // namespace ovenbird::pnml
