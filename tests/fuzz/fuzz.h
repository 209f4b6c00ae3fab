#ifndef GG_TESTS_FUZZ_H
#define GG_TESTS_FUZZ_H

#include <glib.h>

#include "base/setup.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Whatever the input, the only way to fail is as bad input, with a message. */
static inline void require_verdict(bool accepted, const gg_error *error) {
    if (error->code != (accepted ? GG_OK : GG_BAD_INPUT) || accepted == (*error->message != 0))
        g_error("accepted %d, but code %d: %s", accepted, error->code, error->message);
}

/* An empty section, whose binding has an error of its own. */
static inline gg_setup fuzz_setup(gg_arena *arena, const char *section) {
    static const gg_node place = {.source = "scenario"};
    return (gg_setup){gg_binding_new(arena, GG_ARENA_NEW(arena, gg_error, 1)), section, NULL, &place};
}

/* A copy of the bytes that ends with a NUL; release it with g_free. */
static inline char *fuzz_text(const uint8_t *data, size_t size) {
    return g_string_free(g_string_new_len((const char *)data, (gssize)size), FALSE);
}

#endif
