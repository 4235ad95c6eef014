#include "tests/editor/shell/list_kind.h"

#include <QLabel>
#include <sstream>

#include "editor/shell/text.h"
#include "formats/source/document.h"

namespace ovenbird::test {
namespace {

using namespace editor;

struct List {
    std::vector<std::string> uses;
    std::map<ElementId, Vec3> points;
};

std::optional<List> parse(std::string_view text) {
    List list;
    std::istringstream words{std::string(text)};
    for (std::string word; words >> word;) {
        if (word == "uses") {
            words >> list.uses.emplace_back();
        } else if (Vec3& point = list.points[word]; !(words >> point.x >> point.y)) {
            return std::nullopt;
        }
    }
    return list;
}

std::string print(const List& list) {
    std::ostringstream text;
    for (const std::string& file : list.uses) text << "uses " << file << '\n';
    for (const auto& [id, point] : list.points) text << id << ' ' << point.x << ' ' << point.y << '\n';
    return text.str();
}

class ListDocument : public Document {
    bool read(std::string_view text, Diagnostics& diagnostics) override {
        const std::optional<List> list = parse(text);
        if (!list) diagnostics.error("list.syntax", "a line needs two numbers", path());
        list_ = list.value_or(list_);
        return list.has_value();
    }
    std::string write() const override { return print(list_); }
    bool contains(const ElementId& id) const override { return list_.points.contains(id); }

    std::vector<OutlineItem> outline() const override {
        std::vector<OutlineItem> items;
        for (const auto& [id, point] : list_.points) items.push_back({id, to_qt(id), "file"});
        return items;
    }

    std::vector<Field> fields(const ElementId& id) override {
        if (id.empty()) return {};
        return {vector_field("Position", "Where it is.", {"m", -100, 100}, list_.points.at(id),
                             [=, this](Vec3 point) { edit([&](List& list) { list.points[id] = point; }); })};
    }

    std::optional<std::string> name_of(const ElementId& id) const override { return id; }
    void rename(const ElementId& id, const std::string& name) override {
        edit([&](List& list) { list.points[name] = list.points.extract(id).mapped(); });
    }
    void remove(const ElementIds& ids) override {
        for (const ElementId& id : ids) edit([&](List& list) { list.points.erase(id); });
    }

    std::string copy(const ElementIds& ids) const override {
        List part;
        for (const ElementId& id : ids) part.points[id] = list_.points.at(id);
        return print(part);
    }

    ElementIds paste(std::string_view text) override {
        ElementIds added;
        const List pasted = parse(text).value_or(List{});
        for (const auto& entry : pasted.points) {
            added.push_back(entry.first + (contains(entry.first) ? "2" : ""));
            edit([&](List& list) { list.points[added.back()] = entry.second; });
        }
        return added;
    }

    std::vector<std::string> references() const override { return list_.uses; }
    void replace_reference(const std::string& from, const std::string& to) override {
        edit([&](List& list) { std::ranges::replace(list.uses, from, to); });
    }

    void refresh() override {
        run_in_background([this, list = list_, file = path(), files = snapshot_files()](Progress&) {
            Diagnostics problems;
            std::map<ElementId, Vec3> points = list.points;
            for (const std::string& other : list.uses) {
                const std::optional<Bytes> bytes = files->read(source::resolve_path(file, other), problems);
                if (bytes) points.merge(parse(as_text(*bytes)).value_or(List{}).points);
            }
            for (const auto& [id, point] : points) {
                if (point.x < 0)
                    problems.add({Severity::error, "list.negative", id + " is negative", file, {}, id});
            }
            return [=, this] {
                set_dependencies(files->requested());
                set_problems(problems);
            };
        });
    }

    void edit(const std::function<void(List&)>& change) {
        List after = list_;
        change(after);
        perform({"Edit", [=, this] { list_ = after; }, [this, before = list_] { list_ = before; }});
    }

    List list_;
};

class ListView : public DocumentView {
public:
    ListView() {
        auto* content = new QLabel;
        content->setFocusPolicy(Qt::StrongFocus);
        set_content(content);
        add_action("List", {"Ring", "Counts its calls.", "", "R"},
                   [this] { setProperty("rings", property("rings").toInt() + 1); });
    }
    void frame(const ElementIds& ids) override {
        setProperty("framed", ids.empty() ? "" : to_qt(ids.front()));
    }
};

const EditorKind kListKind{
    "List",
    "A list of points.",
    "file",
    ".list",
    []() -> std::unique_ptr<Document> { return std::make_unique<ListDocument>(); },
    [](Document&) -> std::unique_ptr<DocumentView> { return std::make_unique<ListView>(); }};

}  // namespace

std::span<const EditorKind> list_kinds() {
    return {&kListKind, 1};
}

void ShellTest::SetUp() {
    folder.write("one.list", kText);
    folder.write("ovenbird.json", R"({"version": 1, "sources": ["one.list"]})");
    start(list_kinds());
    open(project);
}

void ShellTest::set_x(const QString& id, int x) {
    click_row("outline", id);
    set_field("Position", QString::number(x));
}

void ShellTest::change_outside(const std::filesystem::path& path, std::string_view text) {
    bool noticed = false;
    const QObject scope;
    QObject::connect(&window->workspace(), &Workspace::file_states_changed, &scope, [&] { noticed = true; });
    Diagnostics diagnostics;
    ASSERT_TRUE(write_file(path, text, diagnostics));
    EXPECT_TRUE(wait_until([&] { return noticed; }));
    settle();
}

}  // namespace ovenbird::test
