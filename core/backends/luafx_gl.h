/* luafx_gl.h: the backend for OpenGL 3.3 and later, and OpenGL ES 2 and later.
 *
 * It needs no GL header. Each draw sets the program, the render states, the textures, the uniforms,
 * and the vertex array if there is a layout. The viewport, the framebuffer and which face is the
 * front stay yours. It assumes nothing of the state that your own calls leave, and restores none.
 */
#ifndef LUAFX_GL_H
#define LUAFX_GL_H

#include "luafx_renderer.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef void (*lfx_gl_function)(void);
/* eglGetProcAddress, glfwGetProcAddress and SDL_GL_GetProcAddress are of this type. */
typedef lfx_gl_function (*lfx_gl_loader)(const char *name);

/* The handle of a texture or a buffer, for lfx_put_texture. An lfx_pipeline's `object` points to
 * the name of its program. */
#define LFX_GL_HANDLE(name) ((void *)(uintptr_t)(name))

typedef struct lfx_gl {
    lfx_renderer renderer;
    /* Yours to set before a mesh: the buffers that its layout refers to, and its indices or 0. */
    unsigned vertex_buffers[LFX_MAX_VERTEX_BUFFERS], index_buffer;
    /* The rest is private. */
    lfx_gl_function functions[80];
    unsigned vertex_array, uniform_buffer;
    uint32_t enabled, alignment, uniforms_used;
    const void *object;
} lfx_gl;

/* The context must be current, here and for every call on the renderer. */
bool lfx_gl_open(lfx_gl *gl, lfx_gl_loader load, const lfx_renderer_desc *desc);

#ifdef __cplusplus
}
#endif
#endif
