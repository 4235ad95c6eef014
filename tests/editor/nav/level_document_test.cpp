// The level document with no window: random edits, and what an edit costs.
#include <random>

#include "bakers/nav/import/affine.h"
#include "editor/nav/kind.h"
#include "tests/editor/nav/level_test.h"

namespace ovenbird::test {
namespace {

using namespace editor;

class RandomEditor {
public:
    RandomEditor(LevelDocument& document, unsigned seed) : document_(document), random_(seed) {}

    void edit() {
        const ElementIds ids = document_.Document::all_elements();
        const ElementId id = ids.empty() ? "" : any_of(ids);
        switch (ids.size() < 4 ? 0 : below(9)) {
            case 0:
            case 1:
                return document_.add("Add", new_element(ids));
            case 2:
                return document_.remove({id, any_of(ids)});
            case 3:
                return document_.name_of(id) ? document_.rename(id, word()) : void();
            case 4:
                return void(
                    document_.paste(document_.copy({id, ids.back() == id ? ids.front() : ids.back()})));
            case 5:
                return drag(id);
            default:
                return change_field(below(8) == 0 ? "" : id);
        }
    }

    std::size_t below(std::size_t count) { return random_() % count; }

private:
    template <class T>
    T any_of(const std::vector<T>& items) {
        return items[below(items.size())];
    }
    float metres() { return static_cast<float>(below(18000)) / 1000 - 9; }
    Vec3 point() { return {metres(), 0, metres()}; }
    std::string word() {
        return any_of<std::string>(
            {"", "mud", "7", "true", "a \"b\"\\", "żółw <b>", "x/y", "n" + std::to_string(below(99))});
    }

    Element new_element(const ElementIds& ids) {
        const ElementId id = "e" + std::to_string(count_++);
        const auto other = [&] { return ids.empty() ? id : any_of(ids); };
        const source::Prism prism{{{metres(), metres()}, {metres(), metres()}, {metres(), metres()}}, -1, 2};
        return any_of<Element>(
            {source::Node{id, "cover", point()},
             source::Node{.id = id, .position = point(), .guess = {true, point()}},
             source::Area{.id = id, .shape = prism}, source::Gate{id, true, prism},
             source::Link{id, "jump", point(), point()}, source::Join{id, other(), other()},
             source::Patrol{id, {}, {{other()}, {other()}}}, source::Assertion{id, point(), point()},
             source::Seed{id, point()}, source::Rule{id, "Wall*"}, source::Profile{id},
             source::Mesh{id, "yard.obj"}});
    }

    void drag(const ElementId& id) {
        const Element original = document_.store().find(id).value();
        document_.begin_step("Drag");
        for (int move = 0; move < 3; ++move)
            document_.drag(moved(original, {point(), point(), 20 * metres()}));
        below(4) == 0 ? document_.cancel_step() : document_.end_step();
    }

    void change_field(const ElementId& id) {
        const Field field = any_of(document_.fields(id));
        const Quantity& range = field.quantity;
        const auto number = [&] {
            return any_of<double>(
                {range.low, range.high, std::clamp(double{metres()}, range.low, range.high)});
        };
        const std::vector<FieldValue> values{
            below(2) == 0,
            number(),
            field.type == Field::Type::choice ? any_of(field.choices).value : word(),
            Vec3{static_cast<float>(number()), 0, static_cast<float>(number())},
            Words{"w" + word()},
            Properties{{"k" + word(), word()}}};
        if (field.set) document_.as_one_step("Change", [&] { field.set(values[field.value.index()]); });
    }

    LevelDocument& document_;
    std::mt19937 random_;
    int count_ = 0;
};

/// The tree that followed every edit must agree with one made afresh.
void expect_same_figures(FigureTree& followed, const LevelDocument& document) {
    const ElementIds ids = document.all_elements();
    FigureTree fresh(document.store(), [](const std::string&) { return false; });
    fresh.update({ids.begin(), ids.end()});
    Camera camera;
    camera.set_top_view(true);
    for (const QRectF& part : {QRectF(0, 0, 800, 600), QRectF(400, 200, 250, 250)}) {
        EXPECT_EQ(followed.within(camera, part, kInfinity), fresh.within(camera, part, kInfinity));
    }
}

TEST(LevelDocument, RandomEditsUndosSavesAndLoadsLoseNothing) {
    for (unsigned seed = 1; seed <= 10; ++seed) {
        SCOPED_TRACE("seed " + std::to_string(seed));
        const TempFolder folder;
        const std::string original = "{ \"version\": 1 }\r\n";
        const EditorKind kind = level_editor();
        Diagnostics diagnostics;
        const auto file = SourceFile::open(kind, folder.write("random.level.json", original), diagnostics);
        auto& document = static_cast<LevelDocument&>(file->document());
        QUndoStack& stack = document.undo_stack();
        RandomEditor random(document, seed);
        FigureTree figures(document.store(), [](const std::string&) { return false; });
        std::vector<source::Level> history{document.level()};
        for (int step = 0; step < 250; ++step) {
            const int before = stack.index();
            if (random.below(5) == 0) {
                stack.setIndex(std::clamp(before - 3 + static_cast<int>(random.below(7)), 0, stack.count()));
            } else {
                random.edit();
                ASSERT_LE(stack.index(), before + 1);
                if (stack.index() > before) {
                    history.resize(static_cast<std::size_t>(stack.index()));
                    history.push_back(document.level());
                }
            }
            ASSERT_EQ(source::write_level(history.at(static_cast<std::size_t>(stack.index()))),
                      document.write());
            figures.update(document.take_touched());
            if (step % 25 != 24) continue;
            expect_same_figures(figures, document);
            ASSERT_TRUE(file->save(diagnostics)) << printed(diagnostics);
            const auto loaded = SourceFile::open(kind, file->path(), diagnostics);
            ASSERT_NE(loaded, nullptr) << printed(diagnostics);
            ASSERT_TRUE(static_cast<LevelDocument&>(loaded->document()).level() == document.level())
                << document.write();
        }
        EXPECT_GT(stack.count(), 60);
        stack.setIndex(0);
        EXPECT_EQ(file->text(), original);
        stack.setIndex(stack.count());
        EXPECT_TRUE(document.level() == history.back());
    }
}

TEST(LevelDocument, PickingAndDraggingOneOf5000NodesVisitsFewOthers) {
    source::Level level;
    for (int i = 0; i < 5000; ++i) {
        const int row = i / 100;
        level.nodes.push_back({"n" + std::to_string(i), "cover",
                               Vec3{static_cast<float>(i % 100), 0, static_cast<float>(row)} * 3});
    }
    LevelDocument document;
    Diagnostics diagnostics;
    ASSERT_TRUE(document.read(source::write_level(level), diagnostics));
    FigureTree figures(document.store(), [](const std::string&) { return false; });
    figures.update(document.take_touched());
    const std::vector<Layer> before = figures.layers();
    const std::size_t visited = figures.figures_visited();
    Camera camera;
    camera.frame(corners_of({{100, 0, 50}, {160, 0, 110}}));
    for (int i = 2540; i < 2550; ++i) {
        const source::Node& node = level.nodes[static_cast<std::size_t>(i)];
        EXPECT_EQ(figures.pick(camera, camera.project(node.position).value(), kInfinity).at(0), node.id);
    }
    document.drag(moved(level.nodes[2545], {.offset = {40, 0, 40}}));
    figures.update(document.take_touched());
    int redrawn = 0;
    for (const Layer& layer : figures.layers())
        redrawn += std::ranges::count(before, layer.drawing, &Layer::drawing) == 0 ? 1 : 0;
    EXPECT_EQ(redrawn, 2);
    EXPECT_LT(figures.figures_visited() - visited, 200U);
}

TEST(LevelDocument, TurningAMeshThatIsAlreadyTiltedTurnsItAboutTheUpAxis) {
    using nav::Affine;
    const auto matrix = [](Vec3 angles) {
        return Affine::rotation(2, angles.z) * Affine::rotation(1, angles.y) * Affine::rotation(0, angles.x);
    };
    for (const Vec3 angles : {Vec3{-90, 10, 0}, Vec3{20, 30, 40}, Vec3{0, 55, 180}}) {
        const Element mesh = moved(source::Mesh{.rotation = angles}, {.turn = -35});
        const Vec3 point{1, 2, 3};
        EXPECT_TRUE(is_near(matrix(std::get<source::Mesh>(mesh).rotation).point(point),
                            (Affine::rotation(1, -35) * matrix(angles)).point(point), 1e-3F));
    }
}

}  // namespace
}  // namespace ovenbird::test
