/* gl_functions.h: the part of OpenGL that luafx_gl.c calls, so that it needs no loader's header. */
#ifndef LUAFX_GL_FUNCTIONS_H
#define LUAFX_GL_FUNCTIONS_H

#include <stddef.h>

#ifdef _WIN32
#define LFX_GL_CALL __stdcall
#else
#define LFX_GL_CALL
#endif

/* clang-format off */
#define LFX_GL_VECTORS(X, letters, type) \
    X(void, Uniform1##letters, (int, int, const type *)) \
    X(void, Uniform2##letters, (int, int, const type *)) \
    X(void, Uniform3##letters, (int, int, const type *)) \
    X(void, Uniform4##letters, (int, int, const type *))
#define LFX_GL_MATRIX(X, shape) \
    X(void, UniformMatrix##shape##fv, (int, int, unsigned char, const float *))

/* Every version has these. The vectors' functions are in the order of their sizes. */
#define LFX_GL_ALWAYS(X) \
    X(void, ActiveTexture, (unsigned)) \
    X(void, AttachShader, (unsigned, unsigned)) \
    X(void, BindAttribLocation, (unsigned, unsigned, const char *)) \
    X(void, BindBuffer, (unsigned, unsigned)) \
    X(void, BindTexture, (unsigned, unsigned)) \
    X(void, BlendEquationSeparate, (unsigned, unsigned)) \
    X(void, BlendFuncSeparate, (unsigned, unsigned, unsigned, unsigned)) \
    X(void, BufferData, (unsigned, ptrdiff_t, const void *, unsigned)) \
    X(void, BufferSubData, (unsigned, ptrdiff_t, ptrdiff_t, const void *)) \
    X(void, ColorMask, (unsigned char, unsigned char, unsigned char, unsigned char)) \
    X(void, CompileShader, (unsigned)) \
    X(unsigned, CreateProgram, (void)) \
    X(unsigned, CreateShader, (unsigned)) \
    X(void, CullFace, (unsigned)) \
    X(void, DeleteBuffers, (int, const unsigned *)) \
    X(void, DeleteProgram, (unsigned)) \
    X(void, DeleteShader, (unsigned)) \
    X(void, DepthFunc, (unsigned)) \
    X(void, DepthMask, (unsigned char)) \
    X(void, Disable, (unsigned)) \
    X(void, DisableVertexAttribArray, (unsigned)) \
    X(void, Enable, (unsigned)) \
    X(void, EnableVertexAttribArray, (unsigned)) \
    X(void, GenBuffers, (int, unsigned *)) \
    X(void, GetIntegerv, (unsigned, int *)) \
    X(void, GetProgramInfoLog, (unsigned, int, int *, char *)) \
    X(void, GetProgramiv, (unsigned, unsigned, int *)) \
    X(void, GetShaderInfoLog, (unsigned, int, int *, char *)) \
    X(void, GetShaderiv, (unsigned, unsigned, int *)) \
    X(const unsigned char *, GetString, (unsigned)) \
    X(int, GetUniformLocation, (unsigned, const char *)) \
    X(void, LinkProgram, (unsigned)) \
    X(void, ShaderSource, (unsigned, int, const char *const *, const int *)) \
    X(void, StencilFuncSeparate, (unsigned, unsigned, int, unsigned)) \
    X(void, StencilMask, (unsigned)) \
    X(void, StencilOpSeparate, (unsigned, unsigned, unsigned, unsigned)) \
    X(void, UseProgram, (unsigned)) \
    X(void, VertexAttribPointer, (unsigned, int, unsigned, unsigned char, int, const void *)) \
    LFX_GL_VECTORS(X, fv, float) \
    LFX_GL_VECTORS(X, iv, int) \
    LFX_GL_MATRIX(X, 2) LFX_GL_MATRIX(X, 3) LFX_GL_MATRIX(X, 4)

/* ES 2 lacks these. */
#define LFX_GL_FROM_3(X) \
    X(void, BindBufferBase, (unsigned, unsigned, unsigned)) \
    X(void, BindBufferRange, (unsigned, unsigned, unsigned, ptrdiff_t, ptrdiff_t)) \
    X(void, BindVertexArray, (unsigned)) \
    X(void, DeleteVertexArrays, (int, const unsigned *)) \
    X(void, GenVertexArrays, (int, unsigned *)) \
    X(unsigned, GetUniformBlockIndex, (unsigned, const char *)) \
    X(void, UniformBlockBinding, (unsigned, unsigned, unsigned)) \
    X(void, VertexAttribDivisor, (unsigned, unsigned)) \
    X(void, VertexAttribIPointer, (unsigned, int, unsigned, int, const void *)) \
    LFX_GL_VECTORS(X, uiv, unsigned) \
    LFX_GL_MATRIX(X, 2x3) LFX_GL_MATRIX(X, 2x4) LFX_GL_MATRIX(X, 3x2) \
    LFX_GL_MATRIX(X, 3x4) LFX_GL_MATRIX(X, 4x2) LFX_GL_MATRIX(X, 4x3)

/* Only shaders that have images, or that tessellate, need these. */
#define LFX_GL_OPTIONAL(X) \
    X(void, PatchParameteri, (unsigned, int)) \
    X(void, BindImageTexture, (unsigned, unsigned, int, unsigned char, int, unsigned, unsigned))

#define LFX_GL_ALL(X) LFX_GL_ALWAYS(X) LFX_GL_FROM_3(X) LFX_GL_OPTIONAL(X)

/* NOLINTNEXTLINE(bugprone-macro-parentheses): the arguments are types */
#define LFX_GL_TYPE(result, name, parameters) typedef result (LFX_GL_CALL *gl_##name) parameters;
#define LFX_GL_INDEX(result, name, parameters) AT_##name,
LFX_GL_ALL(LFX_GL_TYPE)
enum { LFX_GL_ALL(LFX_GL_INDEX) FUNCTION_COUNT };

enum {
    ARRAY_BUFFER = 0x8892, ELEMENT_ARRAY_BUFFER = 0x8893, UNIFORM_BUFFER = 0x8A11,
    SHADER_STORAGE_BUFFER = 0x90D2, STREAM_DRAW = 0x88E0, UNIFORM_BUFFER_OFFSET_ALIGNMENT = 0x8A34,
    VERTEX_SHADER = 0x8B31, FRAGMENT_SHADER = 0x8B30, COMPUTE_SHADER = 0x91B9,
    TESS_CONTROL_SHADER = 0x8E88, TESS_EVALUATION_SHADER = 0x8E87, GEOMETRY_SHADER = 0x8DD9,
    PATCH_VERTICES = 0x8E72,
    COMPILE_STATUS = 0x8B81, LINK_STATUS = 0x8B82, VERSION_TEXT = 0x1F02,
    BLEND = 0x0BE2, CULL_FACE = 0x0B44, DEPTH_TEST = 0x0B71, STENCIL_TEST = 0x0B90,
    FRONT = 0x0404, BACK = 0x0405, NEVER = 0x0200, TEXTURE0 = 0x84C0,
    TEXTURE_1D = 0x0DE0, TEXTURE_2D = 0x0DE1, TEXTURE_3D = 0x806F, TEXTURE_CUBE_MAP = 0x8513,
    TEXTURE_RECTANGLE = 0x84F5, TEXTURE_BUFFER = 0x8C2A, TEXTURE_1D_ARRAY = 0x8C18,
    TEXTURE_2D_ARRAY = 0x8C1A, TEXTURE_CUBE_MAP_ARRAY = 0x9009, TEXTURE_2D_MULTISAMPLE = 0x9100,
    TEXTURE_2D_MULTISAMPLE_ARRAY = 0x9102, READ_ONLY = 0x88B8
};

/* In the order of the runtime's enumerations. */
static const unsigned short blend_factors[] = {
    0, 1, 0x0300, 0x0301, 0x0306, 0x0307, 0x0302, 0x0303, 0x0304, 0x0305};
static const unsigned short blend_ops[] = {0x8006, 0x800A, 0x800B, 0x8007, 0x8008};
static const unsigned short stencil_ops[] = {
    0x1E00, 0, 0x1E01, 0x1E02, 0x1E03, 0x150A, 0x8507, 0x8508};
static const unsigned short component_types[] = {
    0x1406, 0x1404, 0x1405, 0x140B, 0x1402, 0x1403, 0x1402, 0x1403, 0x1400, 0x1401, 0x1400, 0x1401,
    0x140A};

static const struct {
    char name[16];
    unsigned short number;
} image_formats[] = {
    {"rgba32f", 0x8814}, {"rgba16f", 0x881A}, {"rg32f", 0x8230}, {"rg16f", 0x822F},
    {"r11f_g11f_b10f", 0x8C3A}, {"r32f", 0x822E}, {"r16f", 0x822D}, {"rgba16", 0x805B},
    {"rgb10_a2", 0x8059}, {"rgba8", 0x8058}, {"rg16", 0x822C}, {"rg8", 0x822B}, {"r16", 0x822A},
    {"r8", 0x8229}, {"rgba16_snorm", 0x8F9B}, {"rgba8_snorm", 0x8F97}, {"rg16_snorm", 0x8F99},
    {"rg8_snorm", 0x8F95}, {"r16_snorm", 0x8F98}, {"r8_snorm", 0x8F94}, {"rgba32i", 0x8D82},
    {"rgba16i", 0x8D88}, {"rgba8i", 0x8D8E}, {"rg32i", 0x823B}, {"rg16i", 0x8239}, {"rg8i", 0x8237},
    {"r32i", 0x8235}, {"r16i", 0x8233}, {"r8i", 0x8231}, {"rgba32ui", 0x8D70}, {"rgba16ui", 0x8D76},
    {"rgb10_a2ui", 0x906F}, {"rgba8ui", 0x8D7C}, {"rg32ui", 0x823C}, {"rg16ui", 0x823A},
    {"rg8ui", 0x8238}, {"r32ui", 0x8236}, {"r16ui", 0x8234}, {"r8ui", 0x8232}};
/* clang-format on */

#endif
