/* gl_features.c BUNDLE: what the starter library does not ask of the backend for OpenGL. A compute
 * shader paints a texture from a storage block, and instances then add up that and two blocks. */
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl31.h>
#include <string.h>

#include "luafx_gl.h"
#include "scene.h"

static lfx_gl gl;

static GLuint make_buffer(const void *bytes, size_t size) {
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)size, bytes, GL_STATIC_DRAW);
    return buffer;
}

static GLuint make_image(void) {
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 2, 2);
    return texture;
}

static void open_context(void) {
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 1, EGL_NONE};
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    eglInitialize(display, NULL, NULL);
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE,
                   eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version));
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, make_image(), 0);
    glViewport(0, 0, 2, 2);
}

static void put_handle(lfx_context *context, const char *name, GLuint handle) {
    lfx_put_texture(context, name, LFX_GL_HANDLE(handle)); /* NOLINT(performance-no-int-to-ptr) */
}

/* A game that ignores the first failure must get more of them, and no crash. */
static void draw_with_no_context(file bundle, lfx_renderer_desc desc) {
    lfx_mesh mesh = {.light_count = 0};
    desc.on_error = NULL;
    if (lfx_gl_open(&gl, eglGetProcAddress, &desc) ||
        strcmp(gl.renderer.error.message, "no OpenGL context is current") != 0 ||
        lfx_load(&gl.renderer, bundle.bytes, bundle.size) ||
        lfx_parse_keys(&gl.renderer.bundle, "copies", &mesh.keys) == LFX_OK ||
        lfx_start_mesh(&gl.renderer, &mesh) || lfx_next_draw(&gl.renderer) ||
        lfx_pipeline_of(&gl.renderer, &mesh.keys))
        fail(NULL, "a renderer with no context seems to work");
    lfx_close(&gl.renderer);
}

int main(int argc, char **argv) {
    static char memory[1 << 20];
    static const char *const own_blocks[] = {"Own", NULL};
    static const float palette[2][4] = {{1, 1, 1, 1}, {0, 0, 0.2F, 0}}, added[4] = {0, 0.6F, 0, 0};
    static const float places[2][4] = {{-1, -1, 1, 2}, {0, -1, 1, 2}};
    static const unsigned char tints[2][4] = {{10, 0, 0, 255}, {20, 0, 0, 255}};
    static const unsigned char wanted[2][4] = {{20, 102, 51, 255}, {40, 102, 51, 255}};
    static const lfx_attribute attributes[3] = {{"a_place", {LFX_FLOAT32, 2}, 0, 0},
                                                {"a_tint", {LFX_UINT8_NORM, 4}, 0, 1}};
    const lfx_vertex_layout layout = {
        attributes, {16, 4}, .per_instance = 3, .topology = LFX_TRIANGLE_STRIP};
    lfx_renderer_desc desc = {memory, sizeof memory, .filling = {.own_blocks = own_blocks},
                              .on_error = fail};
    static file bundle;
    bundle = read_file(argv[argc - 1]);
    draw_with_no_context(bundle, desc);
    open_context();
    lfx_gl_open(&gl, eglGetProcAddress, &desc);
    lfx_load(&gl.renderer, bundle.bytes, bundle.size);

    float taken[4] = {0};
    lfx_variable storage[7];
    lfx_context variables = {storage, 7, 0};
    lfx_mesh mesh = {.stack = {{&variables}}, .layout = &layout};
    GLuint canvas = make_image();
    put_handle(&variables, "canvas", canvas);
    put_handle(&variables, "painted", canvas);
    put_handle(&variables, "Palette", make_buffer(palette, sizeof palette));
    put_handle(&variables, "Own", make_buffer(added, sizeof added));
    lfx_put_uint(&variables, "chosen", 1);
    lfx_put_number(&variables, "gain", 2);
    lfx_put_numbers(&variables, "taken", taken, 4);
    lfx_parse_keys(&gl.renderer.bundle, "paint", &mesh.keys);
    for (lfx_start_mesh(&gl.renderer, &mesh); lfx_next_draw(&gl.renderer);)
        glDispatchCompute(1, 1, 1);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);

    gl.vertex_buffers[0] = make_buffer(places, sizeof places);
    gl.vertex_buffers[1] = make_buffer(tints, sizeof tints);
    lfx_parse_keys(&gl.renderer.bundle, "copies", &mesh.keys);
    for (int left = 1500; left >= 0; left--) { /* enough to go round the buffer of uniforms */
        taken[1] = left ? 1 : 0.2F;
        lfx_use_layout(&gl.renderer, &layout);
        if (lfx_bind_pipeline(&gl.renderer, lfx_pipeline_of(&gl.renderer, &mesh.keys), &mesh.stack))
            glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, 2);
    }
    unsigned char drawn[2][4];
    glReadPixels(0, 0, 2, 1, GL_RGBA, GL_UNSIGNED_BYTE, drawn);
    lfx_close(&gl.renderer);
    if (glGetError() != GL_NO_ERROR || memcmp(drawn, wanted, sizeof wanted) != 0)
        fail(NULL, "OpenGL reports an error, or the picture is wrong");
    return 0;
}
