// The first game controller that SDL finds, also one that is plugged in later.
#pragma once

#include <ovenbird/vec.h>

#include <optional>
#include <string>

struct _SDL_GameController;

namespace ovenbird::editor {

class Gamepad {
public:
    struct State {
        std::string name;
        /// The left stick gives x and z, with forward as -Z, and the right stick y. Each stick reaches 1.
        Vec3 push;
        bool confirm = false;  ///< The bottom face button went down since the last poll.
        bool cancel = false;   ///< Likewise the right one.
    };

    Gamepad();
    Gamepad(const Gamepad&) = delete;
    Gamepad& operator=(const Gamepad&) = delete;
    ~Gamepad();

    /// Nothing without a controller.
    std::optional<State> poll();

private:
    bool started_;
    _SDL_GameController* controller_ = nullptr;
    bool confirm_held_ = false;
    bool cancel_held_ = false;
};

}  // namespace ovenbird::editor
