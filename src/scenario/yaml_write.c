#include <string.h>
#include <yaml.h>

#include "scenario/yaml.h"

typedef struct {
    yaml_emitter_t emitter;
    GHashTable *replacements;
} writer;

static int append(void *text, unsigned char *bytes, size_t count) {
    g_string_append_len(text, (const char *)bytes, (gssize)count);
    return 1;
}

static void write_scalar(writer *out, const gg_node *node) {
    const char *replacement = out->replacements ? g_hash_table_lookup(out->replacements, node) : NULL;
    g_autofree char *text = g_utf8_make_valid(replacement ? replacement : node->text, -1);
    bool quoted = strchr(text, '\n') || strcmp(text, "~") == 0 || g_ascii_strcasecmp(text, "null") == 0;
    yaml_event_t event;
    yaml_scalar_event_initialize(&event, NULL, NULL, (const yaml_char_t *)text, -1, 1, 1,
                                 quoted ? YAML_DOUBLE_QUOTED_SCALAR_STYLE : YAML_ANY_SCALAR_STYLE);
    yaml_emitter_emit(&out->emitter, &event);
}

static void write_node(writer *out, const gg_node *node, int block_levels) {
    if (node->kind == GG_NODE_SCALAR) {
        write_scalar(out, node);
        return;
    }
    bool map = node->kind == GG_NODE_MAP;
    yaml_event_t event;
    if (map)
        yaml_mapping_start_event_initialize(&event, NULL, NULL, 1,
                                            block_levels > 0 ? YAML_BLOCK_MAPPING_STYLE : YAML_FLOW_MAPPING_STYLE);
    else
        yaml_sequence_start_event_initialize(&event, NULL, NULL, 1, YAML_FLOW_SEQUENCE_STYLE);
    yaml_emitter_emit(&out->emitter, &event);
    for (int i = 0; i < node->count; i++) {
        if (map)
            write_scalar(out, node->keys[i]);
        write_node(out, node->items[i], map ? block_levels - 1 : 0);
    }
    if (map)
        yaml_mapping_end_event_initialize(&event);
    else
        yaml_sequence_end_event_initialize(&event);
    yaml_emitter_emit(&out->emitter, &event);
}

char *gg_yaml_text(const gg_node *node, int block_levels, GHashTable *replacements) {
    GString *text = g_string_new(NULL);
    writer out = {.replacements = replacements};
    yaml_event_t event;
    yaml_emitter_initialize(&out.emitter);
    yaml_emitter_set_output(&out.emitter, append, text);
    yaml_emitter_set_unicode(&out.emitter, 1);
    yaml_emitter_set_width(&out.emitter, block_levels > 0 ? 110 : -1);
    yaml_stream_start_event_initialize(&event, YAML_UTF8_ENCODING);
    yaml_emitter_emit(&out.emitter, &event);
    yaml_document_start_event_initialize(&event, NULL, NULL, NULL, 1);
    yaml_emitter_emit(&out.emitter, &event);
    write_node(&out, node, block_levels);
    yaml_document_end_event_initialize(&event, 1);
    yaml_emitter_emit(&out.emitter, &event);
    yaml_emitter_flush(&out.emitter);
    yaml_emitter_delete(&out.emitter);
    return block_levels > 0 ? g_string_free(text, FALSE) : g_strchomp(g_string_free(text, FALSE));
}
