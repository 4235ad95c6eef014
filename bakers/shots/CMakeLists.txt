ovenbird_library(ovenbird_shots
    SOURCES baker.cpp contents.cpp drawing.cpp evaluation.cpp kernels.cpp kind.cpp messages.cpp network.cpp
        optimiser.cpp recorded.cpp reports.cpp sampling.cpp trainer.cpp
    PUBLIC ovenbird_baker ovenbird::shots
    PRIVATE Eigen3::Eigen PkgConfig::xxhash TBB::tbb)
target_compile_definitions(ovenbird_shots PRIVATE EIGEN_MPL2_ONLY)
if(NOT MSVC)
    # Fused multiply-adds double the speed of training. A processor without them trains to other bytes.
    set_source_files_properties(kernels.cpp PROPERTIES
        COMPILE_OPTIONS "$<$<CONFIG:Release>:-O3>;-ffp-contract=fast;-fno-trapping-math")
endif()
