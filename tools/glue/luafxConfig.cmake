# find_package(luafx) gives:
#
#   luafx::luafx     the executable
#   luafx::runtime   the library that a game links, where lz4 is found; ask for COMPONENTS runtime
#                    to insist on it
#   luafx::gl, luafx::vulkan, luafx::sdl3
#                    the runtime with a backend, compiled into the target that links it
#   luafx::shared    the runtime with the first two backends, as a shared library
#
#   luafx_add_bundle(<target> PROJECT <folder> PLATFORMS <platform>...
#                    [OUTPUT <folder>] [HEADER <file>] [OPTIONS <argument>...] [EXCLUDE_FROM_ALL])
#
# luafx's docs/installing.md describes them.

if(CMAKE_VERSION VERSION_LESS 3.21)
  set(luafx_FOUND FALSE)
  set(luafx_NOT_FOUND_MESSAGE "luafx needs CMake 3.21 or later, for depfiles")
  return()
endif()
cmake_policy(VERSION 3.21)

# The real path, because /lib may be a link to /usr/lib.
get_filename_component(luafx_PREFIX "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
get_filename_component(luafx_PREFIX "${luafx_PREFIX}/../../.." ABSOLUTE)
set(luafx_STARTER_LIBRARY "${luafx_PREFIX}/share/luafx/effects")

# The package for Windows carries lz4's source, so that a game needs nothing else.
set(_luafx_lz4 "${luafx_PREFIX}/share/luafx/lz4")
set(_luafx_is_for_windows FALSE)
set(_luafx_executable "${luafx_PREFIX}/bin/luafx")
if(EXISTS "${_luafx_executable}.exe")
  set(_luafx_is_for_windows TRUE)
  string(APPEND _luafx_executable .exe)
endif()

if(NOT TARGET luafx::luafx)
  add_executable(luafx::luafx IMPORTED)
  set_target_properties(luafx::luafx PROPERTIES IMPORTED_LOCATION "${_luafx_executable}")
endif()

function(_luafx_add_runtime)
  set(sources "")
  if(_luafx_is_for_windows AND NOT LUAFX_LZ4_LIBRARY)
    set(sources "${_luafx_lz4}/lz4.c")
    set(LUAFX_LZ4_INCLUDE_DIR "${_luafx_lz4}")
  else()
    find_path(LUAFX_LZ4_INCLUDE_DIR lz4.h)
    find_library(LUAFX_LZ4_LIBRARY lz4)
    if(NOT LUAFX_LZ4_INCLUDE_DIR OR NOT LUAFX_LZ4_LIBRARY)
      return()
    endif()
  endif()

  # The installed library is for the machine that runs luafx.
  if(CMAKE_CROSSCOMPILING OR LUAFX_RUNTIME_FROM_SOURCE OR _luafx_is_for_windows)
    set(folder "${luafx_PREFIX}/share/luafx/runtime")
    string(REGEX REPLACE "[][*?]" "[\\0]" pattern "${folder}")
    file(GLOB own_sources "${pattern}/*.c")
    list(APPEND sources ${own_sources})
    add_library(luafx_runtime STATIC EXCLUDE_FROM_ALL ${sources})
    if(NOT CMAKE_C_COMPILER_LOADED)
      set_source_files_properties(${sources} PROPERTIES LANGUAGE CXX)
    endif()
    set_target_properties(luafx_runtime PROPERTIES POSITION_INDEPENDENT_CODE ON)
    target_include_directories(luafx_runtime PUBLIC "${folder}" PRIVATE "${LUAFX_LZ4_INCLUDE_DIR}")
    target_link_libraries(luafx_runtime PRIVATE ${LUAFX_LZ4_LIBRARY})
    add_library(luafx::runtime ALIAS luafx_runtime)
  else()
    add_library(luafx::runtime STATIC IMPORTED)
    set_target_properties(luafx::runtime PROPERTIES
      IMPORTED_LOCATION "${luafx_PREFIX}/lib/libluafx_runtime.a"
      INTERFACE_INCLUDE_DIRECTORIES "${luafx_PREFIX}/include/luafx"
      INTERFACE_LINK_LIBRARIES "${LUAFX_LZ4_LIBRARY}")
  endif()
endfunction()

# A backend is compiled with the game, so that it finds the game's own Vulkan or SDL headers.
function(_luafx_add_backends)
  set(folder "${luafx_PREFIX}/share/luafx/backends")
  foreach(api IN ITEMS gl vulkan sdl3)
    add_library(luafx::${api} INTERFACE IMPORTED)
    target_sources(luafx::${api} INTERFACE "${folder}/luafx_${api}.c")
    target_include_directories(luafx::${api} INTERFACE "${folder}")
    target_link_libraries(luafx::${api} INTERFACE luafx::runtime)
    if(NOT CMAKE_C_COMPILER_LOADED)
      set_source_files_properties("${folder}/luafx_${api}.c" PROPERTIES LANGUAGE CXX)
    endif()
  endforeach()
endfunction()

if(NOT TARGET luafx::shared AND _luafx_is_for_windows AND WIN32)
  add_library(luafx::shared SHARED IMPORTED)
  set_target_properties(luafx::shared PROPERTIES
    IMPORTED_LOCATION "${luafx_PREFIX}/bin/luafx.dll"
    IMPORTED_IMPLIB "${luafx_PREFIX}/lib/libluafx.dll.a"
    INTERFACE_INCLUDE_DIRECTORIES "${luafx_PREFIX}/include/luafx")
elseif(NOT TARGET luafx::shared AND NOT CMAKE_CROSSCOMPILING)
  add_library(luafx::shared SHARED IMPORTED)
  set_target_properties(luafx::shared PROPERTIES
    IMPORTED_LOCATION "${luafx_PREFIX}/lib/libluafx.so"
    IMPORTED_SONAME libluafx.so
    INTERFACE_INCLUDE_DIRECTORIES "${luafx_PREFIX}/include/luafx")
endif()

if(NOT TARGET luafx::runtime AND (CMAKE_C_COMPILER_LOADED OR CMAKE_CXX_COMPILER_LOADED))
  _luafx_add_runtime()
endif()
if(TARGET luafx::runtime AND NOT TARGET luafx::gl)
  _luafx_add_backends()
endif()

foreach(_luafx_component IN LISTS luafx_FIND_COMPONENTS)
  if(TARGET luafx::${_luafx_component})
    set(luafx_${_luafx_component}_FOUND TRUE)
  elseif(luafx_FIND_REQUIRED_${_luafx_component})
    set(luafx_FOUND FALSE)
    if(_luafx_component MATCHES "^(runtime|gl|vulkan|sdl3)$")
      string(CONCAT luafx_NOT_FOUND_MESSAGE "luafx::runtime needs a C or C++ project, and lz4: "
        "install liblz4-dev, or set LUAFX_LZ4_INCLUDE_DIR and LUAFX_LZ4_LIBRARY")
    else()
      string(CONCAT luafx_NOT_FOUND_MESSAGE "luafx has no component '${_luafx_component}'; "
        "it has 'runtime', 'gl', 'vulkan', 'sdl3' and 'shared'")
    endif()
  endif()
endforeach()

# The path as the command, which runs in the current binary folder, should spell it. That folder's own
# name may hold characters that no depfile can.
function(_luafx_spell variable path)
  cmake_path(IS_PREFIX CMAKE_BINARY_DIR "${path}" NORMALIZE is_inside)
  if(is_inside)
    cmake_path(RELATIVE_PATH path BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  endif()
  set(${variable} "${path}" PARENT_SCOPE)
endfunction()

function(luafx_add_bundle target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "EXCLUDE_FROM_ALL" "PROJECT;OUTPUT;HEADER"
                        "PLATFORMS;OPTIONS")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "luafx_add_bundle: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  elseif(NOT DEFINED arg_PROJECT OR NOT DEFINED arg_PLATFORMS)
    message(FATAL_ERROR "luafx_add_bundle needs PROJECT <folder> and PLATFORMS <platform>...")
  elseif(arg_OPTIONS MATCHES "(^|;)(-o|-p|--(output|platform|depfile|stamp))([;=]|$)")
    message(FATAL_ERROR "luafx_add_bundle: OPTIONS cannot have ${CMAKE_MATCH_2}, since CMake must "
      "know every file that luafx makes; use OUTPUT and PLATFORMS")
  endif()
  if(arg_OPTIONS MATCHES "(^|;)--header[;=]([^;]+)")
    set(arg_HEADER "${CMAKE_MATCH_2}")
  endif()
  if(NOT DEFINED arg_OUTPUT)
    set(arg_OUTPUT "${target}_bundles")
  endif()
  get_filename_component(project "${arg_PROJECT}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_SOURCE_DIR}")
  get_filename_component(output "${arg_OUTPUT}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
  _luafx_spell(spelled "${output}")
  set(arguments "--output=${spelled}" "--depfile=${target}.d" "--stamp=${target}.stamp" --quiet)

  # One command for all platforms, because they share their compilations.
  set(bundles "")
  foreach(platform IN LISTS arg_PLATFORMS)
    list(APPEND arguments -p "${platform}")
    get_filename_component(name "${platform}" NAME)
    string(REGEX REPLACE "\\.lua$" "" name "${name}")
    if(NOT name STREQUAL "descriptor")
      list(APPEND bundles "${output}/${name}.fxb")
    endif()
  endforeach()
  set(made ${bundles})
  if(DEFINED arg_HEADER)
    get_filename_component(header "${arg_HEADER}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
    _luafx_spell(spelled "${header}")
    list(APPEND arguments "--header=${spelled}")
    list(APPEND made "${header}")
    set(${target}_HEADER "${header}" PARENT_SCOPE)
  endif()
  # By default the cache is in the project's folder, which is the source tree.
  if(NOT arg_OPTIONS MATCHES "(^|;)--(no-)?cache([;=]|$)")
    list(APPEND arguments --cache "${CMAKE_BINARY_DIR}/luafx-cache")
  endif()

  # An output that has not changed keeps its time, so a stamp says when luafx last ran.
  set(stamp "${CMAKE_CURRENT_BINARY_DIR}/${target}.stamp")
  set(relations BYPRODUCTS ${made})
  if(CMAKE_GENERATOR MATCHES "Makefiles")
    # Make does not miss a byproduct that was deleted, but it does miss an input.
    foreach(file IN LISTS made)
      add_custom_command(OUTPUT "${file}" COMMAND "${CMAKE_COMMAND}" -E true COMMENT "")
    endforeach()
    # CMake adds each new depfile to its list of inputs, where a deleted one would call for a run
    # for ever. Without the list, it starts again from the depfile.
    set(relations DEPENDS ${made}
        COMMAND "${CMAKE_COMMAND}" -E rm -f "CMakeFiles/${target}.dir/compiler_depend.internal")
  endif()
  add_custom_command(
    OUTPUT "${stamp}"
    COMMAND luafx::luafx build "${project}" ${arguments} ${arg_OPTIONS}
    ${relations}
    DEPENDS "$<TARGET_FILE:luafx::luafx>"
    DEPFILE "${CMAKE_CURRENT_BINARY_DIR}/${target}.d"
    COMMENT "Building the effects of ${target}"
    VERBATIM)
  if(arg_EXCLUDE_FROM_ALL)
    add_custom_target(${target} DEPENDS "${stamp}")
  else()
    add_custom_target(${target} ALL DEPENDS "${stamp}")
  endif()
  set(${target}_BUNDLES "${bundles}" PARENT_SCOPE)
endfunction()
