// A path query from the game's question to its answer, in as many slices as it is given.
#include "runtime/src/nav/locate.h"
#include "runtime/src/nav/regions.h"

namespace ovenbird::nav {
namespace {

using Stage = PathJob::Stage;

/// Copies a found path out, leaving out the points at which it does not turn.
void write_path(const QueryData& scratch, const Location& from, const Location& to, bool exact,
                std::span<PathPoint> points, PathResult& result) {
    const MeshData& mesh = *scratch.mesh;
    Point last = scratch.roots[scratch.start_root()].position;
    double length_units = 0;
    double cost = 0;
    const auto add = [&](Point at, const Location& location, std::uint32_t link = kNone) {
        length_units += length(at - last);
        last = at;
        if (result.point_count < points.size())
            points[result.point_count] = {location.position, location.polygon, link};
        ++result.point_count;
    };
    add(last, from);
    for (std::uint32_t index = scratch.start_root(); index != scratch.goal_root();) {
        cost += scratch.roots[index].cost * mesh.profile.unit;
        index = scratch.roots[index].parent;
        const Root& root = scratch.roots[index];
        if (index == scratch.goal_root()) {
            add(root.position, to);
        } else if (scratch.is_link_root(index)) {
            const std::uint32_t end = index - scratch.first_link_root();
            const Location entry = to_location(mesh.link_ends[end ^ 1]);
            const Location exit = to_location(mesh.link_ends[end]);
            add(scratch.approach(index), entry, end / 2);
            add(root.position, exit);
            cost += length(exit.position - entry.position) * (exact ? 1 : mesh.links[end / 2].cost);
        } else {
            const Point in = root.position - last;
            const Point out = scratch.approach(root.parent) - root.position;
            const bool on_an_end = dot(in, in) < 1 || (dot(out, out) < 1 && root.parent >= mesh.vertex_count);
            if (on_an_end || (cross(in, out) == 0 && dot(in, out) > 0)) continue;
            const Face face = root.at.face();
            const float y = index > scratch.goal_root()
                                ? height_in(face, root.position)
                                : face.tile->vertices[face.corners[root.at.edge].vertex].y;
            add(root.position, {mesh.to_world(root.position, y), mesh.ref(face)});
        }
    }
    result.length = static_cast<float>(length_units * mesh.profile.unit);
    result.cost = static_cast<float>(cost);
}

void start_search(QueryData& scratch, Stage stage, const Face& goal_face, Point goal) {
    const MeshData& mesh = *scratch.mesh;
    PathJob& job = scratch.job;
    SearchTask& task = job.search;
    job.stage = stage;
    job.result.expanded += std::exchange(task.expanded, 0);
    task.goal_face = goal_face;
    task.goal = goal;
    task.explores = stage == Stage::exploring;
    task.best = job.limit;
    task.stamp = 0;
    task.lost_a_pinch = false;
    if (!task.explores) return;
    task.wish = job.to.position;
    task.nearest_face = task.start_face;
    task.nearest = task.start;
    task.nearest_distance = length(location_in(mesh, task.start_face, task.start).position - task.wish);
}

/// The agent's outlook bars the way. False if that ends the job.
bool fall_back(QueryData& scratch) {
    PathJob& job = scratch.job;
    if (job.result.status == PathStatus::complete) job.result.status = PathStatus::no_known_path;
    if (job.allow_partial) start_search(scratch, Stage::exploring, job.search.goal_face, job.search.goal);
    return job.allow_partial;
}

/// Settles from the regions where the path will end. False if that leaves nothing to search for.
bool choose_end(QueryData& scratch) {
    const MeshData& mesh = *scratch.mesh;
    PathJob& job = scratch.job;
    PathResult& result = job.result;
    const auto missing_under = [&](const Location& location) {
        const TileView* tile = location.polygon == kUnloaded ? tile_under(mesh, location.position) : nullptr;
        return tile != nullptr && tile->missing ? static_cast<std::uint32_t>(tile - mesh.tiles.data())
                                                : kNone;
    };
    if (!is_on(mesh, job.from) || (!is_on(mesh, job.to) && missing_under(job.to) == kNone)) {
        result.missing_tile = missing_under(job.from);
        result.status = result.missing_tile != kNone ? PathStatus::missing_tiles : PathStatus::off_mesh;
        return false;
    }
    job.end = job.to;
    result.status = PathStatus::complete;
    const std::uint32_t start = mesh.face(job.from.polygon).region();
    if (job.to && can_reach(scratch, mesh, *job.world, start, mesh.face(job.to.polygon).region()))
        return true;
    if (const WayOut way = find_way_out(scratch, *job.world, job.from, job.to); way.end) {
        job.end = way.end;
        result.status = PathStatus::missing_tiles;
        result.missing_tile = way.missing_tile;
        return job.allow_partial;
    }
    result.status = job.allow_partial ? PathStatus::partial : PathStatus::unreachable;
    if (job.allow_partial) job.end = nearest_reachable(scratch, *job.world, job.from, job.to.position);
    return job.allow_partial;
}

/// False if the job's result is there already.
bool start_job(QueryData& scratch) {
    const MeshData& mesh = *scratch.mesh;
    PathJob& job = scratch.job;
    SearchTask& task = job.search;
    job.result.missing_tile = kNone;
    if (!prepare(scratch)) {
        job.result.status = PathStatus::out_of_scratch;
        return false;
    }
    job.from = up_to_date(mesh, job.from);
    job.to = up_to_date(mesh, job.to);
    if (!choose_end(scratch)) return false;

    task.start_face = mesh.face(job.from.polygon);
    task.start = strictly_inside(task.start_face, mesh.to_point(job.from.position));
    task.ground = Ground(*job.rules, task.start_face);
    task.exact = job.exact;
    const Face goal = mesh.face(job.end.polygon);
    start_search(scratch, Stage::seeking, goal, strictly_inside(goal, mesh.to_point(job.end.position)));
    if (!job.has_outlook) return true;
    task.ground.outlook = &scratch.outlook;
    scratch.outlook.start(task.start_face, job.from.position, ++scratch.clock);
    return (scratch.outlook.knows(goal) && !scratch.outlook.bars(job.end.position)) || fall_back(scratch);
}

/// Acts on the end of a search. False if that ends the job.
bool go_on(QueryData& scratch, PathStatus status, std::span<PathPoint> points) {
    PathJob& job = scratch.job;
    const SearchTask& task = job.search;
    if (status == PathStatus::complete) {
        if ((!job.exact && job.rules->costs_differ) || (job.has_outlook && scratch.outlook.has_tolls()))
            refine_path(scratch, task.ground);
        write_path(scratch, job.from, job.end, job.exact, points, job.result);
        return false;
    }
    if (status == PathStatus::out_of_scratch || !job.has_outlook) {
        job.result.status = status;
        return false;
    }
    if (job.stage == Stage::seeking) return fall_back(scratch);
    if (job.stage == Stage::settling) return false;
    job.end = location_in(*scratch.mesh, task.nearest_face, task.nearest);
    start_search(scratch, Stage::settling, task.nearest_face, task.nearest);
    return true;
}

void ask(PathJob& job, const Location& from, const Location& to) {
    job.stage = Stage::asked;
    job.from = from;
    job.to = to;
    job.result = {};
    job.search.expanded = 0;
}

PathResult advance(QueryData& scratch, std::uint32_t budget, std::span<PathPoint> points) {
    PathJob& job = scratch.job;
    if (job.stage == Stage::none) return {};
    const auto spent = [&] { return job.result.expanded + job.search.expanded; };
    const std::uint64_t last = std::uint64_t{spent()} + budget;
    bool busy =
        (job.stage != Stage::asked && scratch.revision == scratch.mesh->revision) || start_job(scratch);
    while (busy) {
        const auto left = static_cast<std::uint32_t>(last - std::min<std::uint64_t>(last, spent()));
        const PathStatus status = search_path(scratch, job.search, left);
        if (status == PathStatus::searching) return {.status = status, .expanded = spent()};
        busy = go_on(scratch, status, points);
    }
    job.stage = Stage::none;
    job.result.expanded = spent();
    return job.result;
}

}  // namespace

void adopt_options(QueryData& scratch, const PathOptions& options, bool snapshot) {
    const MeshData& mesh = *scratch.mesh;
    PathJob& job = scratch.job;
    job.stage = Stage::none;
    job.exact = options.exact;
    job.allow_partial = options.allow_partial;
    job.limit = kForbidden;
    job.world = &mesh.rules(options.overlay);
    if (snapshot || (options.through_gates && job.world->closed_gates > 0)) {
        copy_overlay(*job.world, scratch.world);
        job.world = &scratch.world;
        if (options.through_gates) {
            std::ranges::fill(scratch.world.gate_closed, false);
            scratch.world.closed_gates = 0;
        }
    }
    job.rules = job.world;
    job.has_outlook =
        (options.knowledge != nullptr || options.claims != nullptr) && scratch.outlook.adopt(mesh, options);
    if (job.has_outlook && scratch.outlook.apply_costs(*job.world, scratch.rules)) job.rules = &scratch.rules;
}

PathResult run_job(QueryData& scratch, const Location& from, const Location& to,
                   std::span<PathPoint> points) {
    ask(scratch.job, from, to);
    return advance(scratch, kNone, points);
}

PathResult Query::find_path(const Location& from, const Location& to, std::span<PathPoint> points,
                            const PathOptions& options) {
    adopt_options(*data_, options, false);
    return run_job(*data_, from, to, points);
}

void Query::begin_path(const Location& from, const Location& to, const PathOptions& options) {
    adopt_options(*data_, options, true);
    ask(data_->job, from, to);
}

PathResult Query::continue_path(std::uint32_t budget, std::span<PathPoint> points) {
    return advance(*data_, budget, points);
}

}  // namespace ovenbird::nav
