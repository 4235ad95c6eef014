// A track's tab: the map, the plots of the bake, and the race.
#include <QActionGroup>
#include <QBoxLayout>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QElapsedTimer>
#include <QFileDialog>
#include <QSplitter>

#include "bakers/race/exports.h"
#include "editor/plot/plot.h"
#include "editor/race/kind.h"
#include "editor/race/track_map.h"
#include "editor/shell/command_trust.h"
#include "editor/shell/dialogs.h"
#include "editor/shell/document_view.h"
#include "editor/shell/text.h"
#include "editor/shell/theme.h"
#include "formats/common/text.h"

namespace ovenbird::editor {
namespace {

namespace fs = std::filesystem;

constexpr const char* kTrackMenu = "Track";
constexpr int kFrameMs = 16;
constexpr std::uint32_t kRaceLaps = 5;
constexpr std::size_t kMostPlotted = 400;

/// `speed` is asked by the index of a point and its distance.
std::vector<QPointF> speed_trace(const track::TimedLine& line,
                                 const std::function<double(std::size_t, double)>& speed) {
    std::vector<QPointF> trace;
    if (line.points.size() < 2) return trace;
    const double step = norm(line.points[1] - line.points[0]);
    for (std::size_t index = 0; index < line.points.size(); index += line.points.size() / kMostPlotted + 1) {
        const double distance = static_cast<double>(index) * step;
        trace.emplace_back(distance, speed(index, distance));
    }
    return trace;
}

class TrackView final : public DocumentView {
public:
    explicit TrackView(TrackDocument& document) : document_(document), map_(new TrackMap(document)) {
        lay_out();
        add_tools();
        add_track_actions();
        add_race_actions();
        document.on_preview = [this] { show_preview(); };
        document.ask_to_trust = [this](const std::string& command) { ask_to_run(command); };
        connect(&document, &Document::changed, map_, qOverload<>(&QWidget::update));
        connect(&document, &Document::selection_changed, this, [this] {
            for (const source::TrackCar& car : document_.cars()) {
                if (document_.selection() == ElementIds{car.id}) document_.show_car(car.id);
            }
            map_->update();
        });
        // A bake may improve the line many times between two frames.
        plots_due_.setSingleShot(true);
        connect(&plots_due_, &QTimer::timeout, this, [this] { show_plots(); });
        connect(&ticker_, &QTimer::timeout, this, [this] { advance_race(); });
        show_preview();
    }

    ~TrackView() override {
        document_.on_preview = [] {};
        document_.ask_to_trust = [](const std::string&) {};
    }

    void frame(const ElementIds& ids) override { map_->frame(ids); }

    bool import_file(const fs::path& file) override {
        if (!has_suffix(file, ".csv")) return false;
        source::TrackSettings how;
        Diagnostics faults;
        bool done = document_.import_csv(file, how, faults);
        if (!done && faults.all().back().code == "race.no-width") {
            const std::optional<QString> width = ask_text(
                this, "Import Track", "The file gives no widths. How wide is the road, in metres?", "10");
            if (!width) return true;
            how.width = parse_number(width->trimmed().toStdString());
            if (how.width &&
                (*how.width < source::kTrackWidthRange.low || *how.width > source::kTrackWidthRange.high))
                how.width.reset();
            faults = {};
            done = document_.import_csv(file, how, faults);
        }
        done ? map_->frame({}) : show_error(this, "The track could not be imported.", summary(faults));
        return true;
    }

protected:
    void hideEvent(QHideEvent* event) override {
        set_running(false);
        DocumentView::hideEvent(event);
    }

private:
    void lay_out() {
        auto* plots = new QWidget;
        auto* row = new QHBoxLayout(plots);
        row->setContentsMargins({});
        row->setSpacing(1);
        row->addWidget(line_plot_, 3);
        row->addWidget(driver_plot_, 3);
        row->addWidget(speed_plot_, 5);
        auto* splitter = new QSplitter(Qt::Vertical);
        splitter->addWidget(map_);
        splitter->addWidget(plots);
        splitter->setStretchFactor(0, 1);
        splitter->setCollapsible(0, false);
        splitter->setSizes({500, 180});
        splitter->setFocusProxy(map_);
        set_content(splitter);
    }

    void add_tools() {
        auto* tools = new QActionGroup(this);
        const auto add_tool = [&](const ActionSpec& spec, TrackMap::Tool tool) {
            QAction* action = add_action("Tools", spec, [this, tool] {
                if (tool != TrackMap::Tool::select) stop_race();
                map_->set_tool(tool);
                map_->setFocus();
            });
            action->setCheckable(true);
            tool_bar().addAction(tools->addAction(action));
            return action;
        };
        select_ =
            add_tool({"Select and Move",
                      "Drag points and widths. On a surveyed road the neighbours follow, unless Alt is held.",
                      "select", "V"},
                     TrackMap::Tool::select);
        add_tool({"Draw Road", "Click to add points to the centre line.", "race-draw", "D"},
                 TrackMap::Tool::road);
        add_tool({"Draw Pit Lane", "Click to add points to the pit lane.", "race-pit", "L"},
                 TrackMap::Tool::pit_lane);
        add_tool(
            {"Pin Line", "Hold a part of the racing line where it is, or where you put it.", "race-pin", "P"},
            TrackMap::Tool::pin);
        select_->setChecked(true);
        map_->on_escape = [this] {
            if (race_) return stop_race();
            select_->isChecked() ? document_.select({}) : select_->trigger();
        };
        tool_bar().addSeparator();
    }

    void add_track_actions() {
        tool_bar().addAction(add_action(
            kTrackMenu, {"Import Track…", "Replace the road by that of a CSV file.", "open", "Ctrl+I"},
            [this] {
                const QString file = QFileDialog::getOpenFileName(
                    this, "Import Track", path_to_qt(document_.path().parent_path()), "Tracks (*.csv)");
                if (!file.isEmpty()) import_file(path_from_qt(file));
            }));
        add_action(kTrackMenu, {"Export Line…", "Write the shown car's line as CSV, JSON or SVG."},
                   [this] { export_line(); });
        tool_bar().addAction(add_action(
            kTrackMenu, {"Add Car", "Add a class of car, which gets lines of its own.", "race-car"},
            [this] { document_.add("Add Car", {.cars = {{.id = "car"}}}); }));
        cars_->setAccessibleName("Shown car");
        cars_->setToolTip("The car whose line is shown.");
        cars_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
        cars_->setFocusPolicy(Qt::NoFocus);
        connect(cars_, &QComboBox::textActivated, this,
                [this](const QString& id) { document_.show_car(id.toStdString()); });
        tool_bar().addWidget(cars_);
        lanes_ = add_action(
            "View", {"Show Overtaking Lines", "Draw the lines to the left and the right.", "race-lanes", "O"},
            [this] { map_->show_overtaking(lanes_->isChecked()); });
        lanes_->setCheckable(true);
        tool_bar().addAction(lanes_);
        tool_bar().addSeparator();
        add_separator(kTrackMenu);
    }

    void add_race_actions() {
        play_ = add_action(
            kTrackMenu, {"Race or Pause", "Race physical cars with the game's own drivers.", "play", "Space"},
            [this] { set_running(!running_); });
        follow_ = add_action(
            kTrackMenu, {"Follow Car", "Keep the white car in the middle of the view.", "race-follow", "C"},
            [this] {
                map_->frame({});
                show_race();
            });
        follow_->setCheckable(true);
        tool_bar().addActions(
            {play_,
             add_action(kTrackMenu, {"End Race", "Take the cars off the road.", "race-stop", "Shift+Space"},
                        [this] { stop_race(); }),
             follow_});
        field_ = add_number("Cars", "", " cars", "How many race. The classes take turns.", {1, 40}, 0, 8);
        skill_ = add_number("Skill", "skill ", "", "Of the white car. The others have less.", {0, 1}, 2, 1);
        pace_ = add_number("Playback speed", "", "× speed", "How fast the race is shown.", {1, 16}, 0, 1);
        for (QDoubleSpinBox* box : {field_, skill_})
            connect(box, &QDoubleSpinBox::valueChanged, this, [this] { drop_race(); });
    }

    QDoubleSpinBox* add_number(const char* name, const char* prefix, const char* suffix, const char* tooltip,
                               Interval range, int decimals, double value) {
        auto* box = new QDoubleSpinBox;
        box->setObjectName(name);
        box->setAccessibleName(name);
        box->setPrefix(prefix);
        box->setSuffix(suffix);
        box->setToolTip(tooltip);
        box->setDecimals(decimals);
        box->setRange(range.low, range.high);
        box->setSingleStep(decimals == 0 ? 1 : 0.1);
        box->setValue(value);
        box->setButtonSymbols(QAbstractSpinBox::NoButtons);
        box->setKeyboardTracking(false);
        connect(box, &QDoubleSpinBox::editingFinished, map_, [box, map = map_] {
            if (box->hasFocus()) map->setFocus();
        });
        tool_bar().addWidget(box);
        return box;
    }

    void show_preview() {
        if (race_bytes_ != document_.preview().bytes) drop_race();
        QStringList ids;
        for (const source::TrackCar& car : document_.cars()) ids << to_qt(car.id);
        if (std::exchange(listed_cars_, ids) != ids) {
            cars_->clear();
            cars_->addItems(ids);
        }
        cars_->setCurrentText(to_qt(document_.shown_car()));
        if (!plots_due_.isActive()) plots_due_.start(document_.busy() ? 4 * kFrameMs : 0);
        show_race();
    }

    void show_plots() {
        const CarPreview& car = document_.shown();
        const auto level = [](const char* name, const std::vector<QPointF>& times, double time) {
            Series series{name, Series::Look::reference};
            if (!times.empty()) series.points = {{0, time}, {times.back().x(), time}};
            return series;
        };
        const auto titled = [](const char* name, const std::vector<QPointF>& times) {
            return times.empty() ? name : QString("%1: %2 s").arg(name).arg(times.back().y(), 0, 'f', 2);
        };
        const QString waiting = document_.busy() ? "Baking…" : "Nothing is baked";
        line_plot_->show_chart({.title = titled("Line", car.line_times),
                                .x_label = "evaluations",
                                .series = {{.name = "best", .points = car.line_times},
                                           level("first guess", car.line_times, car.first_guess.time)},
                                .placeholder = waiting,
                                .dimmed = car.stale});
        driver_plot_->show_chart({.title = titled("Driver", car.driver_times),
                                  .x_label = "laps driven",
                                  .series = {{.name = "best", .colour = 1, .points = car.driver_times},
                                             level("line", car.driver_times, car.line.time)},
                                  .placeholder = waiting,
                                  .dimmed = car.stale});
        const auto own_speeds = [](const track::TimedLine& line) {
            return speed_trace(line, [&](std::size_t index, double) { return line.speeds[index]; });
        };
        Chart speeds{.title = "Speed, m/s",
                     .x_label = "metres",
                     .series = {{"first guess", Series::Look::reference, 0, own_speeds(car.first_guess)},
                                {.name = "line", .points = own_speeds(car.line)}},
                     .placeholder = waiting,
                     .dimmed = car.stale};
        if (const std::optional<race::CarClass> baked = document_.baked_car(document_.shown_car())) {
            speeds.series.insert(speeds.series.begin() + 1,
                                 {.name = "driver's target",
                                  .colour = 1,
                                  .points = speed_trace(car.line, [&](std::size_t, double at) {
                                      return baked->target_speed(at);
                                  })});
        }
        speed_plot_->show_chart(std::move(speeds));
    }

    void set_running(bool running) {
        running_ = running;
        play_->setIcon(icon(running ? "race-pause" : "play"));
        if (!running) return ticker_.stop();
        if (race_ && race_->over()) drop_race();
        if (!document_.preview().asset && document_.busy())
            Q_EMIT document_.message("The race starts when the bake has finished.");
        select_->trigger();
        since_frame_.start();
        ticker_.start(kFrameMs);
    }

    void drop_race() {
        map_->show_race(nullptr, {}, false);
        race_.reset();
        race_bytes_.reset();
    }

    void stop_race() {
        set_running(false);
        drop_race();
    }

    void show_race() {
        const std::optional<race::Asset>& asset = document_.preview().asset;
        map_->show_race(race_.get(), asset ? asset->origin() : std::array<double, 2>(), follow_->isChecked());
    }

    void start_race(const race::Asset& asset) {
        race::RacePlan plan{.cars = static_cast<std::uint32_t>(field_->value()),
                            .laps = kRaceLaps,
                            .skill = static_cast<float>(skill_->value()),
                            .classes = {}};
        for (std::uint32_t index = 0; index < asset.class_count(); ++index)
            plan.classes.insert(asset.car_class(index).id() == document_.shown_car() ? plan.classes.begin()
                                                                                     : plan.classes.end(),
                                index);
        plan.cars = std::min(plan.cars, std::max(race::RaceSimulation::grid_capacity(asset, plan), 1U));
        QStringList names;
        for (const std::uint32_t index : plan.classes) names << to_qt(asset.car_class(index).id());
        map_->name_classes(names);
        race_bytes_ = document_.preview().bytes;
        race_ = std::make_unique<race::RaceSimulation>(asset, plan);
        race_time_ = 0;
    }

    void advance_race() {
        const double seconds = std::min(static_cast<double>(since_frame_.restart()) / 1000, 0.1);
        if (!race_ && document_.preview().asset) start_race(*document_.preview().asset);
        if (!race_ && !document_.busy()) {
            Q_EMIT document_.message("There is no baked track to race on.");
            set_running(false);
        }
        if (!race_) return;
        race_time_ += seconds * pace_->value();
        while (race_->time() < race_time_ && !race_->over()) race_->step();
        if (race_->over()) set_running(false);
        show_race();
    }

    void export_line() {
        const std::shared_ptr<const Bytes> kept = document_.preview().bytes;
        const std::optional<race::Asset> asset = document_.preview().asset;
        const std::optional<race::CarClass> car = document_.baked_car(document_.shown_car());
        if (!car) return Q_EMIT document_.message("There is no finished bake to export.");
        const fs::path file = path_from_qt(QFileDialog::getSaveFileName(
            this, "Export Line", path_to_qt(document_.path().parent_path() / "line.csv"),
            "Lines (*.csv *.json *.svg)"));
        if (file.empty()) return;
        const std::string text = has_suffix(file, ".svg")    ? track::to_svg(*asset, *car, 0)
                                 : has_suffix(file, ".json") ? track::to_json(*asset, *car)
                                                             : track::to_csv(*car, 0);
        Diagnostics faults;
        if (!write_file(file, text, faults))
            show_error(this, "The line could not be exported.", summary(faults));
    }

    void ask_to_run(const std::string& command) {
        const QString details =
            QString(
                "%1\n\nIt runs in %2 with your rights, now and after every edit. Allow it only if you trust "
                "whoever made this project.")
                .arg(to_qt(printable(command)), path_to_qt(document_.path().parent_path()));
        if (ask(this, "Run this project's command?", details, {"Run", "Cancel"}) != "Run") return;
        trust_command(document_.path(), command);
        document_.request_refresh();
    }

    TrackDocument& document_;
    TrackMap* map_;
    Plot* line_plot_ = new Plot;
    Plot* driver_plot_ = new Plot;
    Plot* speed_plot_ = new Plot;
    QComboBox* cars_ = new QComboBox;
    QStringList listed_cars_;
    QAction* select_ = nullptr;
    QAction* lanes_ = nullptr;
    QAction* play_ = nullptr;
    QAction* follow_ = nullptr;
    QDoubleSpinBox* field_ = nullptr;
    QDoubleSpinBox* skill_ = nullptr;
    QDoubleSpinBox* pace_ = nullptr;
    QTimer plots_due_;
    QTimer ticker_;
    QElapsedTimer since_frame_;
    std::shared_ptr<const Bytes> race_bytes_;
    std::unique_ptr<race::RaceSimulation> race_;
    double race_time_ = 0;
    bool running_ = false;
};

}  // namespace

EditorKind track_editor() {
    return {"Race Track",
            "A road, with the lines and drivers that race on it",
            "race",
            source::kTrackSuffix,
            []() -> std::unique_ptr<Document> { return std::make_unique<TrackDocument>(); },
            [](Document& document) -> std::unique_ptr<DocumentView> {
                return std::make_unique<TrackView>(static_cast<TrackDocument&>(document));
            }};
}

}  // namespace ovenbird::editor
