// The seven assets, as `ovenbird build samples/ovenbird.json` lays them out.
#pragma once

#include <ovenbird/behaviour.h>
#include <ovenbird/nav.h>
#include <ovenbird/quest.h>
#include <ovenbird/race.h>
#include <ovenbird/rules.h>
#include <ovenbird/shots.h>
#include <ovenbird/sound.h>

#include <deque>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace orchard {

using namespace ovenbird;

/// The runtime throws nothing. This game gives up on any failure, so it does.
template <class T>
T must(Result<T> result, const std::string& what) {
    if (!result) throw std::runtime_error(what + ": " + describe(result.status()));
    return *std::move(result);
}

class Assets {
    /// Assets are read in place, so their bytes come first and go last.
    std::deque<std::vector<std::byte>> files_;

    template <class Asset>
    Asset open(const std::filesystem::path& path) {
        std::vector<std::byte>& bytes = files_.emplace_back(std::filesystem::file_size(path));
        std::ifstream(path, std::ios::binary).read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes));
        return must(Asset::open(bytes), path.string());
    }

public:
    explicit Assets(const std::filesystem::path& folder)
        : level(open<nav::Asset>(folder / "game/orchard.obnav")),
          story(open<quest::Asset>(folder / "game/orchard.obquest")),
          duties(open<behaviour::Asset>(folder / "game/guards.obbehaviour")),
          tactics(open<rules::Asset>(folder / "game/guards.obrules")),
          sounds(open<sound::Asset>(folder / "harbour/harbour.obsound")),
          track(open<race::Asset>(folder / "circuit/hilltop.obrace")),
          pool(open<shots::Asset>(folder / "billiards/pool.obshots")) {}

    const nav::Asset level;
    const quest::Asset story;
    const behaviour::Asset duties;
    const rules::Asset tactics;
    const sound::Asset sounds;
    const race::Asset track;
    const shots::Asset pool;
};

}  // namespace orchard
