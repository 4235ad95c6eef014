// A behaviour file in the real window, with clicks by node.
#pragma once

#include <QComboBox>

#include "editor/behaviour/behaviour_view.h"
#include "editor/behaviour/kind.h"
#include "tests/editor/support/editor_test.h"

namespace ovenbird::test {

class BehaviourEditorTest : public EditorTest {
protected:
    using Node = source::BehaviourNode;
    using Ids = editor::ElementIds;

    void open_file(const std::filesystem::path& path) {
        static const editor::EditorKind kBehaviours = editor::behaviour_editor();
        start({&kBehaviours, 1});
        open(path);
    }
    /// `members` is the file's JSON without its version.
    void open_text(const std::string& members) {
        open_file(folder.write("test.behaviour.json", R"({"version": 1, )" + members + "}"));
    }
    void open_blank() {
        open_file(folder.write("test.behaviour.json", editor::behaviours::BehaviourDocument().write()));
    }

    editor::behaviours::BehaviourView& view() const {
        return static_cast<editor::behaviours::BehaviourView&>(tab().view());
    }
    editor::behaviours::BehaviourDocument& brain() const {
        return static_cast<editor::behaviours::BehaviourDocument&>(document());
    }
    editor::graph::Canvas& canvas() const { return view().canvas(); }
    const Node& node(const std::string& id) const {
        static const Node kMissing{"(missing)"};
        const Node* found = editor::behaviours::find_node(brain().file(), id);
        return found != nullptr ? *found : kMissing;
    }

    int drawn(const std::string& id) const {
        const int index = canvas().shown().find_node(id);
        if (index < 0) throw std::runtime_error(id + " is not on the canvas");
        return index;
    }
    /// The middle of a card, or of a frame's heading.
    QPoint seen(const std::string& id) const {
        const editor::graph::Node& shown = canvas().shown().node(drawn(id));
        return canvas()
            .to_widget(
                {shown.box.center().x(), shown.is_frame() ? shown.box.top() + 16 : shown.box.center().y()})
            .toPoint();
    }
    void click_node(const std::string& id) { click(canvas(), seen(id)); }
    void connect_nodes(const std::string& from, const std::string& to) {
        drag(canvas(), canvas().to_widget(canvas().shown().port(drawn(from))).toPoint(), seen(to));
    }
    /// Opens a list of things to add with a key, and takes one by name.
    void pick(const char* keys, const QString& name) {
        key(keys);
        type(name);
        key("Return");
        canvas().frame();
    }
    /// In the first visible menu of the inspector that has this entry, after `skipped` that do.
    void choose(const QString& entry, int skipped = 0) {
        settle();
        for (QComboBox* box : window->findChildren<QComboBox*>()) {
            if (!box->isVisible() || box->findText(entry) < 0 || skipped-- > 0) continue;
            box->setCurrentText(entry);
            Q_EMIT box->activated(box->currentIndex());
            return settle();
        }
        ADD_FAILURE() << "no menu offers " << entry.toStdString();
    }
    /// The visible widget of this class.
    template <class Widget>
    Widget& only() const {
        for (QWidget* widget : window->findChildren<QWidget*>()) {
            if (auto* found = dynamic_cast<Widget*>(widget); found != nullptr && found->isVisible())
                return *found;
        }
        throw std::runtime_error("there is no such widget");
    }
};

}  // namespace ovenbird::test
