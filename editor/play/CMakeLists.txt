ovenbird_editor_library(ovenbird_editor_play
    SOURCES actors.cpp ground.cpp sandbox.cpp session.cpp session_fields.cpp transport.cpp
    PUBLIC ovenbird_editor_nav_scene ovenbird_editor_viewport ovenbird::crowd)
