#include "source/sources.h"

#include <string.h>

enum { ABSENT = INT32_MAX };

void lfx_sources_init(lfx_sources *sources, lfx_arena *arena) {
    *sources = (lfx_sources){.arena = arena};
    lfx_symbols_init(&sources->symbols, arena);
    LFX_PUSH(arena, sources->files, (lfx_file){0});
    LFX_PUSH(arena, sources->inclusions, (lfx_inclusion){0});
}

static uint32_t load(lfx_sources *sources, const char *path) {
    lfx_arena *arena = sources->arena;
    const char *real = lfx_file_kind_of(path) == LFX_PLAIN_FILE ? lfx_real_path(arena, path) : NULL;
    if (!real)
        return ABSENT;
    uint32_t number =
        lfx_table_add(arena, &sources->by_real_path, lfx_hash_string(real), sources->files.count);
    if (number == sources->files.count) {
        lfx_span text;
        lfx_file file = {.path = lfx_string(arena, lfx_span_of(path)),
                         .problem = lfx_read_text(arena, path, &text)};
        if (!file.problem)
            file.tokens = lfx_lex(arena, &sources->symbols, text);
        LFX_PUSH(arena, sources->files, file);
    }
    return number;
}

uint32_t lfx_sources_open(lfx_sources *sources, const char *path) {
    while (lfx_starts_with(path, "./"))
        path += strspn(path + 1, "/") + 1;
    lfx_hash hash = lfx_hash_string(path);
    uint32_t number = lfx_table_get(&sources->by_path, hash);
    if (!number)
        number = lfx_table_add(sources->arena, &sources->by_path, hash, load(sources, path));
    return number == ABSENT ? 0 : number;
}

uint32_t lfx_sources_find(lfx_sources *sources, uint32_t from, const char *name) {
    if (name[0] == '/')
        return lfx_sources_open(sources, name);
    const char *path = sources->files.items[from].path, *slash = strrchr(path, '/');
    int folder_length = slash ? (int)(slash - path) + 1 : 0;
    uint32_t found =
        lfx_sources_open(sources, lfx_format(sources->arena, "%.*s%s", folder_length, path, name));
    for (uint32_t i = 0; !found && i < sources->search_folders.count; i++)
        found = lfx_sources_open(
            sources, lfx_format(sources->arena, "%s/%s", sources->search_folders.items[i], name));
    return found;
}

const char *lfx_include_name(lfx_sources *sources, lfx_line words) {
    bool quoted = words.count == 1 && words.items[0].kind == LFX_STRING;
    bool angled = words.count > 2 && words.items[0].text == '<' && LFX_LAST(words).text == '>';
    if (!quoted && !angled)
        return NULL;
    const char *text = lfx_line_text(sources->arena, &sources->symbols, words);
    char *name = lfx_string(sources->arena, (lfx_span){text + 1, strlen(text) - 2});
    for (char *slash = name; (slash = strchr(slash, '\\'));)
        *slash = '/';
    return name;
}

const char *lfx_composed_path(const lfx_sources *sources, lfx_line words) {
    LFX_EACH (const lfx_composition, composition, sources->compositions) {
        if (words.count == 1 &&
            strcmp(composition->name, lfx_spelling(&sources->symbols, words.items[0].text)) == 0)
            return composition->path;
    }
    return NULL;
}

uint32_t lfx_sources_include(lfx_sources *sources, uint32_t file, lfx_place from) {
    LFX_PUSH(sources->arena, sources->inclusions, (lfx_inclusion){file, from});
    return sources->inclusions.count - 1;
}

const char *lfx_place_path(const lfx_sources *sources, lfx_place place) {
    return sources->files.items[sources->inclusions.items[place.inclusion].file].path;
}
