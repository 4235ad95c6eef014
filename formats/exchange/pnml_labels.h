// The labels of PNML elements, in each tool's spelling.
#pragma once

#include <pugixml.hpp>

#include "formats/petri/net.h"

namespace ovenbird::pnml {

/// Thrown inside the reader, which turns it into a diagnostic.
struct Fault {
    pugi::xml_node element;
    std::string code;
    std::string message;  ///< Follows the element's description.
};

/// Without a namespace prefix.
std::string_view tag_of(pugi::xml_node element);
pugi::xml_node child_of(pugi::xml_node element, std::string_view tag);

/// `place "p1"`, or the ends of an arc that has no id.
std::string describe(pugi::xml_node element);

/// The trimmed text of an element such as <initialMarking>.
std::string_view text_of(pugi::xml_node label);
/// A label given as a child or as an attribute. Empty when there is neither.
std::string_view label_of(pugi::xml_node element, const char* name);

/// The same for a marking or a weight, which must not be taken for absent when it has an unknown form.
std::string_view count_label_of(pugi::xml_node element, const char* name);

std::string utf8_or_fault(pugi::xml_node element, std::string_view text);

/// A count such as "3" or PIPE's "Default,3". `colour` is the one colour that the file has used so far.
petri::Tokens parse_tokens(pugi::xml_node element, std::string_view what, std::string_view text,
                           std::string& colour);

std::optional<petri::Point> position_of(pugi::xml_node element);

/// Nothing for an ordinary arc, whose direction decides its kind.
std::optional<petri::ArcKind> special_kind_of(pugi::xml_node arc);

}  // namespace ovenbird::pnml
