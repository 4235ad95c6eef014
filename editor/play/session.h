// A sandbox as the designer has it before them: who is selected, what is drawn, and what the inspector shows.
#pragma once

#include "editor/play/actors.h"
#include "editor/play/ground.h"
#include "editor/play/sandbox.h"
#include "editor/shell/field.h"

namespace ovenbird::editor::play {

class Session {
public:
    explicit Session(std::unique_ptr<Sandbox> sandbox);

    Sandbox& sandbox() const { return *sandbox_; }
    /// Keeps those of the selection that the new one has.
    void replace(std::unique_ptr<Sandbox> sandbox);

    const WalkerNumbers& selection() const { return selection_; }
    void select(WalkerNumbers numbers);
    /// Whom an order is for: the selection, or with none everyone.
    WalkerNumbers addressed() const;
    void give(const Order& order);
    void send_to_nearest(const std::string& type);
    void send_to_cover(Vec3 threat);
    void remove_selected();
    void toggle_gate(std::uint32_t gate);

    /// Such as "waiting at the closed gate main-gate".
    QString state_in_words(WalkerNumber number) const;
    /// Of the selected agents, or with none of the level in play.
    std::vector<Field> fields();

    /// In the order of Sandbox::walkers.
    std::vector<Actor> actors() const;
    std::vector<Layer> layers();
    void paint(QPainter& painter, const Viewport& viewport);
    std::optional<WalkerNumber> pick(const Viewport& viewport, QPointF point) const;
    const Gates& gates() const { return gates_; }
    /// The flow field to draw: the one that the first selected agent follows, or else the chosen one.
    std::string shown_field() const;

    /// For the status bar.
    std::function<void(const QString&)> say = [](const QString&) {};

private:
    Gates::Stand stand_of(std::uint32_t gate) const;
    QString reason_of(const crowd::AgentInfo& agent) const;
    void report_sent(std::size_t sent, const QString& what);
    void draw_plans(Drawing& drawing) const;
    void draw_world(Drawing& solids, Drawing& marks) const;
    std::shared_ptr<const Drawing> fog();

    void add_state_fields(std::vector<Field>& fields) const;
    void add_order_fields(std::vector<Field>& fields);
    void add_trait_fields(std::vector<Field>& fields);
    void add_world_fields(std::vector<Field>& fields);

    std::unique_ptr<Sandbox> sandbox_;
    WalkerNumbers selection_;  ///< In rising order.
    Gates gates_;
    std::string chosen_field_;
    std::string chosen_area_;
    std::shared_ptr<const Drawing> fog_;
    std::array<std::uint32_t, 3> fog_key_{};
};

}  // namespace ovenbird::editor::play
