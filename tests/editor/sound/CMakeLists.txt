find_package(SDL2 REQUIRED)
ovenbird_editor_test(editor-sound
    SOURCES editing_test.cpp playing_test.cpp sound_test.cpp
    PRIVATE ovenbird_editor_sound ovenbird_test_acoustics SDL2::SDL2
    OPENGL_ONLY_FOR "SoundPicture.*")
