// Voices add to buses. The bands' filters and the equaliser then run once, on the mix.
#include "runtime/src/sound/mixer.h"

#include <cstring>
#include <new>
#include <utility>

#include "runtime/src/core/buffer.h"
#include "runtime/src/sound/mailbox.h"
#include "runtime/src/sound/voice.h"

namespace ovenbird::sound {
namespace {

constexpr std::uint32_t kMaxVoices = 65'536;

bool is_finite(Vec3 vector) {
    return std::isfinite(dot(vector, vector));
}

std::optional<Vec3> unit(Vec3 vector) {
    const float size = length(vector);
    if (!(size > 1e-6F) || !std::isfinite(size)) return std::nullopt;
    return vector * (1 / size);
}

struct alignas(64) CacheLine {
    std::array<float, 16> floats;
};

struct Slot {
    Orders orders;  ///< The game's thread alone uses this.
    Mailbox<Orders> mailbox;
    std::atomic<std::uint32_t> ended = 0;  ///< The last generation that has.
    // The audio thread alone uses these.
    std::uint32_t generation = 0;
    bool active = false;
    PlayingVoice voice;
};

/// A step's frames, after the history that its filter needs.
class Bus {
public:
    static std::size_t floats_needed(std::size_t taps) { return (taps + 15) / 16 * 16 + kStep; }

    void attach(float*& memory, std::span<const float> taps) {
        taps_ = taps;
        memory += floats_needed(taps.size());
        frames_ = memory - kStep;
    }

    float* frames() const { return frames_; }

    /// Filters the step into `out`, and clears it for the next. False when the bus is silent.
    bool drain(bool fed, const Kernels& kernels, float* out) {
        if (fed) ringing_ = (taps_.size() + kStep - 1) / kStep + 1;
        if (ringing_ == 0) return false;
        --ringing_;
        kernels.filter(frames_, taps_.data(), taps_.size(), std::array{Send{out, 1, 1}});
        std::memmove(frames_ - taps_.size(), frames_ + kStep - taps_.size(), taps_.size_bytes());
        std::fill_n(frames_, kStep, 0.0F);
        return true;
    }

private:
    std::span<const float> taps_;
    float* frames_ = nullptr;
    std::size_t ringing_ = 0;  ///< Steps.
};

class MovingListener {
public:
    void aim(const Listener& listener, bool at_once) {
        constexpr float kQuarterTurn = 1.42F;  // Between unit vectors.
        const bool moved = position_.aim(listener.position, listener.velocity, at_once ? -1 : kTeleport);
        const bool turned = forward_.aim(listener.forward, {}, moved ? -1 : kQuarterTurn);
        const bool rolled = up_.aim(listener.up, {}, turned ? -1 : kQuarterTurn);
        if (rolled) forward_ = {listener.forward, {}};
        if (rolled) ++pose_.jumps;
    }

    const Pose& advance(float seconds) {
        for (Glide* glide : {&position_, &forward_, &up_}) glide->advance(seconds);
        pose_.position = position_.position();
        pose_.velocity = position_.velocity();
        const std::optional<Vec3> back = unit(forward_.position() * -1);
        const std::optional<Vec3> right = unit(cross(forward_.position(), up_.position()));
        if (back && right) {
            pose_.back = *back;
            pose_.right = *right;
            pose_.up = cross(*back, *right);
        }
        return pose_;
    }

private:
    Glide position_;
    Glide forward_{{0, 0, -1}, {}};
    Glide up_{{0, 1, 0}, {}};
    Pose pose_;
};

}  // namespace

struct Mixer::State {
    State(const Head& table, float speed_of_sound, const Allocator& from)
        : allocator(from), head(table), stage{head, available_kernels().back(), speed_of_sound} {}

    ~State() {
        if (!slots.empty())
            allocator.release(allocator.user, slots.data(), slots.size_bytes(), alignof(Slot));
    }

    bool allocate(std::uint32_t voices) {
        const std::size_t bus_floats = Bus::floats_needed(head.equaliser().size()) +
                                       format::kBands * Bus::floats_needed(head.band_filter(0).size());
        if (!memory.allocate(allocator, (2 * bus_floats + voices * PlayingVoice::floats_needed(head)) / 16))
            return false;
        auto* block =
            static_cast<Slot*>(allocator.allocate(allocator.user, voices * sizeof(Slot), alignof(Slot)));
        if (block == nullptr) return false;
        std::uninitialized_default_construct_n(block, voices);
        slots = {block, voices};

        voice_memory = reinterpret_cast<float*>(memory.begin());
        for (std::size_t ear = 0; ear < 2; ++ear) {
            full_buses[ear].attach(voice_memory, head.equaliser());
            stage.full_bus[ear] = full_buses[ear].frames();
            for (std::size_t band = 0; band < format::kBands; ++band) {
                band_buses[ear][band].attach(voice_memory, head.band_filter(band));
                stage.band_buses[ear][band] = band_buses[ear][band].frames();
            }
        }
        return true;
    }

    Slot* slot_of(Voice voice) const {
        const auto bits = static_cast<std::uint64_t>(voice);
        const auto index = static_cast<std::uint32_t>(bits) - 1;
        if (index >= slots.size() || slots[index].orders.generation != bits >> 32) return nullptr;
        return is_free(slots[index]) ? nullptr : &slots[index];
    }

    static bool is_free(const Slot& slot) {
        return slot.ended.load(std::memory_order_acquire) == slot.orders.generation;
    }

    void read_mail() {
        if (const Listener* news = listener_mailbox.take()) {
            listener.aim(*news, silent);
            if (silent) stage.listener = listener.advance(0);
        }
        const std::size_t floats = PlayingVoice::floats_needed(head);
        for (std::size_t index = 0; index < slots.size(); ++index) {
            Slot& slot = slots[index];
            const Orders* orders = slot.mailbox.take();
            if (orders == nullptr) continue;
            if (std::exchange(slot.generation, orders->generation) != orders->generation) {
                slot.voice.start(*orders, {voice_memory + index * floats, floats}, stage);
                slot.active = true;
            } else if (slot.active) {
                slot.voice.update(*orders, stage);
            }
        }
    }

    void mix_step() {
        read_mail();
        stage.listener = listener.advance(static_cast<float>(kStep) / static_cast<float>(head.rate()));
        bool fed_full = false;
        bool fed_bands = false;
        for (Slot& slot : slots) {
            if (!slot.active) continue;
            (slot.voice.mode() == Mode::full ? fed_full : fed_bands) = true;
            slot.active = slot.voice.mix(stage);
            if (!slot.active) slot.ended.store(slot.generation, std::memory_order_release);
        }
        silent = !fed_full && !fed_bands;
        for (std::size_t ear = 0; ear < 2; ++ear) {
            bool fed = fed_full;
            for (Bus& bus : band_buses[ear]) fed |= bus.drain(fed_bands, stage.kernels, stage.full_bus[ear]);
            output[ear].fill(0);
            full_buses[ear].drain(fed, stage.kernels, output[ear].data());
        }
        handed_out = 0;
    }

    Allocator allocator;
    HeadTable head;
    Stage stage;
    Buffer<CacheLine> memory;
    float* voice_memory = nullptr;
    std::span<Slot> slots;
    Mailbox<Listener> listener_mailbox;
    MovingListener listener;
    bool silent = true;  ///< With nothing to hear, the listener need not glide.
    std::array<Bus, 2> full_buses;
    std::array<std::array<Bus, format::kBands>, 2> band_buses;
    std::array<std::array<float, kStep>, 2> output{};
    std::size_t handed_out = kStep;
};

Result<Mixer> Mixer::create(const Head& head, const MixerOptions& options, const Allocator& allocator) {
    if (options.voices == 0 || options.voices > kMaxVoices || !(options.speed_of_sound > 0) ||
        !std::isfinite(options.speed_of_sound)) {
        return Status::invalid_argument;
    }
    void* block = allocator.allocate(allocator.user, sizeof(State), alignof(State));
    if (block == nullptr) return Status::out_of_memory;
    Mixer mixer(new (block) State(head, options.speed_of_sound, allocator));
    if (!mixer.state_->allocate(options.voices)) return Status::out_of_memory;
    return mixer;
}

Mixer::Mixer(Mixer&& other) noexcept : state_(std::exchange(other.state_, nullptr)) {}

Mixer& Mixer::operator=(Mixer&& other) noexcept {
    std::swap(state_, other.state_);
    return *this;
}

Mixer::~Mixer() {
    if (state_ == nullptr) return;
    const Allocator allocator = state_->allocator;
    state_->~State();
    allocator.release(allocator.user, state_, sizeof(State), alignof(State));
}

Voice Mixer::play(const Source& source, const PlayOptions& options) {
    const bool finite = is_finite(options.position) && is_finite(options.velocity) &&
                        std::isfinite(options.time - source.clip_start) &&
                        std::isfinite(source.gain + source.falloff.inner + source.falloff.outer);
    const auto slot = std::ranges::find_if(state_->slots, State::is_free);
    if (!finite || slot == state_->slots.end()) return Voice::none;
    slot->orders = {source, options, slot->orders.generation + 1};
    slot->orders.source.falloff.inner = std::max(source.falloff.inner, 0.0F);
    slot->mailbox.post(slot->orders);
    return Voice{std::uint64_t{slot->orders.generation} << 32 |
                 static_cast<std::uint64_t>(slot - state_->slots.begin() + 1)};
}

void Mixer::stop(Voice voice) {
    Slot* slot = state_->slot_of(voice);
    if (slot == nullptr) return;
    slot->orders.stopped = true;
    slot->mailbox.post(slot->orders);
}

bool Mixer::playing(Voice voice) const {
    return state_->slot_of(voice) != nullptr;
}

void Mixer::set_gain(Voice voice, float gain) {
    Slot* slot = state_->slot_of(voice);
    if (slot == nullptr || !std::isfinite(gain)) return;
    slot->orders.source.gain = gain;
    slot->mailbox.post(slot->orders);
}

void Mixer::move(Voice voice, Vec3 position, Vec3 velocity) {
    Slot* slot = state_->slot_of(voice);
    if (slot == nullptr || !is_finite(position) || !is_finite(velocity)) return;
    slot->orders.place.position = position;
    slot->orders.place.velocity = velocity;
    ++slot->orders.moves;
    slot->mailbox.post(slot->orders);
}

void Mixer::set_listener(const Listener& listener) {
    const std::optional<Vec3> forward = unit(listener.forward);
    const std::optional<Vec3> up = unit(listener.up);
    if (forward && up && is_finite(listener.position) && is_finite(listener.velocity))
        state_->listener_mailbox.post({listener.position, listener.velocity, *forward, *up});
}

void Mixer::render(std::span<float> stereo) {
    State& state = *state_;
    for (std::size_t at = 0; at + 1 < stereo.size(); at += 2) {
        if (state.handed_out == kStep) state.mix_step();
        stereo[at] = state.output[0][state.handed_out];
        stereo[at + 1] = state.output[1][state.handed_out++];
    }
    if (stereo.size() % 2 == 1) stereo.back() = 0;
}

std::uint32_t Mixer::tail() const {
    const HeadTable& head = state_->head;
    return static_cast<std::uint32_t>(head.reach() + head.band_filter(0).size() + head.equaliser().size());
}

void MixerAccess::revise(Mixer& mixer, Voice voice, const Source& source) {
    Slot* slot = mixer.state_->slot_of(voice);
    if (slot == nullptr) return;
    slot->orders.source = source;
    ++slot->orders.revisions;
    slot->mailbox.post(slot->orders);
}

void MixerAccess::use(Mixer& mixer, const Kernels& kernels) {
    mixer.state_->stage.kernels = kernels;
}

}  // namespace ovenbird::sound
