// A ruler to scrub, and for each source a row with its clip's waveform and its keys.
#pragma once

#include <QScrollBar>

#include "editor/sound/player.h"

namespace ovenbird::editor {

class Timeline final : public QWidget {
public:
    Timeline(SoundDocument& document, Player& player);

    /// Shows the whole scene, and keeps doing so until the designer zooms.
    void fit();
    /// After an edit, or when the playhead has moved.
    void follow();

    /// Points on the ruler, on a row's keys and on its waveform.
    QPoint ruler_point(double time) const;
    QPoint key_point(std::size_t source, double time) const;
    QPoint clip_point(std::size_t source, double time) const;

private:
    enum class Gesture : std::uint8_t { none, scrub, keys, clip };

    QSize sizeHint() const override;
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void focusOutEvent(QFocusEvent* event) override;

    double x_of(double time) const;
    double time_at(double x) const;
    QRect row_rect(std::size_t source) const;
    /// A source, or one of its keys.
    std::optional<SoundElement> element_at(QPoint point) const;
    bool is_on_clip(std::size_t source, QPoint point) const;
    void drag_keys(double seconds);
    void cancel_drag();

    void paint_ruler(QPainter& painter) const;
    void paint_name(QPainter& painter, std::size_t source) const;
    void paint_clip(QPainter& painter, std::size_t source) const;
    void paint_keys(QPainter& painter, std::size_t source) const;

    SoundDocument& document_;
    Player& player_;
    QScrollBar* rows_bar_;
    bool fits_ = true;
    double first_ = 0;  ///< The time at the left edge.
    double span_ = 1;

    Gesture gesture_ = Gesture::none;
    QPoint pressed_;
    SoundElement held_;
    std::optional<source::SoundFile> before_;  ///< While a step is open.
};

}  // namespace ovenbird::editor
