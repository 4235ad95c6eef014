// A window with the few shapes that the game is drawn from.
#pragma once

#include <SDL.h>
#include <SDL_ttf.h>

#include <cstdint>
#include <map>
#include <span>
#include <string>

namespace orchard {

inline constexpr float kWidth = 1280;
inline constexpr float kHeight = 800;

using Pixel = SDL_FPoint;
using Colour = std::uint32_t;  ///< 0xRRGGBBAA.

enum class Font : std::uint8_t { small, body, heading };
enum class Align : std::uint8_t { left, centre, right };

class Canvas {
public:
    explicit Canvas(const char* title);
    Canvas(const Canvas&) = delete;
    ~Canvas();

    void begin(Colour background);
    /// Also writes a .bmp if `screenshot` names one.
    void show(const std::string& screenshot = {});

    /// A fan from the first corner.
    void polygon(std::span<const Pixel> corners, Colour colour);
    void box(float left, float top, float width, float height, Colour colour, float rounding = 0);
    void disc(Pixel centre, float radius, Colour colour, float squash = 1);
    void ring(Pixel centre, float radius, float thickness, Colour colour);
    void line(Pixel from, Pixel to, float thickness, Colour colour);
    /// `at` is on the text's top edge.
    void text(Pixel at, std::string_view words, Colour colour, Font font = Font::body,
              Align align = Align::left);
    float text_width(std::string_view words, Font font);

private:
    SDL_Texture* lettering(std::string_view words, Font font);

    SDL_Window* window_ = nullptr;
    SDL_Renderer* renderer_ = nullptr;
    SDL_Texture* picture_ = nullptr;
    std::map<Font, TTF_Font*> fonts_;
    std::map<std::pair<Font, std::string>, SDL_Texture*> lettering_;
};

}  // namespace orchard
