/* gl.c BUNDLE [REBUILT_BUNDLE]: draws the effect `lit` with OpenGL ES 3, into three .ppm files. The
 * keys change in the second frame, and the bundle is loaded again in the third. */
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl3.h>
#include <stdlib.h>

#include "luafx_gl.h"
#include "scene.h"

static const lfx_attribute attributes[4] = {{"a_position", {LFX_FLOAT32, 3}, 0, 0},
                                            {"a_normal", {LFX_FLOAT32, 3}, 12, 0},
                                            {"a_texcoord", {LFX_FLOAT32, 2}, 24, 0}};
static const lfx_vertex_layout layout = {.attributes = attributes, .strides = {sizeof(vertex)}};
static char memory[4 << 20];
static lfx_gl gl;

/* A context with no window, and a framebuffer to draw into. */
static void open_context(void) {
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    eglInitialize(display, NULL, NULL);
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
    if (!context || !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context))
        fail(NULL, "there is no OpenGL ES 3 here");
    GLuint framebuffer, parts[2];
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glGenRenderbuffers(2, parts);
    for (int i = 0; i < 2; i++) {
        glBindRenderbuffer(GL_RENDERBUFFER, parts[i]);
        glRenderbufferStorage(GL_RENDERBUFFER, i ? GL_DEPTH_COMPONENT24 : GL_RGBA8, SIZE, SIZE);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, i ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0,
                                  GL_RENDERBUFFER, parts[i]);
    }
    glViewport(0, 0, SIZE, SIZE);
}

static GLuint make_buffer(GLenum kind, const void *bytes, size_t size) {
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(kind, buffer);
    glBufferData(kind, (GLsizeiptr)size, bytes, GL_STATIC_DRAW);
    return buffer;
}

static void begin_frame(const float color[4]) {
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE); /* the last effect may have turned these off */
    glDepthMask(GL_TRUE);
    glClearColor(color[0], color[1], color[2], color[3]);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

static void end_frame(int frame) {
    static unsigned char texels[SIZE * SIZE * 4];
    glReadPixels(0, 0, SIZE, SIZE, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    if (glGetError() != GL_NO_ERROR)
        fail(NULL, "OpenGL reports an error");
    save_frame(frame, texels);
}

int main(int argc, char **argv) {
    const scene *s = make_scene();
    open_context();
    lfx_renderer_desc desc = {.memory = memory, .memory_size = sizeof memory, .on_error = fail};
    lfx_gl_open(&gl, eglGetProcAddress, &desc);
    gl.vertex_buffers[0] = make_buffer(GL_ARRAY_BUFFER, s->vertices, sizeof s->vertices);
    gl.index_buffer = make_buffer(GL_ELEMENT_ARRAY_BUFFER, s->indices, sizeof s->indices);

    lfx_context globals = {(lfx_variable[VALUE_COUNT]){{0}}, VALUE_COUNT, 0};
    for (const setting *v = s->values; v < s->values + VALUE_COUNT; v++)
        lfx_put_numbers(&globals, v->name, v->numbers, v->count);
    lfx_mesh mesh = {.stack = {{&globals}}, .layout = &layout};

    file bundles[] = {read_file(argv[1]), read_file(argv[argc - 1])};
    for (int frame = 0; frame < FRAME_COUNT; frame++) {
        if (frame != 1)
            lfx_load(&gl.renderer, bundles[frame / 2].bytes, bundles[frame / 2].size);
        lfx_parse_keys(&gl.renderer.bundle, frame ? "lit CLEARCOAT=true" : "lit", &mesh.keys);
        begin_frame(s->background);
        for (lfx_start_mesh(&gl.renderer, &mesh); lfx_next_draw(&gl.renderer);)
            glDrawElements(GL_TRIANGLES, INDEX_COUNT, GL_UNSIGNED_SHORT, NULL);
        end_frame(frame);
    }
    lfx_close(&gl.renderer);
    free(bundles[0].bytes);
    free(bundles[1].bytes);
    return 0;
}
