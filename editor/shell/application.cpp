#include "editor/shell/application.h"

#include <fmt/core.h>

#include <QApplication>
#include <QBuffer>
#include <QCommandLineParser>
#include <QOpenGLWidget>
#include <QSettings>
#include <QStandardPaths>
#include <QTemporaryDir>
#include <clocale>

#include "editor/shell/main_window.h"
#include "editor/shell/opengl.h"
#include "editor/shell/text.h"
#include "editor/shell/theme.h"

namespace ovenbird::editor {
namespace fs = std::filesystem;
namespace {

/// Beside an installed program, or else in the source tree.
fs::path find_sample_project() {
    const fs::path installed = path_from_qt(QApplication::applicationDirPath()) / "../share/ovenbird/samples";
    for (const fs::path& folder : {installed, path_from_qt(OVENBIRD_SAMPLES)}) {
        std::error_code ignored;
        if (fs::exists(folder / source::kProjectFileName, ignored))
            return full_path(folder / source::kProjectFileName);
    }
    return {};
}

int report(const Diagnostics& diagnostics) {
    for (const Diagnostic& diagnostic : diagnostics.all()) fmt::print(stderr, "{}\n", to_string(diagnostic));
    return diagnostics.has_errors() ? 1 : 0;
}

int usage_error(const QString& cause) {
    fmt::print(stderr, "ovenbird-editor: {}\nRun it with --help for more.\n", cause.toStdString());
    return 2;
}

/// Until it has been idle for a moment, since one preview may start another.
void wait_for_preview(const MainWindow& window) {
    QEventLoop loop;
    QTimer poll;
    int idle_polls = 0;
    QObject::connect(&poll, &QTimer::timeout, [&] {
        idle_polls = window.busy() ? 0 : idle_polls + 1;
        if (idle_polls == 5) loop.quit();
    });
    poll.start(40);
    loop.exec();
}

void select_element(const MainWindow& window, const QString& id, Diagnostics& diagnostics) {
    wait_for_preview(window);
    const DocumentTab* tab = window.current_tab();
    if (tab != nullptr && tab->document().contains(id.toStdString()))
        return tab->document().select({id.toStdString()});
    diagnostics.error("editor.unknown-element",
                      fmt::format("there is no element \"{}\" to select", id.toStdString()));
}

void save_screenshot(MainWindow& window, const fs::path& file, Diagnostics& diagnostics) {
    wait_for_preview(window);
    QBuffer png;
    window.grab().save(&png, "PNG");
    write_file(file, std::as_bytes(std::span(png.data())), diagnostics);
}

bool has_display() {
#if defined(Q_OS_UNIX) && !defined(Q_OS_MACOS)
    return !qEnvironmentVariableIsEmpty("DISPLAY") || !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") ||
           !qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM");
#else
    return true;
#endif
}

}  // namespace

void prepare_application() {
    QCoreApplication::setOrganizationName("Ovenbird");
    QCoreApplication::setApplicationName("ovenbird-editor");
    QCoreApplication::setApplicationVersion(OVENBIRD_VERSION);
    QSettings::setDefaultFormat(QSettings::IniFormat);
}

void start_application() {
    // Qt adopts the user's locale, in which C's functions may read "1.5" as 1.
    std::setlocale(LC_NUMERIC, "C");
    apply_theme(QSettings().value("theme") != "light");
}

int run_editor(int argc, char** argv, std::span<const EditorKind> kinds) {
    prepare_application();
    // Qt aborts without a display, and --help should work there too.
    const bool windowed = has_display();
    const std::unique_ptr<QCoreApplication> application(windowed ? new QApplication(argc, argv)
                                                                 : new QCoreApplication(argc, argv));
    QCommandLineParser parser;
    const fs::path samples = find_sample_project();
    parser.setApplicationDescription(
        "Edits the sources of an Ovenbird project." +
        (samples.empty() ? QString() : "\nThe sample project is " + path_to_qt(samples)));
    parser.addPositionalArgument("input", "A project, its folder, or a source.", "[PROJECT or SOURCE]");
    const QCommandLineOption help = parser.addHelpOption();
    const QCommandLineOption version = parser.addVersionOption();
    const QCommandLineOption screenshot("screenshot", "Wait for the preview, save the window and exit.",
                                        "F.png");
    const QCommandLineOption look("theme", "Use this theme for this run.", "dark|light");
    const QCommandLineOption select("select", "Select this element once the preview is ready.", "ID");
    parser.addOptions({screenshot, look, select});
    if (!parser.parse(QCoreApplication::arguments())) return usage_error(parser.errorText());
    if (parser.isSet(help)) parser.showHelp();
    if (parser.isSet(version)) parser.showVersion();
    if (parser.positionalArguments().size() > 1) return usage_error("give one project or source at most");
    if (parser.isSet(look) && parser.value(look) != "dark" && parser.value(look) != "light") {
        return usage_error("--theme is dark or light");
    }
    if (!windowed) {
        fmt::print(stderr, "ovenbird-editor: there is no display. On a server, run it under xvfb-run.\n");
        return 1;
    }

    // A screenshot shows the default layout, and leaves the designer's settings alone.
    std::optional<QTemporaryDir> scratch;
    if (parser.isSet(screenshot))
        QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, scratch.emplace().path());
    if (parser.isSet(screenshot)) prefer_picture_to_speed();
    start_application();
    if (parser.isSet(look)) apply_theme(parser.value(look) == "dark");
    MainWindow window({kinds, samples,
                       path_from_qt(QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation))});
    Diagnostics diagnostics;
    for (const QString& input : parser.positionalArguments()) window.open(path_from_qt(input), diagnostics);
    // Otherwise Qt closes the window and opens it again when the first 3D view appears.
    if (has_opengl()) (new QOpenGLWidget(&window))->hide();
    window.show();
    if (parser.isSet(select) && !diagnostics.has_errors())
        select_element(window, parser.value(select), diagnostics);
    if (!window.isVisible()) return 0;
    if (parser.isSet(screenshot)) {
        if (!diagnostics.has_errors())
            save_screenshot(window, path_from_qt(parser.value(screenshot)), diagnostics);
        return report(diagnostics);
    }
    if (report(diagnostics) != 0)
        show_error(&window, "Cannot open " + parser.positionalArguments().value(0), summary(diagnostics));
    window.offer_recovery();
    return QApplication::exec();
}

}  // namespace ovenbird::editor
