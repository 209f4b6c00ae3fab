/* Any bytes as a topology file, with settings that follow from its size. What is accepted must survive export. */
#include "fuzz.h"
#include "graph/file.h"

static bool read_text(gg_arena *arena, gg_graph_settings settings, const GString *text, gg_topology *topology) {
    gg_setup setup = fuzz_setup(arena, "topology");
    const bool accepted = gg_topology_parse(&setup, &settings, "file", text->str, text->len, topology);
    require_verdict(accepted, setup.binding->error);
    return accepted;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autoptr(gg_arena) arena = gg_arena_new();
    g_autoptr(GString) text = g_string_new_len((const char *)data, (gssize)size);
    gg_graph_settings settings = {
        .unit = size & 1, .component = size >> 1 & 1, .directed = size >> 2 & 1, .header = (int)(size % 3)};
    gg_topology first = {0}, second = {0};
    if (!read_text(arena, settings, text, &first))
        return 0;
    gg_topology_graphml(&first, first.latency_s, first.bandwidth, g_string_truncate(text, 0));
    bool same = read_text(arena, (gg_graph_settings){0}, text, &second) && second.edges == first.edges &&
                second.graph.nodes == first.graph.nodes;
    if (!same)
        g_error("this does not read back: %s", text->str);
    return 0;
}
