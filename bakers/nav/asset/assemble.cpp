#include "bakers/nav/asset/assemble.h"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include "bakers/nav/asset/attach.h"
#include "bakers/nav/asset/flow_field.h"
#include "bakers/nav/asset/landmarks.h"
#include "formats/common/asset_writer.h"

namespace ovenbird::nav {
namespace {

/// The work on one tile that outlives an assembly.
struct CachedTile {
    std::shared_ptr<const TileMesh> source;  ///< Held, so that no other tile can take its address.
    std::optional<TileBlock> whole;
    std::vector<bool> kept_pieces;  ///< Those in `pruned`.
    TileBlock pruned;
};
using TileCache = std::vector<std::unique_ptr<CachedTile>>;

std::array<float, 3> to_array(Vec3 point) {
    return {point.x, point.y, point.z};
}

/// Makes the cache hold the surface's tiles, in its order. False if one is too intricate to store.
bool refresh(TileCache& cache, const Surface& surface, Diagnostics& diagnostics) {
    TileCache fresh;
    fresh.reserve(surface.tiles.size());
    std::vector<CachedTile*> changed;
    auto old = cache.begin();
    for (const std::shared_ptr<const TileMesh>& tile : surface.tiles) {
        while (old != cache.end() && (*old)->source != tile && (*old)->source->key < tile->key) ++old;
        if (old != cache.end() && (*old)->source == tile) {
            fresh.push_back(std::move(*old++));
        } else {
            changed.push_back(fresh.emplace_back(std::make_unique<CachedTile>(tile)).get());
        }
    }
    cache = std::move(fresh);
    tbb::parallel_for(std::size_t{0}, changed.size(),
                      [&](std::size_t index) { changed[index]->whole = pack_tile(*changed[index]->source); });
    for (const auto& tile : cache) {
        if (tile->whole) continue;
        const auto middle = [&](std::int32_t at) {
            return static_cast<float>(surface.grid.origin + (at + 0.5) * kTileUnits * surface.grid.unit);
        };
        diagnostics.add({.code = "nav.tile-too-complex",
                         .message =
                             "the navmesh has more than 65,536 corners in one tile; a smaller cell size "
                             "makes smaller tiles",
                         .position = Vec3{middle(tile->source->key.x), 0, middle(tile->source->key.z)}});
        return false;
    }
    return true;
}

/// The blocks that are left when only some islands are kept.
std::vector<const TileBlock*> prune(TileCache& cache, const DraftMesh& mesh,
                                    const std::vector<bool>& keep_island) {
    std::vector<const TileBlock*> blocks;
    std::vector<CachedTile*> changed;
    std::vector<bool> keep;
    for (std::size_t index = 0; index < cache.size(); ++index) {
        CachedTile& cached = *cache[index];
        const TileView& tile = mesh.tiles[index];
        keep.clear();
        std::uint32_t kept = 0;
        for (const std::uint32_t region : std::span(tile.regions, tile.header->piece_count)) {
            keep.push_back(keep_island[mesh.regions[region].island]);
            kept += keep.back() ? 1 : 0;
        }
        if (kept == 0) continue;
        blocks.push_back(kept == keep.size() ? &*cached.whole : &cached.pruned);
        if (kept == keep.size() || keep == cached.kept_pieces) continue;
        cached.kept_pieces = keep;
        changed.push_back(&cached);
    }
    tbb::parallel_for(std::size_t{0}, changed.size(), [&](std::size_t index) {
        CachedTile& tile = *changed[index];
        tile.pruned = pack_pieces(*tile.source, *tile.whole, tile.kept_pieces);
    });
    return blocks;
}

class AssetBuilder {
public:
    explicit AssetBuilder(const AssemblyInput& input) : input_(input) {
        add_ground();
        add_nodes();
        add_routes();
        add_flow_goals();
        writer_.add(stored::kVisibility, input.visibility);
    }

    ProfileReport add_profile(std::uint32_t index, TileCache& cache, AssemblyMode mode,
                              const Progress& progress) {
        const AssemblyInput::Profile& profile = input_.profiles[index];
        const SurfaceSettings& agent = profile.settings;
        const TileGrid& grid = profile.surface.grid;
        const stored::Profile record{grid.origin,
                                     grid.unit > 0 ? grid.unit : 1,
                                     text_.add(profile.name),
                                     agent.radius,
                                     agent.height,
                                     agent.climb,
                                     agent.slope,
                                     agent.cell_size};
        std::vector<const TileBlock*> blocks;
        blocks.reserve(cache.size());
        for (const auto& tile : cache) blocks.push_back(&*tile->whole);
        std::optional<DraftMesh> mesh(std::in_place, record, std::move(blocks));

        ProfileReport report;
        const std::vector<bool> keep = choose_islands(input_, index, *mesh, report);
        if (!report.pruned.empty()) mesh.emplace(record, prune(cache, *mesh, keep));
        mesh->connect(links_, attach_links(input_, index, mesh->data, report));
        add_mesh(*mesh, index);

        const AttachedNodes nodes = attach_nodes(input_, index, mesh->data, report);
        writer_.add(stored::kNodeAnchors, nodes.anchors, index);
        writer_.add(stored::kJoinRanges, nodes.join_ranges, index);
        writer_.add(stored::kJoins, nodes.joins, index);
        std::vector<std::uint8_t> route_uses;
        for (const AssemblyInput::Route& route : input_.routes) {
            route_uses.push_back(is_meant_for(route.profiles, index) ? 1 : 0);
        }
        writer_.add(stored::kRouteUses, route_uses, index);

        if (!input_.flow_fields.empty() && !progress.cancelled()) {
            const FlowFields fields = bake_flow_fields(input_, index, mesh->data, nodes.anchors, report);
            writer_.add(stored::kFlowRanges, fields.ranges, index);
            writer_.add(stored::kFlowWords, fields.words, index);
        }
        if (mode == AssemblyMode::full) {
            const Landmarks landmarks = bake_landmarks(mesh->data, progress);
            writer_.add(stored::kLandmarks, landmarks.distances, index);
            writer_.add(stored::kLandmarkSteps, landmarks.steps, index);
        }
        return report;
    }

    Bytes finish() {
        writer_.add(stored::kProfiles, profiles_);
        writer_.add(stored::kText, text_.text());
        return writer_.finish();
    }

private:
    void add_ground() {
        std::vector<stored::Area> areas;
        for (const AssemblyInput::Area& area : input_.areas)
            areas.push_back({text_.add(area.name), area.cost});
        if (areas.empty()) areas.push_back({text_.add("ground"), 1});
        std::vector<stored::Gate> gates;
        for (const AssemblyInput::Gate& gate : input_.gates) gates.push_back({text_.add(gate.id), gate.open});
        for (const AssemblyInput::Link& link : input_.links) {
            links_.push_back({text_.add(link.id), text_.add(link.type), to_array(link.from),
                              to_array(link.to), link.cost, link.gate, link.two_way});
        }
        writer_.add(stored::kAreas, areas);
        writer_.add(stored::kGates, gates);
        writer_.add(stored::kLinks, links_);
    }

    void add_nodes() {
        std::vector<stored::Node> nodes;
        std::vector<baked::StringRef> tags;
        std::vector<stored::Property> properties;
        for (const AssemblyInput::Node& node : input_.nodes) {
            nodes.push_back({text_.add(node.id),
                             text_.add(node.type),
                             to_array(node.position),
                             node.facing,
                             node.radius,
                             {size32(tags), size32(node.tags)},
                             {size32(properties), size32(node.properties)}});
            for (const std::string& tag : node.tags) tags.push_back(text_.add(tag));
            for (const auto& [key, value] : node.properties) {
                const auto* text = std::get_if<std::string>(&value);
                stored::Property& added = properties.emplace_back(stored::Property{
                    0, text_.add(key), text_.add(text != nullptr ? *text : ""), value.index()});
                if (const auto* number = std::get_if<double>(&value)) added.number = *number;
                if (const auto* flag = std::get_if<bool>(&value)) added.number = *flag ? 1 : 0;
            }
        }
        writer_.add(stored::kNodes, nodes);
        writer_.add(stored::kNodeTags, tags);
        writer_.add(stored::kProperties, properties);
    }

    void add_routes() {
        std::vector<stored::Route> routes;
        std::vector<stored::Stop> stops;
        for (const AssemblyInput::Route& route : input_.routes) {
            routes.push_back({text_.add(route.id), {size32(stops), size32(route.stops)}, route.loop});
            for (const RouteStop& stop : route.stops) stops.push_back({stop.node, stop.wait});
        }
        writer_.add(stored::kRoutes, routes);
        writer_.add(stored::kStops, stops);
    }

    void add_flow_goals() {
        std::vector<stored::FlowField> fields;
        std::vector<std::uint32_t> goals;
        for (const AssemblyInput::FlowField& field : input_.flow_fields) {
            fields.push_back({text_.add(field.id), field.cell_size, {size32(goals), size32(field.goals)}});
            goals.insert(goals.end(), field.goals.begin(), field.goals.end());
        }
        writer_.add(stored::kFlowFields, fields);
        writer_.add(stored::kFlowGoals, goals);
    }

    void add_mesh(const DraftMesh& mesh, std::uint32_t index) {
        profiles_.push_back(mesh.data.profile);
        std::vector<stored::Tile> tiles;
        std::size_t word_count = 0;
        for (const TileBlock* block : mesh.blocks) {
            tiles.push_back({block->key.x, block->key.z, size32(block->words)});
            word_count += block->words.size();
        }
        std::vector<std::uint32_t> words;
        words.reserve(word_count);
        for (const TileBlock* block : mesh.blocks)
            words.insert(words.end(), block->words.begin(), block->words.end());
        writer_.add(stored::kTiles, tiles, index);
        writer_.add(stored::kBlocks, words, index);
        writer_.add(stored::kSeams, mesh.seams, index);
        writer_.add(stored::kPieceRegions, mesh.piece_regions, index);
        writer_.add(stored::kRegions, mesh.regions, index);
        writer_.add(stored::kExits, mesh.exits, index);
        writer_.add(stored::kLinkEnds, mesh.link_ends, index);
    }

    const AssemblyInput& input_;
    AssetWriter writer_{stored::kKind, stored::kVersion};
    StringPool text_;
    std::vector<stored::Link> links_;
    std::vector<stored::Profile> profiles_;
};

bool within_limits(const AssemblyInput& input, Diagnostics& diagnostics) {
    const auto check = [&](std::string_view what, std::size_t count, std::size_t most) {
        if (count <= most) return true;
        diagnostics.error("nav.too-many",
                          fmt::format("the level has {} {}; the limit is {}", count, what, most));
        return false;
    };
    for (const AssemblyInput::Profile& profile : input.profiles) {
        std::vector<TileKey> keys;
        for (const auto& tile : profile.surface.tiles) keys.push_back(tile->key);
        if (is_within_span(keys)) continue;
        diagnostics.error("nav.too-wide",
                          fmt::format("the navmesh is more than {:.0f} m across, the limit at this cell "
                                      "size; set bounds, or check the units",
                                      (stored::kMaxTileSpan - 1.0) * kTileUnits * profile.surface.grid.unit));
        return false;
    }
    return check("profiles", input.profiles.size(), stored::kMaxProfiles) &&
           check("areas", input.areas.size(), stored::kMaxAreas) &&
           check("flow fields", input.flow_fields.size(), kMaxFlowFields) &&
           check("gates", input.gates.size(), stored::kNoGate);
}

}  // namespace

struct Assembler::State {
    std::vector<TileCache> caches;  ///< For each profile.
};

Assembler::Assembler() : state_(std::make_unique<State>()) {}
Assembler::Assembler(Assembler&&) noexcept = default;
Assembler& Assembler::operator=(Assembler&&) noexcept = default;
Assembler::~Assembler() = default;

std::optional<Assembly> Assembler::assemble(const AssemblyInput& input, AssemblyMode mode, Progress& progress,
                                            Diagnostics& diagnostics) {
    if (!within_limits(input, diagnostics)) return std::nullopt;
    state_->caches.resize(input.profiles.size());
    AssetBuilder builder(input);
    Assembly assembly;
    for (std::uint32_t index = 0; index < input.profiles.size(); ++index) {
        if (!progress.report("Assembling",
                             static_cast<double>(index) / static_cast<double>(input.profiles.size())) ||
            !refresh(state_->caches[index], input.profiles[index].surface, diagnostics)) {
            return std::nullopt;
        }
        assembly.reports.push_back(builder.add_profile(index, state_->caches[index], mode, progress));
    }
    if (progress.cancelled()) return std::nullopt;
    assembly.bytes = builder.finish();
    return assembly;
}

}  // namespace ovenbird::nav
