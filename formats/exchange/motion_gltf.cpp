// Follows the glTF 2.0 specification's section on animations and its appendix on interpolation.
#include <fmt/core.h>

#include <Eigen/Geometry>
#include <algorithm>
#include <set>

#include "formats/exchange/gltf_file.h"
#include "formats/exchange/motion.h"
#include "formats/source/sound.h"

namespace ovenbird::motion {
namespace {

using gltf::Fault;
using Value4 = Eigen::Vector4d;

constexpr double kSamplesPerSecond = 60;
constexpr std::size_t kMaxDepth = 256;
constexpr std::size_t kNoParent = SIZE_MAX;
constexpr std::array<std::string_view, 3> kProperties{"translation", "rotation", "scale"};
enum Property : std::uint8_t { kTranslation, kRotation, kScale };

struct Channel {
    std::vector<double> times;  ///< Empty when the property is not animated.
    std::vector<double> values;
    std::size_t width = 3;
    bool steps = false;
    bool cubic = false;  ///< Each key then has its tangent in, its value and its tangent out.

    Value4 element(std::size_t index) const {
        Value4 value = Value4::Zero();
        std::copy_n(values.data() + index * width, width, value.data());
        return value;
    }
    Value4 key(std::size_t index) const { return element(cubic ? 3 * index + 1 : index); }

    Value4 at(double time) const {
        const auto next = static_cast<std::size_t>(std::ranges::upper_bound(times, time) - times.begin());
        if (next == 0) return key(0);
        if (next == times.size() || steps) return key(next - 1);
        const double span = times[next] - times[next - 1];
        const double s = (time - times[next - 1]) / span;
        const Value4 from = key(next - 1);
        const Value4 to = key(next);
        if (cubic) {
            return from + (to - from) * (s * s * (3 - 2 * s)) +
                   (element(3 * next - 1) * (1 - s) - element(3 * next) * s) * (span * s * (1 - s));
        }
        if (width == 3) return from + (to - from) * s;
        return Eigen::Quaterniond(from).slerp(s, Eigen::Quaterniond(to)).coeffs();
    }
};

using Channels = std::array<Channel, 3>;

struct Node {
    std::size_t parent = kNoParent;
    bool is_joint = false;
    std::array<Value4, 3> rest{Value4(0, 0, 0, 0), Value4(0, 0, 0, 1), Value4(1, 1, 1, 0)};
    std::optional<Eigen::Matrix4d> matrix;
};

bool read_numbers(const json::Value& object, std::string_view key, std::span<double> out) {
    const json::Array& items = gltf::list(object, key);
    for (std::size_t index = 0; index < items.size(); ++index) {
        if (items.size() != out.size() || items[index].get<double>() == nullptr)
            throw Fault(fmt::format("a node's \"{}\" takes {} numbers", key, out.size()));
        out[index] = *items[index].get<double>();
    }
    return !items.empty();
}

std::vector<Node> read_nodes(const json::Value& root) {
    const json::Array& listed = gltf::list(root, "nodes");
    std::vector<Node> nodes(listed.size());
    const auto node_at = [&](const json::Value& index) -> Node& {
        gltf::item(root, "nodes", gltf::whole(index));
        return nodes[gltf::whole(index)];
    };
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        for (const json::Value& child : gltf::list(listed[index], "children")) node_at(child).parent = index;
        for (const Property property : {kTranslation, kRotation, kScale}) {
            read_numbers(listed[index], kProperties[property],
                         {nodes[index].rest[property].data(), property == kRotation ? 4U : 3U});
        }
        if (Eigen::Matrix4d matrix; read_numbers(listed[index], "matrix", {matrix.data(), 16}))
            nodes[index].matrix = matrix;
    }
    for (const json::Value& skin : gltf::list(root, "skins")) {
        for (const json::Value& joint : gltf::list(skin, "joints")) node_at(joint).is_joint = true;
    }
    return nodes;
}

Channel read_channel(gltf::File& file, const json::Value& sampler, std::size_t width) {
    const std::string interpolation = gltf::text(sampler, "interpolation", "LINEAR");
    Channel channel{file.numbers(gltf::whole(sampler, "input"), 1),
                    file.numbers(gltf::whole(sampler, "output"), width), width, interpolation == "STEP",
                    interpolation == "CUBICSPLINE"};
    if (!channel.steps && !channel.cubic && interpolation != "LINEAR")
        throw Fault(fmt::format("the interpolation \"{}\" is unknown", interpolation));
    if (channel.times.empty() ||
        channel.values.size() != channel.times.size() * width * (channel.cubic ? 3 : 1))
        throw Fault("an animation's times and values differ in number");
    if (std::ranges::adjacent_find(channel.times, std::greater_equal{}) != channel.times.end())
        throw Fault("an animation's keys are out of order");
    if (channel.times.front() < 0 || channel.times.back() > source::kSoundTimeRange.high)
        throw Fault("an animation's keys lie before 0 or after 24 hours");
    return channel;
}

class Animation {
public:
    Animation(gltf::File& file, const json::Value& animation, const std::vector<Node>& nodes)
        : nodes_(nodes) {
        for (const json::Value& channel : gltf::list(animation, "channels")) {
            const json::Value* target = channel.find("target");
            if (target == nullptr || target->find("node") == nullptr) continue;
            const auto property = static_cast<std::size_t>(
                std::ranges::find(kProperties, gltf::text(*target, "path")) - kProperties.begin());
            if (property == kProperties.size()) continue;
            const std::size_t node = gltf::whole(*target, "node");
            gltf::item(file.root(), "nodes", node);
            channels_[node][property] =
                read_channel(file, gltf::item(animation, "samplers", gltf::whole(channel, "sampler")),
                             property == kRotation ? 4 : 3);
        }
    }

    /// A node that only rides along on a moved one would repeat its path, and a skeleton would give dozens.
    bool has_own_path(std::size_t node) const {
        const std::size_t parent = nodes_[node].parent;
        if (parent != kNoParent && nodes_[parent].is_joint && nodes_[node].is_joint) return false;
        if (animates(node, kTranslation)) return true;
        const std::vector<std::size_t> chain = chain_of(node);
        const Node& own = nodes_[node];
        const bool offset =
            own.matrix ? !own.matrix->col(3).head<3>().isZero() : !own.rest[kTranslation].isZero();
        return offset && std::any_of(chain.begin() + 1, chain.end(), [&](std::size_t above) {
                   return animates(above, kRotation) || animates(above, kScale);
               });
    }

    /// Empty when the node stands still.
    std::vector<Point> points_of(std::size_t node, std::size_t most) const {
        const std::vector<std::size_t> chain = chain_of(node);
        std::set<double> times;
        std::set<double> steps;
        for (const std::size_t link : chain) {
            for (const Property property : {kTranslation, kRotation, kScale}) {
                if (!animates(link, property) || (link == node && property != kTranslation)) continue;
                const Channel& channel = channels_.at(link)[property];
                times.insert(channel.times.begin(), channel.times.end());
                if (channel.steps) steps.insert(channel.times.begin(), channel.times.end());
            }
        }
        std::vector<Point> points;
        const auto add = [&](double time, bool jumps) {
            if (points.size() >= most) throw Fault("its animations are too long");
            // The times are 32-bit floats, whose last digits are noise.
            const Point point{std::round(time * 1e6) / 1e6, position(chain, time), jumps};
            if (points.empty() || point.time > points.back().time) points.push_back(point);
        };
        for (auto time = times.begin(); time != times.end(); ++time) {
            add(*time, false);
            const auto next = std::next(time);
            if (next == times.end()) break;
            const int parts = static_cast<int>(std::ceil((*next - *time) * kSamplesPerSecond - 0.01));
            for (int part = 1; part < parts; ++part) add(*time + (*next - *time) * part / parts, false);
            const double just_before = std::max(*time, *next - kJumpGap);
            if (steps.contains(*next) && position(chain, just_before) != position(chain, *next))
                add(just_before, true);
        }
        const auto is_at_start = [&](const Point& point) { return point.position == points[0].position; };
        if (std::ranges::all_of(points, is_at_start)) points.clear();
        return points;
    }

private:
    bool animates(std::size_t node, Property property) const {
        const auto found = channels_.find(node);
        return found != channels_.end() && !found->second[property].times.empty();
    }

    /// The node, and then those above it.
    std::vector<std::size_t> chain_of(std::size_t node) const {
        std::vector<std::size_t> chain;
        for (; node != kNoParent; node = nodes_[node].parent) {
            if (chain.size() == kMaxDepth)
                throw Fault(fmt::format("its nodes form a loop, or nest over {} deep", kMaxDepth));
            chain.push_back(node);
        }
        return chain;
    }

    Vec3 position(const std::vector<std::size_t>& chain, double time) const {
        Eigen::Vector3d point = Eigen::Vector3d::Zero();
        for (const std::size_t link : chain) {
            const Node& node = nodes_[link];
            const auto value = [&](Property property) -> Value4 {
                return animates(link, property) ? channels_.at(link)[property].at(time) : node.rest[property];
            };
            if (node.matrix && !channels_.contains(link)) {
                point = (*node.matrix * point.homogeneous()).head<3>();
            } else {
                point = Eigen::Quaterniond(value(kRotation)).normalized() *
                            point.cwiseProduct(value(kScale).head<3>()) +
                        value(kTranslation).head<3>();
            }
        }
        if (!(point.array().abs() <= source::kSoundPositionRange.high).all())
            throw Fault("a node moves over 1000 km from the origin");
        return {float(point.x()), float(point.y()), float(point.z())};
    }

    const std::vector<Node>& nodes_;
    std::map<std::size_t, Channels> channels_;
};

std::vector<Track> read_tracks(gltf::File& file) {
    const std::vector<Node> nodes = read_nodes(file.root());
    const json::Array& animations = gltf::list(file.root(), "animations");
    std::vector<Track> tracks;
    std::set<std::size_t> named;
    std::size_t room = kMaxPoints;
    for (const json::Value& listed : animations) {
        const Animation animation(file, listed, nodes);
        for (std::size_t node = 0; node < nodes.size(); ++node) {
            if (!animation.has_own_path(node)) continue;
            Track track{
                gltf::text(gltf::item(file.root(), "nodes", node), "name", fmt::format("node-{}", node)),
                animation.points_of(node, room)};
            if (track.points.empty()) continue;
            room -= track.points.size();
            if (!named.insert(node).second) track.name += "-" + gltf::text(listed, "name", "again");
            tracks.push_back(std::move(track));
        }
    }
    return tracks;
}

}  // namespace

std::optional<std::vector<Track>> read_gltf(const std::filesystem::path& file, FileProvider& files,
                                            Diagnostics& diagnostics) {
    try {
        std::optional<gltf::File> opened = gltf::File::open(file, files, diagnostics);
        if (!opened) return std::nullopt;
        std::vector<Track> tracks = read_tracks(*opened);
        if (!tracks.empty()) return tracks;
        diagnostics.error("path.empty", "the file has no animation that moves a node", file);
    } catch (const Fault& fault) {
        diagnostics.error("gltf.malformed", fmt::format("cannot read the glTF file: {}", fault.what()), file);
    }
    return std::nullopt;
}

}  // namespace ovenbird::motion
