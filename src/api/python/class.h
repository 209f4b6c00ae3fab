/* What Python algorithms and Python problems have in common: a description, keys, and a callback. */
#ifndef GG_API_PYTHON_CLASS_H
#define GG_API_PYTHON_CLASS_H

#include "api/python/binding.h"
#include "store/manifest.h"

enum { GG_PYTHON_MAX_KEYS = 64 };

typedef union gg_python_value {
    bool flag;
    int64_t count;
    double number;
    const char *text;
} gg_python_value;

/* It lives as long as the process. */
typedef struct gg_python_class {
    json_t *description;
    gg_python_callback callback;
    int key_count;                       /* of the class's own keys, which come first */
    gg_key keys[GG_PYTHON_MAX_KEYS + 2]; /* with room for one more, and for the end */
    const char *name, *summary;
    const char *origin; /* as gg_plugin_of returns it */
} gg_python_class;

/* Reads a description. The keys' values will lie at the start of the settings, as an array of gg_python_value. */
void gg_python_class_read(gg_python_class *self, json_t *description, gg_python_callback callback);

/* Returns a number or a flag of the description; 0 if it has none. */
int gg_python_class_number(const gg_python_class *self, const char *name);

/* Adds the keys' values to `facts`, which it takes over, and returns their text. That lives until the next call. */
const char *gg_python_class_describe(const gg_python_class *self, const gg_python_value *values, json_t *facts);

static inline json_int_t gg_python_address(const void *pointer) {
    return (json_int_t)(intptr_t)pointer;
}

/* These take over the description. */
bool gg_python_add_algorithm(json_t *description, gg_python_callback callback, gg_error *error);
bool gg_python_add_problem(json_t *description, gg_python_callback callback, gg_error *error);

#endif
