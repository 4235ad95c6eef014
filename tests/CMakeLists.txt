find_package(GTest REQUIRED)
include(GoogleTest)
include(${PROJECT_SOURCE_DIR}/cmake/sanitized.cmake)

ovenbird_library(ovenbird_test_support
    SOURCES support/support.cpp
    PUBLIC ovenbird_common GTest::gmock)
ovenbird_compile_quickly(ovenbird_test_support)
target_precompile_headers(ovenbird_test_support PRIVATE
    <fmt/format.h> <gmock/gmock.h> <gtest/gtest.h> <filesystem> <map> <optional> <span> <variant>)
set_source_files_properties(support/support.cpp PROPERTIES COMPILE_DEFINITIONS
    "OVENBIRD_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";OVENBIRD_PROGRAM=\"$<TARGET_FILE:ovenbird>\"")

# ovenbird_test(name SOURCES ... [PRIVATE links...]) makes build/bin/test-<name>.
function(ovenbird_test name)
    ovenbird_program(test-${name} ${ARGN} PRIVATE ovenbird_test_support GTest::gtest_main)
    ovenbird_compile_quickly(test-${name})
    target_precompile_headers(test-${name} REUSE_FROM ovenbird_test_support)
    gtest_discover_tests(test-${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
        PROPERTIES TIMEOUT 600)
    if(CMAKE_CURRENT_SOURCE_DIR MATCHES "/tests/runtime(/|$)")
        ovenbird_sanitized_test(test-${name})
    endif()
endfunction()

ovenbird_library(ovenbird_test_acoustics SOURCES support/acoustics.cpp PUBLIC ovenbird_sound)
ovenbird_library(ovenbird_test_lap_judge SOURCES support/lap_judge.cpp PUBLIC ovenbird_common)

add_subdirectory(support/behaviour)
add_subdirectory(formats)
add_subdirectory(runtime)
add_subdirectory(bakers)
if(OVENBIRD_EDITOR)
    add_subdirectory(editor)
endif()
add_subdirectory(samples)
add_subdirectory(bench)
add_subdirectory(fuzz)
add_subdirectory(package)
