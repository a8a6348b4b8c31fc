/* gl_program.c: GL programs, and blocks that are plain uniforms there. */
#include <string.h>

#include "gl.h"

struct vw_gl_program {
    vw_gl_program *next;
    uint32_t vertex, fragment;
    GLuint name;
};

static void attach(GLuint program, GLenum kind, const lfx_variant *variant) {
    char *text = VW_NEW(char, variant->size + 1), log[4096];
    lfx_result result = lfx_variant_text(variant, text, variant->size + 1);
    if (result != LFX_OK)
        vw_fail("%s", lfx_result_text(result));
    GLuint shader = glCreateShader(kind);
    GLint compiled;
    glShaderSource(shader, 1, (const GLchar *const *)&text, NULL);
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    if (!compiled)
        vw_fail("the driver refuses the %s shader: %s",
                kind == GL_VERTEX_SHADER ? "vertex" : "fragment", log);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

static GLuint link_program(const vw_draw *draw) {
    const lfx_variant *vertex = &draw->variants[LFX_VERTEX];
    GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER, vertex);
    attach(program, GL_FRAGMENT_SHADER, &draw->variants[LFX_FRAGMENT]);
    lfx_resource resource;
    for (uint32_t i = 0; lfx_resource_at(vertex, i, &resource); i++)
        if (resource.kind == LFX_INPUT) /* ESSL 100 has no locations of its own */
            glBindAttribLocation(program, resource.slot, resource.api_name);
    GLint linked;
    char log[4096];
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    if (!linked)
        vw_fail("the driver cannot link the shaders: %s", log);
    return program;
}

GLuint vw_gl_use_program(vw_gl_program **cache, const vw_draw *draw) {
    vw_gl_program wanted = {.next = *cache,
                            .vertex = draw->variants[LFX_VERTEX].index,
                            .fragment = draw->variants[LFX_FRAGMENT].index};
    vw_gl_program *program = *cache;
    while (program && (program->vertex != wanted.vertex || program->fragment != wanted.fragment))
        program = program->next;
    if (!program) {
        wanted.name = link_program(draw);
        program = *cache = vw_copy(&wanted, sizeof wanted);
    }
    glUseProgram(program->name);
    return program->name;
}

static void set_matrix(GLint location, const lfx_field *field, const unsigned char *bytes) {
    const PFNGLUNIFORMMATRIX2FVPROC by_columns_and_rows[3][3] = {
        {glUniformMatrix2fv, glUniformMatrix2x3fv, glUniformMatrix2x4fv},
        {glUniformMatrix3x2fv, glUniformMatrix3fv, glUniformMatrix3x4fv},
        {glUniformMatrix4x2fv, glUniformMatrix4x3fv, glUniformMatrix4fv}};
    uint32_t column_step = field->row_major ? sizeof(float) : field->matrix_stride;
    uint32_t row_step = field->row_major ? field->matrix_stride : sizeof(float);
    float numbers[16];
    for (uint32_t column = 0; column < field->columns; column++)
        for (uint32_t row = 0; row < field->rows; row++)
            memcpy(&numbers[column * field->rows + row],
                   bytes + column * column_step + row * row_step, sizeof(float));
    by_columns_and_rows[field->columns - 2][field->rows - 2](location, 1, GL_FALSE, numbers);
}

static void set_vector(GLint location, const lfx_field *field, const unsigned char *bytes) {
    const PFNGLUNIFORM1FVPROC floats[] = {glUniform1fv, glUniform2fv, glUniform3fv, glUniform4fv};
    const PFNGLUNIFORM1IVPROC ints[] = {glUniform1iv, glUniform2iv, glUniform3iv, glUniform4iv};
    const PFNGLUNIFORM1UIVPROC uints[] = {glUniform1uiv, glUniform2uiv, glUniform3uiv,
                                          glUniform4uiv};
    union {
        GLfloat floats[4];
        GLint ints[4];
        GLuint uints[4];
    } value;
    memcpy(&value, bytes, field->rows * sizeof(float));
    if (field->scalar == LFX_FLOAT)
        floats[field->rows - 1](location, 1, value.floats);
    else if (field->scalar == LFX_UINT)
        uints[field->rows - 1](location, 1, value.uints);
    else
        ints[field->rows - 1](location, 1, value.ints);
}

static void set_field(GLuint program, const char *name, const lfx_field *field,
                      const unsigned char *bytes);

static void set_element(GLuint program, const char *name, const lfx_field *field,
                        const unsigned char *bytes) {
    lfx_field member;
    for (uint32_t i = 0; lfx_member_at(field, i, &member); i++) {
        const char *dot = *name && *member.name ? "." : "";
        set_field(program, vw_format("%s%s%s", name, dot, member.api_name), &member,
                  bytes + member.offset);
    }
    GLint location = field->member_count ? -1 : glGetUniformLocation(program, name);
    if (location >= 0 && field->columns > 1 && field->rows > 1)
        set_matrix(location, field, bytes);
    else if (location >= 0)
        set_vector(location, field, bytes);
}

static void set_field(GLuint program, const char *name, const lfx_field *field,
                      const unsigned char *bytes) {
    if (field->array_length == 0)
        set_element(program, name, field, bytes);
    for (uint32_t i = 0; i < field->array_length; i++)
        set_element(program, vw_format("%s[%u]", name, i), field, bytes + i * field->array_stride);
}

void vw_gl_set_uniforms(GLuint program, const lfx_field *block, const unsigned char *bytes) {
    set_element(program, "", block, bytes);
}
