// Two profiles play a frame, with a commentary.
#pragma once

#include <QComboBox>
#include <QLabel>
#include <QListWidget>
#include <QPushButton>

#include "bakers/shots/evaluation.h"
#include "editor/shots/shots_document.h"
#include "editor/shots/table_canvas.h"

namespace ovenbird::editor {

class MatchPanel : public QWidget {
public:
    explicit MatchPanel(const ShotsDocument& document);

    /// Follows the document's profiles and player.
    void refresh();
    TableScene scene() const;

    void set_playing(bool playing);
    bool is_playing() const { return timer_.isActive(); }
    /// Ends the present shot at once.
    void next_shot();
    void new_frame();

    std::function<void()> on_change = [] {};

private:
    shots::Traits traits_of(std::uint32_t seat) const;
    QString name_of(std::uint32_t seat) const;
    void line_up();
    void tick();
    void show_state();

    const ShotsDocument& document_;
    std::shared_ptr<const ShotsPreview> player_;
    std::vector<source::ShotProfile> profiles_;
    std::uint64_t frames_ = 0;
    Random random_{0};
    shots::Frame frame_;
    shots::Choice choice_;
    std::optional<shots::Simulation> shot_;  ///< Struck already, but held until the clock passes 0.
    double clock_ = 0;
    QTimer timer_;

    std::array<QComboBox*, 2> seats_{new QComboBox, new QComboBox};
    QLabel* score_ = new QLabel;
    QPushButton* play_ = new QPushButton;
    QComboBox* speed_ = new QComboBox;
    QListWidget* commentary_ = new QListWidget;
};

}  // namespace ovenbird::editor
