/* dxc.c: has Microsoft's dxcompiler.dll compile many files in one process. It is for Windows.
 *
 * usage: dxc <SCRIPT
 *   FILE ARGUMENT...   prints "ok" and writes FILE.out, or prints "refused" and writes FILE.log
 * FILE.out is SPIR-V after -spirv, and otherwise a listing of the validated DXIL, which opens with
 * its reflection. A FILE that holds DXIL is only listed.
 *
 * usage: dxc ARGUMENT... -Fo OUTPUT FILE
 *   does what Microsoft's dxc.exe does, which the package lacks
 *
 * MinGW has no dxcapi.h, so the few methods that are needed are declared here. */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST = 1 << 14, MAX_ARGUMENTS = 1024, UTF8 = 65001 };

void *LoadLibraryA(const char *name);
void *GetProcAddress(void *library, const char *name);

typedef struct guid {
    uint32_t a;
    uint16_t b, c;
    uint8_t rest[8];
} guid;

static const guid COMPILER_CLASS = {0x73e22d93, 0xe6ce, 0x47f3, "\xb5\xbf\xf0\x66\x4f\x39\xc1\xb0"};
static const guid COMPILER_3 = {0x228b4687, 0x5a6a, 0x4730, "\x90\x0c\x97\x02\xb2\x20\x3f\x54"};
static const guid RESULT = {0x58346cda, 0xdde7, 0x4497, "\x94\x61\x6f\x87\xaf\x5e\x06\x59"};

typedef struct buffer {
    const void *data;
    size_t size;
    uint32_t encoding;
} buffer;

/* A COM object: a pointer to its methods. */
#define INTERFACE(name, methods)                                                                   \
    typedef struct name##_methods {                                                                \
        void *query, *retain;                                                                      \
        uint32_t (*release)(void *self);                                                           \
        methods                                                                                    \
    } * name

// clang-format off
INTERFACE(blob,
    void *(*data)(void *self);
    size_t (*size)(void *self););
INTERFACE(result,
    int32_t (*status)(void *self, int32_t *status);
    int32_t (*output)(void *self, blob **output);
    int32_t (*errors)(void *self, blob **errors););
INTERFACE(compiler,
    int32_t (*compile)(void *self, const buffer *source, const wchar_t **arguments, uint32_t count,
                       void *includer, const guid *kind, result **made);
    int32_t (*disassemble)(void *self, const buffer *code, const guid *kind, result **made););
// clang-format on

static void require(bool holds, const char *what) {
    if (!holds) {
        fprintf(stderr, "dxc: cannot %s\n", what);
        exit(1);
    }
}

static buffer read_file(const char *path) {
    static char text[1 << 24];
    FILE *file = fopen(path, "rb");
    require(file, "read a file");
    buffer whole = {text, fread(text, 1, sizeof text, file), UTF8};
    fclose(file);
    return whole;
}

static void write_file(const char *path, const char *ending, blob *bytes) {
    char name[LONGEST + 8];
    snprintf(name, sizeof name, "%s%s", path, ending);
    FILE *file = fopen(name, "wb");
    require(file, "write a file");
    fwrite((*bytes)->data(bytes), 1, (*bytes)->size(bytes), file);
    require(fclose(file) == 0, "write a file");
    (*bytes)->release(bytes);
}

/* Releases the result. Gives its output or else its errors. */
static blob *take(result *made, bool *has_succeeded) {
    int32_t status = -1;
    blob *bytes = NULL;
    (*made)->status(made, &status);
    *has_succeeded = status >= 0;
    (*has_succeeded ? (*made)->output : (*made)->errors)(made, &bytes);
    (*made)->release(made);
    require(bytes, "get a result");
    return bytes;
}

static blob *compile(compiler *dxc, buffer source, char **words, uint32_t count,
                     bool *has_succeeded) {
    static wchar_t wide[LONGEST];
    const wchar_t *arguments[MAX_ARGUMENTS];
    for (size_t i = 0, used = 0; i < count; used += strlen(words[i++]) + 1) {
        require(i < MAX_ARGUMENTS && used + strlen(words[i]) < LONGEST, "take so many arguments");
        mbstowcs(wide + used, words[i], strlen(words[i]) + 1);
        arguments[i] = wide + used;
    }
    result *made;
    require((*dxc)->compile(dxc, &source, arguments, count, NULL, &RESULT, &made) >= 0, "compile");
    return take(made, has_succeeded);
}

static blob *list(compiler *dxc, const void *data, size_t size, bool *has_succeeded) {
    result *made;
    require((*dxc)->disassemble(dxc, &(buffer){data, size, 0}, &RESULT, &made) >= 0, "disassemble");
    return take(made, has_succeeded);
}

static bool run_line(compiler *dxc, char *line) {
    char *words[MAX_ARGUMENTS];
    const char *path = strtok(line, " \r\n");
    uint32_t count = 0;
    bool is_spirv = false, has_succeeded;
    for (; count < MAX_ARGUMENTS && (words[count] = strtok(NULL, " \r\n")); count++)
        is_spirv |= strcmp(words[count], "-spirv") == 0;
    const buffer source = read_file(path);
    const bool is_dxil = source.size > 4 && memcmp(source.data, "DXBC", 4) == 0;
    blob *bytes = is_dxil ? list(dxc, source.data, source.size, &has_succeeded)
                          : compile(dxc, source, words, count, &has_succeeded);
    if (has_succeeded && !is_spirv && !is_dxil) {
        blob *code = bytes;
        bytes = list(dxc, (*code)->data(code), (*code)->size(code), &has_succeeded);
        (*code)->release(code);
    }
    write_file(path, has_succeeded ? ".out" : ".log", bytes);
    return has_succeeded;
}

static int run_command(compiler *dxc, char **words, uint32_t count) {
    const char *output = NULL;
    for (uint32_t i = 0; i + 2 < count; i++)
        output = strcmp(words[i], "-Fo") == 0 ? words[i + 1] : output;
    require(output, "do without -Fo OUTPUT before the file");
    bool has_succeeded;
    blob *bytes = compile(dxc, read_file(words[count - 1]), words, count, &has_succeeded);
    if (has_succeeded)
        write_file(output, "", bytes);
    else
        fprintf(stderr, "%.*s", (int)(*bytes)->size(bytes), (const char *)(*bytes)->data(bytes));
    return !has_succeeded;
}

int main(int count, char **words) {
    void *library = LoadLibraryA("dxcompiler.dll");
    require(library, "load dxcompiler.dll");
    int32_t (*create)(const guid *, const guid *, compiler **) =
        GetProcAddress(library, "DxcCreateInstance");
    compiler *dxc;
    require(create && create(&COMPILER_CLASS, &COMPILER_3, &dxc) >= 0, "make a compiler");
    /* The library leaves -nologo to the program. */
    const int first = count > 1 && strcmp(words[1], "-nologo") == 0 ? 2 : 1;
    if (count > 1)
        return run_command(dxc, words + first, (uint32_t)(count - first));
    for (char line[LONGEST]; fgets(line, sizeof line, stdin);)
        puts(run_line(dxc, line) ? "ok" : "refused");
    return 0;
}
