#include "editor/viewport/renderer.h"

#include <QMatrix4x4>

#include "editor/shell/theme.h"

namespace ovenbird::editor {
namespace {

// Positions are taken relative to the eye, so that a level far from the origin does not jitter.
constexpr const char* kCommon = R"(#version 330 core
uniform mat4 view_projection;
uniform vec3 eye, forward, offset;
uniform vec2 screen;
uniform float cut, pull, opacity, pixel_ratio, grid_step;
uniform bool top_view, lit, outlined;
#define POINT Point { vec4 colour; vec3 world; vec3 seen; vec3 corner; float size; float shape; }
)";

constexpr const char* kFragmentCommon = R"(
in POINT here;
out vec4 result;
// 1 on a line of the grid. Lines fade out before they crowd together.
float grid(vec2 at, float spacing) {
    vec2 cells = at / spacing;
    vec2 change = max(fwidth(cells), 1e-6);
    vec2 away = abs(fract(cells - 0.5) - 0.5) / (change * pixel_ratio);
    return (1.0 - min(min(away.x, away.y), 1.0)) * (1.0 - smoothstep(0.03, 0.15, max(change.x, change.y)));
}
)";

constexpr const char* kVertex = R"(
layout(location = 0) in vec3 position;
layout(location = 1) in vec4 colour;
layout(location = 2) in float size;
layout(location = 3) in float shape;
out POINT next;
void main() {
    next.world = position + offset;
    next.seen = next.world - eye;
    next.colour = vec4(colour.rgb, colour.a * opacity);
    next.corner = vec3(equal(ivec3(gl_VertexID % 3), ivec3(0, 1, 2)));
    next.size = size * 0.25 * pixel_ratio;
    next.shape = shape;
    // Toward the eye: it stays at its place on the screen, and wins over the ground that it lies on.
    float away = length(next.seen);
    float nearer = min(pull * (1.0 + away * 0.01), away * 0.5);
    gl_Position = view_projection * vec4(next.seen - (top_view ? forward : next.seen / away) * nearer, 1.0);
    gl_PointSize = next.size + 2.0;
}
)";

constexpr const char* kTriangleFragment = R"(
void main() {
    vec3 colour = here.colour.rgb;
    float alpha = here.colour.a;
    if (lit) {
        vec3 normal = normalize(cross(dFdx(here.seen), dFdy(here.seen)));
        colour *= 0.56 + 0.14 * normal.y + 0.34 * max(dot(normal, vec3(0.33, 0.78, 0.53)), 0.0);
        colour *= gl_FrontFacing ? 1.0 : 0.5;
        colour *= 1.0 - 0.13 * grid(here.world.xz, grid_step) * step(0.7, normal.y);
    }
    if (outlined) {
        vec3 change = fwidth(here.corner) * pixel_ratio;
        vec3 away = here.corner / change;
        float edge = 1.0 - min(min(min(away.x, away.y), away.z), 1.0);
        edge *= 1.0 - smoothstep(0.05, 0.3, min(min(change.x, change.y), change.z));
        colour *= 1.0 - 0.35 * edge;
        alpha += 0.2 * edge;
    }
    if (here.world.y > cut) discard;
    result = vec4(colour, alpha);
}
)";

// A core context draws no line wider than a pixel, so each becomes a strip.
constexpr const char* kLineGeometry = R"(
layout(lines) in;
layout(triangle_strip, max_vertices = 4) out;
in POINT ends[];
out POINT next;
void main() {
    vec4 at[2] = vec4[2](gl_in[0].gl_Position, gl_in[1].gl_Position);
    float ahead[2] = float[2](at[0].z + at[0].w, at[1].z + at[1].w);
    if (ahead[0] < 0.0 && ahead[1] < 0.0) return;
    if (ahead[0] < 0.0) at[0] = mix(at[0], at[1], ahead[0] / (ahead[0] - ahead[1]));
    if (ahead[1] < 0.0) at[1] = mix(at[1], at[0], ahead[1] / (ahead[1] - ahead[0]));
    vec2 along = normalize((at[1].xy / at[1].w - at[0].xy / at[0].w) * screen + 1e-6);
    vec2 aside = vec2(-along.y, along.x) * ends[0].size / screen;
    for (int i = 0; i < 4; ++i) {
        int end = i / 2;
        next.colour = ends[end].colour;
        next.world = ends[end].world;
        gl_Position = at[end] + vec4(aside * at[end].w * (i % 2 == 0 ? 1.0 : -1.0), 0.0, 0.0);
        EmitVertex();
    }
}
)";

constexpr const char* kLineFragment = R"(
void main() {
    if (here.world.y > cut) discard;
    result = here.colour;
}
)";

constexpr const char* kDotFragment = R"(
void main() {
    vec2 at = (gl_PointCoord - 0.5) * (here.size + 2.0);
    float radius = here.size * 0.5;
    int shape = int(here.shape + 0.5);
    float inside = radius - length(at);
    if (shape == 1) inside = radius * 0.85 - max(abs(at.x), abs(at.y));
    if (shape == 2) inside = (radius - abs(at.x) - abs(at.y)) * 0.707;
    if (shape == 3) inside = min(inside, length(at) - radius * 0.25);
    if (shape == 4) inside = min(radius * 0.75 - at.y, (at.y + radius) * 0.5 - abs(at.x) * 0.866);
    if (inside < -0.5 || here.world.y > cut) discard;
    vec3 colour = here.colour.rgb * mix(0.15, 1.0, clamp(inside - pixel_ratio + 0.5, 0.0, 1.0));
    result = vec4(colour, here.colour.a * min(inside + 0.5, 1.0));
}
)";

constexpr const char* kGridFragment = R"(
void main() {
    vec2 at = here.world.xz;
    vec4 colour = vec4(here.colour.rgb, max(0.55 * grid(at, grid_step), max(grid(at, grid_step * 10.0), grid(at, grid_step * 100.0))));
    vec2 on_axis = 1.0 - min(abs(at) / (fwidth(at) * pixel_ratio), 1.0);
    colour = mix(colour, vec4(0.85, 0.33, 0.3, 0.6), on_axis.y);
    colour = mix(colour, vec4(0.3, 0.55, 0.93, 0.6), on_axis.x);
    result = colour;
}
)";

QVector3D to_qt(Vec3 vector) {
    return {vector.x, vector.y, vector.z};
}

QMatrix4x4 view_projection(const Camera& camera) {
    const auto aspect = static_cast<float>(camera.size().width() / camera.size().height());
    QMatrix4x4 matrix;
    if (camera.top_view()) {
        const float half = camera.distance() * Camera::kHalfView;
        matrix.ortho(-half * aspect, half * aspect, -half, half, camera.distance() - Camera::kTopViewDepth,
                     camera.distance() + Camera::kTopViewDepth);
    } else {
        const float half = camera.near_plane() * Camera::kHalfView;
        matrix.frustum(-half * aspect, half * aspect, -half, half, camera.near_plane(),
                       camera.near_plane() * 1e6F);
    }
    matrix.lookAt({}, to_qt(camera.forward()), to_qt(camera.up()));
    return matrix;
}

}  // namespace

struct Renderer::Pass {
    Layer::Style style;
    float pull = 0;  ///< Metres.
    float opacity = 1;
    GLenum depth_test = GL_LEQUAL;
};

Renderer::Renderer() {
    initializeOpenGLFunctions();
    vertex_array_.create();
    link(triangles_, nullptr, kTriangleFragment);
    link(lines_, kLineGeometry, kLineFragment);
    link(dots_, nullptr, kDotFragment);
    link(grid_, nullptr, kGridFragment);
}

Renderer::~Renderer() {
    for (const auto& [drawing, upload] : uploads_) glDeleteBuffers(1, &upload.buffer);
}

void Renderer::link(QOpenGLShaderProgram& program, const char* geometry, const char* fragment) {
    const QByteArray common = kCommon;
    const bool linked =
        program.addShaderFromSourceCode(QOpenGLShader::Vertex, common + kVertex) &&
        (geometry == nullptr ||
         program.addShaderFromSourceCode(QOpenGLShader::Geometry, common + geometry)) &&
        program.addShaderFromSourceCode(QOpenGLShader::Fragment, common + kFragmentCommon + fragment) &&
        program.link();
    if (!linked) error_ = "A shader failed: " + program.log();
}

void Renderer::set_view(QOpenGLShaderProgram& program, const Frame& frame) {
    const Camera& camera = frame.camera;
    program.bind();
    program.setUniformValue("view_projection", view_projection(camera));
    program.setUniformValue("eye", to_qt(camera.eye()));
    program.setUniformValue("forward", to_qt(camera.forward()));
    program.setUniformValue("screen", camera.size() * frame.pixel_ratio);
    program.setUniformValue("cut", std::min(frame.cut, 1e30F));
    program.setUniformValue("pixel_ratio", frame.pixel_ratio);
    program.setUniformValue("grid_step", frame.grid_step);
    program.setUniformValue("top_view", GLint{camera.top_view()});
}

void Renderer::bind(const std::shared_ptr<const Drawing>& drawing) {
    using Vertex = Drawing::Vertex;
    Upload& upload = uploads_[drawing.get()];
    const bool is_new = !upload.drawing;
    if (is_new) glGenBuffers(1, &upload.buffer);
    glBindBuffer(GL_ARRAY_BUFFER, upload.buffer);
    if (is_new) {
        upload.drawing = drawing;
        const auto bytes = [](const std::vector<Vertex>& part) {
            return static_cast<GLsizeiptr>(part.size() * sizeof(Vertex));
        };
        glBufferData(GL_ARRAY_BUFFER,
                     bytes(drawing->triangles) + bytes(drawing->lines) + bytes(drawing->dots), nullptr,
                     GL_STATIC_DRAW);
        GLsizeiptr start = 0;
        for (const std::vector<Vertex>* part : {&drawing->triangles, &drawing->lines, &drawing->dots}) {
            glBufferSubData(GL_ARRAY_BUFFER, start, bytes(*part), part->data());
            start += bytes(*part);
        }
    }
    const auto attribute = [this](GLuint index, GLint count, GLenum type, GLboolean scaled,
                                  std::size_t offset) {
        glEnableVertexAttribArray(index);
        glVertexAttribPointer(index, count, type, scaled, sizeof(Vertex),
                              reinterpret_cast<const void*>(offset));
    };
    attribute(0, 3, GL_FLOAT, GL_FALSE, offsetof(Vertex, position));
    attribute(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, offsetof(Vertex, colour));
    attribute(2, 1, GL_UNSIGNED_SHORT, GL_FALSE, offsetof(Vertex, size));
    attribute(3, 1, GL_UNSIGNED_BYTE, GL_FALSE, offsetof(Vertex, shape));
}

void Renderer::draw_grid(const Frame& frame) {
    const Vec3 eye = frame.camera.eye();
    const float reach = 30 * (frame.camera.distance() + std::abs(eye.y));
    const auto corner = [&](float x, float z) { return Vec3{eye.x + x * reach, 0, eye.z + z * reach}; };
    const Colour colour = Colour::of(blend(theme().grid, theme().text, 0.06F).rgb());
    const auto ground = std::make_shared<Drawing>();
    ground->add_triangle({corner(-1, -1), corner(-1, 1), corner(1, 1)}, colour);
    ground->add_triangle({corner(-1, -1), corner(1, 1), corner(1, -1)}, colour);
    set_view(grid_, frame);
    bind(ground);
    glDrawArrays(GL_TRIANGLES, 0, 6);
}

void Renderer::draw_pass(const Frame& frame, std::span<const Layer* const> layers, const Pass& pass) {
    glDepthMask(pass.style == Layer::Style::solid ? GL_TRUE : GL_FALSE);
    glDepthFunc(pass.depth_test);
    const std::array programs{&triangles_, &lines_, &dots_};
    constexpr std::array<GLenum, 3> kPrimitives{GL_TRIANGLES, GL_LINES, GL_POINTS};
    for (std::size_t part = 0; part < programs.size(); ++part) {
        QOpenGLShaderProgram& program = *programs[part];
        set_view(program, frame);
        program.setUniformValue("pull", pass.pull);
        program.setUniformValue("opacity", pass.opacity);
        program.setUniformValue(
            "lit", GLint{pass.style == Layer::Style::solid || pass.style == Layer::Style::ghost});
        program.setUniformValue("outlined", GLint{pass.style == Layer::Style::decal});
        const int offset = program.uniformLocation("offset");
        for (const Layer* layer : layers) {
            const Drawing& drawing = *layer->drawing;
            const std::array counts{drawing.triangles.size(), drawing.lines.size(), drawing.dots.size()};
            if (layer->style != pass.style || counts[part] == 0) continue;
            program.setUniformValue(offset, to_qt(layer->offset));
            bind(layer->drawing);
            const std::size_t first = (part > 0 ? counts[0] : 0) + (part > 1 ? counts[1] : 0);
            glDrawArrays(kPrimitives[part], static_cast<GLint>(first), static_cast<GLsizei>(counts[part]));
        }
    }
}

void Renderer::draw(const Frame& frame) {
    const QColor canvas = theme().canvas;
    glDepthMask(GL_TRUE);
    glClearColor(canvas.redF(), canvas.greenF(), canvas.blueF(), 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    if (!error_.isEmpty()) return;

    constexpr double kWidestDot = 20;
    const QRectF screen =
        QRectF({}, frame.camera.size()).adjusted(-kWidestDot, -kWidestDot, kWidestDot, kWidestDot);
    std::vector<const Layer*> visible;
    for (const Layer& layer : frame.layers) {
        if (!layer.drawing) continue;
        if (const auto found = uploads_.find(layer.drawing.get()); found != uploads_.end())
            found->second.in_use = true;
        const Box& box = layer.drawing->bounds;
        if (frame.camera.may_show({box.min + layer.offset, box.max + layer.offset}, screen))
            visible.push_back(&layer);
    }
    for (auto upload = uploads_.begin(); upload != uploads_.end();) {
        const bool in_use = std::exchange(upload->second.in_use, false);
        if (!in_use) glDeleteBuffers(1, &upload->second.buffer);
        upload = in_use ? std::next(upload) : uploads_.erase(upload);
    }

    const QOpenGLVertexArrayObject::Binder bound(&vertex_array_);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    glEnable(GL_PROGRAM_POINT_SIZE);
    glDisable(GL_DEPTH_TEST);
    draw_grid(frame);
    glEnable(GL_DEPTH_TEST);
    using Style = Layer::Style;
    for (const Pass& pass : {Pass{Style::solid}, Pass{Style::decal, 0.15F}, Pass{Style::ghost, -0.01F},
                             Pass{Style::marks, 0.4F, 0.3F, GL_GREATER}, Pass{Style::marks, 0.4F}}) {
        draw_pass(frame, visible, pass);
    }
}

}  // namespace ovenbird::editor
