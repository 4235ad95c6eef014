// The dark and the light look, and icons that follow them.
#pragma once

#include <QColor>
#include <QIcon>

namespace ovenbird::editor {

struct Theme {
    bool dark;
    QColor window;  ///< Bars and dock titles.
    QColor panel;   ///< Lists and the inspector.
    QColor input;
    QColor raised;  ///< Buttons, and cards on a canvas.
    QColor border;
    QColor canvas;  ///< Behind a graph or a 3D view.
    QColor grid;
    QColor text;
    QColor faint_text;
    QColor accent;  ///< Selection and focus.
    QColor good;
    QColor warning;
    QColor error;
};

/// Read it when painting: a change of theme repaints every widget, and sends each QEvent::PaletteChange.
const Theme& theme();
void apply_theme(bool dark);

/// From icons/NAME.svg in any editor folder: 24 units square, with strokes 1.7 wide. "currentColor" becomes
/// the theme's text colour. It is drawn afresh for each size, so it is sharp at any scale.
QIcon icon(const QString& name);

/// Red, green and blue for x, y and z.
QColor axis_colour(std::size_t axis);

/// `share` of the way from one colour to the other.
QColor blend(const QColor& from, const QColor& to, float share);

}  // namespace ovenbird::editor
