// How fluid the quest editor is at 2,000 nodes: the real window, with real input events. Each figure is the
// CPU time of the UI thread from the event to the finished repaint. A picture's name as argument saves the
// window.
#include <fmt/format.h>

#include <QApplication>
#include <QSettings>
#include <QTemporaryDir>
#include <QTest>
#include <ctime>

#include "editor/quest/quest_editor.h"
#include "editor/quest/quest_view.h"
#include "editor/shell/application.h"
#include "editor/shell/main_window.h"
#include "editor/shell/text.h"

namespace ovenbird::editor::quests {
namespace {

/// 200 quests in regions of ten. Each has eight steps that branch and join, an item and a goal.
QuestFile make_campaign() {
    QuestFile file;
    for (int number = 0; number < 200; ++number) {
        const Id quest = fmt::format("q{}", number);
        const auto step_id = [&](int step) { return fmt::format("{}-{}", quest, step); };
        file.quests.push_back({.id = quest, .title = fmt::format("The errand of villager {}", number)});
        file.items.push_back({.id = quest + "-token", .title = fmt::format("Token {}", number)});
        constexpr std::array kEarlier{-1, 0, 0, 1, 2, 3, 4, 5};
        for (int index = 0; index < 8; ++index) {
            source::QuestStep& step = file.steps.emplace_back(
                source::QuestStep{step_id(index), fmt::format("Task {} of errand {}", index, number),
                                  "Someone in the village needs a hand.", quest});
            if (index > 0)
                step.when.push_back(
                    make_test(Test::after, step_id(kEarlier[static_cast<std::size_t>(index)])));
        }
        source::QuestStep* steps = &file.steps.back() - 7;
        steps[7].when.push_back(make_test(Test::after, step_id(6)));
        steps[2].gives = steps[6].takes = {{quest + "-token"}};
        const int opener = number % 10 == 0 ? number - 10 : number - number % 10;
        if (opener >= 0) steps[0].when.push_back(make_test(Test::after, fmt::format("q{}-7", opener)));
        file.goals.push_back({.id = quest + "-done",
                              .title = "Thanks",
                              .of = quest,
                              .when = {make_test(Test::after, step_id(7))}});
    }
    file.goals.back().of.clear();
    return file;
}

double thread_milliseconds() {
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return static_cast<double>(now.tv_sec) * 1e3 + static_cast<double>(now.tv_nsec) / 1e6;
}

void measure(const std::string& name, int rounds, const std::function<void(int)>& act) {
    std::vector<double> times;
    for (int round = 0; round < rounds; ++round) {
        const double start = thread_milliseconds();
        act(round);
        for (int pass = 0; pass < 3; ++pass) QCoreApplication::processEvents();
        times.push_back(thread_milliseconds() - start);
    }
    std::ranges::sort(times);
    fmt::print("{:<44}{:>9.1f}{:>9.1f}\n", name, times[times.size() / 2], times.back());
}

void measure_frames(graph::Canvas& canvas, QWindow* window) {
    const auto in_window = [&](QPointF point) { return canvas.mapTo(canvas.window(), point.toPoint()); };
    const auto measure_drag = [&](const std::string& name, Qt::MouseButton button, QPointF from,
                                  QPoint stride) {
        const QPoint start = in_window(from);
        QTest::mousePress(window, button, {}, start);
        QCoreApplication::processEvents();
        measure(name, 30, [&](int round) { QTest::mouseMove(window, start + stride * (round + 1)); });
        QTest::keyClick(window, Qt::Key_Escape);
        QTest::mouseRelease(window, button, {}, start);
    };
    const QPointF middle = QRectF(canvas.rect()).center();
    const QPointF step = canvas.shown().node(canvas.shown().find_node("q105-3")).box.center();
    canvas.frame();
    for (const double zoom : {canvas.zoom(), 0.15, 0.31, 0.56, 1.0}) {
        canvas.look_at(zoom < 0.15 ? canvas.shown().bounds().center() : step, zoom);
        measure_drag(fmt::format("pan at {:.0f}%, {} nodes in sight", zoom * 100,
                                 canvas.shown().nodes_in(canvas.visible()).size()),
                     Qt::MiddleButton, middle, {7, 4});
    }
    measure("zoom, from 100% to 4%", 30, [&](int) { canvas.zoom_by(0.9); });
    canvas.look_at(step, 0.56);
    measure_drag("drag a step", Qt::LeftButton, middle, {7, 4});
    canvas.frame();
    measure_drag("box select across the campaign", Qt::LeftButton, {4, 4},
                 {canvas.width() / 31, canvas.height() / 31});
    QTest::keyClick(window, Qt::Key_A, Qt::ControlModifier);
    canvas.look_at(step, 0.56);
    measure_drag("drag everything", Qt::LeftButton, middle, {7, 4});
}

int run(const QString& picture) {
    const QTemporaryDir folder;
    QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, folder.path());
    start_application();
    const std::filesystem::path file = path_from_qt(folder.filePath("large.quest.json"));
    MainWindow window({{&kQuestEditor, 1}, {}, path_from_qt(folder.path())});
    window.resize(1920, 1080);
    window.show();
    window.activateWindow();
    Diagnostics diagnostics;
    if (!write_file(file, source::write_quest_file(make_campaign()), diagnostics)) return 1;
    fmt::print("{:<44}{:>9}{:>9}\n", "milliseconds", "median", "worst");
    measure("open, with automatic layout", 1, [&](int) { window.open(file, diagnostics); });
    if (window.current_tab() == nullptr) return 1;
    auto& document = static_cast<QuestDocument&>(window.current_tab()->document());
    auto& view = static_cast<QuestView&>(window.current_tab()->view());
    graph::Canvas& canvas = view.canvas();
    canvas.setFocus();
    const auto settle = [&] { return QTest::qWaitFor([&] { return !window.busy(); }, 300'000); };
    if (!settle()) return 1;

    measure_frames(canvas, window.windowHandle());
    measure("select a step", 9, [&](int round) { document.select({fmt::format("q105-{}", round % 8)}); });
    measure("select everything", 1, [&](int) { document.select(document.all_elements()); });
    document.select({"q105-3"});
    measure("drop a step", 9, [&](int) { document.move({"q105-3"}, {0, 8}); });
    measure("rename a step", 9, [&](int round) { document.rename("q105-3", fmt::format("Name {}", round)); });
    measure("undo", 9, [&](int) { document.undo_stack().undo(); });
    canvas.begin_search();
    measure("search, for each letter", 9,
            [&](int round) { QTest::keyClick(QApplication::focusWidget(), "errand 17"[round]); });
    QTest::keyClick(window.windowHandle(), Qt::Key_Escape);
    measure("arrange everything", 1, [&](int) { document.arrange({}); });
    if (!settle()) return 1;
    // These two run in the background, so they count the CPU time of all threads.
    const auto earlier = document.proof();
    const std::clock_t edited = std::clock();
    const auto report = [&](const char* name) {
        fmt::print("{:<44}{:>9.1f}\n", name,
                   1e3 * static_cast<double>(std::clock() - edited) / CLOCKS_PER_SEC);
    };
    document.link("q0-1", "q0-2");
    if (!QTest::qWaitFor([&] { return document.proof() && document.proof() != earlier; }, 60'000)) return 1;
    report("from an edit to the verdict");
    if (!settle()) return 1;
    report("from an edit to the whole review");
    QTest::keyClick(window.windowHandle(), Qt::Key_F5);
    measure("a move of the token game", 9,
            [&](int) { canvas.wishes.press(view.game()->element_of(view.game()->enabled().front()).id); });
    fmt::print("{} nodes and frames, {} edges, on a canvas of {} × {}. {}.\n", canvas.shown().node_count(),
               canvas.shown().edge_count(), canvas.width(), canvas.height(),
               view.verdict().headline.toStdString());
    return picture.isEmpty() || window.grab().save(picture) ? 0 : 1;
}

}  // namespace
}  // namespace ovenbird::editor::quests

int main(int argc, char** argv) {
    // Widgets are painted on the CPU either way, so no display is needed.
    qputenv("QT_QPA_PLATFORM", "offscreen");
    ovenbird::editor::prepare_application();
    const QApplication application(argc, argv);
    return ovenbird::editor::quests::run(QApplication::arguments().value(1));
}
