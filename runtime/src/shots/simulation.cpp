#include <utility>

#include "runtime/src/core/object.h"
#include "runtime/src/shots/engine.h"

namespace ovenbird::shots {
namespace {

Verdict check_shot(const Table& table, const Layout& layout, const Cue& cue) {
    const Verdict verdict = table.check(layout);
    return verdict ? Verdict{table.check(cue)} : verdict;
}

}  // namespace

Outcome Table::simulate(const Layout& layout, const Cue& cue) const {
    const Verdict verdict = check_shot(*this, layout, cue);
    if (!verdict) return {verdict.fault, layout};
    Engine engine(*this);
    engine.strike(layout, cue);
    return engine.finish();
}

struct Simulation::State {
    Table table;
    Engine engine{table};
    double time = 0;
};

Result<Simulation> Simulation::create(const Table& table, const Allocator& allocator) {
    auto* state = create_object<State>(allocator, table);
    if (state == nullptr) return Status::out_of_memory;
    return Simulation(state, allocator);
}

Simulation::Simulation(Simulation&& other) noexcept
    : state_(std::exchange(other.state_, nullptr)), allocator_(other.allocator_) {}

Simulation& Simulation::operator=(Simulation&& other) noexcept {
    std::swap(state_, other.state_);
    std::swap(allocator_, other.allocator_);
    return *this;
}

Simulation::~Simulation() {
    destroy_object(allocator_, state_);
}

Verdict Simulation::strike(const Layout& layout, const Cue& cue) {
    const Verdict verdict = check_shot(state_->table, layout, cue);
    if (!verdict) return verdict;
    state_->engine.strike(layout, cue);
    state_->time = 0;
    return verdict;
}

std::optional<Event> Simulation::advance(double until) {
    Engine& engine = state_->engine;
    if (engine.at_rest() || !(engine.next_time() <= until)) {
        state_->time = within(until, state_->time, kNever);
        return std::nullopt;
    }
    state_->time = engine.next_time();
    return engine.step();
}

double Simulation::time() const {
    return state_->time;
}

bool Simulation::at_rest() const {
    return state_->engine.at_rest();
}

BallState Simulation::ball(std::uint32_t index) const {
    return state_->engine.ball(index, state_->time);
}

Outcome Simulation::outcome() const {
    Outcome outcome = state_->engine.outcome();
    for (std::uint32_t index = 0; index < outcome.layout.count; ++index) {
        Ball& found = outcome.layout.balls[index];
        if (found.on_table()) found.position = ball(index).position;
    }
    return outcome;
}

}  // namespace ovenbird::shots
