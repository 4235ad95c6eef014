// Builds small levels, and reads a baked surface without the runtime's help.
#pragma once

#include <string>

#include "bakers/nav/surface/surface_baker.h"

namespace ovenbird::nav::test {

struct SceneBuilder {
    /// Turns about the y axis, in degrees, and then moves all that is added afterwards.
    void place(double degrees, Vec3 offset);
    Vec3 placed(Vec3 point) const;

    void triangle(Vec3 a, Vec3 b, Vec3 c);
    void quad(Vec3 a, Vec3 b, Vec3 c, Vec3 d);
    void floor(float x0, float z0, float x1, float z1, float y = 0);
    /// Rises along x.
    void ramp(float x0, float z0, float x1, float z1, float y0, float y1);
    /// Of no thickness.
    void wall(float x0, float z0, float x1, float z1, float y0, float y1);
    void box(Vec3 min, Vec3 max);
    /// A box whose faces point inward.
    void room(Vec3 min, Vec3 max);

    Scene scene;
    Scene::Triangle marking{};  ///< The area and obstacle flag of what is added.

private:
    double angle_ = 0;
    Vec3 offset_;
};

class BakedSurface {
public:
    struct Sample {
        double y;
        std::uint8_t area;
        std::uint16_t gate;
        std::size_t island;
    };

    explicit BakedSurface(Surface surface);
    /// Fails the test if the bake does, or if the surface has any fault.
    explicit BakedSurface(const Scene& scene, const SurfaceSettings& settings = {},
                          std::span<const Volume> volumes = {});

    /// Each broken promise of TileMesh.
    std::vector<std::string> faults() const;
    double area() const;
    double area(std::uint8_t index, std::uint16_t gate = kNoGate) const;
    std::size_t islands() const;
    /// The share of triangles with an angle under 10 degrees.
    double slivers() const;
    /// One for each storey.
    std::vector<Sample> samples(double x, double z) const;
    /// Within a metre in height.
    std::optional<Sample> sample(Vec3 point) const;
    bool joins(Vec3 a, Vec3 b) const;
    const Surface& surface() const { return surface_; }

private:
    std::size_t island_of(std::size_t polygon) const;

    Surface surface_;
    std::vector<std::size_t> first_polygons_;
    std::vector<std::size_t> parents_;
};

}  // namespace ovenbird::nav::test
