cmake_minimum_required(VERSION 3.25)
project(ovenbird VERSION 0.1.0 LANGUAGES C CXX)

option(OVENBIRD_TOOLS "Build the bakers and the command line, not the runtime alone" ${PROJECT_IS_TOP_LEVEL})
option(OVENBIRD_EDITOR "Build the editor (with the tools)" ON)
option(OVENBIRD_TESTS "Build the tests and benchmarks (with the tools)" ON)
option(OVENBIRD_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL)
    if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
        set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
    endif()
    set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endif()

include(cmake/targets.cmake)

add_subdirectory(formats/baked)
add_subdirectory(runtime)

if(OVENBIRD_TOOLS)
    include(cmake/dependencies.cmake)
    add_subdirectory(formats)
    add_subdirectory(bakers)
    if(OVENBIRD_TESTS)
        enable_testing()
        add_subdirectory(tests)
    endif()
endif()
