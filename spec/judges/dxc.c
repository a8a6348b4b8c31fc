/* dxc.c: has Microsoft's dxcompiler.dll compile many files in one process. It is for Windows.
 *
 * usage: dxc <SCRIPT
 *   FILE ARGUMENT...   prints "ok" and writes FILE.out, or prints "refused" and writes FILE.log
 * FILE.out is SPIR-V after -spirv, and otherwise a listing of the validated DXIL, which opens with
 * its reflection. MinGW has no dxcapi.h, so the few methods that are needed are declared here. */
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

static bool compile(compiler *dxc, char *line) {
    static wchar_t words[LONGEST];
    const wchar_t *arguments[MAX_ARGUMENTS];
    const char *path = strtok(line, " \r\n");
    uint32_t count = 0;
    bool is_spirv = false, has_succeeded;
    for (const char *word; count < MAX_ARGUMENTS && (word = strtok(NULL, " \r\n"));) {
        is_spirv |= strcmp(word, "-spirv") == 0;
        mbstowcs(words + (word - line), word, strlen(word) + 1);
        arguments[count++] = words + (word - line);
    }
    buffer source = read_file(path);
    result *made;
    require((*dxc)->compile(dxc, &source, arguments, count, NULL, &RESULT, &made) >= 0, "compile");
    blob *bytes = take(made, &has_succeeded);
    if (has_succeeded && !is_spirv) {
        buffer code = {(*bytes)->data(bytes), (*bytes)->size(bytes), 0};
        require((*dxc)->disassemble(dxc, &code, &RESULT, &made) >= 0, "disassemble");
        (*bytes)->release(bytes);
        bytes = take(made, &has_succeeded);
    }
    write_file(path, has_succeeded ? ".out" : ".log", bytes);
    return has_succeeded;
}

int main(void) {
    void *library = LoadLibraryA("dxcompiler.dll");
    require(library, "load dxcompiler.dll");
    int32_t (*create)(const guid *, const guid *, compiler **) =
        GetProcAddress(library, "DxcCreateInstance");
    compiler *dxc;
    require(create && create(&COMPILER_CLASS, &COMPILER_3, &dxc) >= 0, "make a compiler");
    for (char line[LONGEST]; fgets(line, sizeof line, stdin);)
        puts(compile(dxc, line) ? "ok" : "refused");
    return 0;
}
