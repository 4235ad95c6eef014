#include "editor/nav/probe_tool.h"

#include <QPainter>

#include "bakers/nav/level/resolve.h"
#include "editor/shell/theme.h"

namespace ovenbird::editor {

QStringList ProbeTool::options() const {
    return {"gates open", "gates as at start", "gates closed"};
}

bool ProbeTool::is_closed(const source::Gate& gate) const {
    return chosen_option == 2 || (chosen_option == 1 && !gate.open);
}

QString ProbeTool::hint() const {
    if (ends_.size() < 2) return ends_.empty() ? "Click where the path starts." : "Click where it ends.";
    return "Drag either handle. Right-click to save the probe as an assertion.";
}

void ProbeTool::press(const Pointer& pointer) {
    const auto held = std::ranges::find_if(
        ends_, [&](Vec3 end) { return is_under(viewport_.camera(), end, pointer.position); });
    held_ = held != ends_.end() ? static_cast<std::size_t>(held - ends_.begin()) : 1;
    const std::optional<Vec3> position = viewport_.place(pointer);
    if (held != ends_.end() || !position) return;
    if (ends_.size() == 2) ends_.pop_back();
    ends_.push_back(tidy(*position));
    find_path();
}

void ProbeTool::drag(const Pointer& pointer) {
    const std::optional<Vec3> position =
        ends_.empty() ? std::nullopt : viewport_.place(pointer, ends_.back().y);
    if (!position) return;
    ends_.resize(std::max(ends_.size(), held_ + 1));
    ends_[held_] = tidy(*position);
    find_path();
}

void ProbeTool::clear() {
    ends_.clear();
    find_path();
}

void ProbeTool::find_path() {
    viewport_.redraw();
    result_ = {};
    drawing_.reset();
    if (bake_ != document_.bake() || profile_ != document_.shown_profile()) query_.reset();
    bake_ = document_.bake();
    profile_ = document_.shown_profile();
    if (ends_.size() < 2 || !bake_ || !bake_->opened) return;
    const nav::Asset& asset = *bake_->opened;
    const nav::Mesh mesh = asset.mesh(static_cast<std::uint32_t>(profile_));
    if (!query_) {
        if (Result<nav::Query> query = nav::Query::create(mesh)) query_ = std::move(*query);
    }
    Result<nav::Overlay> overlay = nav::Overlay::create(asset);
    if (!query_ || !overlay) return;
    for (const source::Gate& gate : document_.level().gates)
        static_cast<void>(overlay->set_gate_open(asset.find_gate(gate.id), !is_closed(gate)));

    const nav::Snap snap = nav::snap_for(bake_->profiles[profile_].settings);
    std::vector<nav::PathPoint> points(256);
    while (true) {
        result_ = query_->find_path(mesh.nearest(ends_[0], snap), mesh.nearest(ends_[1], snap), points,
                                    {.overlay = &*overlay});
        const bool fits = result_.point_count <= points.size();
        points.resize(result_.point_count);
        if (fits) return draw_path(points);
    }
}

void ProbeTool::draw_path(std::span<const nav::PathPoint> points) {
    const Colour colour = Colour::of(result_.status == nav::PathStatus::complete ? 0x7dff6b : 0xff5a4d);
    const nav::Mesh mesh = bake_->opened->mesh(static_cast<std::uint32_t>(profile_));
    Drawing drawing;
    play::draw_path(drawing, mesh, points, colour, 4);
    drawing_ = std::make_shared<const Drawing>(std::move(drawing));
}

void ProbeTool::paint(QPainter& painter) {
    const bool complete = result_.status == nav::PathStatus::complete;
    for (std::size_t end = 0; end < ends_.size(); ++end) {
        const std::optional<QPointF> seen = viewport_.camera().project(ends_[end]);
        if (!seen) continue;
        painter.setPen(QPen(QColor(20, 20, 20), 1.5));
        painter.setBrush(QColor(complete || ends_.size() < 2 ? 0x7dff6b : 0xff8a80));
        painter.drawEllipse(*seen, 9, 9);
        painter.drawText(QRectF(*seen - QPointF(9, 9), QSizeF(18, 18)), Qt::AlignCenter,
                         end == 0 ? "A" : "B");
        if (end == 0) continue;
        const QString text = complete ? QString("%1 m").arg(result_.length, 0, 'f', 1)
                             : result_.status == nav::PathStatus::off_mesh
                                 ? QString("A handle is off the navmesh")
                                 : QString("No path");
        paint_plate(painter, *seen - QPointF(0, 4), text, Qt::AlignTop,
                    complete ? theme().good : theme().error);
    }
}

void ProbeTool::save(Demand demand) {
    if (ends_.size() < 2 || (demand == Demand::no_longer && result_.status != nav::PathStatus::complete)) {
        Q_EMIT document_.message(ends_.size() < 2 ? "Place both handles of the path probe first."
                                                  : "The probe has no path to measure.");
        return;
    }
    using Expect = source::Assertion::Expect;
    source::Assertion assertion{document_.new_id("assertion"), ends_[0], ends_[1],
                                demand == Demand::unreachable ? Expect::unreachable : Expect::reachable};
    if (demand == Demand::no_longer)
        assertion.max_length =
            std::min(std::ceil(result_.length * 1.1F), static_cast<float>(source::kDistanceRange.high));
    for (const source::Gate& gate : document_.level().gates) {
        if (is_closed(gate)) assertion.closed.push_back(gate.id);
    }
    if (bake_ && bake_->profiles.size() > 1) assertion.profiles = {bake_->profiles[profile_].id};
    document_.add("Save Assertion", assertion);
}

}  // namespace ovenbird::editor
