// What a designer waits for in the level editor: one step of a drag among many nodes, and the preview after
// an edit. It uses the real window, on Qt's offscreen platform, so the graphics card's share is not counted.
#include <fmt/core.h>

#include <QApplication>
#include <QSettings>
#include <QTemporaryDir>
#include <QTest>
#include <ctime>

#include "editor/kinds.h"
#include "editor/nav/level_view.h"
#include "editor/shell/application.h"
#include "editor/shell/main_window.h"
#include "editor/shell/text.h"

namespace ovenbird::editor {
namespace {

namespace fs = std::filesystem;

double thread_ms() {
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return 1e3 * static_cast<double>(now.tv_sec) + 1e-6 * static_cast<double>(now.tv_nsec);
}

double process_ms() {
    return 1e3 * static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
}

double wall_ms() {
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now().time_since_epoch())
        .count();
}

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
}

class OpenLevel {
public:
    OpenLevel(const fs::path& folder, const source::Level& level) : window_({editor_kinds(), {}, folder}) {
        Diagnostics diagnostics;
        const fs::path file = folder / "bench.level.json";
        if (!write_file(file, source::write_level(level), diagnostics) || !window_.open(file, diagnostics)) {
            throw std::runtime_error(to_string(diagnostics.all().front()));
        }
        window_.show();
        settle();
        if (!view().document().bake()->opened)
            throw std::runtime_error(to_string(view().document().problems().all().back()));
    }

    LevelView& view() const { return static_cast<LevelView&>(window_.current_tab()->view()); }

    void settle() const {
        while (window_.busy()) QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
        QCoreApplication::processEvents();
    }

    /// The UI thread's time for the event, the panels that follow it, and the layers of the next frame.
    double mouse(QTest::MouseAction action, Vec3 at) const {
        const Viewport& viewport = view().viewport();
        const QPoint point = viewport.mapTo(&window_, viewport.camera().project(at).value().toPoint());
        const double start = thread_ms();
        QTest::mouseEvent(action, window_.windowHandle(),
                          action == QTest::MouseMove ? Qt::NoButton : Qt::LeftButton, {}, point);
        QCoreApplication::processEvents();
        view().layers();
        return thread_ms() - start;
    }

private:
    MainWindow window_;
};

/// A square field of nodes 3 m apart, each joined to the next.
void measure_dragging(const fs::path& folder, int count) {
    const int side = static_cast<int>(std::ceil(std::sqrt(count)));
    Diagnostics diagnostics;
    write_file(folder / "floor.obj",
               fmt::format("v -9 0 -9\nv -9 0 {0}\nv {0} 0 {0}\nv {0} 0 -9\nf 1 2 3 4\n", 3 * side + 9),
               diagnostics);
    source::Level level{.meshes = {{"floor", "floor.obj"}}};
    for (int i = 0; i < count; ++i) {
        const int row = i / side;
        level.nodes.push_back({fmt::format("node-{}", i), "cover",
                               Vec3{static_cast<float>(i % side), 0, static_cast<float>(row)} * 3});
        if (i % side > 0)
            level.joins.push_back(
                {fmt::format("join-{}", i), fmt::format("node-{}", i - 1), level.nodes.back().id});
    }
    const OpenLevel open(folder, level);
    const source::Node& node = level.nodes[static_cast<std::size_t>(side / 2 * side + side / 2)];
    open.view().viewport().frame(Box{node.position - Vec3{15, 0, 15}, node.position + Vec3{15, 0, 15}});
    open.view().layers();

    constexpr int kSteps = 200;
    const auto along = [&](int step) {
        return node.position + Vec3{0.05F, 0, 0.02F} * static_cast<float>(step);
    };
    std::vector<double> hovers;
    for (int step = kSteps; step >= 0; --step) hovers.push_back(open.mouse(QTest::MouseMove, along(step)));
    const std::size_t visited = open.view().figures().figures_visited();
    open.mouse(QTest::MousePress, node.position);
    std::vector<double> drags;
    for (int step = 1; step <= kSteps; ++step) drags.push_back(open.mouse(QTest::MouseMove, along(step)));
    const std::size_t per_step = (open.view().figures().figures_visited() - visited) / kSteps;
    double drop = open.mouse(QTest::MouseRelease, along(kSteps));
    const double start = thread_ms();
    open.settle();
    drop += thread_ms() - start;
    if (length(open.view().document().store().find_node(node.id)->position - along(kSteps)) > 0.2F) {
        throw std::runtime_error("the node did not follow the drag");
    }
    fmt::print("{:>8}{:>10.2f}{:>12.2f}{:>14.2f}{:>10.1f}{:>18}\n", count, median(hovers), median(drags),
               std::ranges::max(drags), drop, per_step);
}

void measure_preview(const fs::path& folder, const fs::path& town) {
    const auto mud_at = [](int step) {
        const float x = -60 + 3 * static_cast<float>(step);
        const float z = -20 + static_cast<float>(step);
        return source::Area{
            .id = "mud", .cost = 3, .shape = {{{x, z}, {x + 8, z}, {x + 8, z + 8}, {x, z + 8}}, -50, 50}};
    };
    const source::Level level{
        .meshes = {{.id = "town", .file = path_to_qt(full_path(town)).toStdString(), .empties = false}},
        .areas = {mud_at(0)}};
    const auto time = [](int runs, const std::function<void(int)>& prepare,
                         const std::function<void(int)>& work) {
        std::vector<double> walls;
        std::vector<double> cpus;
        for (int run = 1; run <= runs; ++run) {
            prepare(run);
            const std::pair start(wall_ms(), process_ms());
            work(run);
            walls.push_back(wall_ms() - start.first);
            cpus.push_back(process_ms() - start.second);
        }
        return std::pair(median(walls), median(cpus));
    };
    FileProvider files;
    Progress progress;
    Diagnostics diagnostics;
    std::optional<nav::LevelBaker> baker;
    const auto full = time(
        3, [&](int) { baker.emplace().load_meshes(level, folder / "town", files, diagnostics); },
        [&](int) { baker->bake(level, folder / "town", files, progress); });
    baker.reset();
    const OpenLevel open(folder, level);
    open.view().window()->setUpdatesEnabled(false);
    std::vector<double> bakes;
    const auto edit = time(
        41, [](int) {},
        [&](int step) {
            open.view().document().drag(mud_at(step));
            open.settle();
            open.view().layers();
            bakes.push_back(1e3 * open.view().document().bake()->time.count());
        });
    fmt::print(
        "\nThe uncropped town, in ms. From moving an area to a frame ready to draw: under 1/20 is wanted.\n");
    fmt::print("{:<8}{:>12}{:>16}{:>10}\n", "", "full bake", "move an area", "share");
    fmt::print("{:<8}{:>12.0f}{:>16.1f}{:>10}\n", "wall", full.first, edit.first,
               fmt::format("1/{:.1f}", full.first / edit.first));
    fmt::print("{:<8}{:>12.0f}{:>16.1f}{:>10}\n", "CPU", full.second, edit.second,
               fmt::format("1/{:.1f}", full.second / edit.second));
    fmt::print("Of that wall time, the baker takes {:.1f} ms.\n", median(bakes));
}

}  // namespace
}  // namespace ovenbird::editor

int main(int argc, char** argv) {
    using namespace ovenbird::editor;
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qInstallMessageHandler([](QtMsgType type, const QMessageLogContext&, const QString& text) {
        // The offscreen platform warns of each window feature that it lacks.
        if (type != QtWarningMsg) fmt::print(stderr, "{}\n", text.toStdString());
    });
    prepare_application();
    const QApplication application(argc, argv);
    const QTemporaryDir folder;
    QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, folder.path());
    start_application();
    try {
        fmt::print("Dragging one node, in ms of the UI thread. A frame at 60 Hz is 16.7 ms.\n");
        fmt::print("{:>8}{:>10}{:>12}{:>14}{:>10}{:>18}\n", "nodes", "hover", "drag step", "slowest step",
                   "drop", "figures per step");
        for (const int count : {500, 5000, 20000}) measure_dragging(path_from_qt(folder.path()), count);
        const QString corpus = qEnvironmentVariable("OVENBIRD_CORPUS");
        if (corpus.isEmpty()) fmt::print("The town is skipped, since OVENBIRD_CORPUS is not set.\n");
        if (!corpus.isEmpty())
            measure_preview(path_from_qt(folder.path()), path_from_qt(corpus) / "levels/town_model.gltf");
    } catch (const std::runtime_error& error) {
        fmt::print(stderr, "{}\n", error.what());
        return 1;
    }
    return 0;
}
