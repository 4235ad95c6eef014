#include "editor/shell/main_window.h"

#include <QCloseEvent>
#include <QDir>
#include <QDockWidget>
#include <QLabel>
#include <QMenu>
#include <QMimeData>
#include <QProgressBar>
#include <QSettings>
#include <QStackedWidget>
#include <QStatusBar>
#include <QTabBar>
#include <QTabWidget>
#include <QToolButton>

#include "editor/shell/inspector.h"
#include "editor/shell/panels.h"
#include "editor/shell/start_pages.h"
#include "editor/shell/text.h"
#include "editor/shell/theme.h"

namespace ovenbird::editor {
namespace fs = std::filesystem;
namespace {

/// Shows the stack's first widget, or else a new page in place of the last one.
void show_page(QStackedWidget& stack, QWidget* page) {
    if (QWidget* old = stack.widget(1)) {
        stack.removeWidget(old);
        old->deleteLater();
    }
    stack.setCurrentIndex(page == nullptr ? 0 : stack.addWidget(page));
}

/// "keep.level.json" gives "Keep".
QString title_of(const fs::path& source) {
    QString title = path_to_qt(source.filename()).section('.', 0, 0).replace('_', ' ').replace('-', ' ');
    return title.replace(0, 1, title.left(1).toUpper());
}

}  // namespace

MainWindow::MainWindow(const EditorSetup& setup)
    : setup_(setup), workspace_(setup.kinds, setup.autosave_folder) {
    setWindowIcon(icon("ovenbird"));
    setAcceptDrops(true);
    tabs_ = new QTabWidget;
    tabs_->setDocumentMode(true);
    tabs_->setMovable(true);
    tabs_->tabBar()->setDrawBase(false);
    centre_ = new QStackedWidget;
    centre_->addWidget(tabs_);
    workbench_ = new QMainWindow(nullptr, Qt::Widget);
    workbench_->setCentralWidget(centre_);
    pages_ = new QStackedWidget;
    pages_->addWidget(workbench_);
    setCentralWidget(pages_);
    make_docks();
    make_status_bar();
    make_menus();

    connect(tabs_, &QTabWidget::currentChanged, this, &MainWindow::current_tab_changed);
    connect(&workspace_, &Workspace::file_states_changed, this, &MainWindow::show_file_states);
    connect(&workspace_, &Workspace::project_changed, this, &MainWindow::show_start_pages);
    connect(&workspace_, &Workspace::message, this, &MainWindow::show_message);
    bake_.on_progress = [this] { show_progress(); };

    resize(1440, 900);
    default_layout_ = workbench_->saveState();
    const QSettings settings;
    restoreGeometry(settings.value("window/geometry").toByteArray());
    workbench_->restoreState(settings.value("window/docks").toByteArray());
    current_tab_changed();
}

MainWindow::~MainWindow() {
    // The views go before their documents. Unsaved edits stay in the autosave folder, to be recovered.
    workspace_.disconnect(this);
    tabs_->disconnect(this);
    tab_scope_.reset();
    inspector_->set_document(nullptr, nullptr);
    delete pages_;
}

void MainWindow::make_docks() {
    const auto dock = [this](const char* title, QWidget* content, Qt::DockWidgetArea area) {
        auto* result = new QDockWidget(title);
        result->setObjectName(title);
        result->setWidget(content);
        workbench_->addDockWidget(area, result);
        return result;
    };
    workbench_->setCorner(Qt::BottomLeftCorner, Qt::LeftDockWidgetArea);
    workbench_->setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
    QDockWidget* files = dock("Project", files_ = new FilesPanel(workspace_), Qt::LeftDockWidgetArea);
    QDockWidget* outline = dock("Outline", outline_ = new OutlinePanel, Qt::LeftDockWidgetArea);
    QDockWidget* inspector = dock("Inspector", inspector_ = new Inspector, Qt::RightDockWidgetArea);
    problems_dock_ = dock("Problems", problems_ = new ProblemsPanel, Qt::BottomDockWidgetArea);
    workbench_->resizeDocks({outline, inspector}, {240, 300}, Qt::Horizontal);
    workbench_->resizeDocks({files, outline, problems_dock_}, {220, 620, 130}, Qt::Vertical);

    problems_->on_chosen = [this](const Diagnostic& problem) { go_to(problem); };
    outline_->on_activated = [this] { current_tab()->view().frame(current_tab()->document().selection()); };
    outline_->tree().setContextMenuPolicy(Qt::CustomContextMenu);
    connect(&outline_->tree(), &QWidget::customContextMenuRequested, this,
            [this] { edit_menu_->popup(QCursor::pos()); });
    files_->setContextMenuPolicy(Qt::CustomContextMenu);
    connect(files_, &QWidget::customContextMenuRequested, this, &MainWindow::show_files_menu);
    connect(files_, &QTreeWidget::itemActivated, this, [this] {
        if (workspace_.kind_of(files_->current_file()) != nullptr) open_or_report(files_->current_file());
    });
}

void MainWindow::make_status_bar() {
    stage_ = new QLabel;
    stage_->setObjectName("faint");
    progress_ = new QProgressBar;
    progress_->setTextVisible(false);
    progress_->setFixedWidth(120);
    statusBar()->setSizeGripEnabled(false);
    statusBar()->addPermanentWidget(stage_);
    statusBar()->addPermanentWidget(progress_);
    statusBar()->setContentsMargins(4, 0, 8, 0);
}

DocumentTab* MainWindow::current_tab() const {
    return static_cast<DocumentTab*>(tabs_->currentWidget());
}

std::vector<DocumentTab*> MainWindow::tabs() const {
    std::vector<DocumentTab*> all;
    for (int i = 0; i < tabs_->count(); ++i) all.push_back(static_cast<DocumentTab*>(tabs_->widget(i)));
    return all;
}

bool MainWindow::busy() const {
    return bake_.busy() ||
           std::ranges::any_of(tabs(), [](const DocumentTab* tab) { return tab->document().busy(); });
}

void MainWindow::show_tab(SourceFile& file) {
    for (DocumentTab* tab : tabs()) {
        if (&tab->file() == &file) return tabs_->setCurrentWidget(tab);
    }
    auto* tab = new DocumentTab(file);
    undo_group_.addStack(&file.document().undo_stack());
    connect(&file.document(), &Document::message, tab, [this](const QString& text) { show_message(text); });
    const auto follow = [this](const QString& other, const QString& element) {
        go_to({.file = path_from_qt(other), .element = element.toStdString()});
    };
    connect(&file.document(), &Document::open_requested, tab, follow, Qt::QueuedConnection);
    const int index = tabs_->addTab(tab, icon(file.kind().icon), {});
    auto* close = new QToolButton;
    close->setIcon(icon("close"));
    close->setIconSize({12, 12});
    close->setToolTip("Close");
    connect(
        close, &QToolButton::clicked, tab,
        [this, tab] {
            if (may_close(*tab)) remove_tab(*tab);
        },
        Qt::QueuedConnection);
    tabs_->tabBar()->setTabButton(index, QTabBar::RightSide, close);
    tabs_->setCurrentIndex(index);
}

void MainWindow::remove_tab(DocumentTab& tab) {
    SourceFile& file = tab.file();
    tabs_->removeTab(tabs_->indexOf(&tab));
    delete &tab;
    workspace_.close(file);
}

void MainWindow::current_tab_changed() {
    tab_scope_.reset();
    tab_scope_ = std::make_unique<QObject>();
    DocumentTab* tab = current_tab();
    Document* document = tab == nullptr ? nullptr : &tab->document();
    inspector_->set_document(document, tab == nullptr ? nullptr : &tab->view());
    outline_->set_document(document);
    undo_group_.setActiveStack(tab == nullptr ? nullptr : &document->undo_stack());
    if (tab != nullptr) {
        connect(document, &Document::problems_changed, tab_scope_.get(), [this] { show_problems(); });
        connect(document, &Document::progress_changed, tab_scope_.get(), [this] { show_progress(); });
        connect(document, &Document::selection_changed, tab_scope_.get(), [this] { enable_actions(); });
        install_view_actions();
    }
    show_start_pages();
    show_problems();
    show_progress();
    if (tab != nullptr) tab->setFocus();
}

void MainWindow::show_file_states() {
    for (DocumentTab* tab : tabs()) {
        const int index = tabs_->indexOf(tab);
        const fs::path& path = tab->file().path();
        tabs_->setTabText(index,
                          menu_text(path_to_qt(path.filename())) + (tab->file().modified() ? " •" : ""));
        tabs_->setTabToolTip(index, plain_tooltip(path_to_qt(path)));
        tab->show_disk_state();
    }
    QStringList parts;
    if (current_tab() != nullptr) parts << path_to_qt(current_tab()->file().path().filename()) + "[*]";
    if (!workspace_.project_file().empty()) parts << workspace_.project_name();
    setWindowTitle((parts << "Ovenbird").join(" – "));
    setWindowModified(current_tab() != nullptr && current_tab()->file().modified());
}

void MainWindow::show_start_pages() {
    show_file_states();
    enable_actions();
    const bool has_project = !workspace_.project_file().empty();
    const auto source_cards = [this](const std::vector<fs::path>& sources,
                                     void (MainWindow::*click)(const fs::path&)) {
        std::vector<Card> cards;
        for (const fs::path& source : sources) {
            if (const EditorKind* kind = workspace_.kind_of(source)) {
                cards.push_back(
                    {kind->icon, title_of(source), kind->noun, [=, this] { (this->*click)(source); }});
            }
        }
        return cards;
    };
    if (tabs_->count() > 0) {
        show_page(*centre_, nullptr);
        show_page(*pages_, nullptr);
    } else if (has_project) {
        std::vector<Card> create;
        for (const EditorKind& kind : workspace_.kinds()) {
            create.push_back({kind.icon, QString("New ") + kind.noun, kind.description,
                              [this, &kind] { new_source(kind); }});
        }
        show_page(
            *centre_,
            make_start_page(workspace_.project_name(), path_to_qt(workspace_.project_file().parent_path()),
                            {{"Add to the project", create},
                             {"Open", source_cards(workspace_.sources(), &MainWindow::open_or_report)}}));
        show_page(*pages_, nullptr);
    } else {
        std::vector<Card> recents;
        for (const QString& entry : recent().mid(0, 4)) {
            const fs::path path = path_from_qt(entry);
            const EditorKind* kind = workspace_.kind_of(path);
            recents.push_back({kind != nullptr ? kind->icon : "folder",
                               path_to_qt((kind != nullptr ? path : path.parent_path()).filename()),
                               QDir::toNativeSeparators(path_to_qt(path.parent_path())),
                               [=, this] { open_or_report(path); }});
        }
        const std::vector<Card> start{
            {"new", "New Project", "An empty folder for your game's AI", [this] { new_project({}); }},
            {"open", "Open", "A project, or a single source file", [this] { choose_and_open(); }}};
        show_page(*pages_,
                  make_start_page("Ovenbird", "Think offline, look up in the game.",
                                  {{"Start", start},
                                   {"Recent", recents},
                                   {"Try a copy of a sample", source_cards(sources_of(setup_.sample_project),
                                                                           &MainWindow::new_project)}}));
    }
}

void MainWindow::show_problems() {
    const Diagnostics none;
    const Diagnostics& problems = current_tab() == nullptr ? none : current_tab()->document().problems();
    problems_->show_problems(problems);
    problems_dock_->setWindowTitle(
        problems.all().empty() ? "Problems" : QString("Problems (%1)").arg(problems.all().size()));
}

void MainWindow::show_progress() {
    const BackgroundWork& work =
        bake_.busy() || current_tab() == nullptr ? bake_ : current_tab()->document().work();
    // A job names its stage only once it has run for a while, so quick ones do not flicker.
    const bool visible = work.busy() && !work.stage().isEmpty();
    stage_->setText(visible ? work.stage() : "");
    progress_->setVisible(visible);
    progress_->setValue(qRound(work.share_done() * 100));
}

void MainWindow::show_message(const QString& text) {
    constexpr int kShownMs = 10000;
    statusBar()->showMessage(text.simplified(), kShownMs);
}

void MainWindow::go_to(const Diagnostic& problem) {
    if (workspace_.kind_of(problem.file) != nullptr) {
        // The view that reported it knows best how to show it, as long as it has the element.
        const bool is_here = current_tab() != nullptr && current_tab()->document().contains(problem.element);
        if (!is_here || problem.code.empty()) open_or_report(problem.file);
    }
    if (DocumentTab* tab = current_tab()) tab->view().show_problem(tab->document(), problem);
}

void MainWindow::closeEvent(QCloseEvent* event) {
    const QByteArray docks = workbench_->saveState();
    event->setAccepted(close_project());
    if (!event->isAccepted()) return;
    QSettings settings;
    settings.setValue("window/geometry", saveGeometry());
    settings.setValue("window/docks", docks);
}

void MainWindow::changeEvent(QEvent* event) {
    if (event->type() == QEvent::ActivationChange && isActiveWindow()) workspace_.check_disk();
    QMainWindow::changeEvent(event);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (event->mimeData()->hasUrls()) event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
    for (const QUrl& url : event->mimeData()->urls()) {
        if (!url.isLocalFile()) continue;
        const fs::path file = path_from_qt(url.toLocalFile());
        const bool opens = workspace_.kind_of(file) != nullptr || source::as_project_file(file);
        if (opens || current_tab() == nullptr || !current_tab()->view().import_file(file))
            open_or_report(file);
    }
    event->acceptProposedAction();
}

}  // namespace ovenbird::editor
