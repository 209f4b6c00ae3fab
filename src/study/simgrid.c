#include "study/simgrid.h"

#define TRACE_FILE_OPTION "--cfg=tracing/filename:"

static const char *last_value(const GPtrArray *options, const char *prefix) {
    for (guint i = options->len; i-- > 0;)
        if (g_str_has_prefix(options->pdata[i], prefix))
            return (const char *)options->pdata[i] + strlen(prefix);
    return NULL;
}

bool gg_simgrid_traces(const GPtrArray *options) {
    const char *value = last_value(options, "--cfg=tracing:");
    return value && g_strv_contains((const char *const[]){"yes", "on", "true", "1", NULL}, value);
}

const char *gg_simgrid_trace_file(const GPtrArray *options) {
    return last_value(options, TRACE_FILE_OPTION);
}

GStrv gg_simgrid_arguments(const GPtrArray *options, const char *trace_file) {
    if (options->len == 0)
        return NULL;
    GPtrArray *arguments = g_ptr_array_new();
    for (guint i = 0; i < options->len; i++)
        if (!trace_file || !g_str_has_prefix(options->pdata[i], TRACE_FILE_OPTION))
            g_ptr_array_add(arguments, g_strdup(options->pdata[i]));
    if (trace_file && gg_simgrid_traces(options))
        g_ptr_array_add(arguments, g_strconcat(TRACE_FILE_OPTION, trace_file, NULL));
    g_ptr_array_add(arguments, NULL);
    return (GStrv)g_ptr_array_free(arguments, FALSE);
}
