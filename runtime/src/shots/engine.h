// The event loop, after Leckie and Greenspan, "An event-based pool physics simulator" (2006). Between events
// each ball follows a parabola. Each keeps its own next event, so an event costs work only for the balls in
// it.
#pragma once

#include "runtime/src/shots/contact.h"
#include "runtime/src/shots/impacts.h"

namespace ovenbird::shots {

inline constexpr std::uint32_t kMaxEvents = 20'000;

class Engine {
public:
    /// The table must outlive the engine.
    explicit Engine(const Table& table) : table_(table) {}

    /// The layout and the cue must have passed the table's checks.
    void strike(const Layout& layout, const Cue& cue);

    bool at_rest() const { return next_ == kNone; }
    /// This and `step` need a ball in motion.
    double next_time() const { return lesser(bodies_[next_].own_time, bodies_[next_].partner_time); }
    Event step();
    /// Plays to the end.
    const Outcome& finish();

    /// Positions are as of each ball's last event.
    const Outcome& outcome() const { return outcome_; }
    /// At a time from the last event to the next.
    BallState ball(std::uint32_t index, double time) const;

private:
    struct Body {
        // As of `since`.
        double since;
        Path path;
        Point roll;
        double side;
        Motion motion;
        double last_contact;

        // The next event that involves no other ball, and the box around the path up to it.
        double own_time;
        EventType own_type;
        std::uint32_t pocket;
        Point normal;    ///< Into the cushion; none for a round jaw.
        Point obstacle;  ///< A round jaw's centre.
        Point low;
        Point high;

        double partner_time;
        std::uint32_t partner;

        bool moves() const { return motion == Motion::sliding || motion == Motion::rolling; }
        Path path_from(double time) const;
        void enclose(double horizon);
    };

    Velocity velocity_at(const Body& body, double time) const;
    /// Starts a ball on a new path, now.
    void launch(std::uint32_t ball, Point position, const Velocity& velocity);
    double find_rail(Body& body, double horizon) const;
    double find_pocket(Body& body, std::uint32_t pocket, double horizon) const;
    void find_partner(std::uint32_t ball);
    void look_ahead(std::uint32_t changed, std::uint32_t also_changed);
    double least_parting(Body& body) const;
    void hit_ball(Event& event);
    void hit_own(Event& event);
    void stop_all();

    const Table& table_;
    double now_ = 0;
    std::uint32_t count_ = 0;
    std::uint32_t next_ = kNone;
    Outcome outcome_;
    /// Only the first `count_` are set, since clearing them all would slow a two-ball shot.
    union {
        char unset_ = 0;
        Body bodies_[kMaxBalls];
    };
};

}  // namespace ovenbird::shots
