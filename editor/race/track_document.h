// An open *.track.json, with the bake that follows each edit.
#pragma once

#include <QPointF>

#include "bakers/race/baker.h"
#include "editor/race/track_edits.h"
#include "editor/shell/document.h"

namespace ovenbird::editor {

/// What the bake has found for one car so far.
struct CarPreview {
    track::TimedLine first_guess;
    track::TimedLine line;
    std::vector<QPointF> line_times;    ///< Lap time by evaluations.
    std::vector<QPointF> driver_times;  ///< Lap time by laps driven.
    bool stale = false;                 ///< From before the last edit.
};

struct TrackPreview {
    std::shared_ptr<const track::Road> road;  ///< Null while the points make none.
    std::shared_ptr<const track::Road> pit_lane;
    std::map<std::string, CarPreview> cars;
    std::shared_ptr<const Bytes> bytes;  ///< Null until the bake has finished.
    std::optional<race::Asset> asset;    ///< Of those bytes.
};

class TrackDocument final : public Document {
public:
    using Change = std::function<void(source::TrackFile&)>;

    bool read(std::string_view text, Diagnostics& diagnostics) override;
    std::string write() const override;
    bool contains(const ElementId& id) const override;
    std::vector<OutlineItem> outline() const override;
    std::vector<Field> fields(const ElementId& id) override;
    std::optional<std::string> name_of(const ElementId& id) const override;
    void rename(const ElementId& id, const std::string& name) override;
    void remove(const ElementIds& ids) override;
    std::string copy(const ElementIds& ids) const override;
    ElementIds paste(std::string_view text) override;
    std::vector<std::string> references() const override;
    void replace_reference(const std::string& from, const std::string& to) override;

    const source::TrackFile& file() const { return *file_; }
    const TrackPreview& preview() const { return preview_; }
    bool closed() const;
    /// The default car, if the file lists none.
    std::vector<source::TrackCar> cars() const;

    /// The car whose line is drawn, and baked first.
    std::string shown_car() const;
    void show_car(const std::string& id);
    const CarPreview& shown() const;
    /// Nothing until the bake has finished.
    std::optional<race::CarClass> baked_car(const std::string& id) const;

    /// Every edit goes through this. It refuses, with a message, one that would make the file invalid.
    bool change(const QString& name, const Change& edit, bool keeps_outline = false);
    /// Gives the part's cars and pins free ids, adds them and selects them.
    ElementIds add(const QString& name, source::TrackFile part);
    /// Replaces the road by a CSV's points.
    bool import_csv(const std::filesystem::path& table, const source::TrackSettings& how,
                    Diagnostics& diagnostics);

    std::function<void()> on_preview = [] {};
    /// Asks the designer whether a car's simulator may run.
    std::function<void(const std::string& command)> ask_to_trust = [](const std::string&) {};

private:
    void refresh() override;
    void shape_road(FileProvider& files);
    void start_bake(const std::shared_ptr<FileProvider>& files);
    void take(const std::string& car, track::Improvement step);

    std::shared_ptr<const source::TrackFile> file_ = std::make_shared<source::TrackFile>();
    TrackPreview preview_;
    std::string shown_car_;
    std::uint64_t bake_number_ = 0;
};

}  // namespace ovenbird::editor
