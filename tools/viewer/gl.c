/* gl.c: the device for GL 3.3, GLES 3 and GLES 2, on an EGL context with no window. */
#include <epoxy/egl.h>
#include <epoxy/gl.h>
#include <stdlib.h>

#include "backends/luafx_gl.h"
#include "device.h"

typedef struct gl_device {
    vw_device base;
    lfx_gl backend;
    EGLDisplay display;
    bool is_es2;
    GLenum spare_unit; /* a texture may be made in the middle of a draw */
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

static gl_texture *use_texture(const gl_device *gl, vw_texture *texture) {
    GLenum shape = shapes[texture->shape];
    gl_texture *native = texture->native;
    glActiveTexture(gl->spare_unit);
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

static void *handle_of(vw_device *device, vw_texture *texture) {
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    return LFX_GL_HANDLE(use_texture((gl_device *)device, texture)->name);
}

static void upload(vw_device *device, vw_texture *texture) {
    use_texture((gl_device *)device, texture);
    for (uint32_t level = 0; level < texture->level_count; level++)
        upload_level((gl_device *)device, texture, level);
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

static void prepare(vw_device *device, const vw_geometry *geometry) {
    gl_device *gl = (gl_device *)device;
    glBindBuffer(GL_ARRAY_BUFFER, gl->backend.vertex_buffers[0]);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)geometry->vertex_count * geometry->layout.strides[0],
                 geometry->vertices, GL_STREAM_DRAW);
}

static void draw_mesh(vw_device *device, const vw_geometry *geometry) {
    (void)device;
    GLenum primitive =
        geometry->layout.topology == LFX_TRIANGLES ? GL_TRIANGLES : GL_TRIANGLE_STRIP;
    primitive = geometry->layout.patch_size ? GL_PATCHES : primitive;
    check("binding");
    if (geometry->indices) {
        glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)geometry->index_count * 2,
                     geometry->indices, GL_STREAM_DRAW);
        glDrawElements(primitive, geometry->index_count, GL_UNSIGNED_SHORT, NULL);
    } else {
        glDrawArrays(primitive, 0, geometry->vertex_count);
    }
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
    lfx_close(device->renderer);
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
    lfx_gl_open(&gl->backend, eglGetProcAddress, &options.renderer);
    if (!is_es)
        glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS); /* as ES 3 and Vulkan always are */
    glDisable(GL_DITHER);
    glFrontFace(options.flips_y ? GL_CW : GL_CCW);
    glGenBuffers(1, gl->backend.vertex_buffers);
    glGenBuffers(1, &gl->backend.index_buffer);
    GLint units;
    glGetIntegerv(GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS, &units);
    gl->spare_unit = GL_TEXTURE0 + units - 1;
    check("starting");
    gl->base = (vw_device){
        .name = vw_format("%s, %s", glGetString(GL_RENDERER), glGetString(GL_VERSION)),
        .renderer = &gl->backend.renderer,
        .begin = begin,
        .prepare = prepare,
        .handle_of = handle_of,
        .upload = upload,
        .draw = draw_mesh,
        .end = end,
        .read = read_texels,
        .close = close_device,
    };
    return &gl->base;
}
