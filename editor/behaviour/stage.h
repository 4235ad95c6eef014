// The 3D view of a run: the level, the agents and what the watched one senses.
#pragma once

#include "editor/behaviour/behaviour_document.h"
#include "editor/play/actors.h"
#include "editor/play/ground.h"

namespace ovenbird::editor::behaviours {

class Stage : public ViewportTool {
public:
    /// It becomes the viewport's tool and supplies its picture.
    Stage(BehaviourDocument& document, Viewport& viewport);
    ~Stage() override;

    /// After a new run. It frames the ground when that is new.
    void follow_run();
    void frame();
    /// In the order of the scenario's agents.
    std::vector<play::Actor> actors() const;
    std::vector<Layer> layers() const;
    std::optional<Vec3> ground_at(QPointF point) const;

    /// After a click on an agent.
    std::function<void(std::size_t agent)> on_watch = [](std::size_t) {};

private:
    void release(const Pointer& pointer, bool dragged) override;
    void paint(QPainter& painter) override;
    QString hint() const override;

    play::Gates::Stand stand_of(std::uint32_t gate) const;
    std::optional<nav::Mesh> mesh() const;
    void draw_world(Drawing& drawing) const;
    void draw_senses(Drawing& drawing) const;

    BehaviourDocument& document_;
    Viewport& viewport_;
    play::Gates gates_;
    std::optional<std::string> framed_level_;
};

}  // namespace ovenbird::editor::behaviours
