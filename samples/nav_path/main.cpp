// Loads a baked level and prints a path, with nothing but the runtime.
//
//   sample-nav-path keep.obnav start lighthouse        between two nodes
//   sample-nav-path keep.obnav 0,0,15 -23,2.3,-14      or between two points
#include <ovenbird/nav_query.h>

#include <cstdio>
#include <fstream>
#include <iterator>
#include <vector>

namespace nav = ovenbird::nav;

static nav::Location find_place(const nav::Asset& asset, const char* text) {
    ovenbird::Vec3 point;
    if (std::sscanf(text, "%f,%f,%f", &point.x, &point.y, &point.z) == 3) return asset.mesh().nearest(point);
    return asset.mesh().node_location(asset.find_node(text));
}

int main(int argc, char** argv) {
    if (argc != 4) {
        std::fprintf(stderr, "usage: sample-nav-path ASSET FROM TO, where each end is a node or X,Y,Z\n");
        return 2;
    }
    std::ifstream file(argv[1], std::ios::binary);
    // The asset is read in place, so these bytes must outlive it.
    const std::vector<char> bytes(std::istreambuf_iterator<char>(file), {});
    const auto asset = nav::Asset::open(std::as_bytes(std::span(bytes)));
    if (!asset) {
        std::fprintf(stderr, "%s: %s\n", argv[1], file ? describe(asset.status()) : "cannot be read");
        return 1;
    }

    // A game makes one query for each thread, and keeps it.
    auto query = nav::Query::create(asset->mesh());
    if (!query) return 1;
    std::array<nav::PathPoint, 256> points;
    const nav::PathResult path =
        query->find_path(find_place(*asset, argv[2]), find_place(*asset, argv[3]), points);

    std::printf("%s, %.2f m\n", to_string(path.status), path.length);
    for (std::size_t index = 0; index < path.point_count && index < points.size(); ++index) {
        const auto [x, y, z] = points[index].position;
        std::printf("%8.2f %8.2f %8.2f", x, y, z);
        if (points[index].link != nav::kNone)
            std::printf("  take %s", asset->link(points[index].link).id.data());
        std::printf("\n");
    }
    return path.status == nav::PathStatus::off_mesh ? 1 : 0;
}
