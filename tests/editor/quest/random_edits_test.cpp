// Random edits through every door of the document, checked against the texts that it had before.
#include <QRandomGenerator>

#include "editor/graph/geometry.h"
#include "editor/quest/quest_document.h"
#include "tests/support/support.h"

namespace ovenbird::editor::quests {
namespace {

class RandomEditor {
public:
    RandomEditor(QuestDocument& document, std::uint32_t seed) : document_(document), random_(seed) {}

    int below(std::size_t count) { return random_.bounded(static_cast<int>(count)); }

    void edit() {
        const QPointF at(below(2000) - 1000, below(2000) - 1000);
        constexpr std::array kSorts{Sort::step,  Sort::step,       Sort::item,     Sort::goal,
                                    Sort::place, Sort::transition, Sort::migration};
        const std::function<void()> edits[] = {
            [&] { document_.add(pick(kSorts), at, any_id()); },
            [&] { document_.add(pick(kSorts), at, any_id()); },
            [&] { document_.add_group(below(2) == 0 ? Sort::quest : Sort::level, some_ids(), at); },
            [&] {
                below(2) == 0 ? document_.add_counter(at) : document_.add_comment({at, QSizeF(600, 400)});
            },
            [&] { document_.add_after(any_id(), at); },
            [&] {
                for (int tries = 0; tries < 20 && document_.link(any_id(), any_id()).empty(); ++tries) {
                }
            },
            [&] { document_.move(some_ids(), at, any_id()); },
            [&] { below(2) == 0 ? document_.arrange(some_ids()) : document_.ungroup(some_ids()); },
            [&] { document_.rename(any_id(), any_text()); },
            [&] { document_.remove(some_ids()); },
            [&] { document_.paste(document_.copy(some_ids())); },
            [&] { set_a_field(); },
            [&] { set_a_field(); },
            [&] { set_a_field(); }};
        pick(edits)();
    }

private:
    template <class Items>
    auto pick(const Items& items) -> std::remove_cvref_t<decltype(items[0])> {
        return items[static_cast<std::size_t>(below(std::size(items)))];
    }

    Id any_id() {
        Ids ids{""};
        for (const Entry& entry : document_.catalogue().all()) ids.push_back(entry.id);
        for (const graph::Edge& edge : document_.scene().edges) ids.push_back(edge.id);
        return pick(ids);
    }

    Ids some_ids() {
        Ids ids(static_cast<std::size_t>(below(3)));
        for (Id& id : ids) id = any_id();
        return ids;
    }

    std::string any_text() {
        return pick(std::array{"", "true", "12", "0.50", "a \"quoted\"\nline", "ключ <b>&", "x.done"});
    }

    void set_a_field() {
        const std::vector<Field> fields = document_.fields(any_id());
        if (fields.empty()) return;
        const Field field = pick(fields);
        EXPECT_FALSE(field.tooltip.isEmpty()) << field.label.toStdString();
        const std::string word = field.choices.empty() ? any_text() : pick(field.choices).value;
        if (!field.set || field.type == Field::Type::button) return;
        const std::array<FieldValue, 6> values{
            below(2) == 0, pick(std::array{0.0, 1.0, 3.0, 4e9}),
            word,          Vec3(),
            Words{word},   Properties{{any_text(), any_text()}, {any_text(), any_text()}}};
        field.set(values[field.value.index()]);
    }

    QuestDocument& document_;
    QRandomGenerator random_;
};

void expect_whole(QuestDocument& document) {
    Diagnostics diagnostics;
    const std::optional<QuestFile> reread = source::read_quest_file(document.write(), {}, diagnostics);
    ASSERT_TRUE(reread) << test::printed(diagnostics);
    ASSERT_EQ(*reread, document.file());

    std::size_t elements = 0;
    for_each_element(document.file(), [&](const auto&) { ++elements; });
    ASSERT_EQ(document.catalogue().all().size(), elements) << "an id is used twice";
    for (const Entry& entry : document.catalogue().all()) {
        if (entry.parent == nullptr || entry.parent->empty()) continue;
        const Entry* parent = document.catalogue().find(*entry.parent);
        ASSERT_TRUE(parent != nullptr && can_hold(parent->sort, entry.sort)) << entry.id;
    }
    const graph::Scene scene = document.scene();
    ASSERT_EQ(graph::Geometry(scene).edge_count(), std::ssize(scene.edges)) << "an arrow has a loose end";
    for (const graph::Edge& edge : scene.edges) ASSERT_TRUE(document.contains(edge.id));
}

TEST(RandomEdits, UndoAndRedoRetraceEveryTextAndEachTextReadsBack) {
    for (std::uint32_t seed = 1; seed <= 10; ++seed) {
        SCOPED_TRACE(seed);
        QuestDocument document;
        QUndoStack& stack = document.undo_stack();
        RandomEditor editor(document, seed);
        std::vector<std::string> texts{document.write()};  // By the stack's index.
        for (int round = 0; round < 150; ++round) {
            const int before = stack.index();
            if (editor.below(8) == 0) {
                stack.setIndex(std::clamp(before + editor.below(7) - 4, 0, stack.count()));
            } else if (editor.edit(); stack.index() != before) {
                ASSERT_EQ(stack.index(), before + 1);
                texts.resize(static_cast<std::size_t>(stack.index()));
                texts.push_back(document.write());
            }
            ASSERT_EQ(document.write(), texts[static_cast<std::size_t>(stack.index())]);
            ASSERT_NO_FATAL_FAILURE(expect_whole(document)) << "after " << stack.undoText().toStdString();
        }
        EXPECT_GT(stack.count(), 40);
        stack.setIndex(0);
        EXPECT_EQ(document.write(), texts.front());
        stack.setIndex(stack.count());
        EXPECT_EQ(document.write(), texts.back());
    }
}

}  // namespace
}  // namespace ovenbird::editor::quests
