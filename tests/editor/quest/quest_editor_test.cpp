#include "tests/editor/quest/quest_editor_test.h"

#include <QApplication>
#include <QLabel>
#include <QMenu>
#include <QStatusBar>

#include "editor/quest/quest_editor.h"

namespace ovenbird::editor::quests {

QuestEditorTest::QuestEditorTest() {
    start({&kQuestEditor, 1});
}

std::filesystem::path QuestEditorTest::write_source(const std::string& name,
                                                    const std::string& members) const {
    Diagnostics diagnostics;
    const auto file = source::read_quest_file(
        R"({"version": 1)" + (members.empty() ? "" : ", " + members) + "}", name, diagnostics);
    EXPECT_TRUE(file) << test::printed(diagnostics);
    return folder.write(name, source::write_quest_file(file.value_or(QuestFile())));
}

void QuestEditorTest::open_new(const std::string& name, const std::string& members) {
    open(write_source(name, members));
    canvas().setFocus();
}

Verdict::Kind QuestEditorTest::verdict() {
    settle();
    return view().verdict().kind;
}

const graph::Node& QuestEditorTest::node(const QString& title) const {
    const std::vector<graph::Node>& nodes = canvas().shown().scene().nodes;
    const auto found = std::ranges::find(nodes, title, &graph::Node::title);
    if (found == nodes.end()) throw std::runtime_error("there is no node " + title.toStdString());
    return *found;
}

QPoint QuestEditorTest::spot(const QString& title) const {
    const QRectF& box = node(title).box;
    const QPoint point =
        canvas()
            .to_widget(node(title).is_frame() ? QPointF(box.center().x(), box.top() + 12) : box.center())
            .toPoint();
    EXPECT_TRUE(canvas().rect().contains(point)) << title.toStdString() << " is out of sight";
    return point;
}

void QuestEditorTest::click_node(const QString& title, Qt::KeyboardModifiers keys) {
    click(canvas(), spot(title), keys);
}

void QuestEditorTest::add_at(QPoint point, const char* shortcut, const QString& title) {
    hover(canvas(), point);
    key(shortcut);
    type(title);
    key("Return");
}

void QuestEditorTest::drag_port(const QString& from, QPoint to) {
    drag(canvas(),
         canvas().to_widget(canvas().shown().port(canvas().shown().find_node(node(from).id))).toPoint(), to);
}

void QuestEditorTest::choose(QComboBox* box, const QString& entry) {
    ASSERT_NE(box, nullptr);
    box->setFocus();
    const int wanted = box->findText(entry);
    ASSERT_GE(wanted, 0) << "there is no entry " << entry.toStdString();
    key("F4");
    QAbstractItemView* entries = box->view();
    ASSERT_TRUE(test::wait_until([&] { return entries->isVisible(); }));
    QTest::keyClick(entries, Qt::Key_Home);
    for (int row = 0; row < wanted; ++row) QTest::keyClick(entries, Qt::Key_Down);
    QTest::keyClick(entries, Qt::Key_Return);
    settle();
}

void QuestEditorTest::choose(const QString& field_label, const QString& entry) {
    ASSERT_NE(field(field_label), nullptr) << field_label.toStdString();
    choose(field(field_label)->findChild<QComboBox*>(), entry);
}

void QuestEditorTest::choose_in_menu(QPoint point, const QString& entry) {
    bool chosen = false;
    QTimer poll;
    QObject::connect(&poll, &QTimer::timeout, [&] {
        auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
        if (menu == nullptr) return;
        poll.stop();
        for (QAction* action : menu->actions()) {
            if (action->text() != entry) continue;
            chosen = true;
            menu->setActiveAction(action);
            return QTest::keyClick(menu, Qt::Key_Return);
        }
        menu->close();
    });
    poll.start(5);
    press(canvas(), point, Qt::RightButton);
    release(canvas(), point, Qt::RightButton);
    EXPECT_TRUE(chosen) << "the menu has no " << entry.toStdString();
}

QString QuestEditorTest::status() const {
    return window->statusBar()->currentMessage();
}

QString QuestEditorTest::outlook() const {
    const auto* label = view().findChild<QLabel*>("outlook");
    EXPECT_TRUE(test::wait_until([&] { return label->text() != "Looking ahead…"; }));
    return label->text();
}

}  // namespace ovenbird::editor::quests
