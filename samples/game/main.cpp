// A small game that uses every kind of asset, and of Ovenbird only the runtime. See docs/sample-game.md.
#include <cstdio>

#include "samples/game/view.h"

namespace orchard {
namespace {

constexpr const char* kUsage =
    "usage: sample-game ASSETS [--watch | --headless | --screenshot SECONDS FILE.bmp]\n"
    "ASSETS is the output of: ovenbird build samples/ovenbird.json -o ASSETS\n";
constexpr double kLongestPlaythrough = 600;
constexpr Colour kBackground = 0x111816FF;

struct Controller {
    bool scripted = false;
    bool navmesh = false;
    bool quit = false;
    Input clicks;  ///< Kept until a frame has used them.

    void read_events(Game& game) {
        for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
            const SDL_Keycode key = event.type == SDL_KEYDOWN ? event.key.keysym.sym : SDLK_UNKNOWN;
            quit = quit || event.type == SDL_QUIT || key == SDLK_ESCAPE;
            if (key == SDLK_RETURN && game.finished()) game.play_again();
            if (key == SDLK_n) navmesh = !navmesh;
            if (event.type != SDL_MOUSEBUTTONDOWN) continue;
            const Vec3 ground =
                ground_under({static_cast<float>(event.button.x), static_cast<float>(event.button.y)});
            (event.button.button == SDL_BUTTON_LEFT ? clicks.walk_to : clicks.throw_at) = ground;
        }
    }

    Input take_input(const Game& game) {
        const Uint8* keys = SDL_GetKeyboardState(nullptr);
        const auto held = [&](SDL_Scancode one, SDL_Scancode other) {
            return keys[one] != 0 || keys[other] != 0 ? 1.0F : 0.0F;
        };
        Input input = std::exchange(clicks, {});
        input.run = {held(SDL_SCANCODE_D, SDL_SCANCODE_RIGHT) - held(SDL_SCANCODE_A, SDL_SCANCODE_LEFT), 0,
                     held(SDL_SCANCODE_S, SDL_SCANCODE_DOWN) - held(SDL_SCANCODE_W, SDL_SCANCODE_UP)};
        if (keys[SDL_SCANCODE_SPACE] != 0) input.throw_at = game.best_target();
        scripted = scripted && input.run == Vec3{} && !input.walk_to && !input.throw_at;
        return scripted ? scripted_input(game) : input;
    }
};

void draw(Canvas& canvas, const Game& game, const Controller& controller) {
    canvas.begin(kBackground);
    draw_orchard(canvas, game, controller.navmesh);
    draw_panels(canvas, game, controller.scripted);
}

/// 0 where there is no sound device, and the game is silent.
SDL_AudioDeviceID open_speakers(std::uint32_t rate) {
    const SDL_AudioSpec wanted{
        .freq = static_cast<int>(rate), .format = AUDIO_F32SYS, .channels = 2, .samples = 1024};
    const SDL_AudioDeviceID device =
        SDL_InitSubSystem(SDL_INIT_AUDIO) == 0 ? SDL_OpenAudioDevice(nullptr, 0, &wanted, nullptr, 0) : 0;
    SDL_PauseAudioDevice(device, 0);
    return device;
}

int play(Game& game, bool scripted) {
    Canvas canvas("Ovenbird sample game");
    const SDL_AudioDeviceID speakers = open_speakers(game.soundscape.sample_rate());
    Controller controller{.scripted = scripted};
    double owed = 0;
    for (Uint64 before = SDL_GetTicks64(); !controller.quit; SDL_Delay(2)) {
        const Uint64 now = SDL_GetTicks64();
        owed = std::min(0.25, owed + static_cast<double>(now - std::exchange(before, now)) / 1000);
        controller.read_events(game);
        if (owed < kFrame) continue;
        for (; owed >= kFrame; owed -= kFrame) {
            game.update(controller.take_input(game));
            const std::span<const float> stereo = game.soundscape.stereo();
            const auto size = static_cast<Uint32>(stereo.size_bytes());
            if (SDL_GetQueuedAudioSize(speakers) < 12 * size) SDL_QueueAudio(speakers, stereo.data(), size);
        }
        draw(canvas, game, controller);
        canvas.show();
    }
    return 0;
}

int play_headless(Game& game) {
    while (!game.finished() && game.seconds < kLongestPlaythrough) game.update(scripted_input(game));
    std::printf("The quest is %s after %.0f s. Fights: %d. Times chased off: %d. Laps: %u. Pots: %d.\n",
                game.finished() ? "finished" : "not finished", game.seconds, game.guards.fights(),
                game.times_caught, game.circuit.entrants().back().driver.tracker().laps(), game.pool.pots());
    return game.finished() ? 0 : 1;
}

int run(const std::vector<std::string>& arguments) {
    const std::string mode = arguments.size() > 1 ? arguments[1] : "";
    const bool screenshot = mode == "--screenshot" && arguments.size() == 4;
    const bool flagged = arguments.size() == 2 && (mode == "--watch" || mode == "--headless");
    if (!(arguments.size() == 1 || flagged || screenshot) || arguments[0].starts_with("-")) {
        std::fputs(kUsage, stderr);
        return 2;
    }
    const Assets assets(arguments[0]);
    Game game(assets);
    if (mode == "--headless") return play_headless(game);
    if (!screenshot) return play(game, mode == "--watch");
    const double until = std::min(kLongestPlaythrough, std::atof(arguments[2].c_str()));
    while (game.seconds < until) game.update(scripted_input(game));
    Canvas canvas("Ovenbird sample game");
    draw(canvas, game, {});
    canvas.show(arguments[3]);
    return 0;
}

}  // namespace
}  // namespace orchard

int main(int count, char** arguments) {
    try {
        return orchard::run({arguments + 1, arguments + count});
    } catch (const std::exception& error) {
        std::fprintf(stderr, "sample-game: %s\n%s", error.what(), orchard::kUsage);
        return 1;
    }
}
