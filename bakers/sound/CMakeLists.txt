ovenbird_library(ovenbird_sound
    SOURCES assemble.cpp baker.cpp clip.cpp curve.cpp drawing.cpp head.cpp head_fit.cpp kind.cpp playback.cpp
        render.cpp spectrum.cpp tracks.cpp
    PUBLIC ovenbird_baker ovenbird_sound_exchange ovenbird::sound
    PRIVATE Eigen3::Eigen TBB::tbb)
target_compile_definitions(ovenbird_sound PRIVATE EIGEN_MPL2_ONLY)
