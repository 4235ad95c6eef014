#include "editor/sound/speaker.h"

#include <QAudioSink>
#include <QMediaDevices>
#include <QThread>
#include <algorithm>
#include <cstring>

namespace ovenbird::editor {
namespace {

constexpr qint64 kBufferMicroseconds = 60'000;

/// An endless stream of 16-bit stereo, which every device takes.
class DeckStream final : public QIODevice {
public:
    explicit DeckStream(Deck& deck) : deck_(deck) { open(ReadOnly | Unbuffered); }

    bool isSequential() const override { return true; }
    qint64 bytesAvailable() const override { return 1 << 20; }

private:
    qint64 writeData(const char*, qint64) override { return -1; }

    qint64 readData(char* data, qint64 size) override {
        samples_.resize(static_cast<std::size_t>(size / 4 * 2));
        deck_.render(samples_);
        for (const float sample : samples_) {
            const auto whole =
                static_cast<std::int16_t>(std::lrint(std::clamp(sample, -1.0F, 1.0F) * 32'767));
            std::memcpy(data, &whole, sizeof whole);
            data += sizeof whole;
        }
        return size / 4 * 4;
    }

    Deck& deck_;
    std::vector<float> samples_;
};

/// Qt feeds a sink from its thread's event loop, which drawing would hold up on the UI thread.
class SinkThread final : public QThread {
public:
    SinkThread(QAudioDevice output, std::uint32_t rate, Deck& deck, std::function<void()> failed)
        : device(std::move(output)), deck_(deck), failed_(std::move(failed)) {
        format.setSampleRate(static_cast<int>(rate));
        format.setChannelConfig(QAudioFormat::ChannelConfigStereo);
        format.setSampleFormat(QAudioFormat::Int16);
        start(TimeCriticalPriority);
    }

    ~SinkThread() override {
        quit();
        wait();
    }

    QAudioDevice device;
    QAudioFormat format;

private:
    void run() override {
        DeckStream stream(deck_);
        QAudioSink sink(device, format);
        const auto check = [&] {
            if (sink.error() != QAudio::NoError && sink.error() != QAudio::UnderrunError) failed_();
        };
        connect(&sink, &QAudioSink::stateChanged, &stream, check);
        sink.setBufferSize(format.bytesForDuration(kBufferMicroseconds));
        sink.start(&stream);
        check();
        exec();
        sink.disconnect(&stream);
        sink.stop();
    }

    Deck& deck_;
    std::function<void()> failed_;
};

class SystemSpeaker final : public Speaker {
public:
    SystemSpeaker() {
        QObject::connect(&devices_, &QMediaDevices::audioOutputsChanged, &devices_, [this] {
            if (thread_ && thread_->device != QMediaDevices::defaultAudioOutput()) close();
            failure_.clear();
            on_change();
        });
    }

    void open(Deck& deck, std::uint32_t rate) override {
        if (thread_ && thread_->format.sampleRate() == static_cast<int>(rate)) return;
        close();
        const QAudioDevice device = QMediaDevices::defaultAudioOutput();
        if (device.isNull()) return;
        failure_.clear();
        const QString failure =
            QString("%1 cannot play stereo at %2 Hz.").arg(device.description()).arg(rate);
        thread_ = std::make_unique<SinkThread>(device, rate, deck, [this, failure] {
            QMetaObject::invokeMethod(&devices_, [this, failure] {
                failure_ = failure;
                on_change();
            });
        });
    }

    void close() override { thread_.reset(); }

    QString problem() const override {
        return QMediaDevices::defaultAudioOutput().isNull() ? "No audio device was found." : failure_;
    }

private:
    QMediaDevices devices_;
    QString failure_;
    std::unique_ptr<SinkThread> thread_;
};

}  // namespace

std::unique_ptr<Speaker> make_system_speaker() {
    return std::make_unique<SystemSpeaker>();
}

}  // namespace ovenbird::editor
