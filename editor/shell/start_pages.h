// What the window shows while no document is open.
#pragma once

#include <QWidget>
#include <functional>
#include <vector>

namespace ovenbird::editor {

struct Card {
    QString icon;
    QString title;
    QString text;
    std::function<void()> click;
};

struct CardGroup {
    QString heading;
    std::vector<Card> cards;
};

/// A title over groups of large buttons. A group with no cards is left out.
QWidget* make_start_page(const QString& title, const QString& subtitle, const std::vector<CardGroup>& groups);

}  // namespace ovenbird::editor
