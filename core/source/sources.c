#include "source/sources.h"

#include <string.h>

#include "base/paths.h"
#include "source/align.h"

enum { ABSENT = INT32_MAX };

void lfx_sources_init(lfx_sources *sources, lfx_arena *arena) {
    *sources = (lfx_sources){.arena = arena};
    lfx_symbols_init(&sources->symbols, arena);
    LFX_PUSH(arena, sources->files, (lfx_file){0});
    LFX_PUSH(arena, sources->inclusions, (lfx_inclusion){0});
}

lfx_hash lfx_source_identity(const char *real_path, const lfx_span *text) {
    lfx_hash path = lfx_hash_string(real_path);
    return text ? lfx_hash_join(path, lfx_hash_bytes(text->data, text->size)) : path;
}

static bool is_readable(const lfx_sources *sources, const char *real) {
    LFX_EACH (const char *, folder, sources->readable) {
        const size_t length = strlen(*folder);
        if (lfx_starts_with(real, *folder) &&
            (real[length - 1] == '/' || !real[length] || real[length] == '/'))
            return true;
    }
    return !sources->readable.count;
}

static void apply_filter(lfx_sources *sources, lfx_file *file, lfx_span written) {
    lfx_span text = written;
    file->problem = sources->filter(sources->filter_context, sources->arena, file->path, &text);
    if (file->problem) {
        file->tokens = (lfx_line){0};
    } else if (text.size != written.size || memcmp(text.data, written.data, text.size) != 0) {
        const lfx_line filtered = lfx_lex(sources->arena, &sources->symbols, text);
        file->tokens = lfx_align(sources->arena, &sources->symbols, file->tokens, filtered);
    }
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
                         .real_path = real,
                         .is_refused = !is_readable(sources, real)};
        file.problem =
            file.is_refused ? "it is outside the project" : lfx_read_text(arena, path, &text);
        file.identity = lfx_source_identity(real, file.problem ? NULL : &text);
        if (!file.problem)
            file.tokens = lfx_lex(arena, &sources->symbols, text);
        if (!file.problem && sources->filter)
            apply_filter(sources, &file, text);
        LFX_PUSH(arena, sources->files, file);
    }
    return number;
}

static const char *without_dot_folder(const char *path) {
    while (lfx_starts_with(path, "./"))
        path += strspn(path + 1, "/") + 1;
    return path;
}

uint32_t lfx_sources_open(lfx_sources *sources, const char *path) {
    path = without_dot_folder(path);
    lfx_hash hash = lfx_hash_string(path);
    uint32_t number = lfx_table_get(&sources->by_path, hash);
    if (!number) {
        lfx_arena *arena = sources->arena;
        number = lfx_table_add(arena, &sources->by_path, hash, load(sources, path));
        lfx_probe probe = {lfx_string(arena, lfx_span_of(path)), number == ABSENT ? 0 : number};
        LFX_PUSH(arena, sources->probes, probe);
    }
    return number == ABSENT ? 0 : number;
}

/* The paths that an #include may mean, in order. */
static lfx_names candidates(const lfx_sources *sources, uint32_t from, const char *name) {
    lfx_arena *arena = sources->arena;
    lfx_names paths = {0};
    if (lfx_is_rooted(name)) {
        LFX_PUSH(arena, paths, name);
        return paths;
    }
    const char *path = sources->files.items[from].path;
    LFX_PUSH(arena, paths, lfx_format(arena, "%.*s%s", (int)lfx_folder_length(path), path, name));
    LFX_EACH (const char *, folder, sources->search_folders)
        LFX_PUSH(arena, paths, lfx_format(arena, "%s/%s", *folder, name));
    return paths;
}

uint32_t lfx_sources_find(lfx_sources *sources, uint32_t from, const char *name) {
    lfx_names paths = candidates(sources, from, name);
    uint32_t found = 0;
    for (uint32_t i = 0; !found && i < paths.count; i++) {
        found = lfx_sources_open(sources, paths.items[i]);
        if (found && lfx_is_miscased(sources->arena, name, sources->files.items[found].real_path))
            found = 0;
    }
    return found;
}

/* The path with each part in the letter case of its folder's listing, where that has it. */
static const char *in_listed_case(lfx_arena *arena, const char *path) {
    const size_t length = lfx_folder_length(path);
    const char *name = path + length, *best = NULL;
    const char *folder = lfx_string(arena, (lfx_span){path, length});
    if (length > 1 && path[length - 1] == '/')
        folder = lfx_format(arena, "%s/",
                            in_listed_case(arena, lfx_string(arena, (lfx_span){path, length - 1})));
    lfx_names names = {0};
    lfx_list_folder(arena, length ? folder : ".", &names);
    LFX_EACH (const char *, each, names) {
        if (strcmp(*each, name) == 0 ||
            (!best && lfx_same_in_any_case(arena, lfx_span_of(*each), lfx_span_of(name))))
            best = *each;
    }
    return lfx_format(arena, "%s%s", folder, best ? best : name);
}

const char *lfx_sources_other_case(lfx_sources *sources, uint32_t from, const char *name) {
    enum { LONGEST_NAME = 1024 };
    lfx_names paths =
        strlen(name) < LONGEST_NAME ? candidates(sources, from, name) : (lfx_names){0};
    LFX_EACH (const char *, each, paths) {
        const char *path = in_listed_case(sources->arena, *each);
        if (lfx_file_kind_of(path) == LFX_PLAIN_FILE)
            return without_dot_folder(path);
    }
    return NULL;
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
