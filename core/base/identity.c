#include "base/identity.h"

#include <link.h>
#include <string.h>

/* The C library and the like are left out, so that machines can share a cache. */
static const char *const libraries[] = {"libglslang", "libSPIRV", "libspirv", "liblz4", "liblua"};

typedef ElfW(Phdr) segment;

static const char *start_of(const struct dl_phdr_info *object, const segment *part) {
    return (const char *)(object->dlpi_addr + part->p_vaddr); /* NOLINT(*-no-int-to-ptr) */
}

static bool matters(const struct dl_phdr_info *object) {
    for (size_t i = 0; i < sizeof libraries / sizeof *libraries; i++)
        if (strstr(object->dlpi_name, libraries[i]))
            return true;
    for (const segment *part = object->dlpi_phdr; part < object->dlpi_phdr + object->dlpi_phnum;
         part++)
        if (part->p_type == PT_LOAD &&
            (uintptr_t)libraries - (uintptr_t)start_of(object, part) < part->p_memsz)
            return true;
    return false;
}

static size_t padded(size_t size, const segment *notes) {
    size_t unit = notes->p_align == 8 ? 8 : 4;
    return (size + unit - 1) / unit * unit;
}

/* The linker's hash of the whole file, which costs nothing to read. */
static bool add_build_id(lfx_hash *hash, const char *bytes, const segment *notes) {
    for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= notes->p_memsz;) {
        ElfW(Nhdr) note;
        memcpy(&note, bytes + at, sizeof note);
        at = padded(at + sizeof note + note.n_namesz, notes);
        if (note.n_type == NT_GNU_BUILD_ID && at + note.n_descsz <= notes->p_memsz) {
            *hash = lfx_hash_join(*hash, lfx_hash_bytes(bytes + at, note.n_descsz));
            return true;
        }
        at = padded(at + note.n_descsz, notes);
    }
    return false;
}

static int add_object(struct dl_phdr_info *object, size_t size, void *context) {
    (void)size;
    lfx_hash *hash = context;
    const segment *first = object->dlpi_phdr, *end = first + object->dlpi_phnum;
    if (!matters(object))
        return 0;
    for (const segment *part = first; part < end; part++)
        if (part->p_type == PT_NOTE && add_build_id(hash, start_of(object, part), part))
            return 0;
    for (const segment *part = first; part < end; part++)
        if (part->p_type == PT_LOAD && (part->p_flags & (PF_R | PF_W)) == PF_R)
            *hash = lfx_hash_join(*hash, lfx_hash_bytes(start_of(object, part), part->p_filesz));
    return 0;
}

lfx_hash lfx_build_identity(void) {
    lfx_hash hash = {0};
    dl_iterate_phdr(add_object, &hash);
    return hash;
}
