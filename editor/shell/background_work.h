// Runs one job at a time off the UI thread, where only the newest job matters.
#pragma once

#include <QObject>
#include <QThreadPool>
#include <functional>
#include <memory>

#include "bakers/common/progress.h"

namespace ovenbird::editor {

class BackgroundWork {
public:
    /// Runs on the UI thread, unless the job was cancelled first. May be empty.
    using Finish = std::function<void()>;
    /// Runs on another thread, so it must own or share all that it reads. Jobs never overlap.
    using Job = std::function<Finish(Progress&)>;

    BackgroundWork();
    /// Cancels and waits.
    ~BackgroundWork();

    /// Cancels the job before it.
    void start(Job job);
    void cancel();

    bool busy() const { return current_ != nullptr; }
    const QString& stage() const { return stage_; }
    double share_done() const { return share_done_; }

    /// Called on the UI thread when any of the three above changes.
    std::function<void()> on_progress = [] {};

private:
    void report(std::uint64_t job_number, const QString& stage, double share_done);

    QObject receiver_;  ///< Calls queued for the UI thread die with it.
    QThreadPool pool_;
    std::shared_ptr<Progress> current_;
    std::uint64_t job_number_ = 0;
    QString stage_;
    double share_done_ = 0;
};

}  // namespace ovenbird::editor
