// What the left button does during play.
#include <QPainter>

#include "editor/nav/figures.h"
#include "editor/nav/tools.h"
#include "editor/shell/theme.h"

namespace ovenbird::editor {
namespace {

using play::Order;

/// A click or a drag over the ground. With any of them, a click on a gate opens or closes it.
class PlayTool : public LevelTool {
public:
    using LevelTool::LevelTool;

protected:
    /// `to` is `from` after a click.
    virtual void act(Vec3 from, Vec3 to) = 0;
    /// True when the click was for something other than the ground.
    virtual bool click_on_thing(const Pointer& pointer) {
        const std::optional<std::uint32_t> gate = session().gates().pick(viewport_, pointer.position);
        if (gate) session().toggle_gate(*gate);
        return gate.has_value();
    }

    play::Session& session() const { return *view_.session(); }
    play::Sandbox& sandbox() const { return session().sandbox(); }
    void say(const QString& text) const { Q_EMIT document_.message(text); }
    QString whom() const { return session().selection().empty() ? "all agents" : "the selected agents"; }

    void press(const Pointer& pointer) override { from_ = to_ = viewport_.place(pointer); }

    void drag(const Pointer& pointer) override {
        if (from_) to_ = viewport_.place(pointer, from_->y).value_or(*from_);
    }

    void release(const Pointer& pointer, bool dragged) override {
        if ((dragged || !click_on_thing(pointer)) && from_ && to_) act(*from_, *to_);
        cancel();
        view_.play_changed();
    }

    bool cancel() override { return std::exchange(from_, std::nullopt).has_value(); }

    void draw(Drawing& drawing) override {
        if (!from_ || !to_ || *from_ == *to_) return;
        drawing.add_line(*from_, *to_, kWhite);
        drawing.add_arrowhead(*from_, *to_, 0.4F, kWhite);
    }

private:
    std::optional<Vec3> from_;
    std::optional<Vec3> to_;
};

class SendTool : public PlayTool {
public:
    using PlayTool::PlayTool;

private:
    enum Option : std::uint8_t { walk, stand_off, squad, flock, first_formation };

    QStringList options() const override {
        return {"walk",    "stop 3 m short", "as a squad", "as a flock", "in column",
                "in line", "in a wedge",     "in a box",   "in a ring"};
    }

    QString hint() const override {
        return "Click or box agents to select them, and the ground to send " + whom() +
               ". Click a gate to open or close it.";
    }

    void act(Vec3 target, Vec3) override {
        if (chosen_option < flock) {
            return session().give({chosen_option == squad ? Order::Kind::squad : Order::Kind::walk, target,
                                   chosen_option == stand_off ? 3.0F : 0});
        }
        sandbox().lead(session().addressed(), target,
                       chosen_option == flock
                           ? std::nullopt
                           : std::optional(static_cast<crowd::Formation>(chosen_option - first_formation)));
    }

    play::WalkerNumbers kept(const Pointer& pointer) const {
        return pointer.keys & (Qt::ShiftModifier | Qt::ControlModifier) ? session().selection()
                                                                        : play::WalkerNumbers();
    }

    bool click_on_thing(const Pointer& pointer) override {
        const std::optional<play::WalkerNumber> number = session().pick(viewport_, pointer.position);
        if (!number) return PlayTool::click_on_thing(pointer);
        play::WalkerNumbers numbers = kept(pointer);
        if (std::erase(numbers, *number) == 0) numbers.push_back(*number);
        session().select(std::move(numbers));
        return true;
    }

    void press(const Pointer& pointer) override {
        PlayTool::press(pointer);
        pressed_ = pointer.position;
    }

    void drag(const Pointer& pointer) override {
        PlayTool::cancel();
        box_ = QRectF(pressed_, pointer.position).normalized();
    }

    void release(const Pointer& pointer, bool dragged) override {
        if (box_) {
            play::WalkerNumbers numbers = kept(pointer);
            for (const auto& [number, walker] : sandbox().walkers()) {
                const std::optional<QPointF> seen = viewport_.camera().project(walker.position);
                if (seen && box_->contains(*seen) && walker.position.y <= viewport_.cut())
                    numbers.push_back(number);
            }
            session().select(std::move(numbers));
        }
        PlayTool::release(pointer, dragged);
    }

    bool cancel() override {
        const bool was_boxing = std::exchange(box_, std::nullopt).has_value();
        return PlayTool::cancel() || was_boxing;
    }

    bool key(int key) override {
        if (key != Qt::Key_Delete) return false;
        session().remove_selected();
        view_.play_changed();
        return true;
    }

    void paint(QPainter& painter) override {
        if (box_) paint_selection_box(painter, *box_);
    }

    QPointF pressed_;
    std::optional<QRectF> box_;
};

class SpawnTool : public PlayTool {
public:
    using PlayTool::PlayTool;

private:
    QStringList options() const override { return {"1 agent", "8 agents", "50 agents", "a stranger"}; }

    QString hint() const override {
        return sandbox().walkers().empty()
                   ? "Click the ground to spawn agents."
                   : "Click to spawn more, or drag to spawn and send them. Press V to give orders.";
    }

    void act(Vec3 from, Vec3 to) override {
        constexpr std::array<std::size_t, 4> kCounts{1, 8, 50, 1};
        const std::size_t wanted = kCounts.at(static_cast<std::size_t>(chosen_option));
        play::Traits traits;
        for (std::uint32_t area = 0; chosen_option == 3 && area < sandbox().asset().area_count(); ++area)
            traits.areas[std::string(sandbox().asset().area(area).name)].known = false;
        const play::WalkerNumbers spawned = sandbox().spawn(from, wanted, traits);
        if (spawned.empty()) return say("There is no free navmesh there to stand on.");
        if (spawned.size() < wanted)
            say(QString("There was room for %1 of the %2.").arg(spawned.size()).arg(wanted));
        session().select(spawned);
        if (from != to) session().give({Order::Kind::walk, to});
    }
};

class DriveTool : public PlayTool {
public:
    using PlayTool::PlayTool;

private:
    QString hint() const override {
        return "Press where " + whom() + " should park, and drag the way they should face.";
    }

    void act(Vec3 from, Vec3 to) override {
        session().give(
            {.kind = Order::Kind::drive, .target = from, .facing = from == to ? 0 : heading_of(to - from)});
    }
};

class ObstacleTool : public PlayTool {
public:
    using PlayTool::PlayTool;

private:
    enum Option : std::uint8_t { crate, wreck, moving };

    QStringList options() const override { return {"crate", "wreck", "moving"}; }

    QString hint() const override {
        return QString(chosen_option == moving ? "Drag the track that it rolls along."
                                               : "Click to drop one, or drag to aim it.") +
               " Click an obstacle to remove it.";
    }

    // Its top is what the designer sees, so the ray is tried at every height of it.
    bool click_on_thing(const Pointer& pointer) override {
        const Ray ray = viewport_.camera().ray(pointer.position);
        const std::optional<Vec3> ground = viewport_.surface(ray);
        for (int back = 20; ground && back >= 0; --back) {
            if (sandbox().remove_obstacle_at(*ground - ray.direction * (0.15F * static_cast<float>(back))))
                return true;
        }
        return false;
    }

    void act(Vec3 from, Vec3 to) override {
        const float facing = from == to ? 0 : heading_of(to - from);
        if (chosen_option == crate) return sandbox().add_obstacle({from, 0.6F, 0.6F, 0, 1.2F, facing});
        if (chosen_option == wreck) return sandbox().add_obstacle({from, 1, 2.4F, 0, 1.4F, facing});
        if (from == to) return say("Drag from one end of its track to the other.");
        if (!sandbox().add_roller(from, to)) say("The crowd is full.");
    }
};

class ThreatTool : public PlayTool {
public:
    using PlayTool::PlayTool;

private:
    static constexpr float kUsualRadius = 3;

    QStringList options() const override { return {"take cover", "avoid the place"}; }

    QString hint() const override {
        return chosen_option == 0 ? "Click where the threat is, and " + whom() + " take cover from it."
                                  : "Click a place for " + whom() + " to avoid, or drag out its radius.";
    }

    void act(Vec3 from, Vec3 to) override {
        if (chosen_option == 0) return session().send_to_cover(from);
        session().select(session().addressed());
        for (const play::WalkerNumber number : session().selection())
            sandbox().avoid(number, from, from == to ? kUsualRadius : plan_length(to - from));
    }
};

}  // namespace

void LevelView::add_play_tools() {
    play_actions_ << add_tool(
        {"Select and Send", "Select agents, send them to a target, and work the gates.", "select", "V"},
        std::make_unique<SendTool>(*this));
    play_actions_ << add_tool(
        {"Spawn Agents", "Put agents on the navmesh. A stranger knows none of it.", "agent", "N"},
        std::make_unique<SpawnTool>(*this));
    play_actions_ << add_tool(
        {"Drive To", "Send agents as vehicles, which arrive with a heading.", "play-drive", "D"},
        std::make_unique<DriveTool>(*this));
    play_actions_ << add_tool(
        {"Place Obstacle", "Drop something that blocks paths, or something that moves.", "play-crate", "B"},
        std::make_unique<ObstacleTool>(*this));
    play_actions_ << add_tool(
        {"Place Threat", "Make agents take cover, or keep away from a place.", "play-threat", "H"},
        std::make_unique<ThreatTool>(*this));
}

}  // namespace ovenbird::editor
