find_package(Qt6 REQUIRED COMPONENTS OpenGL OpenGLWidgets Svg Test Widgets)
find_program(XVFB_RUN xvfb-run)
# Its definitions name each target's own folder, which would rule out one shared precompiled header.
set_target_properties(Qt6::Test PROPERTIES INTERFACE_COMPILE_DEFINITIONS QT_TESTLIB_LIB)

ovenbird_library(ovenbird_editor_test_support
    SOURCES support/editor_test.cpp
    PUBLIC ovenbird_editor_shell ovenbird_test_support Qt6::Test)
ovenbird_compile_quickly(ovenbird_editor_test_support)
target_precompile_headers(ovenbird_editor_test_support PRIVATE
    ${OVENBIRD_QT_HEADERS} <QTest> <gmock/gmock.h> <gtest/gtest.h>)

# As ovenbird_test, for tests that open windows. ctest runs the whole program on an X server of its own.
# Software OpenGL is slow, so with OPENGL_ONLY_FOR and a GoogleTest filter, the other tests run without it.
function(ovenbird_editor_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" OPENGL_ONLY_FOR "")
    ovenbird_program(test-${name} ${arg_UNPARSED_ARGUMENTS} PRIVATE ovenbird_editor_test_support)
    ovenbird_compile_quickly(test-${name})
    target_precompile_headers(test-${name} REUSE_FROM ovenbird_editor_test_support)
    if(XVFB_RUN)
        set(command ${XVFB_RUN} -a -s "-screen 0 1600x1000x24")
    endif()
    list(APPEND command $<TARGET_FILE:test-${name}>)
    set(tests ${name})
    if(arg_OPENGL_ONLY_FOR)
        add_test(NAME ${name} COMMAND ${command} --gtest_filter=-${arg_OPENGL_ONLY_FOR})
        set_tests_properties(${name} PROPERTIES ENVIRONMENT QT_XCB_GL_INTEGRATION=none)
        add_test(NAME ${name}-opengl COMMAND ${command} --gtest_filter=${arg_OPENGL_ONLY_FOR})
        list(APPEND tests ${name}-opengl)
    else()
        add_test(NAME ${name} COMMAND ${command})
    endif()
    # Two xvfb-run that start together may choose the same display.
    set_tests_properties(${tests} PROPERTIES TIMEOUT 600 RESOURCE_LOCK xvfb)
endfunction()

add_subdirectory(shell)
add_subdirectory(viewport)
add_subdirectory(nav)
add_subdirectory(play)
add_subdirectory(graph)
add_subdirectory(quest)
add_subdirectory(sound)
add_subdirectory(rules)
add_subdirectory(shots)
add_subdirectory(race)
add_subdirectory(behaviour)
