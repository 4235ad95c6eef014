# ovenbird::shared and ovenbird::static: every part of the runtime in one library that exports only the C API.
# Both are made from the objects of the parts, so nothing is compiled twice.
get_property(parts GLOBAL PROPERTY OVENBIRD_RUNTIME_PARTS)
list(TRANSFORM parts REPLACE "(.+)" "$<TARGET_OBJECTS:\\1>" OUTPUT_VARIABLE objects)

add_library(ovenbird_shared SHARED ${objects})
if(WIN32)
    file(GLOB headers CONFIGURE_DEPENDS include/ovenbird/c/*.h)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
    set(exports)
    foreach(header IN LISTS headers)
        file(READ ${header} text)
        string(REGEX MATCHALL "\nOB_API[^(;]*\\(" declarations "${text}")
        list(TRANSFORM declarations REPLACE ".*[ \n*](ob_[a-z0-9_]+)\\($" "\\1")
        list(APPEND exports ${declarations})
    endforeach()
    list(JOIN exports "\n" exports)
    file(CONFIGURE OUTPUT ovenbird.def CONTENT "EXPORTS\n${exports}\n")
    target_sources(ovenbird_shared PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/ovenbird.def)
    set_target_properties(ovenbird_shared PROPERTIES PREFIX "")
    if(MINGW)
        # So that the DLL needs no other beside it.
        target_link_options(ovenbird_shared PRIVATE -static LINKER:--gc-sections)
    endif()
elseif(APPLE)
    target_link_options(ovenbird_shared PRIVATE "LINKER:-exported_symbol,_ob_*" LINKER:-dead_strip)
else()
    file(CONFIGURE OUTPUT ovenbird.map CONTENT "{ global: ob_*; local: *; };\n")
    target_link_options(ovenbird_shared PRIVATE
        LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/ovenbird.map LINKER:--gc-sections)
endif()
set_target_properties(ovenbird_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)

if(CMAKE_EXECUTABLE_FORMAT STREQUAL ELF AND CMAKE_OBJCOPY AND NOT CMAKE_INTERPROCEDURAL_OPTIMIZATION
   AND NOT CMAKE_CXX_FLAGS MATCHES -flto)
    set(joined ${CMAKE_CURRENT_BINARY_DIR}/$<CONFIG>/ovenbird.o)
    set(script ${CMAKE_CURRENT_LIST_DIR}/join_objects.cmake)
    add_custom_command(OUTPUT ${joined}
        COMMAND ${CMAKE_COMMAND} -E make_directory ${CMAKE_CURRENT_BINARY_DIR}/$<CONFIG>
        COMMAND ${CMAKE_COMMAND} "-DOBJECTS=${objects}" -DOUTPUT=${joined} -DLINKER=${CMAKE_LINKER} -DNM=${CMAKE_NM}
            -DOBJCOPY=${CMAKE_OBJCOPY} -P ${script}
        DEPENDS ${parts} ${objects} ${script}
        COMMENT "Joining the runtime's objects"
        VERBATIM)
    add_library(ovenbird_static STATIC ${joined})
else()
    add_library(ovenbird_static STATIC ${objects})
endif()
target_link_libraries(ovenbird_static INTERFACE ${OVENBIRD_CXX_LIBRARIES})

foreach(form shared static)
    add_library(ovenbird::${form} ALIAS ovenbird_${form})
    add_dependencies(ovenbird_${form} ${parts})
    target_include_directories(ovenbird_${form} INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
    set_target_properties(ovenbird_${form} PROPERTIES OUTPUT_NAME ovenbird EXPORT_NAME ${form} LINKER_LANGUAGE CXX
        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
endforeach()
if(MSVC)
    set_target_properties(ovenbird_static PROPERTIES OUTPUT_NAME ovenbird_static)
endif()
