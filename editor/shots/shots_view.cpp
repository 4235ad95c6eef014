// The tab of a shots document: the table above, and below it the present page's panel and the training
// curves.
#include <QEvent>
#include <QSplitter>
#include <QStackedWidget>
#include <QTabBar>

#include "editor/plot/plot.h"
#include "editor/shell/document_view.h"
#include "editor/shell/theme.h"
#include "editor/shots/aim_panel.h"
#include "editor/shots/match_panel.h"
#include "editor/shots/shots_editor.h"
#include "formats/common/text.h"
#include "formats/source/document.h"

namespace ovenbird::editor {
namespace {

enum Page : std::uint8_t { kAim, kPotRate, kError, kMatch };

QString report_of(const ShotsPreview& player) {
    const baked::shots::Report& report = player.contents.report;
    const auto row = [](const QString& name, baked::shots::Score score) {
        return QString("<tr><td>%1</td><td>%2%</td><td>%3 cm</td></tr>")
            .arg(name)
            .arg(100 * score.pot_rate, 0, 'f', 1)
            .arg(100 * score.median_error, 0, 'f', 2);
    };
    const QLocale grouped(QLocale::English);
    return QString(
               "<table width='100%' cellpadding='3'><tr style='color:%1'><td></td><td>Pots</td>"
               "<td>Median finish error</td></tr>")
               .arg(theme().faint_text.name()) +
           row("First proposal", report.raw) + row("Refined", report.refined) +
           QString(
               "</table><p>Tested on %1 unseen requests. The %2 training shots cover %3% of the table's "
               "pots.</p>")
               .arg(grouped.toString(report.test_shots), grouped.toString(report.training_shots))
               .arg(100 * report.coverage, 0, 'f', 0) +
           (player.complete ? ""
                            : "<p>This was a short training. Train Fully gives the figures of a bake.</p>");
}

class ShotsView : public DocumentView {
public:
    explicit ShotsView(ShotsDocument& document) : document_(document), match_(new MatchPanel(document)) {
        report_->setObjectName("report");
        report_->setTextFormat(Qt::RichText);
        report_->setWordWrap(true);
        report_->setAlignment(Qt::AlignTop);
        report_->setMargin(10);
        for (QWidget* panel : std::initializer_list<QWidget*>{aim_, report_, match_})
            panels_->addWidget(panel);
        curves_->setObjectName("curves");
        auto* below = new QSplitter;
        below->addWidget(panels_);
        below->addWidget(curves_);
        below->setSizes({560, 440});
        auto* whole = new QSplitter(Qt::Vertical);
        whole->addWidget(canvas_);
        whole->addWidget(below);
        whole->setChildrenCollapsible(false);
        whole->setSizes({680, 320});
        whole->setFocusProxy(canvas_);
        set_content(whole);
        add_actions();

        const auto redrawing = [this](auto member) {
            return [this, member](auto... arguments) {
                (aim_->*member)(arguments...);
                show_table();
            };
        };
        canvas_->on_move = redrawing(&AimPanel::move_handle);
        canvas_->on_pocket = redrawing(&AimPanel::set_pocket);
        canvas_->on_double_click = redrawing(&AimPanel::toggle_ball);
        match_->on_change = [this] {
            if (pages_->currentIndex() == kMatch) show_table();
        };
        connect(pages_, &QTabBar::currentChanged, this, [this](int page) {
            if (page != kMatch) match_->set_playing(false);
            refresh();
        });
        for (const auto signal : {&Document::changed, &Document::fields_changed})
            connect(&document, signal, this, &ShotsView::refresh);
        connect(&document, &Document::progress_changed, this, &ShotsView::show_curves);
        refresh();
    }

    void frame(const ElementIds& /*ids*/) override {}

    bool import_file(const std::filesystem::path& file) override {
        if (!has_suffix(file, ".csv")) return false;
        document_.edit("Change Recorded Shots", [&](source::ShotsFile& shots) {
            shots.training.recorded = source::relative_path(document_.path(), file);
        });
        return true;
    }

protected:
    void changeEvent(QEvent* event) override {
        if (event->type() == QEvent::PaletteChange) QTimer::singleShot(0, this, &ShotsView::refresh);
        DocumentView::changeEvent(event);
    }

    void hideEvent(QHideEvent* /*event*/) override { match_->set_playing(false); }

private:
    void add_actions() {
        pages_->setObjectName("pages");
        pages_->setDrawBase(false);
        pages_->setExpanding(false);
        pages_->setFocusPolicy(Qt::TabFocus);
        for (const char* name : {"Aim", "Pot Rate", "Finish Error", "Match"}) {
            const int page = pages_->addTab(name);
            add_action("View",
                       {QString("Show ") + name, "Changes what the table shows.", "",
                        QString("Alt+%1").arg(page + 1)},
                       [this, page] { pages_->setCurrentIndex(page); });
        }
        QAction* train =
            add_action("Shots",
                       {"Train Fully", "Trains as a bake would. An edit starts only a short training.",
                        "shots-train", "F5"},
                       [this] { document_.train_fully(); });
        QAction* add = add_action("Shots", {"Add Profile", "Adds a player.", "add", "Ctrl+R"},
                                  [this] { document_.add_profile(); });
        add_separator("Shots");
        const auto in_match = [this](const ActionSpec& spec, const std::function<void()>& trigger) {
            add_action("Shots", spec, [this, trigger] {
                pages_->setCurrentIndex(kMatch);
                trigger();
            });
        };
        in_match({"Play or Pause", "Lets two profiles play a frame.", "play", "Space"},
                 [this] { match_->set_playing(!match_->is_playing()); });
        in_match({"Next Shot", "Plays one shot of the frame at once.", "", "N"},
                 [this] { match_->next_shot(); });
        in_match({"New Frame", "Scatters nine balls afresh."}, [this] { match_->new_frame(); });
        auto* gap = new QWidget;
        gap->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
        tool_bar().setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        tool_bar().addWidget(pages_);
        tool_bar().addWidget(gap);
        tool_bar().addActions({add, train});
    }

    void refresh() {
        const int page = pages_->currentIndex();
        panels_->setCurrentIndex(page == kAim ? 0 : page == kMatch ? 2 : 1);
        report_->setText(document_.preview() ? report_of(*document_.preview())
                                             : "The figures appear once the network is trained.");
        match_->refresh();
        show_table();
        show_curves();
    }

    void show_table() {
        const int page = pages_->currentIndex();
        const Result<shots::Table> table = shots::Table::create(document_.file().table);
        // While a new player trains, the last one serves unless the table has changed under it.
        const ShotsPreview* player = document_.preview().get();
        if (player != nullptr && player->contents.table != document_.file().table) player = nullptr;
        if (!table)
            return canvas_->show_scene(
                {.caption = "The table shows once the errors in the problems list are fixed."});
        if (page == kMatch) return canvas_->show_scene(match_->scene());
        if (page == kAim) return canvas_->show_scene(aim_->answer(*table, player));
        TableScene scene{
            .table = *table,
            .caption = page == kPotRate
                           ? "Pots by the first proposal (%), by where the object ball lies"
                           : "Median finish error of the first proposal (cm), by where the object ball lies"};
        if (player != nullptr)
            scene.tiles = shots::map_tiles(
                player->contents, page == kPotRate ? shots::MapFigure::pot_rate : shots::MapFigure::error);
        canvas_->show_scene(std::move(scene));
    }

    void show_curves() {
        const bool is_short = document_.is_current() && !document_.preview()->complete;
        Chart chart{.title = is_short ? "Loss in a short training" : "Loss",
                    .x_label = "epoch",
                    .series = {{.name = "training"}, {.name = "validation", .colour = 1}},
                    .placeholder = document_.busy() ? "Training…" : "Not trained",
                    .dimmed = !document_.is_current() && !document_.busy()};
        double number = 0;
        for (const baked::shots::Epoch& epoch : document_.epochs()) {
            chart.series[0].points.emplace_back(++number, epoch.training_loss);
            chart.series[1].points.emplace_back(number, epoch.validation_loss);
        }
        curves_->show_chart(std::move(chart));
    }

    ShotsDocument& document_;
    QTabBar* pages_ = new QTabBar;
    TableCanvas* canvas_ = new TableCanvas;
    QStackedWidget* panels_ = new QStackedWidget;
    AimPanel* aim_ = new AimPanel;
    QLabel* report_ = new QLabel;
    MatchPanel* match_;
    Plot* curves_ = new Plot;
};

}  // namespace

const EditorKind kShotsEditor{
    .noun = "Shots",
    .description = "Train a billiards player for your table, try its shots, and watch profiles play.",
    .icon = "shots",
    .suffix = source::kShotsSuffix,
    .make_document = []() -> std::unique_ptr<Document> { return std::make_unique<ShotsDocument>(); },
    .make_view = [](Document& document) -> std::unique_ptr<DocumentView> {
        return std::make_unique<ShotsView>(static_cast<ShotsDocument&>(document));
    }};

}  // namespace ovenbird::editor
