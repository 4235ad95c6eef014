// A request to try the network on. It belongs to the designer's session, and is not saved.
#pragma once

#include <QLabel>

#include "editor/shots/shots_document.h"
#include "editor/shots/table_canvas.h"

namespace ovenbird::editor {

class AimPanel : public QLabel {
public:
    AimPanel();

    /// Answers the request, and shows the strokes' figures. Without a player it only lays out the balls.
    TableScene answer(const shots::Table& table, const ShotsPreview* player);

    // These follow a call of `answer`.
    void move_handle(std::uint32_t handle, shots::Point to);
    void set_pocket(std::uint32_t pocket) { request_.pocket = pocket; }
    /// Removes a blocking ball, or adds one where there is none.
    void toggle_ball(std::uint32_t ball, shots::Point at);

private:
    QString add_stroke(const QString& name, const shots::Cue& cue, bool refined, TableScene& scene) const;

    shots::Table table_;
    shots::Request request_;
};

}  // namespace ovenbird::editor
