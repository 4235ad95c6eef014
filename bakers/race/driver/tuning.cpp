// A genome is the driver's gains, and three shares of grip for each corner. A lap scores every corner apart,
// so crossover can take each corner from the parent that drove it best: one lap tests some twenty mutations.
// The gains act everywhere, so they are bred apart, from a small population ranked by whole laps.
#include "bakers/race/driver/tuning.h"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include <numeric>

#include "bakers/race/driver/speeds.h"
#include "bakers/race/driver/trial.h"
#include "formats/common/asset_error.h"
#include "runtime/src/race/parts.h"

namespace ovenbird::race {
namespace {

constexpr std::uint32_t kLapsEach = 2;  // A clean one, and one with errors.
constexpr std::size_t kCornerChildren = 4;
constexpr std::size_t kGainChildren = 3;
constexpr std::size_t kParents = 4;
constexpr float kLeastEffort = 0.15F;
constexpr float kMostEffort = 1;

/// A gain's range as factors of its default, and the size of a mutation.
struct GainGene {
    float format::Gains::* gain;
    float low;
    float high;
    float step;
};

constexpr std::array<GainGene, 10> kGainGenes{{{&format::Gains::preview, 0, 6, 0.4F},
                                               {&format::Gains::offset, 0.2F, 3, 0.25F},
                                               {&format::Gains::heading, 0.2F, 3, 0.25F},
                                               {&format::Gains::yaw, 0, 3, 0.3F},
                                               {&format::Gains::understeer, -2, 8, 0.6F},
                                               {&format::Gains::slip, 0, 4, 0.25F},
                                               {&format::Gains::trust, 0, 2, 0.35F},
                                               {&format::Gains::speed, 0.3F, 3, 0.4F},
                                               {&format::Gains::lift, 0.6F, 4, 0.5F},
                                               {&format::Gains::pedal_lead, 0, 20, 1.5F}}};

struct Candidate {
    format::Gains gains;
    std::vector<Effort> efforts;
    std::vector<double> costs;  ///< For each effort, over both laps.
    double cost = 0;
    double time = 0;  ///< Of the clean lap.
    bool stayed_on_road = true;
};

float bell(Random& random) {
    float sum = 0;
    for (int draw = 0; draw < 3; ++draw) sum += random.uniform(-1, 1);
    return sum;
}

/// A corner runs from where the line starts to slow for it to where it starts to slow for the next.
std::vector<Effort> find_corners(const Line& line, const Car& car) {
    const std::span<const format::Point> points = Parts::points(line);
    const float lap = Parts::lap_length(line);
    const std::size_t count = line.point_count();
    const auto start =
        line.closed() ? std::ranges::min_element(points, {}, &format::Point::speed) - points.begin() : 0;
    std::vector<float> starts;
    const format::Point* fastest = &points[start];
    float slowest = fastest->speed;
    bool slowing = false;
    for (std::size_t step = 0; step < count; ++step) {
        const format::Point& point = points[(start + step) % count];
        slowest = std::min(slowest, point.speed);
        if (slowing ? point.speed > 1.04F * slowest : point.speed >= fastest->speed) {
            fastest = &point;
            slowing = false;
        } else if (!slowing && point.speed < 0.96F * fastest->speed) {
            // A little before, to leave room for braking earlier.
            const float distance = fastest->road_distance - 0.2F * beat_of(car) * fastest->speed;
            starts.push_back(lap > 0 ? distance - lap * std::floor(distance / lap) : distance);
            slowest = point.speed;
            slowing = true;
        }
    }
    if (!line.closed() || starts.empty()) starts.push_back(0);
    std::ranges::sort(starts);
    std::vector<Effort> efforts;
    for (const float distance : starts) {
        if (distance < 0 || (!efforts.empty() && distance < efforts.back().road_distance + 2 * car.length))
            continue;
        efforts.push_back(kCautiousEffort);
        efforts.back().road_distance = distance;
    }
    return efforts;
}

class Evolution {
public:
    Evolution(const Asset& asset, const TuningOptions& options, Progress& progress, Diagnostics& diagnostics)
        : asset_(asset),
          class_(asset.car_class()),
          planner_(Parts::points(class_.line()), class_.line().closed(), Parts::lap_length(class_.line()),
                   class_.car()),
          options_(options),
          progress_(progress),
          diagnostics_(diagnostics),
          random_(options.seed, baked::tag("DRIV")) {}

    std::optional<TuningResult> run() {
        // The first generation spans bold to timid, since a studio's car may be far from its figures.
        const Candidate cautious{default_gains(class_.car()), find_corners(class_.line(), class_.car())};
        std::vector<Candidate> family;
        for (const float boldness : {1.0F, 1.15F, 0.8F, 0.6F, 0.4F}) {
            family.push_back(cautious);
            for (Effort& effort : family.back().efforts) {
                effort.cornering *= boldness;
                effort.braking *= boldness;
            }
        }
        if (!score(family)) return std::nullopt;
        const double untuned = family.front().time;
        while (!family.empty()) {
            if (!parents_.empty()) family.push_back(parents_.front());
            const Candidate cross = best_corners(family);
            select(family);
            std::vector<Candidate> children{cross};
            while (children.size() <= kGainChildren) children.push_back(with_new_gains(cross));
            if (!score(children)) return std::nullopt;
            select(children);
            if (options_.on_generation) options_.on_generation(laps_, parents_.front().time);
            family.clear();
            while (family.size() < kCornerChildren) family.push_back(with_new_corners(parents_.front()));
            if (!score(family)) return std::nullopt;
        }
        const Candidate& best = parents_.front();
        return TuningResult{
            {best.gains, best.efforts, best.time, untuned}, untuned, laps_, best.stayed_on_road};
    }

private:
    /// Mutations shrink as the budget runs out.
    float heat() const { return mix(1, 0.3F, static_cast<float>(laps_) / static_cast<float>(options_.laps)); }

    static Candidate best_corners(const std::vector<Candidate>& family) {
        Candidate child = family.front();
        for (std::size_t corner = 0; corner < child.efforts.size(); ++corner) {
            const auto cost = [&](const Candidate& member) { return member.costs[corner]; };
            child.efforts[corner] = std::ranges::min_element(family, {}, cost)->efforts[corner];
        }
        return child;
    }

    Candidate with_new_corners(Candidate child) {
        for (Effort& effort : child.efforts) {
            for (const auto& [share, step] : {std::pair{&Effort::cornering, 0.04F},
                                              {&Effort::braking, 0.07F},
                                              {&Effort::traction, 0.1F}}) {
                if (random_.below(3) == 0) continue;
                effort.*share =
                    bounded(effort.*share + step * heat() * bell(random_), kLeastEffort, kMostEffort);
            }
        }
        return child;
    }

    Candidate with_new_gains(Candidate child) {
        const format::Gains usual = default_gains(class_.car());
        const format::Gains& mate =
            parents_[random_.below(static_cast<std::uint32_t>(parents_.size()))].gains;
        for (const GainGene& gene : kGainGenes) {
            float gain = mix(child.gains.*gene.gain, mate.*gene.gain, random_.uniform(-0.5F, 0.5F));
            const float unit = usual.*gene.gain;
            if (random_.below(5) < 2) gain += unit * gene.step * heat() * bell(random_);
            child.gains.*gene.gain = bounded(gain, unit * gene.low, unit * gene.high);
        }
        return child;
    }

    void select(const std::vector<Candidate>& children) {
        parents_.insert(parents_.end(), children.begin(), children.end());
        std::ranges::stable_sort(parents_, {}, &Candidate::cost);
        const auto twins = std::ranges::unique(parents_, {}, &Candidate::cost);
        parents_.erase(twins.begin(), twins.end());
        parents_.resize(std::min(parents_.size(), kParents));
    }

    /// Drops the candidates that the budget has no laps for. False after an error or when cancelled.
    bool score(std::vector<Candidate>& candidates) {
        candidates.resize(std::min<std::size_t>(candidates.size(), (options_.laps - laps_) / kLapsEach));
        std::vector<std::optional<TrialLap>> laps(candidates.size() * kLapsEach);
        std::vector<Diagnostics> reports(laps.size());
        std::atomic<bool> failed = false;
        tbb::parallel_for(std::size_t{0}, laps.size(), [&](std::size_t index) {
            if (failed || progress_.cancelled()) return;
            laps[index] = drive(candidates[index / kLapsEach], index % kLapsEach != 0, reports[index]);
            if (!laps[index]) failed = true;
        });
        const auto report = std::ranges::find_if(reports, &Diagnostics::has_errors);
        if (report != reports.end()) diagnostics_.append(*report);
        laps_ += static_cast<std::uint32_t>(laps.size());
        if (failed || !progress_.report("driver", static_cast<double>(laps_) / options_.laps)) return false;
        for (std::size_t index = 0; index < candidates.size(); ++index) {
            const TrialLap& clean = *laps[index * kLapsEach];
            const TrialLap& rough = *laps[index * kLapsEach + 1];
            Candidate& candidate = candidates[index];
            candidate.costs = clean.costs;
            std::ranges::transform(candidate.costs, rough.costs, candidate.costs.begin(), std::plus());
            candidate.cost = std::accumulate(candidate.costs.begin(), candidate.costs.end(), 0.0);
            candidate.time = clean.time;
            candidate.stayed_on_road = clean.stayed_on_road;
        }
        return true;
    }

    std::optional<TrialLap> drive(const Candidate& candidate, bool with_errors, Diagnostics& diagnostics) {
        std::unique_ptr<Rig>& rig = rigs_.local();
        if (!rig) {
            rig = options_.simulator ? simulator_rig(*options_.simulator, asset_, progress_, diagnostics)
                                     : reference_rig(class_.car());
        }
        if (!rig) return std::nullopt;
        const std::vector<float> targets = planner_.plan(candidate.efforts);
        CarClass tuned = class_;
        Parts::retune(tuned, &candidate.gains, targets.data());
        return drive_trial(tuned, candidate.efforts,
                           with_errors ? std::optional(options_.seed) : std::nullopt, *rig, diagnostics);
    }

    const Asset& asset_;
    CarClass class_;
    SpeedPlanner planner_;
    const TuningOptions& options_;
    Progress& progress_;
    Diagnostics& diagnostics_;
    Random random_;
    tbb::enumerable_thread_specific<std::unique_ptr<Rig>> rigs_;
    std::vector<Candidate> parents_;  ///< The best first.
    std::uint32_t laps_ = 0;
};

}  // namespace

std::optional<TuningResult> tune_driver(const BakedTrack& track, std::size_t car_class,
                                        const TuningOptions& options, Progress& progress,
                                        Diagnostics& diagnostics) {
    if (options.laps < kLapsEach) return TuningResult{};
    BakedTrack alone = track;
    alone.classes = {track.classes[car_class]};
    alone.classes[0].left = alone.classes[0].right = {};
    const Bytes bytes = write_track(alone);
    const Result<Asset> asset = Asset::open(bytes);
    if (!asset) {
        diagnostics.add(asset_error(asset.status(), {}));
        return std::nullopt;
    }
    return Evolution(*asset, options, progress, diagnostics).run();
}

}  // namespace ovenbird::race
