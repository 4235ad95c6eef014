# What runs for each node in each frame is optimised, and so cannot share the precompiled header.
ovenbird_library(ovenbird_editor_graph_drawing
    SOURCES colours.cpp geometry.cpp routing.cpp scene_painter.cpp
    PUBLIC ovenbird_editor_shell)

ovenbird_editor_library(ovenbird_editor_graph
    SOURCES arrange.cpp canvas.cpp canvas_input.cpp gestures.cpp overlays.cpp
    PUBLIC ovenbird_editor_graph_drawing)
