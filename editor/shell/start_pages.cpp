#include "editor/shell/start_pages.h"

#include <QGridLayout>
#include <QLabel>
#include <QPainter>
#include <QPushButton>
#include <QScrollArea>

#include "editor/shell/text.h"
#include "editor/shell/theme.h"

namespace ovenbird::editor {
namespace {

class CardButton : public QPushButton {
public:
    explicit CardButton(const Card& card) : card_(card) {
        setObjectName("card");
        setAccessibleName(card.title);
        setToolTip(plain_tooltip(card.text));
        setCursor(Qt::PointingHandCursor);
        setFixedHeight(fontMetrics().lineSpacing() * 2 + 30);
        // Queued, since the click may replace this page.
        connect(this, &QPushButton::clicked, this, card.click, Qt::QueuedConnection);
    }

private:
    void paintEvent(QPaintEvent* event) override {
        QPushButton::paintEvent(event);
        QPainter painter(this);
        editor::icon(card_.icon).paint(&painter, QRect(14, height() / 2 - 14, 28, 28));
        const QRect upper(54, 0, width() - 64, height() / 2 - 1);
        painter.setPen(theme().faint_text);
        painter.drawText(upper.translated(0, height() / 2 + 1), Qt::AlignTop,
                         fontMetrics().elidedText(card_.text, Qt::ElideMiddle, upper.width()));
        QFont bold = font();
        bold.setBold(true);
        painter.setFont(bold);
        painter.setPen(theme().text);
        painter.drawText(upper, Qt::AlignBottom,
                         painter.fontMetrics().elidedText(card_.title, Qt::ElideRight, upper.width()));
    }

    Card card_;
};

QLabel* label(const QString& text, const char* style) {
    auto* result = new QLabel(text);
    result->setTextFormat(Qt::PlainText);
    result->setObjectName(style);
    return result;
}

}  // namespace

QWidget* make_start_page(const QString& title, const QString& subtitle,
                         const std::vector<CardGroup>& groups) {
    auto* content = new QWidget;
    content->setMaximumWidth(760);
    auto* column = new QVBoxLayout(content);
    column->addStretch(2);

    auto* logo = new QLabel;
    logo->setPixmap(icon("ovenbird").pixmap(72, 72));
    auto* header = new QGridLayout;
    header->setHorizontalSpacing(18);
    header->setVerticalSpacing(2);
    header->addWidget(logo, 0, 0, 2, 1);
    header->addWidget(label(title, "title"), 0, 1, Qt::AlignBottom);
    header->addWidget(label(subtitle, "faint"), 1, 1, Qt::AlignTop);
    header->setColumnStretch(1, 1);
    column->addLayout(header);

    for (const CardGroup& group : groups) {
        if (group.cards.empty()) continue;
        column->addSpacing(14);
        column->addWidget(label(group.heading, "heading"));
        auto* grid = new QGridLayout;
        grid->setSpacing(8);
        grid->setColumnStretch(0, 1);
        grid->setColumnStretch(1, 1);
        int index = 0;
        for (const Card& card : group.cards) {
            grid->addWidget(new CardButton(card), index / 2, index % 2);
            ++index;
        }
        column->addLayout(grid);
    }
    column->addStretch(3);

    auto* centred = new QWidget;
    auto* row = new QHBoxLayout(centred);
    row->addStretch();
    row->addWidget(content, 1);
    row->addStretch();
    auto* page = new QScrollArea;
    page->setWidget(centred);
    page->setWidgetResizable(true);
    return page;
}

}  // namespace ovenbird::editor
