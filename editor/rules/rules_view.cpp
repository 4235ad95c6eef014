// The tab of a rules document: the table above, and the simulation below.
#include <QComboBox>
#include <QFileDialog>
#include <QPushButton>
#include <QSplitter>
#include <QStackedWidget>
#include <QTabBar>
#include <QVBoxLayout>

#include "bakers/common/simulator.h"
#include "bakers/rules/kind.h"
#include "bakers/rules/weight_table.h"
#include "editor/conditions/condition_menus.h"
#include "editor/rules/learning_panel.h"
#include "editor/rules/replay_panel.h"
#include "editor/rules/rule_table.h"
#include "editor/rules/rules_editor.h"
#include "editor/shell/dialogs.h"
#include "editor/shell/document_view.h"
#include "editor/shell/text.h"
#include "formats/common/text.h"

namespace ovenbird::editor {
namespace {

using Obstacle = RulesDocument::Obstacle;

QTabBar* make_tabs(const char* name) {
    auto* tabs = new QTabBar;
    tabs->setObjectName(name);
    tabs->setDrawBase(false);
    tabs->setExpanding(false);
    tabs->setFocusPolicy(Qt::TabFocus);
    return tabs;
}

QWidget* stacked(QLayout* top, std::initializer_list<QWidget*> rest) {
    auto* widget = new QWidget;
    auto* column = new QVBoxLayout(widget);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addLayout(top);
    for (QWidget* part : rest) column->addWidget(part, part == *(rest.end() - 1) ? 1 : 0);
    return widget;
}

class RulesView : public DocumentView {
public:
    explicit RulesView(RulesDocument& document)
        : document_(document),
          rulebases_(make_tabs("rulebases")),
          table_(new RuleTable(document)),
          learning_(new LearningPanel(document)),
          replay_(new ReplayPanel(document)) {
        auto* splitter = new QSplitter(Qt::Vertical);
        splitter->addWidget(table_);
        splitter->addWidget(make_results());
        splitter->setChildrenCollapsible(false);
        splitter->setSizes({540, 460});
        splitter->setFocusProxy(table_);
        set_content(splitter);
        add_actions();

        connect(rulebases_, &QTabBar::tabBarClicked, this, [this](int index) {
            if (index < 0) return;
            document_.select({element_id(source::kRulebasePrefix,
                                         document_.file().rulebases[static_cast<std::size_t>(index)].id)});
        });
        connect(rulebases_, &QTabBar::currentChanged, rulebases_, &QTabBar::tabBarClicked);
        for (const auto signal :
             {&Document::changed, &Document::fields_changed, &Document::selection_changed})
            connect(&document, signal, this, &RulesView::refresh);
        refresh();
    }

    void frame(const ElementIds& ids) override {
        table_->scrollTo(table_->model()->index(ids.empty() ? 0 : table_->row_of(ids.front()), 0));
    }

    bool import_file(const std::filesystem::path& file) override {
        if (!has_suffix(file, ".csv")) return false;
        import_weights(file);
        return true;
    }

    QWidget* make_field_editor(const Field& field) override {
        auto* editor = new ConditionMenus;
        RulesDocument* document = &document_;
        const ElementId id = std::get<std::string>(field.value);
        editor->on_change = [=](const source::Conditions& conditions) {
            document->edit_rule("Change Condition", id,
                                [&](source::ScriptRule& rule) { rule.when = conditions; });
        };
        const auto follow = [=] {
            if (const source::ScriptRule* rule = document->find_rule(id))
                editor->show_conditions(rule->when, document->vocabulary().variables);
        };
        for (const auto signal : {&Document::changed, &Document::fields_changed})
            connect(document, signal, editor, follow);
        follow();
        return editor;
    }

private:
    void add_actions() {
        const auto add = [&](const ActionSpec& spec, std::function<void()> trigger) {
            return add_action("Rules", spec, std::move(trigger));
        };
        QAction* add_rule = add({"Add Rule", "Adds a rule to this rulebase.", "add", "Ctrl+R"},
                                [this] { document_.add_rule(false); });
        add({"Add Default Rule", "Adds a rule that ends every script of this rulebase."},
            [this] { document_.add_rule(true); });
        add({"Add Rulebase", "Adds a type of opponent.", "rules"}, [this] { document_.add_rulebase(); });
        vocabulary_actions_ = {
            add({"Add Variable", "Declares a fact that the game supplies.", "rule-variable"},
                [this] { document_.add_variable(); }),
            add({"Add Action", "Declares something that the game can carry out.", "rule-action"},
                [this] { document_.add_action(); })};
        add_separator("Rules");
        QAction* adopt =
            add({"Adopt Learned Weights", "Makes what the simulation learned the starting weights.",
                 "rules-adopt", "Ctrl+L"},
                [this] { document_.adopt_learned_weights(); });
        add({"Simulate Again", "Reruns the simulation, as after rebuilding an external game.", "play", "F5"},
            [this] { document_.request_refresh(); });
        QAction* settings =
            add({"Learning Settings",
                 "Shows the learning method, the difficulty and the game in the inspector.", "settings"},
                [this] { document_.select({}); });
        add_separator("Rules");
        add({"Import Weights…", "Takes weights, locks and priorities from a CSV table."}, [this] {
            const QString file = QFileDialog::getOpenFileName(
                this, "Import Weights", path_to_qt(document_.path().parent_path()), kTableFilter);
            if (!file.isEmpty()) import_weights(path_from_qt(file));
        });
        add({"Export Weights…", "Writes the rules and their weights as a CSV table for a spreadsheet."},
            [this] { export_weights(); });

        auto* gap = new QWidget;
        gap->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
        tool_bar().setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        tool_bar().addWidget(rulebases_);
        tool_bar().addWidget(gap);
        settings->setIconText("Settings");
        tool_bar().addActions({add_rule, adopt, settings});
    }

    QWidget* make_results() {
        auto* pages = new QStackedWidget;
        pages->addWidget(learning_);
        pages->addWidget(replay_);
        QTabBar* tabs = make_tabs("results");
        tabs->addTab("Learning");
        tabs->addTab("Replay");
        connect(tabs, &QTabBar::currentChanged, pages, &QStackedWidget::setCurrentIndex);

        tactic_->setObjectName("tactic");
        tactic_->setToolTip("How the player fights in the simulation.");
        tactic_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
        connect(tactic_, &QComboBox::activated, this,
                [this] { change_trial(&Trial::tactic, tactic_->currentText().toStdString()); });
        auto* bar = new QHBoxLayout;
        bar->setContentsMargins(0, 2, 6, 2);
        bar->setSpacing(6);
        bar->addWidget(tabs);
        bar->addStretch();
        bar->addWidget(new QLabel("Against"));
        bar->addWidget(tactic_);
        bar->addWidget(make_count("runs", "How often learning starts afresh. More runs narrow the band.",
                                  &Trial::runs, 1000, 4));
        bar->addWidget(make_count("fights", "In each run.", &Trial::encounters, 20'000, 50));

        notice_text_->setObjectName("notice");
        notice_text_->setTextFormat(Qt::PlainText);
        notice_text_->setWordWrap(true);
        connect(allow_, &QPushButton::clicked, this, [this] { ask_to_run(); });
        auto* line = new QHBoxLayout(notice_);
        line->addWidget(notice_text_, 1);
        line->addWidget(allow_);
        return stacked(bar, {notice_, pages});
    }

    QSpinBox* make_count(const QString& unit, const QString& tooltip, std::uint32_t Trial::* member, int most,
                         int step) {
        auto* box = new QSpinBox;
        box->setObjectName(unit);
        box->setSuffix(" " + unit);
        box->setToolTip(tooltip);
        box->setRange(1, most);
        box->setSingleStep(step);
        box->setKeyboardTracking(false);
        box->setValue(static_cast<int>(document_.trial().*member));
        connect(box, &QSpinBox::valueChanged, this,
                [=, this](int value) { change_trial(member, static_cast<std::uint32_t>(value)); });
        return box;
    }

    template <class Value>
    void change_trial(Value Trial::* member, Value value) {
        Trial trial = document_.trial();
        trial.*member = std::move(value);
        document_.set_trial(trial);
    }

    void refresh() {
        if (!document_.selection().empty()) {
            if (const source::Rulebase* rulebase = document_.rulebase_of(document_.selection().front()))
                document_.set_current_rulebase(rulebase->id);
        }
        refresh_rulebases();
        refresh_trial();
        for (QAction* action : vocabulary_actions_) action->setEnabled(document_.file().game.arena.empty());
        table_->refresh();
        learning_->refresh();
        replay_->refresh();
    }

    void refresh_rulebases() {
        const QSignalBlocker quiet(rulebases_);
        const std::vector<source::Rulebase>& rulebases = document_.file().rulebases;
        const int count = static_cast<int>(rulebases.size());
        while (rulebases_->count() > count) rulebases_->removeTab(count);
        while (rulebases_->count() < count) rulebases_->addTab({});
        for (int index = 0; index < count; ++index) {
            const source::Rulebase& rulebase = rulebases[static_cast<std::size_t>(index)];
            const QString name = to_qt(rulebase.id).replace("&", "&&");
            rulebases_->setTabText(
                index, name + QString("  ·  %1 of %2").arg(rulebase.script_size).arg(rulebase.rules.size()));
            if (&rulebase == document_.current_rulebase()) rulebases_->setCurrentIndex(index);
        }
    }

    void refresh_trial() {
        QStringList tactics;
        for (const std::string& tactic : document_.tactics()) tactics.append(to_qt(tactic));
        if (std::exchange(tactics_, tactics) != tactics) {
            tactic_->clear();
            tactic_->addItems(tactics);
        }
        tactic_->setEnabled(!tactics.isEmpty());
        tactic_->setCurrentIndex(
            std::max(0, static_cast<int>(tactics.indexOf(to_qt(document_.trial().tactic)))));

        const Obstacle obstacle = document_.obstacle();
        notice_->setVisible(obstacle != Obstacle::none);
        allow_->setVisible(obstacle == Obstacle::untrusted_command);
        notice_text_->setText(
            obstacle == Obstacle::errors
                ? "The simulation waits until the errors in the problems list are fixed."
            : obstacle == Obstacle::no_game
                ? "To simulate these rules, name an arena or your own game's command in the settings."
                : "These rules are tuned against a program, which has not been run.");
    }

    void ask_to_run() {
        const std::string command = command_line(document_.file().game.command);
        const QString details =
            QString(
                "%1\n\nIt runs in %2 with your rights, now and after every edit. Allow it only if you trust "
                "whoever made this project.")
                .arg(to_qt(printable(command)), path_to_qt(document_.path().parent_path()));
        // The file may be reloaded while the question is open.
        if (ask(this, "Run this project's command?", details, {"Run", "Cancel"}) == "Run" &&
            command == command_line(document_.file().game.command))
            document_.trust_game();
    }

    void import_weights(const std::filesystem::path& file) {
        Diagnostics diagnostics;
        if (!document_.import_weights(file, diagnostics))
            show_error(this, "No weights were imported.", summary(diagnostics));
    }

    void export_weights() {
        const std::filesystem::path offered =
            std::filesystem::path(document_.path()).replace_extension().replace_extension(".csv");
        const QString file =
            QFileDialog::getSaveFileName(this, "Export Weights", path_to_qt(offered), kTableFilter);
        if (file.isEmpty()) return;
        Diagnostics diagnostics;
        if (!write_file(path_from_qt(file),
                        rules::write_weight_table(document_.file(), &document_.vocabulary()), diagnostics))
            show_error(this, "The weights were not exported.", summary(diagnostics));
    }

    static constexpr const char* kTableFilter = "Tables (*.csv *.tsv *.txt)";

    RulesDocument& document_;
    QTabBar* rulebases_;
    RuleTable* table_;
    LearningPanel* learning_;
    ReplayPanel* replay_;
    QComboBox* tactic_ = new QComboBox;
    QStringList tactics_;
    QWidget* notice_ = new QWidget;
    QLabel* notice_text_ = new QLabel;
    QPushButton* allow_ = new QPushButton("Allow…");
    std::vector<QAction*> vocabulary_actions_;
};

}  // namespace

const EditorKind kRulesEditor{
    .noun = "Rules",
    .description = "Write an opponent's rules from menus, and see how it learns over thousands of fights.",
    .icon = "rules",
    .suffix = rules::kSourceSuffix,
    .make_document = []() -> std::unique_ptr<Document> { return std::make_unique<RulesDocument>(); },
    .make_view = [](Document& document) -> std::unique_ptr<DocumentView> {
        return std::make_unique<RulesView>(static_cast<RulesDocument&>(document));
    }};

}  // namespace ovenbird::editor
