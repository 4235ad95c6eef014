// The tab of a sound source: the 3D view above the timeline.
#pragma once

#include "editor/sound/perform_tool.h"
#include "editor/sound/timeline.h"
#include "editor/viewport/viewport_view.h"

class QActionGroup;
class QLabel;

namespace ovenbird::editor {

class SoundView final : public ViewportView {
public:
    explicit SoundView(SoundDocument& document);
    ~SoundView() override;

    void frame(const ElementIds& ids) override;
    /// A clip, paths, a head response or a level's mesh.
    bool import_file(const std::filesystem::path& file) override;

    Player& player() { return player_; }
    Timeline& timeline() const { return *timeline_; }
    const PerformTool& perform_tool() const { return perform_tool_; }

private:
    void changeEvent(QEvent* event) override;
    void hideEvent(QHideEvent* event) override;

    void lay_out();
    void add_transport_actions();
    void add_tools();
    void add_sound_actions();
    std::vector<Layer> layers();
    void paint_names(QPainter& painter);
    void show_context_menu(QPoint point);
    void content_changed();
    void player_changed();

    void choose_clips();
    void add_source(const std::filesystem::path& clip);
    void choose_paths();
    /// With `or_level`, a glTF file in which nothing moves becomes the level.
    void import_paths(const std::filesystem::path& file, bool or_level);
    void export_paths();
    void render_to_file();
    std::optional<std::filesystem::path> ask_output(const QString& title, const QString& filter,
                                                    const char* extension);

    SoundDocument& document_;
    Player player_;
    std::unique_ptr<ViewportTool> move_tool_;
    std::unique_ptr<ViewportTool> add_key_tool_;
    PerformTool perform_tool_;
    BackgroundWork rendering_;
    Timeline* timeline_;
    QWidget* banner_ = nullptr;
    QLabel* banner_text_ = nullptr;
    QAction* play_action_ = nullptr;
    QActionGroup* tool_actions_ = nullptr;
    QList<QAction*> path_actions_;
    std::shared_ptr<const Drawing> paths_;
    std::shared_ptr<const Drawing> head_;
    float head_radius_ = 0;
};

}  // namespace ovenbird::editor
