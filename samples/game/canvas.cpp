#include "samples/game/canvas.h"

#include <array>
#include <cmath>
#include <numbers>
#include <stdexcept>
#include <vector>

namespace orchard {
namespace {

constexpr float kOversampling = 2;  // Drawn large and shrunk, which smooths the edges.
constexpr std::size_t kMostLettering = 500;
constexpr int kSides = 24;

template <class T>
T* made(T* object) {
    if (object == nullptr) throw std::runtime_error(SDL_GetError());
    return object;
}

SDL_Color split(Colour colour) {
    const auto byte = [&](int shift) { return static_cast<Uint8>(colour >> shift); };
    return {byte(24), byte(16), byte(8), byte(0)};
}

Pixel round_from(Pixel centre, int side, float across, float down) {
    const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(side) / kSides;
    return {centre.x + across * std::cos(angle), centre.y + down * std::sin(angle)};
}

}  // namespace

Canvas::Canvas(const char* title) {
    if (SDL_Init(SDL_INIT_VIDEO) != 0 || TTF_Init() != 0) throw std::runtime_error(SDL_GetError());
    SDL_SetHint(SDL_HINT_RENDER_SCALE_QUALITY, "linear");
    SDL_SetHint(SDL_HINT_RENDER_BATCHING, "1");
    window_ = made(SDL_CreateWindow(title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, kWidth, kHeight,
                                    SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI));
    renderer_ = made(SDL_CreateRenderer(window_, -1, SDL_RENDERER_PRESENTVSYNC));
    SDL_RenderSetLogicalSize(renderer_, kWidth, kHeight);
    SDL_SetRenderDrawBlendMode(renderer_, SDL_BLENDMODE_BLEND);
    picture_ = made(SDL_CreateTexture(renderer_, SDL_PIXELFORMAT_RGB888, SDL_TEXTUREACCESS_TARGET,
                                      kWidth * kOversampling, kHeight * kOversampling));
    for (const auto& [font, size] :
         {std::pair{Font::small, 11.5F}, {Font::body, 13.5F}, {Font::heading, 16.0F}})
        fonts_[font] = made(TTF_OpenFont(ORCHARD_FONT, static_cast<int>(size * kOversampling)));
    TTF_SetFontStyle(fonts_[Font::heading], TTF_STYLE_BOLD);
}

Canvas::~Canvas() {
    for (const auto& [font, face] : fonts_) TTF_CloseFont(face);
    SDL_DestroyRenderer(renderer_);
    SDL_DestroyWindow(window_);
    TTF_Quit();
    SDL_Quit();
}

void Canvas::begin(Colour background) {
    if (lettering_.size() > kMostLettering) {
        for (const auto& [words, texture] : lettering_) SDL_DestroyTexture(texture);
        lettering_.clear();
    }
    SDL_SetRenderTarget(renderer_, picture_);
    const SDL_Color colour = split(background);
    SDL_SetRenderDrawColor(renderer_, colour.r, colour.g, colour.b, colour.a);
    SDL_RenderClear(renderer_);
}

void Canvas::show(const std::string& screenshot) {
    SDL_SetRenderTarget(renderer_, nullptr);
    SDL_RenderClear(renderer_);
    SDL_RenderCopy(renderer_, picture_, nullptr, nullptr);
    if (!screenshot.empty()) {
        int width = 0;
        int height = 0;
        SDL_GetRendererOutputSize(renderer_, &width, &height);
        SDL_Surface* copy = made(SDL_CreateRGBSurfaceWithFormat(0, width, height, 24, SDL_PIXELFORMAT_BGR24));
        SDL_RenderReadPixels(renderer_, nullptr, copy->format->format, copy->pixels, copy->pitch);
        const bool saved = SDL_SaveBMP(copy, screenshot.c_str()) == 0;
        SDL_FreeSurface(copy);
        if (!saved) throw std::runtime_error(SDL_GetError());
    }
    SDL_RenderPresent(renderer_);
}

void Canvas::polygon(std::span<const Pixel> corners, Colour colour) {
    std::vector<SDL_Vertex> vertices;
    for (std::size_t last = 2; last < corners.size(); ++last) {
        for (const Pixel corner : {corners[0], corners[last - 1], corners[last]})
            vertices.push_back({{corner.x * kOversampling, corner.y * kOversampling}, split(colour), {}});
    }
    SDL_RenderGeometry(renderer_, nullptr, vertices.data(), static_cast<int>(vertices.size()), nullptr, 0);
}

void Canvas::box(float left, float top, float width, float height, Colour colour, float rounding) {
    const float right = left + width - rounding;
    const float bottom = top + height - rounding;
    const std::array<Pixel, 4> centres{{{right, bottom},
                                        {left + rounding, bottom},
                                        {left + rounding, top + rounding},
                                        {right, top + rounding}}};
    std::vector<Pixel> corners;
    for (int corner = 0; corner < 4; ++corner) {
        for (int side = 0; side <= (rounding > 0 ? kSides / 4 : 0); ++side)
            corners.push_back(round_from(centres[corner], corner * kSides / 4 + side, rounding, rounding));
    }
    polygon(corners, colour);
}

void Canvas::disc(Pixel centre, float radius, Colour colour, float squash) {
    std::array<Pixel, kSides> corners{};
    for (int side = 0; side < kSides; ++side)
        corners[side] = round_from(centre, side, radius, radius * squash);
    polygon(corners, colour);
}

void Canvas::ring(Pixel centre, float radius, float thickness, Colour colour) {
    for (int side = 0; side < kSides; ++side)
        line(round_from(centre, side, radius, radius), round_from(centre, side + 1, radius, radius),
             thickness, colour);
}

void Canvas::line(Pixel from, Pixel to, float thickness, Colour colour) {
    const float scale = thickness / 2 / std::max(1e-3F, std::hypot(to.x - from.x, to.y - from.y));
    const float x = (from.y - to.y) * scale;
    const float y = (to.x - from.x) * scale;
    polygon(
        std::array<Pixel, 4>{
            {{from.x + x, from.y + y}, {to.x + x, to.y + y}, {to.x - x, to.y - y}, {from.x - x, from.y - y}}},
        colour);
}

SDL_Texture* Canvas::lettering(std::string_view words, Font font) {
    const std::string line(words.empty() ? " " : words);
    SDL_Texture*& texture = lettering_[{font, line}];
    if (texture == nullptr) {
        SDL_Surface* surface = made(TTF_RenderUTF8_Blended(fonts_[font], line.c_str(), split(0xFFFFFFFF)));
        texture = SDL_CreateTextureFromSurface(renderer_, surface);
        SDL_FreeSurface(surface);
    }
    return texture;
}

float Canvas::text_width(std::string_view words, Font font) {
    int width = 0;
    SDL_QueryTexture(lettering(words, font), nullptr, nullptr, &width, nullptr);
    return static_cast<float>(width) / kOversampling;
}

void Canvas::text(Pixel at, std::string_view words, Colour colour, Font font, Align align) {
    SDL_Texture* texture = lettering(words, font);
    SDL_Rect place{static_cast<int>(at.x * kOversampling), static_cast<int>(at.y * kOversampling)};
    SDL_QueryTexture(texture, nullptr, nullptr, &place.w, &place.h);
    place.x -= place.w * static_cast<int>(align) / 2;
    const SDL_Color tint = split(colour);
    SDL_SetTextureColorMod(texture, tint.r, tint.g, tint.b);
    SDL_RenderCopy(renderer_, texture, nullptr, &place);
}

}  // namespace orchard
