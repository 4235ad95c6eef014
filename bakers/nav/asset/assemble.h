// Turns each profile's surface, and what the designer placed, into the bytes of a nav asset.
#pragma once

#include <ovenbird/nav.h>

#include <memory>
#include <string>
#include <variant>

#include "bakers/common/progress.h"
#include "bakers/nav/surface/tile_mesh.h"
#include "formats/common/files.h"

namespace ovenbird::nav {

/// Every index counts into this struct's own lists, and the asset keeps their order. Numbers are finite, and
/// costs lie between kMinCost and kMaxCost (nav_query.h). The runtime's structs explain the fields.
struct AssemblyInput {
    struct Profile {
        std::string name;
        SurfaceSettings settings;
        Surface surface;
        Snap snap;  ///< How far seeds, nodes and the ends of links may lie from the mesh.
    };
    struct Area {
        std::string name;
        float cost = 1;
    };
    struct Gate {
        std::string id;
        bool open = true;
    };
    struct Link {
        std::string id;
        std::string type;
        Vec3 from;
        Vec3 to;
        float cost = 1;
        bool two_way = false;
        std::uint32_t gate = kNone;
        std::vector<std::uint32_t> profiles;  ///< Those that may use it. Empty for all.
    };
    struct Property {
        std::string key;
        std::variant<std::string, double, bool> value;
    };
    struct Node {
        std::string id;
        std::string type;
        Vec3 position;
        float facing = 0;
        float radius = 0;
        std::vector<std::string> tags;
        std::vector<Property> properties;
        std::vector<std::uint32_t> profiles;
    };
    /// Holds in each profile that has both nodes on its mesh.
    struct Join {
        std::uint32_t from = 0;
        std::uint32_t to = 0;
        bool two_way = true;
    };
    struct Route {
        std::string id;
        bool loop = false;
        std::vector<RouteStop> stops;
        std::vector<std::uint32_t> profiles;
    };
    struct FlowField {
        std::string id;
        std::vector<std::uint32_t> goals;  ///< Nodes.
        float cell_size = 0.5F;
        std::vector<std::uint32_t> closed;  ///< Gates. All others count as open.
        std::vector<std::uint32_t> profiles;
    };

    std::vector<Profile> profiles;  ///< At least one. A surface may be empty.
    std::vector<Area> areas;        ///< By the surfaces' area index. Empty means only "ground", at cost 1.
    std::vector<Gate> gates;        ///< By the surfaces' gate index.
    std::vector<Link> links;
    std::vector<Node> nodes;
    std::vector<Join> joins;
    std::vector<Route> routes;
    std::vector<FlowField> flow_fields;
    std::vector<std::uint8_t> visibility;  ///< As stored, or empty.

    /// Also joins nodes at most this far apart with a straight walk between them, taking gates as open. Each
    /// node tries its kMaxAutoJoins nearest.
    float join_within = 0;
    /// Islands that no seed reaches, on foot or by links, are pruned. Gates count as open. When no seed lands
    /// on a profile's mesh, this prunes nothing there.
    std::vector<Vec3> seeds;
    /// Smaller islands are pruned, unless a seed or a link lands on them or nothing else is left. In m².
    float min_island_area = 1;
};

inline constexpr std::size_t kMaxAutoJoins = 16;
inline constexpr std::size_t kMaxFlowFields = 255;

/// What did not fit one profile, of the things meant for it. Lists of indices are in rising order.
struct ProfileReport {
    struct LooseLink {
        std::uint32_t link;
        bool from_loose;
        bool to_loose;
    };
    struct PrunedIsland {
        Vec3 position;  ///< A point on it.
        float area;
        bool too_small;  ///< Otherwise no seed reaches it.
    };

    std::vector<std::uint32_t> loose_seeds;
    std::vector<std::uint32_t> loose_nodes;
    std::vector<LooseLink> loose_links;  ///< An end on a pruned island is loose too.
    std::vector<PrunedIsland> pruned;
    std::vector<std::array<std::uint32_t, 2>> automatic_joins;  ///< The lower node first.
    std::vector<std::uint32_t> empty_fields;                    ///< No goal is on open ground.
    std::vector<std::uint32_t> oversized_fields;
};

struct Assembly {
    Bytes bytes;                         ///< For Asset::open.
    std::vector<ProfileReport> reports;  ///< One for each profile.
};

enum class AssemblyMode : std::uint8_t {
    full,
    preview,  ///< Leaves out the landmarks: the same mesh, on which long searches are slower.
};

/// Keep one between previews: it reuses its work on each tile that is the same object as last time. The bytes
/// never depend on earlier calls or on the number of threads.
class Assembler {
public:
    Assembler();
    Assembler(Assembler&&) noexcept;
    Assembler& operator=(Assembler&&) noexcept;
    ~Assembler();

    /// Gives nothing when cancelled, or after an error (which names no file).
    std::optional<Assembly> assemble(const AssemblyInput& input, AssemblyMode mode, Progress& progress,
                                     Diagnostics& diagnostics);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace ovenbird::nav
