#include "report/report.h"

#include "report/results.h"

bool gg_report_write(const char *dir, int jobs, GString *notes, gg_error *error) {
    (void)jobs;
    g_autoptr(gg_arena) arena = gg_arena_new();
    g_string_append(notes, "figures and report.html cannot be written yet\n");
    return gg_results_load(arena, dir, error) != NULL;
}
