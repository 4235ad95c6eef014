// Keeps the canvases in step with the document.
#include "editor/quest/quest_view.h"

#include <QBoxLayout>
#include <QLabel>
#include <QSplitter>
#include <QStackedWidget>
#include <QToolButton>

#include "editor/quest/condition_editor.h"
#include "editor/quest/net_scene.h"
#include "editor/quest/quest_editor.h"
#include "editor/quest/story_marks.h"
#include "editor/shell/text.h"

namespace ovenbird::editor {

const EditorKind kQuestEditor{
    .noun = "Campaign",
    .description = "Draw quests, and prove that no player can get stuck.",
    .icon = "quest",
    .suffix = source::kQuestSuffix,
    .make_document = []() -> std::unique_ptr<Document> { return std::make_unique<quests::QuestDocument>(); },
    .make_view = [](Document& document) -> std::unique_ptr<DocumentView> {
        return std::make_unique<quests::QuestView>(static_cast<quests::QuestDocument&>(document));
    }};

namespace quests {

QuestView::QuestView(QuestDocument& document)
    : document_(document),
      verdict_bar_(new VerdictBar),
      pages_(new QStackedWidget),
      story_(new graph::Canvas),
      net_(new graph::Canvas) {
    add_element_actions();
    add_drawing_actions();
    add_play_actions();
    add_exchange_actions();

    pages_->addWidget(story_);
    pages_->addWidget(make_net_page());
    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->setChildrenCollapsible(false);
    splitter->setHandleWidth(1);
    splitter->addWidget(pages_);
    splitter->addWidget(play_panel_);
    splitter->setStretchFactor(0, 1);
    splitter->setSizes({400, 170});
    play_panel_->hide();
    auto* content = new QWidget;
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(verdict_bar_);
    column->addWidget(splitter, 1);
    set_content(content);
    setFocusProxy(story_);

    connect_story();
    connect_net();
    verdict_bar_->on_show = [this](const Verdict& verdict) {
        verdict.problem ? show_problem(document_, *verdict.problem) : replay(*verdict.script);
    };
    document.paste_point = [this] {
        return menu_point_            ? menu_point_
               : story_->underMouse() ? std::optional(story_->insertion_point())
                                      : std::nullopt;
    };
    connect(&document, &Document::changed, this, &QuestView::show_story);
    connect(&document, &Document::problems_changed, this, &QuestView::show_results);
    connect(&document, &Document::progress_changed, this,
            [this] { verdict_bar_->show_verdict(verdict_of(document_)); });
    connect(&document, &Document::selection_changed, this,
            [this] { story_->set_selection(document_.selection()); });
    show_story();
    show_results();
}

QuestView::~QuestView() {
    document_.paste_point = nullptr;
}

QWidget* QuestView::make_net_page() {
    auto* back = new QToolButton;
    back->setObjectName("back_to_story");
    back->setText("‹ Story");
    back->setToolTip("Back to the steps and quests (Esc)");
    back->setFocusPolicy(Qt::NoFocus);
    connect(back, &QToolButton::clicked, this, [this] { open_net(std::nullopt); });
    net_title_ = new QLabel;
    net_title_->setTextFormat(Qt::PlainText);
    net_title_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* legend = new QLabel("▸ moves tokens    ● needs them    ○ is blocked by them");
    legend->setObjectName("faint");
    auto* row = new QHBoxLayout;
    row->setContentsMargins(4, 2, 10, 2);
    row->setSpacing(8);
    row->addWidget(back);
    row->addWidget(net_title_, 1);
    row->addWidget(legend);
    auto* page = new QWidget;
    auto* column = new QVBoxLayout(page);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addLayout(row);
    column->addWidget(net_, 1);
    return page;
}

void QuestView::connect_story() {
    graph::Wishes& wishes = story_->wishes;
    wishes.select = [this](const Ids& ids) { document_.select(ids); };
    wishes.move = [this](const graph::Move& move) { document_.move(move.nodes, move.offset, move.into); };
    wishes.resize = [this](const Id& id, QSizeF size) {
        document_.change<source::CanvasComment>("Resize Comment", id, [&](source::CanvasComment& comment) {
            comment.width = static_cast<float>(size.width());
            comment.height = static_cast<float>(size.height());
        });
    };
    wishes.can_connect = [this](const Id& from, const Id& to) {
        return can_join(document_.catalogue(), from, to);
    };
    wishes.connect = [this](const Id& from, const Id& to, QPointF at) {
        if (!to.empty()) {
            document_.link(from, to);
            return;
        }
        const bool is_plain =
            document_.catalogue().is(from, Sort::place) || document_.catalogue().is(from, Sort::transition);
        story_->begin_rename(
            document_.add_after(from, at + QPointF(is_plain ? 0 : kStepSize.width() / 2, 0)));
    };
    wishes.open = [this](const Id& id, QPointF at) { open(id, at); };
    wishes.menu = [this](const Id& id, QPointF at) { show_menu(id, at); };
    wishes.rename = [this](const Id& id, const QString& title) { document_.rename(id, title.toStdString()); };
    wishes.press = [this](const Id& id) { press(id); };
    wishes.leave = [this] { stop_game(); };
}

void QuestView::connect_net() {
    net_->set_mode(graph::Canvas::Mode::inspect);
    net_->wishes.select = [this](const Ids& nodes) {
        Ids owners;
        for (const Id& node : nodes) {
            if (const auto* owner = owner_in_net(*net_build_->campaign, node)) owners.push_back(owner->id);
        }
        document_.select(std::move(owners));
    };
    net_->wishes.open = [this](const Id& node, QPointF) {
        if (const auto* owner = owner_in_net(*net_build_->campaign, node)) open_net(owner->id);
    };
    net_->wishes.press = [this](const Id& node) {
        const std::optional<petri::TransitionIndex> transition =
            petri::find_transition(game_->campaign().net, node);
        if (transition) fire(Playthrough::Event{game_->campaign().event_of_transition[*transition]});
    };
    net_->wishes.leave = [this] { open_net(std::nullopt); };
}

void QuestView::show_story() {
    story_->set_scene(document_.scene(options_));
    show_marks();
}

void QuestView::show_results() {
    verdict_bar_->show_verdict(verdict_of(document_));
    const std::shared_ptr<const Build> earlier = std::exchange(shown_build_, document_.build());
    if (!shown_build_) return;
    const bool is_new = earlier != shown_build_;
    if (shown_build_->campaign) net_build_ = shown_build_;
    if (is_new && game_) {
        replay_timer_.stop();
        if (std::unique_ptr<Playthrough> next = Playthrough::start(shown_build_)) {
            next->carry_on_from(*game_);
            game_ = std::move(next);
            show_game();
        } else {
            stop_game();
        }
    }
    if (is_new && shown_build_->campaign && net_of_) show_net();

    // The tags stay as they are until the verifier has spoken again, so that they do not blink at each edit.
    auto tags = shown_build_->campaign ? options_.tags : decltype(options_.tags)();
    if (const std::shared_ptr<const quest::Review>& review = document_.review()) {
        const auto& elements = shown_build_->campaign->elements;
        tags.clear();
        for (const std::uint32_t quest : review->order.mandatory)
            tags[elements[quest].id] = {"mandatory", graph::Tone::amber};
        for (const std::uint32_t quest : review->order.optional) tags[elements[quest].id] = {"optional"};
    }
    const bool other_files =
        is_new && (shown_build_->sources.size() > 1 || (earlier && earlier->sources.size() != 1));
    if (tags != options_.tags || other_files) {
        options_.tags = std::move(tags);
        show_story();
        // A part of a campaign opens on its own elements.
        if (!earlier && shown_build_->own > 0 && document_.selection().empty())
            story_->frame(document_.all_elements());
    } else {
        show_marks();
    }
}

void QuestView::show_marks() {
    story_->set_marks(game_ ? playing_marks(*game_) : editing_marks(document_));
    if (net_of_) net_->set_marks(net_marks(*net_build_->campaign, game_.get()));
}

void QuestView::open(const Id& id, QPointF at) {
    const Catalogue& catalogue = document_.catalogue();
    const Entry* entry = catalogue.find(id);
    if (id.empty()) {
        story_->begin_rename(document_.add(Sort::step, at, group_at(at)));
    } else if (const std::optional<std::size_t> file = file_of_frame(catalogue, id)) {
        document_.open_file(*file);
    } else if (entry != nullptr && !entry->is_own()) {
        document_.open_file(entry->file, id);
    } else if (entry != nullptr && (entry->sort == Sort::step || entry->is_group())) {
        open_net(id);
    } else {
        story_->begin_rename(id);
    }
}

void QuestView::open_net(std::optional<Id> element) {
    if (element && (!document_.build() || !document_.build()->campaign)) {
        Q_EMIT document_.message("There is no net to show until the errors are fixed.");
        element.reset();
    }
    net_of_ = std::move(element);
    net_action_->setChecked(net_of_.has_value());
    pages_->setCurrentIndex(net_of_ ? 1 : 0);
    setFocusProxy(&canvas());
    canvas().setFocus();
    if (!net_of_) return;
    net_->set_selection({});
    show_net();
    net_->frame();
}

void QuestView::show_net() {
    net_title_->setText(net_of_->empty() ? "The whole net"
                                         : "The net under " + document_.catalogue().name(*net_of_));
    net_->set_scene(net_scene(*net_build_->campaign, *net_of_));
    net_->set_marks(net_marks(*net_build_->campaign, game_.get()));
}

Id QuestView::group_at(QPointF point) const {
    const int group = story_->shown().group_at(point);
    return group == graph::Geometry::kNone ? Id() : story_->shown().node(group).id;
}

void QuestView::frame(const ElementIds& ids) {
    net_of_ ? net_->frame(net_->selection()) : story_->frame(ids);
}

void QuestView::show_problem(Document& document, const Diagnostic& problem) {
    using Kind = Playthrough::Script::Kind;
    const std::shared_ptr<const quest::Review> proof = document_.proof();
    for (const auto& [found, trace, loop] :
         proof ? std::span(proof->findings) : std::span<const quest::Finding>()) {
        if (found.code != problem.code || found.element != problem.element ||
            found.message != problem.message)
            continue;
        if (trace.empty() && loop.empty()) break;
        document.select({problem.element});
        replay({!loop.empty()                     ? Kind::endless_loop
                : found.code == "quest.soft-lock" ? Kind::soft_lock
                                                  : Kind::other,
                trace, loop});
        return;
    }
    open_net(std::nullopt);
    DocumentView::show_problem(document, problem);
}

QWidget* QuestView::make_field_editor(const Field& field) {
    return new ConditionEditor(document_, std::get<std::string>(field.value));
}

bool QuestView::rename_in_place(const ElementId& id) {
    if (net_of_ || game_ || story_->shown().find_node(id) == graph::Geometry::kNone) return false;
    story_->begin_rename(id);
    return true;
}

}  // namespace quests
}  // namespace ovenbird::editor
