// How long work reports on itself and learns that it should stop.
#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <string_view>

namespace ovenbird {

/// Safe to share between threads. The callback never runs on two at once.
class Progress {
public:
    /// Gets the stage's name and its share done, from 0 to 1. Returns false to cancel.
    using Callback = std::function<bool(std::string_view stage, double done)>;

    Progress() = default;
    explicit Progress(Callback callback) : callback_(std::move(callback)) {}

    /// False once the work is cancelled.
    bool report(std::string_view stage, double done);

    void cancel() { cancelled_ = true; }
    bool cancelled() const { return cancelled_; }

private:
    Callback callback_;
    std::mutex mutex_;
    std::atomic<bool> cancelled_ = false;
};

}  // namespace ovenbird
