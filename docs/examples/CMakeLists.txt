# One example for each backend, built against an installed luafx:
#
#   cmake -S . -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build
#   build/gl build/data/gles3.fxb
#
# An example is left out if its graphics library is not found.
cmake_minimum_required(VERSION 3.21)
project(luafx_examples C)

find_package(luafx REQUIRED COMPONENTS runtime)
luafx_add_bundle(shaders PROJECT "${luafx_STARTER_LIBRARY}/lit.effect"
                 PLATFORMS gles3 vulkan sdl3_vulkan OUTPUT data)

add_library(scene STATIC scene.c)
target_link_libraries(scene PRIVATE m)

find_package(PkgConfig)
pkg_check_modules(GLES IMPORTED_TARGET egl glesv2)
if(GLES_FOUND)
  add_executable(gl gl.c)
  target_link_libraries(gl PRIVATE luafx::gl scene PkgConfig::GLES)
endif()

find_package(Vulkan)
if(Vulkan_FOUND)
  add_executable(vulkan vulkan.c vulkan_context.c)
  target_link_libraries(vulkan PRIVATE luafx::vulkan scene Vulkan::Vulkan)
endif()

find_package(SDL3 CONFIG QUIET)
if(SDL3_FOUND)
  add_executable(sdl3 sdl3.c sdl3_context.c)
  target_link_libraries(sdl3 PRIVATE luafx::sdl3 scene SDL3::SDL3)
endif()
