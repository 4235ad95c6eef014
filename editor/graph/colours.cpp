#include "editor/graph/colours.h"

#include <array>

namespace ovenbird::editor::graph {

Colours::Colours()
    : dark(theme().dark),
      background(theme().canvas),
      grid(theme().grid),
      surface(dark ? theme().raised : QColor(Qt::white)),
      outline(blend(surface, theme().text, 0.22F)),
      text(theme().text),
      muted(theme().faint_text),
      selection(theme().accent) {}

QColor Colours::of(Tone tone) const {
    constexpr std::array<QRgb, 7> kDark{0x8b94a4, 0x62a4f5, 0x3fc1c0, 0x5cc77f, 0xe9b44c, 0xf2706a, 0xb08cf2};
    constexpr std::array<QRgb, 7> kLight{0x737d8d, 0x2a6fd1, 0x0d8586, 0x1f8a47,
                                         0xa86c00, 0xcf3a35, 0x7a4fd0};
    return (dark ? kDark : kLight)[static_cast<std::size_t>(tone)];
}

QColor Colours::tint(Tone tone, float share) const {
    return blend(surface, of(tone), share);
}

QColor with_alpha(QColor colour, int alpha) {
    colour.setAlpha(alpha);
    return colour;
}

}  // namespace ovenbird::editor::graph
