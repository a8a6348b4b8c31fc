/* gl.c: has Mesa compile, link and draw programs, with no display.
 *
 * usage: gl gl330|gles3|gles2 <SCRIPT
 *   link VERTEX_FILE FRAGMENT_FILE   prints "ok", or the log on one line
 *   set UNIFORM NUMBER...            prints "ok" or "missing"
 *   draw                             prints 8 by 8 pixels in hexadecimal
 * `draw` feeds a triangle that covers the picture to the attribute a_position. Texture unit N holds
 * one texel whose red is 40 * (N + 1). Exits with 77 if there is no such context. */
#include <epoxy/egl.h>
#include <epoxy/gl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 8, UNITS = 4, LONGEST = 4096, NO_CONTEXT = 77 };

static const char BLANKS[] = " \n";

static bool make_context(bool is_es, int major, int minor) {
    EGLDisplay display = eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RED_SIZE, 8, EGL_ALPHA_SIZE, 8,
                       EGL_NONE};
    EGLint size[] = {EGL_WIDTH, SIDE, EGL_HEIGHT, SIDE, EGL_NONE};
    EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, major, EGL_CONTEXT_MINOR_VERSION, minor,
                        EGL_NONE};
    EGLConfig config;
    EGLint count = 0;
    if (!eglInitialize(display, NULL, NULL) ||
        !eglBindAPI(is_es ? EGL_OPENGL_ES_API : EGL_OPENGL_API) ||
        !eglChooseConfig(display, wanted, &config, 1, &count) || count == 0)
        return false;
    EGLSurface surface = eglCreatePbufferSurface(display, config, size);
    EGLContext context = eglCreateContext(display, config, EGL_NO_CONTEXT, version);
    return context && eglMakeCurrent(display, surface, surface, context);
}

static void make_resources(bool needs_vertex_array) {
    static const float corners[] = {-1, -1, 3, -1, -1, 3};
    GLuint name;
    if (needs_vertex_array) {
        glGenVertexArrays(1, &name);
        glBindVertexArray(name);
    }
    glGenBuffers(1, &name);
    glBindBuffer(GL_ARRAY_BUFFER, name);
    glBufferData(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
    for (int unit = 0; unit < UNITS; unit++) {
        unsigned char texel[] = {40 * (unit + 1), 0, 0, 255};
        glGenTextures(1, &name);
        glActiveTexture(GL_TEXTURE0 + unit);
        glBindTexture(GL_TEXTURE_2D, name);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, texel);
    }
}

static bool attach(GLuint program, GLenum stage, const char *path, char *log) {
    static char text[1 << 20];
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    GLuint shader = glCreateShader(stage);
    GLint is_compiled;
    glShaderSource(shader, 1, &(const char *){text}, NULL);
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &is_compiled);
    glGetShaderInfoLog(shader, LONGEST, NULL, log);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    return is_compiled;
}

static GLuint link_program(const char *vertex, const char *fragment) {
    char log[LONGEST] = "cannot read a file";
    GLuint program = glCreateProgram();
    GLint is_linked = false;
    if (attach(program, GL_VERTEX_SHADER, vertex, log) &&
        attach(program, GL_FRAGMENT_SHADER, fragment, log)) {
        glLinkProgram(program);
        glGetProgramiv(program, GL_LINK_STATUS, &is_linked);
        glGetProgramInfoLog(program, LONGEST, NULL, log);
    }
    for (char *at = log; (at = strchr(at, '\n'));)
        *at = ' ';
    puts(is_linked ? "ok" : log);
    glUseProgram(is_linked ? program : 0);
    return program;
}

/* Uniforms are set as floats, or else as one integer. */
static void set_uniform(GLuint program, const char *name) {
    GLint location = glGetUniformLocation(program, name);
    float v[16] = {0};
    int count = 0;
    for (const char *word; count < 16 && (word = strtok(NULL, BLANKS));)
        v[count++] = strtof(word, NULL);
    glGetError();
    if (count == 16)
        glUniformMatrix4fv(location, 1, GL_FALSE, v);
    else
        (count == 1   ? glUniform1fv
         : count == 2 ? glUniform2fv
         : count == 3 ? glUniform3fv
                      : glUniform4fv)(location, 1, v);
    if (glGetError() != GL_NO_ERROR)
        glUniform1i(location, (int)v[0]);
    puts(location >= 0 && glGetError() == GL_NO_ERROR ? "ok" : "missing");
}

static void draw(GLuint program) {
    unsigned char pixels[SIDE * SIDE * 4];
    GLint position = glGetAttribLocation(program, "a_position");
    glEnableVertexAttribArray(position);
    glVertexAttribPointer(position, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glClear(GL_COLOR_BUFFER_BIT);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glDisableVertexAttribArray(position);
    glReadPixels(0, 0, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    for (size_t i = 0; i < sizeof pixels; i++)
        printf("%02x", pixels[i]);
    puts("");
}

int main(int count, char **arguments) {
    bool is_desktop = count > 1 && strcmp(arguments[1], "gl330") == 0;
    bool is_es2 = count > 1 && strcmp(arguments[1], "gles2") == 0;
    if (is_es2)
        setenv("MESA_GLES_VERSION_OVERRIDE", "2.0", true);
    if (!epoxy_has_egl() || !make_context(!is_desktop, is_es2 ? 2 : 3, is_desktop ? 3 : 0))
        return NO_CONTEXT;
    make_resources(is_desktop);
    GLuint program = 0;
    for (char line[LONGEST]; fgets(line, sizeof line, stdin);) {
        const char *command = strtok(line, BLANKS), *first = strtok(NULL, BLANKS);
        if (strcmp(command, "link") == 0) {
            glDeleteProgram(program);
            program = link_program(first, strtok(NULL, BLANKS));
        } else if (strcmp(command, "set") == 0) {
            set_uniform(program, first);
        } else {
            draw(program);
        }
    }
    return 0;
}
