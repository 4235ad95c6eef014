// Reads one vertical line through the level: where on it can an agent stand?
#pragma once

#include "bakers/nav/surface/patch.h"
#include "bakers/nav/surface/surface_baker.h"

namespace ovenbird::nav::surface {

struct Hit {
    float y;
    Id face;
};

/// One or more faces at the same height.
struct Layer {
    float y;
    Id face;
    float headroom;
    Obstruction obstruction;
};

class Column {
public:
    void clear() { hits_.clear(); }
    void add(Hit hit) {
        std::size_t place = hits_.size();
        for (hits_.push_back(hit);
             place > 0 && (hits_[place - 1].y < hit.y ||
                           (hits_[place - 1].y == hit.y && hits_[place - 1].face > hit.face));
             --place) {
            hits_[place] = hits_[place - 1];
        }
        hits_[place] = hit;
    }
    /// From the top down. Valid until the column changes.
    std::span<const Layer> read(const Patch& patch);

private:
    struct Shell {
        float volume;
        std::int32_t depth;
    };

    void pass_through(const Face& face);
    bool inside_solid() const;
    bool rests_on_ground(const Patch& patch, std::size_t first) const;

    std::vector<Hit> hits_;  ///< From the top down.
    std::vector<Layer> layers_;
    std::vector<Shell> shells_;  ///< Those around the height being read.
};

}  // namespace ovenbird::nav::surface
