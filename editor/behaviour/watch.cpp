#include "editor/behaviour/watch.h"

#include <QHeaderView>
#include <QPainter>
#include <QStyledItemDelegate>

#include "editor/behaviour/form.h"
#include "editor/shell/text.h"
#include "editor/shell/theme.h"

namespace ovenbird::editor::behaviours {
namespace {

using behaviour::AgentFrame;
using behaviour::KeyType;
using behaviour::Outcome;
using graph::Light;

constexpr int kElementRole = Qt::UserRole;
constexpr int kShareRole = Qt::UserRole + 1;

struct Row {
    QString name;
    QString value;
    Id element;
    double share = -1;  ///< Of a bar behind the value. Negative for none.
    bool stands_out = false;
};

struct Section {
    QString heading;
    std::vector<Row> rows;
};

const AgentFrame* watched_frame(const Recording* recording) {
    if (recording == nullptr || recording->watched >= recording->now().frame.agents.size()) return nullptr;
    return &recording->now().frame.agents[recording->watched];
}

/// The ticks whose outcomes still show, since one tick is too short to see.
std::uint32_t first_recent_tick(const Recording& recording, float seconds) {
    std::uint32_t tick = recording.tick();
    while (tick > recording.first_tick() &&
           recording.now().frame.time - recording.at(tick - 1).frame.time <= seconds)
        --tick;
    return tick;
}

void mark_run(graph::Marks& marks, const Recording& recording, const AgentFrame& agent) {
    for (std::uint32_t tick = first_recent_tick(recording, 0.5F); tick <= recording.tick(); ++tick) {
        const bool is_now = tick == recording.tick();
        for (const auto [node, outcome] : recording.at(tick).frame.agents[recording.watched].visits) {
            if (!is_now && outcome == Outcome::running) continue;
            graph::Mark& mark = marks[recording.id_of(node)];
            // Of two uses of one subtree, the one that runs shows.
            if (mark.light == Light::active) continue;
            mark.light = outcome == Outcome::running             ? Light::active
                         : is_now && outcome == Outcome::success ? Light::ready
                                                                 : Light::done;
            mark.badge = outcome == Outcome::running ? "" : outcome == Outcome::success ? "✓" : "✗";
        }
    }
    const auto badge = [&](behaviour::NodeIndex node, const QString& text) {
        graph::Mark& mark = marks[recording.id_of(node)];
        mark.badge = text;
        if (mark.light == Light::dimmed) mark.light = Light::normal;
    };
    for (const auto [node, value] : agent.scores) {
        if (value != 0 || recording.scenario().asset().node(node).type != NodeType::state)
            badge(node, QString::number(value, 'f', 2));
    }
    for (const behaviour::NodeIndex state : agent.suspended) badge(state, "on the stack");
    for (const behaviour::Plan& plan : agent.plans) {
        if (plan.goal != behaviour::NodeIndex::none) badge(plan.goal, "goal");
        for (std::uint32_t step = plan.size; step-- > plan.position;)
            badge(plan.steps[step], QString("step %1").arg(step + 1));
    }
}

QString name_of(const BehaviourDocument& document, behaviour::NodeIndex index) {
    const Id id = document.recording()->id_of(index);
    const Node* node = find_node(document.file(), id);
    return node != nullptr ? title_of(*node) : to_qt(id);
}

class Reader {
public:
    Reader(const BehaviourDocument& document, const AgentFrame& agent)
        : document_(document),
          recording_(*document.recording()),
          asset_(recording_.scenario().asset()),
          agent_(agent) {}

    std::vector<Section> sections() const {
        std::vector<Section> all{running()};
        for (const behaviour::Plan& each : agent_.plans) all.push_back(plan(each));
        all.insert(
            all.end(),
            {scores("Scores", {NodeType::option, NodeType::goal}), scores("Fuzzy degrees", {NodeType::state}),
             scores("Signals", {NodeType::sensor, NodeType::unit, NodeType::motor}), fired(),
             blackboard("Blackboard", false), blackboard("Team blackboard", true)});
        std::erase_if(all, [](const Section& section) { return section.rows.empty(); });
        return all;
    }

private:
    Row row(behaviour::NodeIndex node, const QString& value) const {
        return {name_of(document_, node), value, recording_.id_of(node)};
    }

    bool is_running(behaviour::NodeIndex node) const {
        return std::ranges::count(agent_.visits, behaviour::Visit{node, Outcome::running}) > 0;
    }

    Section running() const {
        Section section{"Running"};
        for (auto visit = agent_.visits.rbegin(); visit != agent_.visits.rend(); ++visit) {
            const NodeType type = asset_.node(visit->node).type;
            const bool tells = type <= NodeType::subtree || (is_part(type) && type < NodeType::vehicle);
            if (visit->outcome == Outcome::running && tells)
                section.rows.push_back(row(visit->node, QString(words_of(type).name).toLower()));
        }
        for (const behaviour::NodeIndex state : agent_.suspended)
            section.rows.push_back(row(state, "on the stack"));
        return section;
    }

    Section plan(const behaviour::Plan& plan) const {
        if (plan.goal == behaviour::NodeIndex::none)
            return {"Plan", {{plan.searching ? "searching" : "none"}}};
        Section section{
            "Plan", {row(plan.goal, plan.searching ? "searching" : QString("goal, cost %1").arg(plan.cost))}};
        for (std::uint32_t step = 0; step < plan.size; ++step) {
            section.rows.push_back(row(plan.steps[step], step < plan.position    ? "done"
                                                         : step == plan.position ? "now"
                                                                                 : ""));
            section.rows.back().name.prepend(QString("%1. ").arg(step + 1));
            section.rows.back().stands_out = step == plan.position;
        }
        return section;
    }

    Section scores(const char* heading, std::initializer_list<NodeType> types) const {
        Section section{heading};
        float highest = 1;
        for (const auto [node, value] : agent_.scores) {
            const NodeType type = asset_.node(node).type;
            if (std::ranges::count(types, type) == 0 || (type == NodeType::state && value == 0)) continue;
            section.rows.push_back(row(node, QString::number(value, 'f', 2)));
            section.rows.back().share = std::abs(value);
            section.rows.back().stands_out = type == NodeType::option && is_running(node);
            highest = std::max(highest, std::abs(value));
        }
        for (Row& each : section.rows) each.share /= highest;
        return section;
    }

    Section fired() const {
        constexpr std::size_t kMostRows = 6;
        Section section{"Rules fired"};
        const std::uint32_t first = first_recent_tick(recording_, 10);
        for (std::uint32_t tick = recording_.tick() + 1; tick-- > first;) {
            const behaviour::Frame& frame = recording_.at(tick).frame;
            for (const behaviour::Visit& visit : frame.agents[recording_.watched].visits) {
                const bool is_listed =
                    std::ranges::count(section.rows, recording_.id_of(visit.node), &Row::element) > 0;
                if (asset_.node(visit.node).type == NodeType::rule && !is_listed &&
                    section.rows.size() < kMostRows)
                    section.rows.push_back(row(visit.node, QString("at %1 s").arg(frame.time, 0, 'f', 2)));
            }
        }
        return section;
    }

    Section blackboard(const char* heading, bool of_team) const {
        const AgentFrame& before =
            recording_.at(first_recent_tick(recording_, 0.5F)).frame.agents[recording_.watched];
        Section section{heading};
        for (std::uint32_t index = 0; index < agent_.blackboard.size(); ++index) {
            const behaviour::KeyInfo key = asset_.key(behaviour::KeyIndex{index});
            const auto values =
                std::span(agent_.blackboard).subspan(index, key.type == KeyType::point ? 3 : 1);
            QStringList words;
            for (const float value : values)
                words << QString::number(std::round(value * 100.0) / 100 + 0.0, 'g', 7);
            if (key.type == KeyType::flag) words = {values[0] != 0 ? "true" : "false"};
            if (key.type == KeyType::choice)
                words = {
                    to_qt(asset_.choice(behaviour::KeyIndex{index}, static_cast<std::uint32_t>(values[0])))};
            const bool is_discrete = key.type == KeyType::flag || key.type == KeyType::choice;
            if (key.team == of_team) {
                section.rows.push_back({to_qt(key.id), words.join(", "), kKeyPrefix + std::string(key.id),
                                        key.motive ? values[0] : -1,
                                        is_discrete && before.blackboard[index] != values[0]});
            }
            index += static_cast<std::uint32_t>(values.size()) - 1;
        }
        return section;
    }

    const BehaviourDocument& document_;
    const Recording& recording_;
    const behaviour::Asset& asset_;
    const AgentFrame& agent_;
};

/// Draws the bars, and hands what is typed to the run instead of the row.
class ValueDelegate : public QStyledItemDelegate {
public:
    using Write = std::function<void(const std::string&, const QString&)>;

    ValueDelegate(QObject* parent, Write write) : QStyledItemDelegate(parent), write_(std::move(write)) {}

private:
    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override {
        QRectF bar = QRectF(option.rect).adjusted(0, 2, -4, -2);
        bar.setWidth(bar.width() * std::clamp(index.data(kShareRole).toDouble(), 0.0, 1.0));
        painter->fillRect(bar, blend(theme().panel, theme().good, 0.4F));
        QStyledItemDelegate::paint(painter, option, index);
    }

    QWidget* createEditor(QWidget* parent, const QStyleOptionViewItem& option,
                          const QModelIndex& index) const override {
        return index.column() == 1 ? QStyledItemDelegate::createEditor(parent, option, index) : nullptr;
    }

    void setModelData(QWidget* editor, QAbstractItemModel*, const QModelIndex& index) const override {
        write_(index.siblingAtColumn(0).data(kElementRole).toString().toStdString(),
               editor->property("text").toString());
    }

    Write write_;
};

}  // namespace

graph::Marks marks_of(const BehaviourDocument& document, const Sheet& sheet) {
    graph::Marks marks;
    const AgentFrame* agent = watched_frame(document.recording());
    for (const Id& id : sheet.loose) marks[id].light = Light::dimmed;
    if (agent != nullptr) {
        for (const graph::Node& node : sheet.scene.nodes)
            marks[node.id].light = node.is_frame() ? Light::normal : Light::dimmed;
        mark_run(marks, *document.recording(), *agent);
        for (const auto& [frame, state] : sheet.stands_for) {
            if (frame.starts_with(kBodyPrefix) && marks[state].light == Light::active)
                marks[frame].light = Light::active;
        }
    }
    for (const Diagnostic& problem : document.problems().all()) {
        if (problem.severity == Severity::note) continue;
        graph::Alert& alert = marks[problem.element].alert;
        alert = std::max(alert,
                         problem.severity == Severity::error ? graph::Alert::error : graph::Alert::warning);
    }
    for (const Id& id : document.breakpoints) marks[id].breakpoint = true;
    return marks;
}

QString doing_of(const BehaviourDocument& document, std::size_t agent) {
    const Recording& recording = *document.recording();
    QString part;
    QString action;
    for (const auto [node, outcome] : recording.now().frame.agents[agent].visits) {
        const NodeType type = recording.scenario().asset().node(node).type;
        if (outcome != Outcome::running) continue;
        if (action.isEmpty() && type == NodeType::action) action = name_of(document, node);
        if (part.isEmpty() && is_part(type) && type < NodeType::vehicle) part = name_of(document, node);
    }
    return part.isEmpty() ? action : part;
}

WatchPanel::WatchPanel(BehaviourDocument& document) : document_(document) {
    setObjectName("watch");
    setColumnCount(2);
    setHeaderHidden(true);
    setRootIsDecorated(false);
    setUniformRowHeights(true);
    setSelectionMode(NoSelection);
    setEditTriggers(DoubleClicked);
    header()->setSectionResizeMode(QHeaderView::Stretch);
    setItemDelegate(
        new ValueDelegate(this, [this](const std::string& id, const QString& text) { write_key(id, text); }));
    connect(this, &QTreeWidget::itemClicked, this, [this](QTreeWidgetItem* item) {
        const Id id = item->data(0, kElementRole).toString().toStdString();
        if (document_.contains(id)) on_pick(id);
    });
}

// Rows are rewritten in place, which keeps the scroll position.
void WatchPanel::refresh() {
    if (state() == EditingState) return;
    const AgentFrame* agent = watched_frame(document_.recording());
    int used = 0;
    const auto put = [&](const Row& row, bool is_heading) {
        QTreeWidgetItem* item = used < topLevelItemCount() ? topLevelItem(used) : new QTreeWidgetItem(this);
        ++used;
        const bool is_key = row.element.starts_with(kKeyPrefix);
        QFont face = font();
        face.setBold(is_heading);
        item->setFont(0, face);
        item->setText(0, row.name);
        item->setText(1, row.value);
        item->setData(0, kElementRole, to_qt(row.element));
        item->setData(1, kShareRole, row.share);
        item->setToolTip(1, is_key ? "Double-click to write another value." : "");
        item->setFlags(is_key ? Qt::ItemIsEnabled | Qt::ItemIsEditable : Qt::ItemFlags(Qt::ItemIsEnabled));
        for (const int column : {0, 1})
            item->setForeground(column, is_heading       ? theme().faint_text
                                        : row.stands_out ? theme().accent
                                                         : theme().text);
    };
    for (const Section& section :
         agent != nullptr ? Reader(document_, *agent).sections() : std::vector<Section>()) {
        put({section.heading}, true);
        for (const Row& row : section.rows) put(row, false);
    }
    while (topLevelItemCount() > used) delete takeTopLevelItem(used);
}

void WatchPanel::write_key(const std::string& id, const QString& text) {
    const std::string name = id.substr(id.find(':') + 1);
    const source::BehaviourKey* key = source::find_by_id(document_.file().blackboard, name);
    Recording* recording = document_.recording();
    if (key == nullptr || watched_frame(recording) == nullptr) return;
    const std::optional<source::BehaviourValue> value = value_from_text(text.trimmed().toStdString(), *key);
    if (!value || std::holds_alternative<source::BlackboardRef>(*value)) {
        Q_EMIT document_.message(QString("\"%1\" is no value for %2.").arg(text, to_qt(name)));
        return;
    }
    const auto agent = static_cast<behaviour::AgentIndex>(recording->watched);
    recording->poke([agent, name, value = *value](behaviour::Scenario& scenario) {
        behaviour::Population& population = scenario.population();
        const behaviour::KeyIndex index = scenario.asset().find_key(name);
        if (const auto* point = std::get_if<Vec3>(&value)) population.set_point(agent, index, *point);
        if (const auto* number = std::get_if<double>(&value))
            population.set(agent, index, static_cast<float>(*number));
        if (const auto* flag = std::get_if<bool>(&value)) population.set(agent, index, *flag ? 1 : 0);
        const auto* word = std::get_if<std::string>(&value);
        if (const auto choice = word != nullptr ? scenario.asset().find_choice(index, *word) : std::nullopt)
            population.set(agent, index, static_cast<float>(*choice));
    });
    Q_EMIT document_.message(QString("%1 is written before the next new step.").arg(to_qt(name)));
}

}  // namespace ovenbird::editor::behaviours
