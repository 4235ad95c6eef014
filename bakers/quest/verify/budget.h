// Counts the work and the memory of a proof, and stops it at the limits.
#pragma once

#include <algorithm>
#include <utility>

#include "bakers/quest/verify/verify.h"

namespace ovenbird::verify {

/// Unwinds a computation up to the nearest Budget::attempt.
struct Stop {
    bool out_of_memory = false;
};

class Budget {
public:
    enum class Outcome : std::uint8_t { done, out_of_work, out_of_memory };

    Budget(const Limits& limits, Progress& progress) : limits_(limits), progress_(progress) {
        // Turns grow by multiplication, and must not wrap.
        limits_.work = std::min(limits_.work, std::uint64_t{1} << 56);
    }

    Engine engine() const { return limits_.engine; }
    std::uint64_t memory_limit() const { return limits_.memory_bytes; }
    std::uint64_t left() const { return progress_.cancelled() || used_ >= end_ ? 0 : end_ - used_; }

    void spend(std::uint64_t work) {
        used_ += work;
        if (used_ >= next_check_) check();
    }

    /// Runs `step` for at most `work`, or for what is left if that is less.
    template <class Step>
    Outcome run(std::uint64_t work, Step&& step) {
        if (left() == 0) return Outcome::out_of_work;
        const std::uint64_t outer_end = end_;
        set_end(used_ + std::min(work, left()));
        Outcome outcome = Outcome::done;
        try {
            step();
        } catch (const Stop& stop) {
            outcome = stop.out_of_memory ? Outcome::out_of_memory : Outcome::out_of_work;
        }
        set_end(outer_end);
        return outcome;
    }

    /// Whether `step` finished.
    template <class Step>
    bool attempt(std::uint64_t work, Step&& step) {
        return run(work, step) == Outcome::done;
    }

    /// Runs `step` with the full allowance of one question.
    template <class Step>
    void question(std::string_view stage, Step&& step) {
        stage_ = stage;
        used_ = 0;
        set_end(limits_.work);
        if (progress_.report(stage, 0)) attempt(limits_.work, step);
    }

    /// Records that a real firing took a place of the net past kMaxTokens, and stops.
    [[noreturn]] void overflow(PlaceIndex place);
    std::optional<PlaceIndex> overflowed() const { return overflowed_; }

private:
    friend class Lease;

    void set_end(std::uint64_t end) {
        end_ = end;
        next_check_ = used_;
    }
    void check();

    Limits limits_;
    Progress& progress_;
    std::string_view stage_;
    std::uint64_t used_ = 0;
    std::uint64_t end_ = 0;
    std::uint64_t next_check_ = 0;
    std::uint64_t held_bytes_ = 0;
    std::optional<PlaceIndex> overflowed_;
};

/// Gives each open item a small turn, then larger ones, so that a hard one cannot starve the rest.
template <class Index, class IsOpen, class Decide>
void take_turns(Index count, std::uint64_t net_size, Budget& budget, IsOpen is_open, Decide decide) {
    bool again = true;
    for (std::uint64_t turn = 100'000 + 100 * net_size; again; turn *= 8) {
        const bool is_last = turn >= budget.left();
        again = false;
        for (Index i = 0; i < count && budget.left() > 0; ++i) {
            if (is_open(i)) budget.attempt(turn, [&] { decide(i); });
            again = again || (is_open(i) && !is_last);
        }
    }
}

/// The memory of one object, counted against a budget while the object lives.
class Lease {
public:
    explicit Lease(Budget& budget) : budget_(budget) {}
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;
    ~Lease() { budget_.held_bytes_ -= bytes_; }

    /// Call it before allocating.
    void add(std::uint64_t bytes);

    /// Makes room for `extra` more items.
    template <class Item>
    void reserve(std::vector<Item>& items, std::size_t extra) {
        if (items.size() + extra <= items.capacity()) return;
        const std::size_t capacity = std::max(items.size() + extra, items.capacity() * 3 / 2 + 16);
        add((capacity - items.capacity()) * sizeof(Item));
        items.reserve(capacity);
    }

private:
    Budget& budget_;
    std::uint64_t bytes_ = 0;
};

}  // namespace ovenbird::verify
