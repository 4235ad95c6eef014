#include "editor/quest/play_panel.h"

#include <QGridLayout>
#include <QLabel>
#include <QListWidget>
#include <QToolButton>

#include "editor/shell/text.h"
#include "editor/shell/theme.h"

namespace ovenbird::editor::quests {
namespace {

using quest::ElementKind;
using quest::Standing;

QListWidget* add_column(QGridLayout& grid, int column, const QString& heading, const char* name) {
    auto* label = new QLabel(heading);
    label->setObjectName("heading");
    label->setIndent(4);
    auto* list = new QListWidget;
    list->setObjectName(name);
    list->setFocusPolicy(Qt::NoFocus);
    list->setUniformItemSizes(true);
    list->setIconSize({16, 16});
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    grid.addWidget(label, 1, column);
    grid.addWidget(list, 2, column);
    grid.setColumnStretch(column, 1);
    return list;
}

}  // namespace

PlayPanel::PlayPanel(const QList<QAction*>& controls) : outlook_icon_(new QLabel), outlook_(new QLabel) {
    setObjectName("panel");
    setAttribute(Qt::WA_StyledBackground);
    setMinimumHeight(130);
    auto* top = new QHBoxLayout;
    top->setSpacing(2);
    for (QAction* action : controls) {
        auto* button = new QToolButton;
        button->setDefaultAction(action);
        button->setFocusPolicy(Qt::NoFocus);
        top->addWidget(button);
    }
    outlook_->setObjectName("outlook");
    outlook_->setTextFormat(Qt::PlainText);
    outlook_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    top->addSpacing(12);
    top->addWidget(outlook_icon_);
    top->addSpacing(4);
    top->addWidget(outlook_, 1);

    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(6, 4, 6, 2);
    grid->setVerticalSpacing(2);
    grid->addLayout(top, 0, 0, 1, 3);
    grid->setRowStretch(2, 1);
    moves_ = add_column(*grid, 0, "Moves", "moves");
    enabled_ = add_column(*grid, 1, "Can happen now", "enabled");
    journal_ = add_column(*grid, 2, "Journal", "journal");
    enabled_->setSelectionMode(QAbstractItemView::NoSelection);
    enabled_->viewport()->setCursor(Qt::PointingHandCursor);
    journal_->setSelectionMode(QAbstractItemView::NoSelection);
    // Queued, because the answer refills the list that is still handling the click.
    connect(
        moves_, &QListWidget::clicked, this,
        [this](const QModelIndex& index) { on_go_to(static_cast<std::size_t>(index.row())); },
        Qt::QueuedConnection);
    connect(enabled_, &QListWidget::itemClicked, this, [this](const QListWidgetItem* item) {
        const Playthrough::Event event{item->data(Qt::UserRole).toUInt()};
        QMetaObject::invokeMethod(this, [this, event] { on_fire(event); }, Qt::QueuedConnection);
    });
}

void PlayPanel::show_game(const Playthrough& game) {
    list_moves(game);
    enabled_->clear();
    for (const Playthrough::Event event : game.enabled()) {
        (new QListWidgetItem(game.to_words(event), enabled_))
            ->setData(Qt::UserRole, static_cast<uint>(event));
    }
    list_journal(game);
    look_ahead(game);
}

void PlayPanel::list_moves(const Playthrough& game) {
    using Kind = Playthrough::Script::Kind;
    const std::optional<Playthrough::Script>& script = game.script();
    moves_->clear();
    moves_->addItem("New game");
    for (std::size_t number = 1; number <= game.moves().size(); ++number) {
        auto* item = new QListWidgetItem(
            QString("%1. %2").arg(number).arg(game.to_words(game.moves()[number - 1])), moves_);
        if (number > game.position()) item->setForeground(theme().faint_text);
        if (script && script->kind == Kind::soft_lock && number == script->trace.size()) {
            item->setForeground(theme().error);
            item->setToolTip("The point of no return");
        } else if (script && script->kind == Kind::endless_loop && number > script->trace.size()) {
            item->setText(item->text() + "  ↻");
            item->setToolTip("Part of a loop that can repeat for ever");
        }
    }
    moves_->setCurrentRow(static_cast<int>(game.position()));
    moves_->scrollToItem(moves_->currentItem(), QAbstractItemView::PositionAtCenter);
}

void PlayPanel::list_journal(const Playthrough& game) {
    journal_->clear();
    const std::vector<quest::Campaign::Element>& elements = game.campaign().elements;
    for (std::uint32_t index = 0; index < elements.size(); ++index) {
        const quest::Campaign::Element& element = elements[index];
        const Standing standing = game.state().standing(quest::ElementIndex{index});
        const std::uint32_t count = game.state().count(quest::ElementIndex{index});
        const auto add = [&](const char* icon_name, const QString& note) {
            auto* item = new QListWidgetItem(icon(icon_name), title_of(element) + note, journal_);
            if (!element.journal.empty()) item->setToolTip(plain_tooltip(to_qt(element.journal)));
        };
        constexpr std::array kStandings{"", ": available", ": active", ": failed", ": completed"};
        if (element.kind == ElementKind::quest && standing != Standing::locked) {
            add("quest", kStandings[static_cast<std::size_t>(standing)]);
        } else if ((element.kind == ElementKind::item || element.kind == ElementKind::counter) && count > 0) {
            add(element.kind == ElementKind::item ? "quest-item" : "quest-counter",
                QString(" × %1").arg(count));
        } else if (element.kind == ElementKind::gate && count > 0) {
            add("quest-level", ": open");
        }
    }
}

void PlayPanel::look_ahead(const Playthrough& game) {
    work_.cancel();
    const petri::Marking marking = game.marking();
    const quest::Campaign& campaign = game.campaign();
    if (campaign.goal.empty()) return say("note", "Click what is lit to make it happen.");
    if (petri::holds(campaign.goal, marking)) {
        const bool good = petri::holds(campaign.elements[0].completed, marking);
        return say("check", good ? "The story has ended." : "The story has come to an intended bad ending.");
    }
    say("note", "Looking ahead…");
    work_.start([this, build = game.build(), marking](Progress& progress) {
        petri::Net net = build->campaign->net;
        for (std::size_t place = 0; place < marking.size(); ++place)
            net.places[place].initial = marking[place];
        const verify::Query query{build->campaign->goal};
        const verify::Verdict answer = verify::can_reach(net, {&query, 1}, {}, progress).front();
        return [this, answer] {
            if (answer == verify::Verdict::yes)
                return say("check", "An ending can still be reached. Click what is lit.");
            if (answer == verify::Verdict::no)
                return say("error", "Stuck: no ending can be reached from here.");
            say("warning", "The verifier cannot tell whether an ending can be reached from here.");
        };
    });
}

void PlayPanel::say(const QString& icon_name, const QString& text) {
    outlook_icon_->setPixmap(icon(icon_name).pixmap(QSize(16, 16), devicePixelRatioF()));
    outlook_->setText(text);
}

}  // namespace ovenbird::editor::quests
