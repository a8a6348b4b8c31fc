/* sources.h: finds the files of one effect, and reads and lexes each of them once. */
#pragma once
#include "base/files.h"
#include "source/lexer.h"

typedef struct lfx_file {
    const char *path; /* as diagnostics name it */
    const char *real_path;
    const char *problem; /* why it could not be read, or NULL */
    lfx_line tokens;
    lfx_hash identity; /* as lfx_source_identity gives it */
    bool is_refused;   /* it is not among the readable, so its identity is only its real path */
} lfx_file;

/* A path that was tried. */
typedef struct lfx_probe {
    const char *path;
    uint32_t file; /* 0 if there is none */
} lfx_probe;

/* One reading of a file. Inclusion 0 is no file, and ends every chain. */
typedef struct lfx_inclusion {
    uint32_t file;
    lfx_place from; /* the #include */
} lfx_inclusion;

/* What `#include Name` stands for. */
typedef struct lfx_composition {
    const char *name, *path;
} lfx_composition;

/* Replaces `*text`, which has LF line ends and a NUL after it, by another such text in `arena`.
 * Returns NULL, or why it could not. */
typedef const char *lfx_text_filter(void *context, lfx_arena *arena, const char *path,
                                    lfx_span *text);

typedef struct lfx_sources {
    lfx_arena *arena;
    lfx_symbols symbols;
    lfx_names search_folders;
    lfx_names readable;      /* real paths, at or below which every file must be; none allows all */
    lfx_text_filter *filter; /* sees each file once, or is NULL */
    void *filter_context;
    LFX_VEC(lfx_composition) compositions;
    LFX_VEC(lfx_file) files; /* file 0 is no file */
    LFX_VEC(lfx_inclusion) inclusions;
    LFX_VEC(lfx_probe) probes;
    lfx_table by_path, by_real_path;
} lfx_sources;

void lfx_sources_init(lfx_sources *sources, lfx_arena *arena);

/* Stands for all that a search can learn of a file. `text` is NULL if it cannot be read. */
lfx_hash lfx_source_identity(const char *real_path, const lfx_span *text);

/* Two paths to one file give one number. Returns 0 if there is no such file. */
uint32_t lfx_sources_open(lfx_sources *sources, const char *path);

/* Looks for `name` beside the file `from`, then in the search folders. Returns 0 if absent. */
uint32_t lfx_sources_find(lfx_sources *sources, uint32_t from, const char *name);

/* The file that lfx_sources_find would give if letter case did not count, or NULL. */
const char *lfx_sources_other_case(lfx_sources *sources, uint32_t from, const char *name);

/* The path that the words after #include spell, or NULL if they are not "x" or <x>. */
const char *lfx_include_name(lfx_sources *sources, lfx_line words);
/* The path of the composition that the words after #include name, or NULL. */
const char *lfx_composed_path(const lfx_sources *sources, lfx_line words);

uint32_t lfx_sources_include(lfx_sources *sources, uint32_t file, lfx_place from);
const char *lfx_place_path(const lfx_sources *sources, lfx_place place);
