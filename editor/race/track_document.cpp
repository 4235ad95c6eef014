#include "editor/race/track_document.h"

#include "bakers/common/simulator.h"
#include "editor/shell/command_trust.h"
#include "editor/shell/text.h"
#include "formats/exchange/track_csv.h"

namespace ovenbird::editor {
namespace {

using source::TrackCar;
using source::TrackFile;
using source::TrackPin;

constexpr std::size_t kMostListed = 200;  // Points of a longer list are found on the map, not in the outline.

/// Why the edited file could not be opened again, if so. The reader judges what changed.
std::optional<std::string> fault_of(const TrackFile& before, TrackFile after) {
    if (after.points.size() == before.points.size()) {
        TrackPoints changed;
        for (std::size_t index = 0; index < after.points.size(); ++index) {
            if (index == 0 || after.points[index] != before.points[index])
                changed.push_back(after.points[index]);
        }
        after.points = std::move(changed);
    }
    Diagnostics faults;
    if (source::read_track_file(source::write_track_file(after), {}, faults)) return std::nullopt;
    return faults.all().front().message;
}

}  // namespace

bool TrackDocument::change(const QString& name, const Change& edit, bool keeps_outline) {
    const auto after = std::make_shared<TrackFile>(*file_);
    edit(*after);
    if (*after == *file_) return true;
    if (const std::optional<std::string> fault = fault_of(*file_, *after)) {
        Q_EMIT message(QString("%1 was refused: %2.").arg(name, to_qt(*fault)));
        return false;
    }
    perform({name, [this, after] { file_ = after; }, [this, before = file_] { file_ = before; }, "track",
             keeps_outline});
    return true;
}

bool TrackDocument::read(std::string_view text, Diagnostics& diagnostics) {
    std::optional<TrackFile> track = source::read_track_file(text, path(), diagnostics);
    if (track) file_ = std::make_shared<TrackFile>(std::move(*track));
    return track.has_value();
}

std::string TrackDocument::write() const {
    return source::write_track_file(file());
}

bool TrackDocument::closed() const {
    return preview_.road ? preview_.road->chain().closed : file().settings.closed.value_or(false);
}

std::vector<TrackCar> TrackDocument::cars() const {
    return file().cars.empty() ? std::vector<TrackCar>(1) : file().cars;
}

std::string TrackDocument::shown_car() const {
    return std::ranges::count(file().cars, shown_car_, &TrackCar::id) > 0 ? shown_car_ : cars().front().id;
}

void TrackDocument::show_car(const std::string& id) {
    if (std::exchange(shown_car_, id) == id) return;
    on_preview();
    Q_EMIT fields_changed();
}

const CarPreview& TrackDocument::shown() const {
    static const CarPreview kNothing;
    const auto found = preview_.cars.find(shown_car());
    return found != preview_.cars.end() ? found->second : kNothing;
}

std::optional<race::CarClass> TrackDocument::baked_car(const std::string& id) const {
    return preview_.asset ? preview_.asset->find_class(id) : std::nullopt;
}

bool TrackDocument::contains(const ElementId& id) const {
    return spot_named(file(), id) || name_of(id);
}

std::optional<std::string> TrackDocument::name_of(const ElementId& id) const {
    const bool known =
        std::ranges::count(cars(), id, &TrackCar::id) + std::ranges::count(file().pins, id, &TrackPin::id) >
        0;
    return known ? std::optional(id) : std::nullopt;
}

std::vector<OutlineItem> TrackDocument::outline() const {
    std::vector<OutlineItem> items{{{}, "Cars", "folder"}, {{}, "Pins", "folder"}};
    for (const TrackCar& car : cars()) items[0].children.push_back({car.id, to_qt(car.id), "race-car"});
    for (const TrackPin& pin : file().pins) items[1].children.push_back({pin.id, to_qt(pin.id), "race-pin"});
    for (const auto& [list, label] :
         {std::pair{"point", "Road"}, {"left", "Left edge"}, {"right", "Right edge"}, {"pit", "Pit lane"}}) {
        OutlineItem& item = items.emplace_back(OutlineItem{{}, label, "folder"});
        const std::size_t count = points_in(file(), list)->size();
        for (std::size_t index = 0; index < count && count <= kMostListed; ++index)
            item.children.push_back(
                {source::track_point_id(list, index), QString("Point %1").arg(index + 1), "race-point"});
    }
    std::erase_if(items, [](const OutlineItem& item) { return item.children.empty(); });
    return items;
}

void TrackDocument::rename(const ElementId& id, const std::string& name) {
    if (!name_of(id) || name == id) return;
    as_one_step("Rename", [&] {
        const bool shown = shown_car() == id;
        const bool renamed = change("Rename", [&](TrackFile& track) {
            if (id == cars().front().id) track.cars = cars();
            for (TrackCar& car : track.cars) car.id = car.id == id ? name : car.id;
            for (TrackPin& pin : track.pins) pin.id = pin.id == id ? name : pin.id;
            for (source::Waiver& waiver : track.preamble.waivers)
                waiver.element = waiver.element == id ? name : waiver.element;
        });
        if (renamed && shown) shown_car_ = name;
        if (renamed) select({name});
    });
}

void TrackDocument::remove(const ElementIds& ids) {
    as_one_step("Delete", [&] {
        change("Delete", [&](TrackFile& track) {
            remove_points(track, picks_of(track, ids));
            std::erase_if(track.cars,
                          [&](const TrackCar& car) { return std::ranges::count(ids, car.id) > 0; });
        });
        // The later points now have the numbers of those that went.
        select({});
    });
}

std::string TrackDocument::copy(const ElementIds& ids) const {
    TrackFile part{.cars = cars(), .pins = file().pins};
    const auto left_out = [&](const auto& element) { return std::ranges::count(ids, element.id) == 0; };
    std::erase_if(part.cars, left_out);
    std::erase_if(part.pins, left_out);
    return part == TrackFile() ? "" : source::write_track_file(part);
}

ElementIds TrackDocument::paste(std::string_view text) {
    Diagnostics ignored;
    std::optional<TrackFile> part = source::read_track_file(text, path(), ignored);
    return part ? add("Paste", std::move(*part)) : ElementIds();
}

ElementIds TrackDocument::add(const QString& name, TrackFile part) {
    ElementIds ids;
    as_one_step(name, [&] {
        const bool added = change(name, [&](TrackFile& track) {
            if (!part.cars.empty()) track.cars = cars();
            const auto append = [&](auto& from, auto& to) {
                for (auto& element : from) {
                    element.id = ids.emplace_back(free_track_id(track, element.id));
                    to.push_back(std::move(element));
                }
            };
            append(part.cars, track.cars);
            append(part.pins, track.pins);
        });
        added ? select(ids) : ids.clear();
    });
    return ids;
}

bool TrackDocument::import_csv(const std::filesystem::path& table, const source::TrackSettings& how,
                               Diagnostics& diagnostics) {
    const std::optional<Bytes> text = read_file(table, diagnostics);
    TrackFile read{.settings = how};
    if (!text || !read_track_csv(as_text(*text), table, read, diagnostics) ||
        !track::lay_out_road(read, {table, diagnostics}))
        return false;
    as_one_step("Import Track", [&] {
        select({});
        change("Import Track", [&](TrackFile& track) {
            track.csv = track.settings.columns = {};
            track.settings.closed = how.closed;
            track.settings.width = how.width;
            track.points = std::move(read.points);
            track.left_edge = std::move(read.left_edge);
            track.right_edge = std::move(read.right_edge);
            // Their places were in the CSV.
            for (TrackPoints* points : {&track.points, &track.left_edge, &track.right_edge}) {
                for (source::TrackPoint& point : *points) point.origin = {};
            }
        });
    });
    return true;
}

std::vector<std::string> TrackDocument::references() const {
    return file().csv.empty() ? std::vector<std::string>() : std::vector{file().csv};
}

void TrackDocument::replace_reference(const std::string& from, const std::string& to) {
    if (file().csv == from) change("Change File", [&](TrackFile& track) { track.csv = to; });
}

void TrackDocument::refresh() {
    ++bake_number_;
    preview_.asset.reset();
    preview_.bytes.reset();
    for (auto& [id, car] : preview_.cars) car.stale = true;
    const std::shared_ptr<FileProvider> files = snapshot_files();
    shape_road(*files);
    if (!preview_.road) preview_.cars.clear();
    const bool begun = file().points.size() > 1 || !file().left_edge.empty() || !file().csv.empty();
    if (begun && !in_step()) {
        start_bake(files);
    } else {
        run_in_background([](Progress&) { return BackgroundWork::Finish(); });
        if (!begun) set_problems({});
    }
    on_preview();
}

/// On the UI thread, so that the road follows a drag. The bake reports the faults.
void TrackDocument::shape_road(FileProvider& files) {
    Diagnostics ignored;
    TrackFile track = file();
    preview_.road = preview_.pit_lane = nullptr;
    const bool complete = track::read_named_csv(track, path(), files, ignored).has_value();
    set_dependencies(files.requested());
    std::optional<track::Layout> layout =
        complete ? track::lay_out_road(track, {path(), ignored}) : std::nullopt;
    if (!layout) return;
    preview_.road = std::make_shared<track::Road>(std::move(*layout));
    if (track.pit_lane.empty()) return;
    layout = track::lay_out_pit_lane(track, preview_.road->usual_width() / 2, {path(), ignored});
    if (layout) preview_.pit_lane = std::make_shared<track::Road>(std::move(*layout));
}

void TrackDocument::start_bake(const std::shared_ptr<FileProvider>& files) {
    TrackFile track = file();
    track.cars = cars();
    std::ranges::stable_partition(track.cars, [&](const TrackCar& car) { return car.id == shown_car(); });
    Diagnostics notes;
    for (TrackCar& car : track.cars) {
        if (car.command.empty() || is_trusted_command(path(), command_line(car.command))) continue;
        car.command.clear();
        notes.add(
            {Severity::note, "simulator.not-allowed",
             "the preview drives the reference car until you allow this car's simulator, in the inspector",
             path(), car.origin.place, car.id});
    }
    run_in_background([this, track, files, notes, input = path(),
                       number = bake_number_](Progress& progress) -> BackgroundWork::Finish {
        Diagnostics problems = notes;
        // The document waits for its job before it goes, and takes its queued calls with it.
        const auto watch = [&](const track::Improvement& step) {
            QMetaObject::invokeMethod(
                this,
                [this, number, step, car = track.cars[step.car].id] {
                    if (number == bake_number_) take(car, step);
                },
                Qt::QueuedConnection);
        };
        std::optional<Baked> baked = track::bake_track(track, {input, {}, *files, progress, problems}, watch);
        return [this, problems, bytes = baked ? std::make_shared<Bytes>(std::move(baked->bytes)) : nullptr] {
            if (const auto asset = race::Asset::open(bytes ? *bytes : std::span<const std::byte>())) {
                preview_.bytes = bytes;
                preview_.asset = *asset;
            }
            std::erase_if(preview_.cars, [](const auto& car) { return car.second.stale; });
            set_problems(problems);
            on_preview();
            Q_EMIT fields_changed();
        };
    });
}

void TrackDocument::take(const std::string& car, track::Improvement step) {
    CarPreview& preview = preview_.cars[car];
    if (step.stage == track::Stage::first_guess) preview = {.first_guess = step.line};
    if (step.stage == track::Stage::driver) {
        preview.driver_times.emplace_back(step.work, step.lap_time);
    } else {
        preview.line_times.emplace_back(step.work, step.lap_time);
        preview.line = std::move(step.line);
    }
    on_preview();
}

}  // namespace ovenbird::editor
