// Draws layers and the ground grid with OpenGL 3.3.
#pragma once

#include <QOpenGLFunctions>
#include <QOpenGLShaderProgram>
#include <QOpenGLVertexArrayObject>
#include <span>
#include <unordered_map>

#include "editor/viewport/camera.h"
#include "editor/viewport/drawing.h"

namespace ovenbird::editor {

/// Make, use and destroy it with its context current.
class Renderer : private QOpenGLFunctions {
public:
    struct Frame {
        const Camera& camera;
        std::span<const Layer> layers;
        float cut;  ///< Nothing above this height is drawn.
        float grid_step;
        float pixel_ratio;
    };

    Renderer();
    ~Renderer();

    /// Empty unless a shader failed.
    const QString& error() const { return error_; }
    void draw(const Frame& frame);

private:
    struct Upload {
        std::shared_ptr<const Drawing> drawing;  ///< Keeps its address from being used again.
        GLuint buffer = 0;
        bool in_use = false;
    };
    struct Pass;

    void link(QOpenGLShaderProgram& program, const char* geometry, const char* fragment);
    void set_view(QOpenGLShaderProgram& program, const Frame& frame);
    void bind(const std::shared_ptr<const Drawing>& drawing);
    void draw_grid(const Frame& frame);
    void draw_pass(const Frame& frame, std::span<const Layer* const> layers, const Pass& pass);

    QOpenGLShaderProgram triangles_;
    QOpenGLShaderProgram lines_;
    QOpenGLShaderProgram dots_;
    QOpenGLShaderProgram grid_;
    QOpenGLVertexArrayObject vertex_array_;
    std::unordered_map<const Drawing*, Upload> uploads_;
    QString error_;
};

}  // namespace ovenbird::editor
