// A real window with the quest editor in it.
#pragma once

#include <QComboBox>

#include "editor/quest/quest_view.h"
#include "tests/editor/support/editor_test.h"

namespace ovenbird::editor::quests {

class QuestEditorTest : public test::EditorTest {
protected:
    QuestEditorTest();

    /// Writes a file of these members, as in `"steps": [...]`, and opens it.
    void open_new(const std::string& name, const std::string& members = {});
    std::filesystem::path write_source(const std::string& name, const std::string& members) const;

    QuestDocument& quests() const { return static_cast<QuestDocument&>(document()); }
    QuestView& view() const { return static_cast<QuestView&>(tab().view()); }
    graph::Canvas& canvas() const { return view().canvas(); }
    Verdict::Kind verdict();

    // Nodes go by their titles.
    const graph::Node& node(const QString& title) const;
    /// The middle of a node, or of a frame's header.
    QPoint spot(const QString& title) const;
    graph::Mark mark(const QString& title) const { return canvas().mark(node(title).id); }
    void click_node(const QString& title, Qt::KeyboardModifiers keys = {});
    /// Presses a key that adds an element at the pointer, and names that.
    void add_at(QPoint point, const char* shortcut, const QString& title);
    void drag_port(const QString& from, QPoint to);
    void join(const QString& from, const QString& to) { drag_port(from, spot(to)); }

    /// Opens a drop-down list, and arrows to the entry.
    void choose(QComboBox* box, const QString& entry);
    void choose(const QString& field_label, const QString& entry);
    /// Right-clicks the canvas, and clicks an entry of the menu.
    void choose_in_menu(QPoint point, const QString& entry);
    QString status() const;
    QString outlook() const;
};

}  // namespace ovenbird::editor::quests
