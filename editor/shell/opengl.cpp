#include "editor/shell/opengl.h"

#include <QGuiApplication>
#include <QOffscreenSurface>
#include <QOpenGLContext>
#include <QOpenGLFunctions>

namespace ovenbird::editor {
namespace {

enum class Support : std::uint8_t { none, software, hardware };

bool prefers_picture = false;

QSurfaceFormat plain_format() {
    QSurfaceFormat format;
    format.setVersion(3, 3);
    format.setProfile(QSurfaceFormat::CoreProfile);
    format.setDepthBufferSize(24);
    return format;
}

Support find_support() {
    // The offscreen platform may make a context, and then crashes when a widget uses it.
    if (QGuiApplication::platformName() == "offscreen") return Support::none;
    QOpenGLContext context;
    context.setFormat(plain_format());
    if (!context.create() || context.isOpenGLES() || context.format().version() < plain_format().version())
        return Support::none;
    QOffscreenSurface surface;
    surface.setFormat(context.format());
    surface.create();
    if (!context.makeCurrent(&surface)) return Support::none;
    const QByteArray renderer = reinterpret_cast<const char*>(context.functions()->glGetString(GL_RENDERER));
    context.doneCurrent();
    return renderer.contains("llvmpipe") ? Support::software : Support::hardware;
}

Support support() {
    static const Support kSupport = find_support();
    return kSupport;
}

}  // namespace

bool has_opengl() {
    return support() != Support::none;
}

QSurfaceFormat opengl_format() {
    QSurfaceFormat format = plain_format();
    if (prefers_picture || support() == Support::hardware) format.setSamples(4);
    return format;
}

void prefer_picture_to_speed() {
    prefers_picture = true;
}

}  // namespace ovenbird::editor
