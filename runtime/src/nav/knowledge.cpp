#include "runtime/src/nav/beliefs.h"
#include "runtime/src/nav/locate.h"
#include "runtime/src/nav/saved_state.h"

namespace ovenbird::nav {
namespace {

bool is_valid(const Place& place) {
    return is_position(place.centre) && is_size(place.radius) && is_size(place.vertical);
}

bool is_valid(const Discovery& discovery) {
    return is_valid(discovery.place) && discovery.seconds > 0;
}

bool is_valid(const Avoided& avoided) {
    return is_valid(avoided.place) && avoided.seconds > 0 && is_cost_or_forbidden(avoided.extra_cost);
}

bool is_valid(const AreaBelief& belief) {
    return (belief.cost == 0 || is_cost_or_forbidden(belief.cost)) && std::abs(belief.way_x) <= 1 &&
           std::abs(belief.way_z) <= 1;
}

template <class T>
void change(KnowledgeData& knowledge, T& field, T value) {
    if (std::exchange(field, value) != value) ++knowledge.revision;
}

/// Discoveries change no path while every area is known.
void note_discovery(KnowledgeData& knowledge) {
    if (std::ranges::find(knowledge.areas, 0U, &AreaBelief::known) != knowledge.areas.end())
        ++knowledge.revision;
}

}  // namespace

bool is_discovered(const KnowledgeData& knowledge, const MeshData& mesh, const Face& face) {
    constexpr double kStep = 1 << stored::kBoxShift;
    const auto& box = face.polygon().box;
    const Point least = face.tile->offset + Point{box[0] * kStep, box[1] * kStep};
    const Point most = face.tile->offset + Point{(box[2] + 1) * kStep, (box[3] + 1) * kStep};
    const double per_metre = 1 / mesh.profile.unit;
    return std::ranges::any_of(knowledge.discoveries.items(), [&](const Discovery& discovery) {
        const Place& place = discovery.place;
        const Point centre =
            Point{place.centre.x - mesh.profile.origin, place.centre.z - mesh.profile.origin} * per_metre;
        const double reach = place.radius * per_metre;
        if (std::max({least.x - centre.x, centre.x - most.x, least.z - centre.z, centre.z - most.z}) > reach)
            return false;
        const Point near = nearest_in(face, centre);
        return length(near - centre) <= reach &&
               std::abs(height_in(face, near) - place.centre.y) <= place.vertical;
    });
}

Result<Knowledge> Knowledge::create(const Asset& asset, const KnowledgeLimits& limits,
                                    const Allocator& allocator) {
    if (limits.avoided > kMaxAvoided) return Status::invalid_argument;
    Knowledge knowledge(create_data<KnowledgeData>(allocator));
    KnowledgeData* data = knowledge.data_;
    if (data == nullptr || !data->areas.allocate(allocator, asset.area_count()) ||
        !data->discoveries.buffer.allocate(allocator, limits.discoveries) ||
        !data->avoided.buffer.allocate(allocator, limits.avoided)) {
        return Status::out_of_memory;
    }
    data->asset = &asset.data();
    return knowledge;
}

Knowledge::Knowledge(Knowledge&& other) noexcept : data_(std::exchange(other.data_, nullptr)) {}

Knowledge& Knowledge::operator=(Knowledge&& other) noexcept {
    std::swap(data_, other.data_);
    return *this;
}

Knowledge::~Knowledge() {
    destroy_data(data_);
}

Status Knowledge::set_area_known(std::uint32_t area, bool known) {
    if (area >= data_->areas.size()) return Status::invalid_argument;
    change(*data_, data_->areas[area].known, known ? 1U : 0U);
    return Status::ok;
}

void Knowledge::set_all_areas_known(bool known) {
    data_->other_areas_known = known;
    for (std::uint32_t area = 0; area < data_->areas.size(); ++area) set_area_known(area, known);
}

Status Knowledge::discover(const Place& place, float seconds) {
    Discovery discovery{place, seconds};
    if (!is_valid(discovery)) return Status::invalid_argument;
    Bounded<Discovery>& list = data_->discoveries;
    if (list.buffer.size() == 0) return Status::out_of_memory;
    const auto earlier = std::ranges::find_if(list.items(), [&](const Discovery& old) {
        const Vec3 shift = place.centre - old.place.centre;
        return old.place.radius >= place.radius && old.place.vertical >= place.vertical &&
               plan_length(shift) <= place.radius / 4 && std::abs(shift.y) <= place.vertical / 4;
    });
    const bool renews = earlier != list.items().end();
    if (renews) discovery = {earlier->place, std::max(seconds, earlier->seconds)};
    if (renews || list.full()) {
        const Discovery* leaving = renews ? &*earlier : list.buffer.begin();
        list.remove_if([&](const Discovery& old) { return &old == leaving; });
    }
    list.add(discovery);
    if (!renews) note_discovery(*data_);
    return Status::ok;
}

void Knowledge::forget(const Place& place) {
    const auto inside = [&](const Discovery& discovery) {
        const Vec3 shift = discovery.place.centre - place.centre;
        return plan_length(shift) <= place.radius && std::abs(shift.y) <= place.vertical;
    };
    if (data_->discoveries.remove_if(inside)) note_discovery(*data_);
}

bool Knowledge::knows(Mesh mesh, const Location& location) const {
    const MeshData& ground = mesh.data();
    const Location at = up_to_date(ground, location);
    if (!ground.has(at.polygon)) return false;
    const Face face = ground.face(at.polygon);
    return ground.defaults->asset != data_->asset || area_known(face.polygon().area) ||
           is_discovered(*data_, ground, face);
}

Status Knowledge::set_area_cost(std::uint32_t area, std::optional<float> cost) {
    if (area >= data_->areas.size() || (cost && !is_cost_or_forbidden(*cost)))
        return Status::invalid_argument;
    change(*data_, data_->areas[area].cost, cost.value_or(0.0F));
    return Status::ok;
}

Status Knowledge::set_one_way(std::uint32_t area, Vec3 direction) {
    if (area >= data_->areas.size() || !is_finite(direction)) return Status::invalid_argument;
    const double size = std::max(length(Point{direction.x, direction.z}), 1e-100);
    change(*data_, data_->areas[area].way_x, static_cast<float>(direction.x / size));
    change(*data_, data_->areas[area].way_z, static_cast<float>(direction.z / size));
    return Status::ok;
}

Status Knowledge::avoid(std::uint32_t id, const Place& place, float extra_cost, float seconds) {
    const Avoided avoided{place, seconds, extra_cost, id};
    if (!is_valid(avoided)) return Status::invalid_argument;
    for (Avoided& old : data_->avoided.items()) {
        if (old.id != id) continue;
        const bool same = old.place.centre == place.centre && old.place.radius == place.radius &&
                          old.place.vertical == place.vertical && old.extra_cost == extra_cost;
        if (!same) ++data_->revision;
        old = avoided;
        return Status::ok;
    }
    if (!data_->avoided.add(avoided)) return Status::out_of_memory;
    ++data_->revision;
    return Status::ok;
}

Status Knowledge::stop_avoiding(std::uint32_t id) {
    if (!data_->avoided.remove_if([&](const Avoided& old) { return old.id == id; }))
        return Status::invalid_argument;
    ++data_->revision;
    return Status::ok;
}

void Knowledge::advance(float seconds) {
    if (data_->discoveries.advance(seconds)) note_discovery(*data_);
    if (data_->avoided.advance(seconds)) ++data_->revision;
}

bool Knowledge::area_known(std::uint32_t area) const {
    return area < data_->areas.size() && data_->areas[area].known != 0;
}

std::uint32_t Knowledge::discovery_count() const {
    return data_->discoveries.count;
}

Place Knowledge::discovery(std::uint32_t index) const {
    return index < discovery_count() ? data_->discoveries.buffer[index].place : Place();
}

std::uint32_t Knowledge::avoided_count() const {
    return data_->avoided.count;
}

Place Knowledge::avoided(std::uint32_t index) const {
    return index < avoided_count() ? data_->avoided.buffer[index].place : Place();
}

std::uint32_t Knowledge::revision() const {
    return data_->revision;
}

std::size_t Knowledge::save(std::span<std::byte> out) const {
    const AssetData& asset = *data_->asset;
    const std::uint32_t usual = data_->other_areas_known ? 1 : 0;
    return write_state(stored::kSavedKnowledge, out, [&](StateWriter& writer) {
        writer.entry(Entry::other_areas, {}, usual);
        for (std::uint32_t area = 0; area < asset.areas.size(); ++area) {
            const AreaBelief& belief = data_->areas[area];
            if (belief.known != usual || belief.cost != 0 || belief.is_one_way())
                writer.entry(Entry::area_belief, asset.string(asset.areas[area].name), belief);
        }
        for (const Discovery& discovery : data_->discoveries.items())
            writer.entry(Entry::discovery, {}, discovery);
        for (const Avoided& avoided : data_->avoided.items()) writer.entry(Entry::avoided, {}, avoided);
    });
}

RestoreReport Knowledge::restore(std::span<const std::byte> saved) {
    StateReader reader(saved, stored::kSavedKnowledge);
    bool usual = true;
    std::size_t discoveries_left = 0;
    while (reader.next()) {
        if (reader.is(Entry::other_areas)) usual = reader.value<std::uint32_t>() != 0;
        if (reader.is(Entry::area_belief)) reader.require(is_valid(reader.value<AreaBelief>()));
        if (reader.is(Entry::avoided)) reader.require(is_valid(reader.value<Avoided>()));
        if (reader.is(Entry::discovery)) reader.require(is_valid(reader.value<Discovery>()));
        discoveries_left += reader.is(Entry::discovery) ? 1 : 0;
    }
    if (!reader.rewind()) return reader.report;
    std::ranges::fill(data_->areas, AreaBelief());
    set_all_areas_known(usual);
    data_->discoveries.count = data_->avoided.count = 0;
    while (reader.next()) {
        bool kept = true;
        if (reader.is(Entry::area_belief)) {
            const std::uint32_t area = reader.find(*data_->asset, data_->asset->areas);
            if (area != kNone) data_->areas[area] = reader.value<AreaBelief>();
        } else if (reader.is(Entry::discovery)) {
            kept = discoveries_left-- <= data_->discoveries.buffer.size() &&
                   data_->discoveries.add(reader.value<Discovery>());
        } else if (reader.is(Entry::avoided)) {
            kept = data_->avoided.add(reader.value<Avoided>());
        }
        reader.report.dropped += kept ? 0 : 1;
    }
    ++data_->revision;
    return reader.report;
}

}  // namespace ovenbird::nav
