#include "editor/shell/background_work.h"

#include <QElapsedTimer>

#include "editor/shell/text.h"

namespace ovenbird::editor {

BackgroundWork::BackgroundWork() {
    pool_.setMaxThreadCount(1);
    // The stack of a main thread, which is what the bakers' limits are made for.
    pool_.setStackSize(8U << 20);
}

BackgroundWork::~BackgroundWork() {
    if (current_) current_->cancel();
    pool_.waitForDone();
}

void BackgroundWork::start(Job job) {
    constexpr qint64 kReportEveryMs = 50;
    if (current_) current_->cancel();
    const std::uint64_t number = ++job_number_;
    QElapsedTimer since_report;
    since_report.start();
    current_ =
        std::make_shared<Progress>([this, number, since_report](std::string_view stage, double done) mutable {
            if (since_report.hasExpired(kReportEveryMs)) {
                since_report.restart();
                QMetaObject::invokeMethod(
                    &receiver_, [this, number, name = to_qt(stage), done] { report(number, name, done); },
                    Qt::QueuedConnection);
            }
            return true;
        });
    pool_.start([this, number, progress = current_, job = std::move(job)] {
        if (progress->cancelled()) return;
        const auto deliver = [this, number, finish = job(*progress)] {
            if (number != job_number_) return;
            current_.reset();
            if (finish) finish();
            on_progress();
        };
        QMetaObject::invokeMethod(&receiver_, deliver, Qt::QueuedConnection);
    });
    report(number, {}, 0);
}

void BackgroundWork::cancel() {
    if (!current_) return;
    std::exchange(current_, nullptr)->cancel();
    report(++job_number_, {}, 0);
}

void BackgroundWork::report(std::uint64_t job_number, const QString& stage, double share_done) {
    if (job_number != job_number_) return;
    stage_ = stage;
    share_done_ = share_done;
    on_progress();
}

}  // namespace ovenbird::editor
