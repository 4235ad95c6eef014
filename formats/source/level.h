// *.level.json: a level's meshes, its agents, and all that a designer places in it. docs/levels.md has the
// keys. Metres, seconds and degrees, in world space. Ids are unique across the whole level.
#pragma once

#include <array>
#include <map>
#include <variant>

#include "formats/common/json_fields.h"
#include "formats/source/preamble.h"

namespace ovenbird::source {

inline constexpr std::string_view kLevelSuffix = ".level.json";

// What the reader accepts, and so what an editor may offer.
inline constexpr json::Range kCoordinateRange{-1e6, 1e6};
inline constexpr json::Range kAngleRange{-360, 360};
inline constexpr json::Range kUnitsRange{1e-6, 1e6};
inline constexpr json::Range kAgentRadiusRange{0, 50};  ///< Also of the drop margin.
inline constexpr json::Range kAgentHeightRange{0.01, 100};
inline constexpr json::Range kClimbRange{0, 100};
inline constexpr json::Range kSlopeRange{0, 85};
inline constexpr json::Range kCellRange{0.005, 10};
inline constexpr json::Range kCostRange{1, 1000};
inline constexpr json::Range kDistanceRange{0, 1e6};
inline constexpr json::Range kWaitRange{0, 1e6};
inline constexpr json::Range kFlowCellRange{0.05, 50};

enum class UpAxis : std::uint8_t { y, z };

/// What a piece of geometry is to an agent.
struct Marking {
    enum class Use : std::uint8_t { walkable, obstacle, ignored };

    Use use = Use::walkable;
    std::string area;           ///< Names the walkable ground. Empty for plain ground.
    std::optional<float> cost;  ///< Of that area; see Area::cost.

    bool operator==(const Marking&) const = default;
};

/// Marks one object of a mesh file by its exact name, whatever the rules say. An ignored empty makes no node.
struct ObjectMarking {
    std::string name;
    Marking marking;

    bool operator==(const ObjectMarking&) const = default;
};

/// A mesh file, brought to metres and +Y up, then scaled, turned and moved.
struct Mesh {
    std::string id;
    std::string file;  ///< Relative to the level.
    float units = 1;   ///< Metres to one unit, on top of what the file itself declares.
    UpAxis up = UpAxis::y;
    Vec3 position;
    Vec3 rotation;        ///< About x, then y, then z.
    Vec3 scale{1, 1, 1};  ///< Negative mirrors. Never 0.
    bool empties = true;  ///< Whether the file's named empties come in as nodes.
    std::vector<ObjectMarking> objects;

    bool operator==(const Mesh&) const = default;
};

/// Marks geometry by name. Patterns take * and ?, and ignore letter case; an empty one matches all. The last
/// rule that matches wins.
struct Rule {
    std::string id;
    std::string object;  ///< Matches the object or any group above it.
    std::string material;
    Marking marking;

    bool operator==(const Rule&) const = default;
};

/// An agent. Each gets a navmesh of its own.
struct Profile {
    std::string id = "default";
    float radius = 0.6F;
    float height = 2;
    float climb = 0.9F;
    float slope = 45;
    std::optional<float> drop_margin;  ///< The radius, unless set.
    float cell_size = 0.3F;
    float cell_height = 0.2F;
    /// A file, relative to the level, whose profile of the same id replaces the values above. Empty for none.
    std::string from;

    bool operator==(const Profile&) const = default;
};

/// The profiles that an element is for. Empty for all.
using ProfileIds = std::vector<std::string>;

/// With any seed, islands that no seed reaches are pruned.
struct Seed {
    std::string id;
    Vec3 position;

    bool operator==(const Seed&) const = default;
};

/// Where a node or link stands with the first guess.
struct Guess {
    bool pending = false;    ///< Proposed and not yet accepted: saved, but neither baked nor validated.
    std::optional<Vec3> at;  ///< Where it was proposed, so that it is not proposed again once moved.

    bool operator==(const Guess&) const = default;
};

struct Property {
    std::string key;
    std::variant<std::string, double, bool> value;

    bool operator==(const Property&) const = default;
};

inline constexpr std::string_view kSpawnType = "spawn";
inline constexpr std::string_view kCoverType = "cover";
inline constexpr std::string_view kWaypointType = "waypoint";
/// A designer may use any other word too.
inline constexpr std::array<std::string_view, 6> kNodeTypes{kWaypointType, kCoverType, "sniper",
                                                            kSpawnType,    "patrol",   "smart_object"};

struct Node {
    std::string id;
    std::string type{kWaypointType};
    Vec3 position;
    float facing = 0;  ///< Anticlockwise from above: 0 looks along -Z, 90 along -X.
    float radius = 0.5F;
    std::vector<std::string> tags;
    std::vector<Property> properties;  ///< Keys are unique.
    ProfileIds profiles;               ///< Whose meshes it must be on. With none listed, any one will do.
    /// "mesh id/name" of an empty that gives the position and facing. Those above serve if it disappears.
    std::string empty;
    Guess guess;

    bool operator==(const Node&) const = default;
};

/// Joins two nodes by hand.
struct Join {
    std::string id;
    std::string from;
    std::string to;
    bool two_way = true;

    bool operator==(const Join&) const = default;
};

struct Patrol {
    enum class Mode : std::uint8_t { loop, back_and_forth };
    struct Stop {
        std::string node;
        float wait = 0;

        bool operator==(const Stop&) const = default;
    };

    std::string id;
    Mode mode = Mode::loop;
    std::vector<Stop> stops;
    ProfileIds profiles;

    bool operator==(const Patrol&) const = default;
};

/// An upright prism.
struct Prism {
    std::vector<std::array<float, 2>> outline;  ///< x and z of the corners, wound either way.
    float bottom = 0;
    float top = 2;

    bool operator==(const Prism&) const = default;
};

struct Area {
    std::string id;
    std::string name;  ///< What the game calls this ground. The id, if empty.
    /// Multiplies the length of a walk. All ground of one name has one cost: give it on any of them.
    std::optional<float> cost;
    bool blocked = false;
    Prism shape;
    ProfileIds profiles;

    bool operator==(const Area&) const = default;
};

/// A door that the game opens and closes by its id.
struct Gate {
    std::string id;
    bool open = true;  ///< At the start of the game. Validation takes every gate as open.
    Prism shape;

    bool operator==(const Gate&) const = default;
};

struct Link {
    std::string id;
    std::string type = "jump";  ///< "jump", "ladder", or any other word for the game.
    Vec3 from;
    Vec3 to;
    bool two_way = false;
    float cost = 1;    ///< Multiplies its length.
    std::string gate;  ///< The link is shut while this gate is. Empty for none.
    ProfileIds profiles;
    Guess guess;

    bool operator==(const Link&) const = default;
};

/// A saved path probe. One that does not hold fails the bake.
struct Assertion {
    enum class Expect : std::uint8_t { reachable, unreachable };

    std::string id;
    Vec3 from;
    Vec3 to;
    Expect expect = Expect::reachable;
    std::optional<float> max_length;  ///< Seen from above. Only with `reachable`.
    std::vector<std::string> closed;  ///< The gates that are closed for it.
    ProfileIds profiles;

    bool operator==(const Assertion&) const = default;
};

/// The way to the nearest of some nodes, from everywhere.
struct FlowField {
    std::string id;
    std::vector<std::string> goals;
    float cell = 0.5F;
    std::vector<std::string> closed;  ///< The gates that it takes as closed.
    ProfileIds profiles;

    bool operator==(const FlowField&) const = default;
};

/// How lines of sight between nodes are baked, which they are in a level with a cover node.
struct NodeVisibility {
    float range = 100;      ///< Nodes further apart are hidden from each other. 0 bakes nothing.
    float standing = 1.6F;  ///< The height of the eyes above a node.
    float crouching = 0.75F;

    bool operator==(const NodeVisibility&) const = default;
};

/// A proposal that the designer turned down. Nothing of its type is proposed near it again.
struct Rejection {
    std::string type;  ///< Of the node or link.
    Vec3 position;

    bool operator==(const Rejection&) const = default;
};

/// Where a list of elements is added, extend for_each_list.
struct Level {
    Preamble preamble;
    std::optional<Box> bounds;
    float auto_join = 0;  ///< Nodes this near with a clear walk between them are joined. 0 for never.
    std::vector<Mesh> meshes;
    std::vector<Profile> profiles;  ///< With none, a default Profile is baked.
    std::vector<Rule> rules;
    std::vector<Seed> seeds;
    std::vector<Area> areas;
    std::vector<Gate> gates;
    std::vector<Link> links;
    std::vector<Node> nodes;
    std::vector<Join> joins;
    std::vector<Patrol> patrols;
    std::vector<Assertion> assertions;
    std::vector<Rejection> rejected;
    std::vector<FlowField> flow_fields;
    NodeVisibility visibility;

    bool operator==(const Level&) const = default;
};

/// Calls `visit(key, list)` for each list of elements with ids, in the file's order. `level` may be const.
template <class AnyLevel, class Visit>
void for_each_list(AnyLevel& level, Visit&& visit) {
    visit("meshes", level.meshes);
    visit("profiles", level.profiles);
    visit("rules", level.rules);
    visit("seeds", level.seeds);
    visit("areas", level.areas);
    visit("gates", level.gates);
    visit("links", level.links);
    visit("nodes", level.nodes);
    visit("joins", level.joins);
    visit("patrols", level.patrols);
    visit("flow_fields", level.flow_fields);
    visit("assertions", level.assertions);
}

/// Where each element stands in the file, by id.
using Places = std::map<std::string, Place, std::less<>>;

/// Checks keys, types, ranges and that ids are unique. References between elements are the baker's to check,
/// so that a level with a broken one still opens.
std::optional<Level> read_level(std::string_view text, const std::filesystem::path& file,
                                Diagnostics& diagnostics, Places* places = nullptr);

/// Leaves out what has its default value.
std::string write_level(const Level& level);

/// Changes an element's id and every reference to it. The new id must be free.
void rename_element(Level& level, std::string_view from, std::string_view to);

}  // namespace ovenbird::source
