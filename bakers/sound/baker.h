// Bakes a sound source. The command line uses a baker once; the editor keeps one between edits.
#pragma once

#include <chrono>

#include "bakers/sound/assemble.h"

namespace ovenbird::sound {

struct SoundBake {
    /// Empty when there is no head to bake it with. A source whose clip has an error is silent in it.
    Bytes asset;
    std::vector<SourceParts> parts;         ///< One for each source.
    std::shared_ptr<const BakedHead> head;  ///< The same as in the last bake, unless it changed. May be null.
    Diagnostics diagnostics;
    std::chrono::duration<double> time{};  ///< Without reading files.
};

struct SoundRequest {
    const source::SoundFile& sounds;
    std::filesystem::path file;  ///< Its references are relative to this.
    FileProvider& files;
    Progress& progress;
    source::SoundPlaces places;
    bool checks_clipping = true;  ///< It takes a render of the whole scene.
};

/// Remembers the head and the clips, so that a bake after an edit redoes only the paths.
class SoundBaker {
public:
    /// Nothing when cancelled.
    std::optional<SoundBake> bake(const SoundRequest& request);

    /// What the last bake needed, whether it read it or remembered it.
    std::vector<std::filesystem::path> files_needed() const;
    void forget_files() { *this = {}; }

private:
    template <class T>
    struct Remembered {
        std::shared_ptr<const T> value;  ///< Null after an error.
        Diagnostics diagnostics;
    };

    struct ClipKey {
        std::filesystem::path file;
        std::uint32_t rate;
        bool loop;

        auto operator<=>(const ClipKey&) const = default;
    };

    void bake_clips(const SoundRequest& request, SoundBake& bake);
    void update_head(const SoundRequest& request);

    std::map<ClipKey, Remembered<audio::Audio>> clips_;
    std::filesystem::path head_file_;
    HeadOptions head_options_;
    Remembered<BakedHead> head_;
    std::chrono::duration<double> reading_time_{};
};

}  // namespace ovenbird::sound
