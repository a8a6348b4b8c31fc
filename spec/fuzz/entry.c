/* entry.c: hands libFuzzer's inputs to the target that $LUAFX_FUZZ names. */
#include <lauxlib.h>
#include <lualib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../c/fuzz_targets.h"
#include "base/files.h"
#include "compile/libraries.h"

/* In place of base/files.c, so that no #include that the fuzzer makes up can reach a real file. */
lfx_file_kind lfx_file_kind_of(const char *path) {
    (void)path;
    return LFX_NO_FILE;
}

const char *lfx_real_path(lfx_arena *arena, const char *path) {
    (void)arena, (void)path;
    return NULL;
}

const char *lfx_read_text(lfx_arena *arena, const char *path, lfx_span *text) {
    (void)arena, (void)path, (void)text;
    return "there are no files";
}

const char *lfx_list_folder(lfx_arena *arena, const char *path, lfx_names *names) {
    (void)arena, (void)path, (void)names;
    return NULL;
}

/* No target gets as far as glslang. */
lfx_library_result lfx_glslang_compile(const char *text, lfx_front_end front_end, lfx_stage stage,
                                       uint32_t vulkan, bool with_lines) {
    (void)text, (void)front_end, (void)stage, (void)vulkan, (void)with_lines;
    abort();
}

bool lfx_glslang_preprocesses(const char *text) {
    (void)text;
    abort();
}

/* The parser of usage lists is Lua. Its steps from line to line are the coverage. */
__attribute__((section("__libfuzzer_extra_counters"))) static unsigned char steps[1 << 12];

static void count_step(lua_State *L, lua_Debug *event) {
    static unsigned previous;
    (void)L;
    steps[(previous * 131 + (unsigned)event->currentline) % sizeof steps]++;
    previous = (unsigned)event->currentline;
}

static void check(lua_State *L, int status) {
    if (status == LUA_OK)
        return;
    fprintf(stderr, "%s\n", lua_tostring(L, -1));
    abort();
}

static void fuzz_usage(const unsigned char *data, size_t size) {
    static lua_State *L;
    if (!L) {
        L = luaL_newstate();
        luaL_openlibs(L);
        check(L, luaL_dostring(L, "package.path = './?.lua;lua/?.lua'\n"
                                  "return (require('spec.fuzz.usage'))"));
        lua_sethook(L, count_step, LUA_MASKLINE, 0);
    }
    lua_pushvalue(L, 1);
    lua_pushlstring(L, (const char *)data, size);
    check(L, lua_pcall(L, 1, 0, 0));
}

/* NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name */
int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size) {
    static const struct {
        const char *name;
        void (*run)(const unsigned char *data, size_t size);
    } targets[] = {{"scan", fuzz_scan},
                   {"bundle", fuzz_bundle},
                   {"descriptor", fuzz_descriptor},
                   {"usage", fuzz_usage}};
    const char *wanted = getenv("LUAFX_FUZZ");
    for (size_t i = 0; wanted && i < LFX_COUNT(targets); i++) {
        if (strcmp(wanted, targets[i].name) == 0) {
            targets[i].run(data, size);
            return 0;
        }
    }
    fputs("set LUAFX_FUZZ to scan, bundle, descriptor or usage\n", stderr);
    abort();
}
