# What runs for each triangle or element, and so is optimised.
ovenbird_library(ovenbird_editor_space SOURCES bvh.cpp camera.cpp drawing.cpp PUBLIC ovenbird_common Qt6::Core)
target_compile_definitions(ovenbird_editor_space PUBLIC QT_NO_KEYWORDS)

ovenbird_editor_library(ovenbird_editor_viewport
    SOURCES gizmo.cpp renderer.cpp viewport.cpp viewport_view.cpp
    PUBLIC ovenbird_editor_shell ovenbird_editor_space)
