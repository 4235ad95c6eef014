// What a canvas shows, as plain data. A kind makes a new scene from its document after each edit.
#pragma once

#include <QRectF>
#include <QString>
#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

namespace ovenbird::editor::graph {

using Id = std::string;  ///< Unique among a scene's nodes and edges.
using Ids = std::vector<Id>;

enum class Shape : std::uint8_t {
    card,     ///< A title, a line of detail and a row of tags.
    pill,     ///< A title alone.
    circle,   ///< Holds tokens. The title is beneath it.
    bar,      ///< The title is beneath it.
    group,    ///< A frame that fits the nodes whose parent it is. Its own box counts only while it has none.
    comment,  ///< A frame that the user sizes. It carries along whatever lies inside it.
};

/// A colour by name, so that it suits both themes.
enum class Tone : std::uint8_t { grey, blue, teal, green, amber, red, violet };

struct Tag {
    QString text;
    Tone tone = Tone::grey;

    bool operator==(const Tag& other) const = default;
};

struct Node {
    Id id;
    Shape shape = Shape::card;
    QRectF box;
    QString title;
    QString detail;
    Tone tone = Tone::blue;
    Id parent;  ///< A group, or empty.
    std::vector<Tag> tags;
    QString tooltip;       ///< Plain text. Search looks here too.
    bool has_port = true;  ///< Whether an edge can be dragged out of it.
    bool locked = false;   ///< It cannot be moved or renamed, and nothing can be dropped into it.

    bool floats = false;  ///< Automatic layout may put it in the one group that all its edges lead to.
    bool links_downward = false;  ///< Edges between two such nodes prefer Flow::down, whatever the scene's.

    bool has_caption() const { return shape == Shape::circle || shape == Shape::bar; }
    bool is_frame() const { return shape == Shape::group || shape == Shape::comment; }
};

enum class Head : std::uint8_t { arrow, ring, dot, none };

struct Edge {
    Id id;
    Id from;
    Id to;
    QString label;
    Head head = Head::arrow;
    Tone tone = Tone::grey;
    bool dashed = false;
    QString tooltip;
    bool minor = false;  ///< When long, it is faint until one of its ends is selected or pointed at.
};

/// The way that edges prefer to run, and that automatic layout follows.
enum class Flow : std::uint8_t { right, down };

struct Scene {
    std::vector<Node> nodes;
    std::vector<Edge> edges;  ///< One with an end that is not in the scene is left out.
    Flow flow = Flow::right;
    QString hint;  ///< Shown while there are no nodes.
};

enum class Light : std::uint8_t { normal, dimmed, ready, active, done };
enum class Alert : std::uint8_t { none, warning, error };

/// What a run or a check says about a node. Marks change far more often than the scene does.
struct Mark {
    Light light = Light::normal;
    Alert alert = Alert::none;
    QString badge;             ///< A few letters on the node's corner.
    std::uint64_t tokens = 0;  ///< In a circle.
    bool breakpoint = false;

    bool operator==(const Mark& other) const = default;
};

using Marks = std::unordered_map<Id, Mark>;

}  // namespace ovenbird::editor::graph
