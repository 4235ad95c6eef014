// What the editor bakes in the background: the head, the clips and the level behind the paths.
#pragma once

#include "bakers/sound/baker.h"
#include "editor/nav/scenery.h"
#include "editor/sound/deck.h"
#include "editor/sound/waveform.h"

namespace ovenbird::editor {

struct SoundPreview {
    struct Clip {
        std::shared_ptr<const audio::Audio> audio;
        std::shared_ptr<const Waveform> waveform;
    };

    std::optional<sound::Head> head;  ///< Nothing after an error.
    std::shared_ptr<const Bytes> head_bytes;
    std::map<std::pair<std::string, bool>, Clip>
        clips;  ///< By the file as it is spelt, and whether it loops.
    std::shared_ptr<const Scenery> scenery = std::make_shared<Scenery>();
    Diagnostics problems;
    std::vector<std::filesystem::path> files;

    /// Empty until it is read.
    Clip clip_of(const source::SoundSource& source) const;
};

/// Keeps its work from one preview to the next. Use it from one thread at a time.
class SoundPreviewer {
public:
    /// Nothing when cancelled.
    std::optional<SoundPreview> make(source::SoundFile sounds, const std::filesystem::path& file,
                                     FileProvider& files, Progress& progress);
    /// Any thread may call this. The next preview reads every file again.
    void forget_files() { stale_ = true; }

private:
    void load_level(const std::filesystem::path& file, FileProvider& files, SoundPreview& preview);

    std::atomic<bool> stale_ = false;
    sound::SoundBaker baker_;
    nav::LevelBaker level_baker_{nav::LevelBaker::Purpose::preview};
    std::shared_ptr<const sound::BakedHead> head_;
    SoundPreview last_;
};

}  // namespace ovenbird::editor
