#include "editor/sound/perform_tool.h"

#include "editor/shell/text.h"
#include "editor/shell/theme.h"
#include "editor/sound/sound_figures.h"

namespace ovenbird::editor {

PerformTool::PerformTool(const SoundStage& stage) : stage_(stage) {
    ticker_.setInterval(10);
    ticker_.setTimerType(Qt::PreciseTimer);
    ticker_.callOnTimeout([this] { tick(); });
    // An undo or a reload may take the source away.
    QObject::connect(&stage_.document, &Document::changed, &ticker_, [this] { cancel(); });
}

void PerformTool::set_active(bool active) {
    if (active && !gamepad_) gamepad_.emplace();
    if (!active) finish();
    active ? ticker_.start() : ticker_.stop();
}

void PerformTool::set_tolerance(float metres) {
    tolerance_ = metres;
    const std::vector<source::SoundSource>& sources = stage_.document.sounds().sources;
    if (take_ && !recording_ && source_ < sources.size() && sources[source_] == after_)
        apply("Change Tolerance");
}

std::optional<std::size_t> PerformTool::target() const {
    if (const std::optional<SoundElement> element = stage_.document.current()) return element->source;
    return stage_.document.sounds().sources.size() == 1 ? std::optional<std::size_t>(0) : std::nullopt;
}

void PerformTool::start(Vec3 position, bool by_stick) {
    SoundDocument& document = stage_.document;
    source_ = target().value();
    before_ = document.sounds().sources[source_];
    by_stick_ = by_stick;
    hand_ = position;
    last_tick_ = stage_.player.time();
    take_.emplace(last_tick_, document.from_world(source_, hand_));
    recording_ = true;
    stage_.player.perform(source_, take_->motion());
}

void PerformTool::tick() {
    const std::optional<Gamepad::State> pad = gamepad_->poll();
    const QString name = pad ? to_qt(pad->name) : QString();
    if (std::exchange(gamepad_name_, name) != name) stage_.viewport.redraw();
    if (!recording_) {
        if (pad && pad->confirm && target() && stage_.viewport.isVisible())
            start(stage_.player.position_of(*target()), true);
        return;
    }
    if (pad && pad->cancel) {
        cancel();
        return;
    }
    const double time = std::max(stage_.player.time(), last_tick_);
    const auto seconds = static_cast<float>(time - std::exchange(last_tick_, time));
    if (by_stick_ && pad)
        hand_ = hand_ + turned(pad->push, stage_.document.sounds().facing) * (stick_speed_ * seconds);
    take_->advance(time, stage_.document.from_world(source_, hand_));
    stage_.player.steer(take_->motion());
    // A pad that is unplugged ends the take, and does not lose it.
    if ((by_stick_ && (!pad || pad->confirm)) || !stage_.player.playing() ||
        take_->seconds() >= Take::kLongest)
        finish();
}

void PerformTool::finish() {
    if (!std::exchange(recording_, false)) return;
    take_->advance(stage_.player.time(), stage_.document.from_world(source_, hand_));
    take_->finish();
    stage_.player.pause();
    stage_.player.seek(take_->points().front().time);
    apply("Perform");
}

void PerformTool::apply(const QString& name) {
    SoundDocument& document = stage_.document;
    after_ = take_->applied_to(before_, tolerance_);
    document.as_one_step(name, [&] {
        if (!document.change(name, [&](source::SoundFile& sounds) { sounds.sources[source_] = after_; }))
            return;
        document.select({after_.id});
        Q_EMIT document.message(
            QString("A take of %1 s: the path now has %2 keys, and keeps within %3 m of it.")
                .arg(take_->seconds(), 0, 'f', 1)
                .arg(after_.keys.size())
                .arg(tolerance_));
    });
}

bool PerformTool::cancel() {
    if (!std::exchange(recording_, false)) return false;
    stage_.player.pause();
    stage_.player.seek(take_->points().front().time);
    take_.reset();
    return true;
}

void PerformTool::press(const Pointer& pointer) {
    if (recording_ || !target()) return;
    pointer_ = pointer.position;
    grip_ = {};
    if (const std::optional<Vec3> at = stage_.place(pointer, stage_.player.position_of(*target()).y))
        start(*at, false);
}

void PerformTool::drag(const Pointer& pointer) {
    if (!recording_ || by_stick_) return;
    const Camera& camera = stage_.viewport.camera();
    const double rise = std::exchange(pointer_, pointer.position).y() - pointer.position.y();
    if (pointer.keys.testFlag(Qt::ShiftModifier)) {
        hand_.y += static_cast<float>(rise) * camera.metres_per_pixel(hand_);
        grip_ = camera.project(hand_).value_or(pointer_) - pointer_;
    } else {
        hand_ = stage_.place({pointer_ + grip_, pointer.keys}, hand_.y).value_or(hand_);
    }
}

void PerformTool::release(const Pointer&, bool dragged) {
    if (by_stick_) return;
    // A stray click must not replace a path with a point.
    if (dragged) finish();
    cancel();
}

void PerformTool::draw(Drawing& drawing) {
    if (!recording_) return;
    const std::vector<motion::Point>& points = take_->points();
    const std::size_t stride = points.size() / 1'000 + 1;
    for (std::size_t at = stride; at < points.size(); at += stride) {
        drawing.add_line(stage_.document.to_world(source_, points[at - stride].position),
                         stage_.document.to_world(source_, points[at].position), to_colour(theme().error), 3);
    }
}

QString PerformTool::hint() const {
    if (recording_) {
        return by_stick_
                   ? "Recording.  Left stick: along the ground.  Right stick: height.  A: keep.  B: discard."
                   : "Recording.  Shift: height.  Let go to keep it.  Esc: discard.";
    }
    if (!target()) return "Select the source to perform, or drop a clip here to make one.";
    return QString("Drag to record %1 from the playhead on%2.")
        .arg(to_qt(stage_.document.id_of({*target()})), gamepad_name_.isEmpty()
                                                            ? QString(", or plug in a gamepad")
                                                            : ", or press A on " + gamepad_name_);
}

}  // namespace ovenbird::editor
