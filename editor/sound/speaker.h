// Where live sound goes.
#pragma once

#include <QString>
#include <functional>

#include "editor/sound/deck.h"

namespace ovenbird::editor {

class Speaker {
public:
    virtual ~Speaker() = default;

    /// Pulls from the deck until `close`. Calling it again with the same rate does nothing.
    virtual void open(Deck& deck, std::uint32_t rate) = 0;
    virtual void close() = 0;
    /// Why nothing can be heard, as a sentence. Empty when all is well.
    virtual QString problem() const = 0;

    /// Called on the UI thread when devices come or go, or when one fails.
    std::function<void()> on_change = [] {};
};

/// The system's default output, through Qt Multimedia, on a thread of its own.
std::unique_ptr<Speaker> make_system_speaker();

}  // namespace ovenbird::editor
