#include "editor/sound/gamepad.h"

#define SDL_MAIN_HANDLED
#include <SDL.h>

#include <algorithm>
#include <utility>

namespace ovenbird::editor {
namespace {

/// A stick at rest is never quite centred. Past that, it grows from nothing.
Vec3 past_dead_zone(Vec3 push) {
    constexpr float kDeadZone = 0.15F;
    const float size = length(push);
    return size <= kDeadZone ? Vec3() : push * ((std::min(size, 1.0F) - kDeadZone) / (1 - kDeadZone) / size);
}

}  // namespace

Gamepad::Gamepad() {
    // The window and the signals are Qt's.
    SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    started_ = SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER) == 0;
}

Gamepad::~Gamepad() {
    if (controller_ != nullptr) SDL_GameControllerClose(controller_);
    if (started_) SDL_QuitSubSystem(SDL_INIT_GAMECONTROLLER);
}

std::optional<Gamepad::State> Gamepad::poll() {
    if (!started_) return std::nullopt;
    SDL_GameControllerUpdate();
    SDL_FlushEvents(SDL_FIRSTEVENT, SDL_LASTEVENT);
    if (controller_ != nullptr && SDL_GameControllerGetAttached(controller_) == SDL_FALSE)
        SDL_GameControllerClose(std::exchange(controller_, nullptr));
    for (int index = 0; controller_ == nullptr && index < SDL_NumJoysticks(); ++index) {
        if (SDL_IsGameController(index) == SDL_TRUE) controller_ = SDL_GameControllerOpen(index);
    }
    if (controller_ == nullptr) return std::nullopt;

    const auto axis = [&](SDL_GameControllerAxis which) {
        return static_cast<float>(SDL_GameControllerGetAxis(controller_, which)) / SDL_JOYSTICK_AXIS_MAX;
    };
    const auto pressed = [&](SDL_GameControllerButton which, bool& held) {
        const bool was_held = std::exchange(held, SDL_GameControllerGetButton(controller_, which) != 0);
        return held && !was_held;
    };
    const char* name = SDL_GameControllerName(controller_);
    return State{name != nullptr ? name : "Gamepad",
                 past_dead_zone({axis(SDL_CONTROLLER_AXIS_LEFTX), 0, axis(SDL_CONTROLLER_AXIS_LEFTY)}) +
                     past_dead_zone({0, -axis(SDL_CONTROLLER_AXIS_RIGHTY), 0}),
                 pressed(SDL_CONTROLLER_BUTTON_A, confirm_held_),
                 pressed(SDL_CONTROLLER_BUTTON_B, cancel_held_)};
}

}  // namespace ovenbird::editor
