// The canvas's colours, in the dark and the light theme.
#pragma once

#include <QColor>

#include "editor/graph/scene.h"
#include "editor/shell/theme.h"

namespace ovenbird::editor::graph {

struct Colours {
    /// Of the current theme.
    Colours();

    QColor of(Tone tone) const;
    /// A tone thinned with the colour of cards: 0 is none of it, and 1 all.
    QColor tint(Tone tone, float share) const;

    bool dark;
    QColor background;
    QColor grid;
    QColor surface;
    QColor outline;
    QColor text;
    QColor muted;
    QColor selection;
};

QColor with_alpha(QColor colour, int alpha);

}  // namespace ovenbird::editor::graph
