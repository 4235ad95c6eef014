# One library for each kind, so that a game links only what it uses. ovenbird::runtime brings them all.
add_library(ovenbird_runtime INTERFACE)
add_library(ovenbird::runtime ALIAS ovenbird_runtime)
set_target_properties(ovenbird_runtime PROPERTIES EXPORT_NAME runtime)

# What a C compiler does not link by itself.
set(cxx_libraries ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(FILTER cxx_libraries INCLUDE REGEX "^(stdc\\+\\+|c\\+\\+|m)$")
list(REMOVE_DUPLICATES cxx_libraries)
set(OVENBIRD_CXX_LIBRARIES ${cxx_libraries} CACHE INTERNAL "")

# ovenbird_runtime_part(name SOURCES ... [PUBLIC links...]) makes ovenbird_runtime_<name>, or ovenbird::<name>.
function(ovenbird_runtime_part name)
    set(target ovenbird_runtime_${name})
    ovenbird_library(${target} ${ARGN} PRIVATE $<BUILD_INTERFACE:ovenbird_baked>)
    add_library(ovenbird::${name} ALIAS ${target})
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${ovenbird_SOURCE_DIR}/runtime/include>)
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON EXPORT_NAME ${name})
    if(NOT MSVC)
        target_compile_options(${target} PRIVATE -fno-exceptions -fno-rtti -fno-semantic-interposition
            -ffunction-sections -fdata-sections)
    endif()
    target_link_libraries(ovenbird_runtime INTERFACE ${target})
    set_property(GLOBAL APPEND PROPERTY OVENBIRD_RUNTIME_PARTS ${target})
endfunction()

add_subdirectory(src/core)
add_subdirectory(src/quest)
add_subdirectory(src/nav)
add_subdirectory(src/crowd)
add_subdirectory(src/senses)
add_subdirectory(src/sound)
add_subdirectory(src/rules)
add_subdirectory(src/race)
add_subdirectory(src/behaviour)
add_subdirectory(src/shots)

# These gather the parts above.
add_subdirectory(src/c)
include(${PROJECT_SOURCE_DIR}/cmake/c_libraries.cmake)
