#include "editor/viewport/viewport_view.h"

#include <QComboBox>

namespace ovenbird::editor {

namespace {

/// The median height of what is in view, which is mostly ground.
float usual_height(const Viewport& view) {
    constexpr int kSamples = 9;
    std::vector<float> heights;
    for (int row = 1; row < kSamples; ++row) {
        for (int column = 1; column < kSamples; ++column) {
            const QPoint point(view.width() * column / kSamples, view.height() * row / kSamples);
            if (const std::optional<Vec3> hit = view.surface(view.camera().ray(point)))
                heights.push_back(hit->y);
        }
    }
    std::ranges::sort(heights);
    return heights.empty() ? view.camera().target().y : heights[heights.size() / 2];
}

}  // namespace

ViewportView::ViewportView() : viewport_(new Viewport) {
    set_content(viewport_);
}

QAction* ViewportView::add_switch(const QString& menu, const ActionSpec& spec, bool on,
                                  std::function<void(bool)> set) {
    QAction* action = add_action(menu, spec, {});
    action->setCheckable(true);
    action->setChecked(on);
    connect(action, &QAction::toggled, this, [this, set = std::move(set)](bool checked) {
        set(checked);
        viewport_->redraw();
    });
    return action;
}

void ViewportView::add_viewport_actions() {
    constexpr float kHeadroom = 2;
    Viewport& view = viewport();
    tool_bar().addAction(add_switch("View",
                                    {"Top View", "Look straight down, without perspective.", "top-view", "T"},
                                    false, [&view](bool on) { view.set_top_view(on); }));
    QAction* cut = add_switch(
        "View", {"Height Cut", "Hide all above a height, to see inside buildings.", "height-cut", "C"}, false,
        [&view](bool on) { view.set_cut(on ? usual_height(view) + kHeadroom : kInfinity); });
    tool_bar().addAction(cut);
    const auto shift_cut = [&view, cut](float metres) {
        cut->isChecked() ? view.set_cut(view.cut() + metres) : cut->setChecked(true);
    };
    add_action("View", {"Raise Cut", "Move the height cut up half a metre.", "", "]"},
               [=] { shift_cut(0.5F); });
    add_action("View", {"Lower Cut", "Move the height cut down half a metre.", "", "["},
               [=] { shift_cut(-0.5F); });
    add_separator("View");
    tool_bar().addSeparator();
    tool_bar().addAction(add_switch(
        "View", {"Snap to Surface", "What you drag stays on the ground.", "snap-surface", "Shift+S"},
        view.snapping.to_surface, [&view](bool on) { view.snapping.to_surface = on; }));
    tool_bar().addAction(
        add_switch("View",
                   {"Snap to Grid",
                    "Move in steps of the grid, and turn in steps of 15°. Holding Ctrl does the opposite.",
                    "snap-grid", "Shift+G"},
                   view.snapping.to_grid, [&view](bool on) { view.snapping.to_grid = on; }));
    auto* step = new QComboBox;
    step->setToolTip("The step of the grid.");
    step->setFocusPolicy(Qt::NoFocus);
    for (const float metres : {0.1F, 0.25F, 0.5F, 1.0F, 2.0F, 5.0F, 10.0F})
        step->addItem(QString("%1 m").arg(metres), metres);
    step->setCurrentIndex(step->findData(view.snapping.grid_step));
    connect(step, &QComboBox::currentIndexChanged, this, [&view, step] {
        view.snapping.grid_step = step->currentData().toFloat();
        view.redraw();
    });
    tool_bar().addWidget(step);
}

}  // namespace ovenbird::editor
