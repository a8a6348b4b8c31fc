/* gl.c: the device for GL 3.3, GLES 3 and GLES 2, on an EGL context with no window. */
#include "gl.h"

#include <epoxy/egl.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_BUFFERS = VW_MAX_ATTRIBUTES + VW_MAX_BINDINGS + 1 };

typedef struct gl_device {
    vw_device base;
    EGLDisplay display;
    bool is_es2;
    vw_gl_program *programs;
    GLuint buffers[MAX_BUFFERS];
    uint32_t buffers_used; /* by the current draw */
} gl_device;

typedef struct gl_texture {
    GLuint name, framebuffer;
} gl_texture;

static const GLenum shapes[] = {GL_TEXTURE_2D, GL_TEXTURE_CUBE_MAP, GL_TEXTURE_2D_ARRAY,
                                GL_TEXTURE_3D};

static void check(const char *doing) {
    GLenum error = glGetError();
    if (error != GL_NO_ERROR)
        vw_fail("GL gave the error 0x%04X while %s", error, doing);
}

static void upload_level(const gl_device *gl, const vw_texture *texture, uint32_t level) {
    static const GLint sized[] = {GL_RGBA8, GL_RGBA32F, GL_DEPTH_COMPONENT32F, GL_RGBA16F};
    GLenum format = texture->texel == VW_DEPTH ? GL_DEPTH_COMPONENT : GL_RGBA;
    GLenum type = texture->texel == VW_RGBA8 ? GL_UNSIGNED_BYTE : GL_FLOAT;
    GLint stored = gl->is_es2 ? (GLint)format : sized[texture->texel];
    GLsizei width = vw_level_extent(texture->width, level);
    GLsizei height = vw_level_extent(texture->height, level);
    const char *texels = texture->levels[level];
    if (texture->shape == VW_2D)
        glTexImage2D(GL_TEXTURE_2D, level, stored, width, height, 0, format, type, texels);
    else if (texture->shape == VW_CUBE)
        for (uint32_t face = 0; face < 6; face++)
            glTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, level, stored, width, height, 0,
                         format, type, texels + face * vw_layer_size(texture, level));
    else
        glTexImage3D(shapes[texture->shape], level, stored, width, height, texture->layers, 0,
                     format, type, texels);
}

/* Binds it to the active unit. */
static gl_texture *use_texture(const gl_device *gl, vw_texture *texture) {
    GLenum shape = shapes[texture->shape];
    gl_texture *native = texture->native;
    if (native) {
        glBindTexture(shape, native->name);
        return native;
    }
    texture->native = native = VW_NEW(gl_texture, 1);
    glGenTextures(1, &native->name);
    glBindTexture(shape, native->name);
    for (uint32_t level = 0; level < texture->level_count; level++)
        upload_level(gl, texture, level);
    GLint filter = texture->nearest ? GL_NEAREST : GL_LINEAR;
    GLint wrap = texture->clamped ? GL_CLAMP_TO_EDGE : GL_REPEAT;
    glTexParameteri(shape, GL_TEXTURE_MAG_FILTER, filter);
    glTexParameteri(shape, GL_TEXTURE_MIN_FILTER,
                    texture->level_count > 1 ? GL_LINEAR_MIPMAP_LINEAR : filter);
    glTexParameteri(shape, GL_TEXTURE_WRAP_S, wrap);
    glTexParameteri(shape, GL_TEXTURE_WRAP_T, wrap);
    if (texture->shape == VW_3D)
        glTexParameteri(shape, GL_TEXTURE_WRAP_R, wrap);
    if (texture->texel == VW_DEPTH)
        glTexParameteri(shape, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    check("making a texture");
    return native;
}

static void use_target(const gl_device *gl, vw_texture *target) {
    gl_texture *native = use_texture(gl, target);
    glBindTexture(GL_TEXTURE_2D, 0);
    if (native->framebuffer) {
        glBindFramebuffer(GL_FRAMEBUFFER, native->framebuffer);
        return;
    }
    GLuint depth;
    glGenRenderbuffers(1, &depth);
    glBindRenderbuffer(GL_RENDERBUFFER, depth);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH24_STENCIL8, target->width, target->height);
    glGenFramebuffers(1, &native->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, native->framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, native->name, 0);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, depth);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_STENCIL_ATTACHMENT, GL_RENDERBUFFER, depth);
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        vw_fail("GL cannot draw to a target of %ux%u", target->width, target->height);
}

static void begin(vw_device *device, vw_texture *target, const float color[4]) {
    use_target((gl_device *)device, target);
    glViewport(0, 0, target->width, target->height);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glDepthMask(GL_TRUE);
    glStencilMask(0xFF);
    glClearColor(color[0], color[1], color[2], color[3]);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    check("clearing");
}

static void enable(GLenum feature, bool on) {
    if (on)
        glEnable(feature);
    else
        glDisable(feature);
}

static void set_stencil(GLenum side, const lfx_stencil_face *face, const lfx_states *states) {
    static const GLenum ops[] = {GL_KEEP, GL_ZERO,   GL_REPLACE,   GL_INCR,
                                 GL_DECR, GL_INVERT, GL_INCR_WRAP, GL_DECR_WRAP};
    glStencilFuncSeparate(side, GL_NEVER + face->compare, states->stencil_reference,
                          states->stencil_read_mask);
    glStencilOpSeparate(side, ops[face->fail], ops[face->depth_fail], ops[face->pass]);
}

static void set_states(const lfx_states *states) {
    static const GLenum factors[] = {GL_ZERO,      GL_ONE,
                                     GL_SRC_COLOR, GL_ONE_MINUS_SRC_COLOR,
                                     GL_DST_COLOR, GL_ONE_MINUS_DST_COLOR,
                                     GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA,
                                     GL_DST_ALPHA, GL_ONE_MINUS_DST_ALPHA};
    static const GLenum ops[] = {GL_FUNC_ADD, GL_FUNC_SUBTRACT, GL_FUNC_REVERSE_SUBTRACT, GL_MIN,
                                 GL_MAX};
    const lfx_blend *color = &states->color_blend, *alpha = &states->alpha_blend;
    uint8_t mask = states->color_mask;
    enable(GL_BLEND, states->blend);
    glBlendFuncSeparate(factors[color->source], factors[color->destination], factors[alpha->source],
                        factors[alpha->destination]);
    glBlendEquationSeparate(ops[color->op], ops[alpha->op]);
    glColorMask((mask & 1) != 0, (mask & 2) != 0, (mask & 4) != 0, (mask & 8) != 0);
    enable(GL_CULL_FACE, states->cull != LFX_CULL_NONE);
    glCullFace(states->cull == LFX_CULL_FRONT ? GL_FRONT : GL_BACK);
    enable(GL_DEPTH_TEST, states->depth_test);
    glDepthMask(states->depth_write);
    glDepthFunc(GL_NEVER + states->depth_compare); /* GL's comparisons are in Vulkan's order */
    enable(GL_STENCIL_TEST, states->stencil);
    glStencilMask(states->stencil_write_mask);
    set_stencil(GL_FRONT, &states->stencil_front, states);
    set_stencil(GL_BACK, &states->stencil_back, states);
}

static GLuint fill_buffer(gl_device *gl, GLenum kind, const void *bytes, size_t size) {
    GLuint buffer = gl->buffers[gl->buffers_used++];
    glBindBuffer(kind, buffer);
    glBufferData(kind, (GLsizeiptr)size, bytes, GL_STREAM_DRAW);
    return buffer;
}

static void bind(gl_device *gl, GLuint program, const vw_binding *binding) {
    const lfx_resource *resource = &binding->resource;
    uint32_t slot = resource->slot + binding->element;
    const char *name = resource->field.array_length
                           ? vw_format("%s[%u]", resource->api_name, binding->element)
                           : resource->api_name;
    if (binding->texture) {
        glActiveTexture(GL_TEXTURE0 + slot);
        use_texture(gl, binding->texture);
        glUniform1i(glGetUniformLocation(program, name), slot);
    } else if (!*resource->api_name) {
        vw_gl_set_uniforms(program, &resource->field, binding->bytes);
    } else if (glGetUniformBlockIndex(program, name) != GL_INVALID_INDEX) {
        /* GL rounds a block's size up to that of a vec4. */
        size_t size = (binding->size + 15) / 16 * 16;
        GLuint buffer = fill_buffer(gl, GL_UNIFORM_BUFFER, NULL, size);
        glBufferSubData(GL_UNIFORM_BUFFER, 0, (GLsizeiptr)binding->size, binding->bytes);
        glUniformBlockBinding(program, glGetUniformBlockIndex(program, name), slot);
        glBindBufferBase(GL_UNIFORM_BUFFER, slot, buffer);
    }
    check(vw_format("binding '%s'", resource->name));
}

static void feed(gl_device *gl, const vw_attribute *attribute, uint32_t vertex_count) {
    fill_buffer(gl, GL_ARRAY_BUFFER, attribute->data, (size_t)vertex_count * 16);
    glEnableVertexAttribArray(attribute->slot);
    if (attribute->scalar == LFX_FLOAT)
        glVertexAttribPointer(attribute->slot, 4, GL_FLOAT, GL_FALSE, 0, NULL);
    else
        glVertexAttribIPointer(attribute->slot, 4,
                               attribute->scalar == LFX_INT ? GL_INT : GL_UNSIGNED_INT, 0, NULL);
}

static void draw_mesh(vw_device *device, const vw_draw *draw) {
    gl_device *gl = (gl_device *)device;
    GLuint program = vw_gl_use_program(&gl->programs, draw);
    GLenum primitive = draw->is_strip ? GL_TRIANGLE_STRIP : GL_TRIANGLES;
    gl->buffers_used = 0;
    set_states(&draw->states);
    for (uint32_t i = 0; i < draw->binding_count; i++)
        bind(gl, program, &draw->bindings[i]);
    for (uint32_t i = 0; i < draw->attribute_count; i++)
        feed(gl, &draw->attributes[i], draw->vertex_count);
    if (draw->indices) {
        fill_buffer(gl, GL_ELEMENT_ARRAY_BUFFER, draw->indices, (size_t)draw->index_count * 2);
        glDrawElements(primitive, draw->index_count, GL_UNSIGNED_SHORT, NULL);
    } else {
        glDrawArrays(primitive, 0, draw->vertex_count);
    }
    for (uint32_t i = 0; i < draw->attribute_count; i++)
        glDisableVertexAttribArray(draw->attributes[i].slot);
    check("drawing");
}

static void end(vw_device *device) {
    (void)device;
    glFlush();
}

static uint8_t *read_texels(vw_device *device, vw_texture *texture) {
    uint8_t *texels = vw_allocate(vw_layer_size(texture, 0), 1);
    use_target((gl_device *)device, texture);
    glReadPixels(0, 0, texture->width, texture->height, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    check("reading the picture");
    return texels;
}

static void close_device(vw_device *device) {
    gl_device *gl = (gl_device *)device;
    eglMakeCurrent(gl->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglTerminate(gl->display);
}

/* The first device that works, of which EGL lists GPUs first; or else Mesa's own choice. */
static EGLDisplay open_display(bool no_hardware) {
    EGLDeviceEXT devices[16];
    EGLint count = 0;
    if (!epoxy_has_egl() || !epoxy_has_egl_extension(NULL, "EGL_EXT_platform_base"))
        vw_fail("there is no EGL here; on Debian, install libegl1 and libgl1-mesa-dri");
    if (!no_hardware && epoxy_has_egl_extension(NULL, "EGL_EXT_device_enumeration"))
        eglQueryDevicesEXT(VW_COUNT(devices), devices, &count);
    for (EGLint i = 0; i <= count; i++) {
        EGLDisplay display =
            i < count ? eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, devices[i], NULL)
                      : eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
        if (display != EGL_NO_DISPLAY && eglInitialize(display, NULL, NULL))
            return display;
    }
    vw_fail("EGL finds no driver; on Debian, install libegl-mesa0 and libgl1-mesa-dri");
}

static void make_context(EGLDisplay display, bool is_es, uint32_t version) {
    EGLint major = version == 100 ? 2 : (EGLint)version / 100, minor = version / 10 % 10;
    EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION, major, EGL_CONTEXT_MINOR_VERSION, minor,
                           EGL_NONE};
    eglBindAPI(is_es ? EGL_OPENGL_ES_API : EGL_OPENGL_API); /* a core profile is the default */
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
    if (!context || !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context))
        vw_fail("the driver has no OpenGL %s%d.%d", is_es ? "ES " : "", major, minor);
}

vw_device *vw_open_gl(bool is_es, uint32_t version, vw_device_options options) {
    gl_device *gl = VW_NEW(gl_device, 1);
    gl->is_es2 = version == 100;
    if (gl->is_es2) /* or Mesa gives its newest, which forgives what a real ES 2 would not */
        setenv("MESA_GLES_VERSION_OVERRIDE", "2.0", 1);
    if (options.no_hardware)
        setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1);
    gl->display = open_display(options.no_hardware);
    make_context(gl->display, is_es, version);
    if (!gl->is_es2) {
        GLuint vertex_array;
        glGenVertexArrays(1, &vertex_array);
        glBindVertexArray(vertex_array);
    }
    if (!is_es)
        glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS); /* as ES 3 and Vulkan always are */
    glDisable(GL_DITHER);
    glGenBuffers(MAX_BUFFERS, gl->buffers);
    check("starting");
    gl->base = (vw_device){
        .name = vw_format("%s, %s", glGetString(GL_RENDERER), glGetString(GL_VERSION)),
        .begin = begin,
        .draw = draw_mesh,
        .end = end,
        .read = read_texels,
        .close = close_device,
    };
    return &gl->base;
}
