# One library for each kind, so that a game links only what it uses. ovenbird::runtime brings them all.
add_library(ovenbird_runtime INTERFACE)
add_library(ovenbird::runtime ALIAS ovenbird_runtime)

# ovenbird_runtime_part(name SOURCES ... [PUBLIC links...]) makes ovenbird_runtime_<name>, or ovenbird::<name>.
function(ovenbird_runtime_part name)
    set(target ovenbird_runtime_${name})
    ovenbird_library(${target} ${ARGN} PRIVATE ovenbird_baked)
    add_library(ovenbird::${name} ALIAS ${target})
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${ovenbird_SOURCE_DIR}/runtime/include>)
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    if(NOT MSVC)
        target_compile_options(${target} PRIVATE -fno-exceptions -fno-rtti -fno-semantic-interposition)
    endif()
    target_link_libraries(ovenbird_runtime INTERFACE ${target})
endfunction()

add_subdirectory(src/core)
add_subdirectory(src/quest)
add_subdirectory(src/nav)
add_subdirectory(src/sound)
add_subdirectory(src/rules)
