#include <ovenbird/quest.h>

#include "bakers/quest/asset.h"
#include "bakers/quest/translation.h"
#include "formats/baked/quest.h"
#include "formats/exchange/pnml.h"
#include "tests/fuzz/fuzz.h"

namespace ovenbird::fuzz {
namespace {

constexpr const char* kAsset = "tests/runtime/quest/fixtures/v1.obquest";
constexpr const char* kSave = "tests/runtime/quest/fixtures/v1.save";
constexpr const char* kSource = "tests/runtime/quest/fixtures/v1.quest.json";

void play(const quest::Asset& asset, quest::State& state, Input& input) {
    for (int turn = 0; turn < 40; ++turn) {
        const std::span<const quest::EventIndex> enabled = state.enabled();
        const std::uint32_t choice = input.index(static_cast<std::uint32_t>(enabled.size()));
        state.fire(choice < enabled.size() ? enabled[choice]
                                           : quest::EventIndex{input.index(asset.event_count())});
        while (const std::optional<quest::Update> update = state.poll())
            require(update->standing == state.standing(update->element), "an update is true");
    }
    Bytes save(state.save_size());
    require(state.save(save), "a state saves");
    std::ignore = state.load(save);
}

/// A save has a running hash after its header and after each entry.
void repair_save(std::span<std::byte> save) {
    const auto seal = [&](std::size_t at) {
        const std::uint32_t hash = baked::quest::hash({reinterpret_cast<const char*>(save.data()), at});
        std::memcpy(&save[at], &hash, sizeof hash);
    };
    for (std::size_t at = 16; at + 4 <= save.size();) {
        seal(at);
        std::uint32_t id_size = 0;
        if (at + 8 <= save.size()) std::memcpy(&id_size, &save[at + 4], sizeof id_size);
        at += std::size_t{12} + id_size;
    }
}

}  // namespace

OVENBIRD_FUZZ(quest_asset, container, 6000, kAsset) {
    explained(quest::read_asset({"a.obquest", input.bytes, {}, input.diagnostics}).has_value(), input);
    const Result<quest::Asset> asset = quest::Asset::open(input.bytes, allocator());
    if (!asset) return;
    const quest::LanguageIndex language{input.index(asset->language_count())};
    asset->find_language(asset->language_name(language));
    for (std::uint32_t index = 0; index <= asset->element_count(); ++index) {
        const quest::ElementIndex element{index};
        asset->find_element(asset->element(element).id);
        touch(asset->element(element).navigation);
        touch(asset->title(element, language));
        touch(asset->journal(element, language));
        touch(asset->property(element, input.index(asset->property_count(element))).value);
    }
    asset->find_event(asset->event(quest::EventIndex{input.index(asset->event_count())}).id);
    asset->find_place(asset->place_id(quest::PlaceIndex{input.index(asset->place_count())}));
    Result<quest::State> state = quest::State::create(*asset, allocator());
    if (!state) return;
    play(*asset, *state, input);
    std::ignore = state->load(stored(kSave));
    std::ignore = state->reload(*asset);
    play(*asset, *state, input);
}

OVENBIRD_FUZZ(quest_save, binary, 6000, kSave) {
    static const quest::Asset kCampaign = *quest::Asset::open(stored(kAsset));
    repair_save(input.bytes);
    quest::State state = *quest::State::create(kCampaign);
    touch(std::as_bytes(std::span(state.load(input.bytes).id)));
    play(kCampaign, state, input);
}

OVENBIRD_FUZZ(quest_source, text, 2000, kSource) {
    round_trip(
        input,
        [](std::string_view text, Diagnostics& out) {
            return source::read_quest_file(text, "a.quest.json", out);
        },
        source::write_quest_file);
}

OVENBIRD_FUZZ(pnml, text, 4000, "tests/fuzz/seeds/net.pnml") {
    round_trip(
        input,
        [](std::string_view text, Diagnostics& out) { return pnml::read(to_bytes(text), "a.pnml", out); },
        [](const pnml::Document& document) {
            Diagnostics warnings;
            return pnml::write(document.net, document.goal, warnings);
        });
}

OVENBIRD_FUZZ(translations, text, 1000, "tests/fuzz/seeds/text.csv") {
    FileProvider files;
    static const quest::Sources kSources = quest::load_sources(kSource, files, input.diagnostics).value();
    quest::Sources sources = kSources;
    explained(quest::import_text(sources, input.text(), "a.csv", input.diagnostics).has_value(), input);
}

}  // namespace ovenbird::fuzz
