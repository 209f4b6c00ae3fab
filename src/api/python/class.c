#include "api/python/class.h"

#include <math.h>
#include <string.h>

static const char *text_in(const json_t *object, const char *name) {
    return json_string_value(json_object_get(object, name));
}

static gg_key key_of(const json_t *description, int position) {
    const char *type = text_in(description, "type");
    gg_key key = {.name = text_in(description, "name"),
                  .type = strcmp(type, "bool") == 0  ? GG_KEY_BOOL
                          : strcmp(type, "int") == 0 ? GG_KEY_INT
                          : strcmp(type, "str") == 0 ? GG_KEY_TEXT
                                                     : GG_KEY_REAL,
                  .offset = (size_t)position * sizeof(gg_python_value),
                  .fallback = text_in(description, "default"),
                  .help = "An attribute of the Python class."};
    if (json_object_get(description, "guess")) {
        key.flags = GG_OR_AUTO | GG_ABOVE_MIN;
        key.max = INFINITY;
    }
    return key;
}

void gg_python_class_read(gg_python_class *self, json_t *description, gg_python_callback callback) {
    const json_t *keys = json_object_get(description, "keys");
    *self = (gg_python_class){.description = description,
                              .callback = callback,
                              .key_count = (int)MIN(json_array_size(keys), GG_PYTHON_MAX_KEYS),
                              .name = text_in(description, "name"),
                              .summary = text_in(description, "summary")};
    self->origin = g_strconcat("=", text_in(description, "fingerprint"), "/", self->name, NULL);
    for (int k = 0; k < self->key_count; k++)
        self->keys[k] = key_of(json_array_get(keys, (size_t)k), k);
}

int gg_python_class_number(const gg_python_class *self, const char *name) {
    const json_t *value = json_object_get(self->description, name);
    return json_is_true(value) ? 1 : (int)json_integer_value(value);
}

const char *gg_python_class_describe(const gg_python_class *self, const gg_python_value *values, json_t *facts) {
    static char *text;
    json_t *settings = json_object();
    for (int k = 0; k < self->key_count; k++) {
        gg_key_type type = self->keys[k].type;
        json_object_set_new(settings, self->keys[k].name,
                            type == GG_KEY_BOOL   ? json_boolean(values[k].flag)
                            : type == GG_KEY_INT  ? json_integer(values[k].count)
                            : type == GG_KEY_TEXT ? json_string(values[k].text ?: "")
                                                  : json_real(values[k].number));
    }
    json_object_set_new(facts, "settings", settings);
    free(text);
    text = json_dumps(facts, JSON_COMPACT);
    json_decref(facts);
    return text;
}

void gg_python_add(const char *description, gg_python_callback callback) {
    json_t *json = json_loads(description, 0, NULL);
    gg_error error = {0};
    bool is_algorithm = g_strcmp0(text_in(json, "section"), "algorithm") == 0;
    if (!(is_algorithm ? gg_python_add_algorithm : gg_python_add_problem)(json, callback, &error))
        gg_python_abort(error.code, error.message);
}
