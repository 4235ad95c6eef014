#include "editor/quest/story_scene.h"

#include <QColor>
#include <algorithm>

#include "editor/graph/arrange.h"
#include "editor/graph/geometry.h"
#include "editor/shell/text.h"

namespace ovenbird::editor::quests {
namespace {

using graph::Head;
using graph::Shape;
using graph::Tone;

constexpr double kGap = 56;

Id frame_of_file(std::size_t file) {
    return std::to_string(file) + kIdSeparator;
}

Tone nearest_tone(const std::string& colour) {
    const QColor wanted(to_qt(colour));
    if (!wanted.isValid() || wanted.hsvSaturation() < 40) return Tone::grey;
    const auto distance = [&](std::string_view offered) {
        const int turn = std::abs(QColor(to_qt(offered)).hsvHue() - wanted.hsvHue());
        return offered.empty() ? 360 : std::min(turn, 360 - turn);
    };
    return static_cast<Tone>(std::ranges::min_element(kCommentColours, {}, distance) -
                             kCommentColours.begin());
}

QString range_label(const QuestCondition& test) {
    if (!test.max) return QString("≥ %1").arg(test.min);
    if (test.min == *test.max) return QString::number(test.min);
    return test.min == 0 ? QString("≤ %1").arg(*test.max) : QString("%1–%2").arg(test.min).arg(*test.max);
}

/// Draws the nodes and arrows of one file, in the file's own coordinates.
class FileDrawing {
public:
    FileDrawing(const Catalogue& catalogue, const StoryOptions& options)
        : catalogue_(catalogue), options_(options) {}

    void add(const Entry& entry) {
        if (entry.sort == Sort::migration) return;
        if (entry.sort == Sort::arc) return arc(catalogue_.get<source::NetArc>(entry));
        graph::Node node{.id = entry.id, .title = catalogue_.name(entry.id), .tooltip = to_qt(entry.id)};
        if (entry.when != nullptr) conditions(entry, node);
        if (const Entry* parent = entry.parent == nullptr ? nullptr : catalogue_.find(*entry.parent)) {
            if (can_hold(parent->sort, entry.sort)) node.parent = parent->id;
        }
        for_each_list(catalogue_.file(entry.file), [&](Sort sort, const auto& list) {
            if (sort != entry.sort) return;
            const auto& element = list[entry.index];
            describe(element, node);
            if constexpr (requires { element.journal; }) {
                if (!element.journal.empty()) node.tooltip.prepend(to_qt(element.journal) + u'\n');
            }
            if constexpr (requires { element.position; }) {
                if (element.position) node.box.moveCenter({element.position->x, element.position->y});
                if (!element.position) unplaced_.insert(entry.id);
            }
        });
        scene_.nodes.push_back(std::move(node));
    }

    bool is_placed() const { return unplaced_.empty(); }

    graph::Scene finish(Centres& guessed) {
        IdSet filled;
        for (const graph::Node& node : scene_.nodes) filled.insert(node.parent);
        IdSet waiting;
        QRectF placed;
        for (graph::Node& node : scene_.nodes) {
            const auto guess = unplaced_.contains(node.id) ? guessed.find(node.id) : guessed.end();
            if (guess != guessed.end()) node.box.moveCenter(guess->second);
            if (node.shape == Shape::group ? !filled.contains(node.id)
                                           : unplaced_.contains(node.id) && guess == guessed.end()) {
                waiting.insert(node.id);
            } else if (node.shape != Shape::group) {
                placed |= node.box;
            }
        }
        if (!waiting.empty()) lay_out(std::move(waiting), placed, guessed);
        return std::move(scene_);
    }

private:
    void lay_out(IdSet waiting, const QRectF& placed, Centres& guessed) {
        graph::Scene part{.edges = scene_.edges};
        // Groups come before their members, so going backwards finds the groups around those that wait.
        for (auto node = scene_.nodes.rbegin(); node != scene_.nodes.rend(); ++node) {
            if (!waiting.contains(node->id)) continue;
            waiting.insert(node->parent);
            part.nodes.push_back(*node);
            part.nodes.back().box.moveTopLeft(placed.isNull() ? QPointF()
                                                              : placed.bottomLeft() + QPointF(0, 3 * kGap));
        }
        std::ranges::reverse(part.nodes);
        const Centres centres = graph::arrange(part);
        graph::move_to(scene_, centres);
        for (const auto& [id, centre] : centres) {
            if (unplaced_.contains(id)) guessed[id] = centre;
        }
    }

    void conditions(const Entry& entry, graph::Node& node) {
        if (entry.when->empty()) return;
        const QString sentence = "When: " + to_words(catalogue_, *entry.when);
        node.tooltip.prepend(sentence + u'\n');
        const std::size_t first = scene_.edges.size();
        for (const auto& [test, is_alternative] : leaves_of(*entry.when)) {
            if (test->kind == Test::has && !options_.item_links) continue;
            graph::Edge edge{Link{Link::Role::when, entry.id, test->target}.id(), test->target, entry.id};
            edge.tooltip = sentence;
            edge.minor = test->kind == Test::has;
            if (test->kind == Test::not_after || (test->kind == Test::has && test->max == 0U)) {
                edge.label = test->kind == Test::has ? "none" : "not after";
                edge.head = Head::ring;
                edge.tone = Tone::red;
                edge.dashed = true;
            } else if (test->kind == Test::has) {
                edge.label = test->min == 1 && !test->max ? "needs" : "needs " + range_label(*test);
                edge.head = Head::dot;
                edge.tone = Tone::teal;
                edge.dashed = true;
            } else if (test->kind != Test::after) {
                edge.label = test->kind == Test::during ? "during" : "done " + range_label(*test);
                edge.head = Head::dot;
                edge.tone = Tone::violet;
            }
            if (is_alternative) edge.label = ("or " + edge.label).trimmed();
            const auto drawn = std::span(scene_.edges).subspan(first);
            if (const auto same = std::ranges::find(drawn, edge.id, &graph::Edge::id); same != drawn.end()) {
                same->label += ", …";
            } else {
                scene_.edges.push_back(std::move(edge));
            }
        }
    }

    void amounts(const source::QuestStep& step, Link::Role role, graph::Node& node) {
        const bool takes = role == Link::Role::takes;
        for (const auto& [id, count] : takes ? step.takes : step.gives) {
            const QString number = count == 1 ? QString() : QString("%1 ").arg(count);
            node.tags.push_back(
                {(takes ? "−" : "+") + number + catalogue_.name(id), takes ? Tone::amber : Tone::teal});
            if (!options_.item_links) continue;
            scene_.edges.push_back(
                {.id = Link{role, step.id, id}.id(),
                 .from = takes ? id : step.id,
                 .to = takes ? step.id : id,
                 .label = ((takes ? "takes " : "") + number).trimmed(),
                 .tone = takes ? Tone::amber : Tone::teal,
                 .tooltip = node.title + (takes ? " takes " : " gives ") + number + catalogue_.name(id),
                 .minor = true});
        }
    }

    void arc(const source::NetArc& arc) {
        using Kind = source::NetArc::Kind;
        scene_.edges.push_back({.id = arc.id,
                                .from = arc.from,
                                .to = arc.to,
                                .label = arc.weight == 1 ? QString() : QString::number(arc.weight),
                                .head = arc.kind == Kind::normal ? Head::arrow
                                        : arc.kind == Kind::read ? Head::dot
                                                                 : Head::ring,
                                .tone = arc.kind == Kind::inhibitor ? Tone::red : Tone::grey,
                                .dashed = arc.kind == Kind::read});
    }

    void describe(const source::QuestStep& step, graph::Node& node) {
        node.box.setSize(kStepSize);
        node.detail = to_qt(step.journal);
        amounts(step, Link::Role::takes, node);
        amounts(step, Link::Role::gives, node);
        if (step.repeat != 1U)
            node.tags.push_back({step.repeat ? QString("×%1").arg(*step.repeat) : "repeats", Tone::violet});
        for (const std::string& gate : step.opens) node.tags.push_back({"opens " + to_qt(gate), Tone::green});
        if (!step.at.empty()) node.tags.push_back({"at " + to_qt(step.at)});
        if (step.abort) node.tags.push_back({"can abort"});
    }

    static void describe(const source::QuestItem& item, graph::Node& node) {
        node.shape = Shape::pill;
        node.tone = Tone::teal;
        node.box.setSize({148, 40});
        node.floats = true;
        if (item.counter) node.detail = "counter";
        if (item.initial > 0) node.detail = QString("starts at %1").arg(item.initial);
        if (item.max)
            node.detail += (item.initial > 0 ? QString(", ≤ %1") : QString("at most %1")).arg(*item.max);
    }

    static void describe(const source::QuestGoal& goal, graph::Node& node) {
        node.shape = Shape::pill;
        node.tone = goal.bad ? Tone::red : Tone::green;
        node.box.setSize({180, 48});
        node.detail =
            goal.of.empty() ? (goal.bad ? "bad ending" : "ending") : (goal.bad ? "failure" : "goal");
    }

    void describe(const source::Quest& quest, graph::Node& node) const {
        node.shape = Shape::group;
        node.box.setSize({240, 112});
        if (const auto tag = options_.tags.find(quest.id); tag != options_.tags.end())
            node.tags.push_back(tag->second);
    }

    static void describe(const source::QuestLevel& level, graph::Node& node) {
        node.shape = Shape::group;
        node.tone = Tone::violet;
        node.box.setSize({280, 112});
        node.detail = to_qt(level.navigation).section(u'/', -1);
    }

    static void describe(const source::NetPlace&, graph::Node& node) {
        node.shape = Shape::circle;
        node.box.setSize({40, 40});
    }

    static void describe(const source::NetTransition&, graph::Node& node) {
        node.shape = Shape::bar;
        node.tone = Tone::grey;
        node.box.setSize({16, 40});
    }

    static void describe(const source::CanvasComment& comment, graph::Node& node) {
        node.shape = Shape::comment;
        node.tone = nearest_tone(comment.colour);
        node.box = {comment.x, comment.y, std::max(comment.width, 48.0F), std::max(comment.height, 40.0F)};
        node.detail = to_qt(comment.text).section(u'\n', 1);
        node.tooltip.clear();
        node.has_port = false;
    }

    static void describe(const source::NetArc&, graph::Node&) {}
    static void describe(const source::QuestMigration&, graph::Node&) {}

    const Catalogue& catalogue_;
    const StoryOptions& options_;
    graph::Scene scene_;
    IdSet unplaced_;
};

bool collides(const graph::Scene& part, const graph::Scene& scene) {
    const graph::Geometry geometry({part.nodes});
    return std::ranges::any_of(scene.nodes, [&](const graph::Node& node) {
        return !node.is_frame() &&
               (geometry.group_at(node.box.center()) >= 0 || !geometry.nodes_in(node.box).empty());
    });
}

void add_locked(graph::Scene& scene, graph::Scene part) {
    for (graph::Node& node : part.nodes) node.locked = true;
    std::ranges::move(part.nodes, std::back_inserter(scene.nodes));
    std::ranges::move(part.edges, std::back_inserter(scene.edges));
}

/// Takes each node out of a group that is not in this part of the drawing, and names the group on a tag.
void keep_to_itself(graph::Scene& part, const Catalogue& catalogue) {
    IdSet present;
    for (const graph::Node& node : part.nodes) present.insert(node.id);
    for (graph::Node& node : part.nodes) {
        if (node.parent.empty() || present.contains(node.parent)) continue;
        node.tags.push_back({"in " + catalogue.name(std::exchange(node.parent, {}))});
    }
}

}  // namespace

graph::Scene story_scene(const Catalogue& catalogue, const StoryOptions& options, StoryMemory& memory) {
    std::vector<FileDrawing> drawings(catalogue.file_count(), FileDrawing(catalogue, options));
    for (const Entry& entry : catalogue.all()) drawings[entry.file].add(entry);
    graph::Scene scene = drawings[0].finish(memory.guessed);
    scene.hint =
        "Double-click to add a step.\nDrag from the right edge of a step to add what comes after it.";
    if (drawings.size() == 1) return scene;

    std::vector<graph::Scene> apart;
    for (std::size_t file = 1; file < drawings.size(); ++file) {
        graph::Scene part = drawings[file].finish(memory.guessed);
        const QString name = path_to_qt(catalogue.path(file).filename());
        const auto [in_place, is_new] = memory.in_place.try_emplace(catalogue.path(file));
        if (is_new) in_place->second = drawings[file].is_placed() && !collides(part, scene);
        for (graph::Node& node : part.nodes) {
            node.tooltip += "\nIn " + name;
            if (in_place->second && node.is_frame()) node.detail = name;
        }
        if (in_place->second) {
            add_locked(scene, std::move(part));
            continue;
        }
        keep_to_itself(part, catalogue);
        for (graph::Node& node : part.nodes) {
            if (node.parent.empty()) node.parent = frame_of_file(file);
        }
        part.nodes.push_back({.id = frame_of_file(file),
                              .shape = Shape::group,
                              .box = {0, 0, 360, 64},
                              .title = name,
                              .detail = "double-click to edit",
                              .tone = Tone::grey,
                              .has_port = false});
        apart.push_back(std::move(part));
    }
    keep_to_itself(scene, catalogue);
    QPointF corner = graph::Geometry({scene.nodes}).bounds().bottomLeft() + QPointF(0, 2 * kGap);
    for (graph::Scene& part : apart) {
        const QRectF bounds = graph::Geometry({part.nodes}).bounds();
        for (graph::Node& node : part.nodes) node.box.translate(corner - bounds.topLeft());
        corner.ry() += bounds.height() + kGap;
        add_locked(scene, std::move(part));
    }
    return scene;
}

std::optional<std::size_t> file_of_frame(const Catalogue& catalogue, const Id& id) {
    for (std::size_t file = 1; file < catalogue.file_count(); ++file) {
        if (id == frame_of_file(file)) return file;
    }
    return std::nullopt;
}

}  // namespace ovenbird::editor::quests
