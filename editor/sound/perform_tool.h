// Records a path while the scene plays, from the mouse or a gamepad.
#pragma once

#include "editor/sound/gamepad.h"
#include "editor/sound/path_tools.h"
#include "editor/sound/take.h"

namespace ovenbird::editor {

class PerformTool final : public ViewportTool {
public:
    explicit PerformTool(const SoundStage& stage);

    /// It listens to gamepads only while it is active.
    void set_active(bool active);
    /// In metres. It also reduces the last take again, unless its source was edited since.
    void set_tolerance(float metres);
    /// In metres a second, with a stick pushed all the way.
    void set_stick_speed(float speed) { stick_speed_ = speed; }

    bool recording() const { return recording_; }
    /// The one being recorded, or else the last.
    const std::optional<Take>& take() const { return take_; }
    void finish();

    void press(const Pointer& pointer) override;
    void drag(const Pointer& pointer) override;
    void release(const Pointer& pointer, bool dragged) override;
    void double_click(const Pointer&) override {}
    bool cancel() override;
    void draw(Drawing& drawing) override;
    QString hint() const override;

private:
    /// The selected source, or the only one.
    std::optional<std::size_t> target() const;
    void start(Vec3 position, bool by_stick);
    void tick();
    void apply(const QString& name);

    SoundStage stage_;
    float tolerance_ = 0;
    float stick_speed_ = 0;
    QTimer ticker_;
    std::optional<Gamepad> gamepad_;
    QString gamepad_name_;

    bool recording_ = false;
    bool by_stick_ = false;
    std::optional<Take> take_;
    std::size_t source_ = 0;
    source::SoundSource before_;
    source::SoundSource after_;
    Vec3 hand_;  ///< In the world.
    QPointF pointer_;
    QPointF grip_;  ///< From the pointer to the hand, on the screen.
    double last_tick_ = 0;
};

}  // namespace ovenbird::editor
