#ifndef GG_TESTS_FUZZ_H
#define GG_TESTS_FUZZ_H

#include <glib.h>

#include "gossipgrid/types.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Whatever the input, the only way to fail is as bad input, with a message. */
static inline void require_verdict(bool accepted, const gg_error *error) {
    if (error->code != (accepted ? GG_OK : GG_BAD_INPUT) || accepted == (*error->message != 0))
        g_error("accepted %d, but code %d: %s", accepted, error->code, error->message);
}

#endif
