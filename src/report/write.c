/* From a result folder to figures/ and report.html. */
#include "report/gnuplot.h"
#include "report/page.h"
#include "report/report.h"

static bool write_report(const gg_archive *results, const char *dir, int jobs, GString *notes) {
    gg_gallery gallery = {results->arena, results, gg_ranking_new(results), gg_arena_list(results->arena),
                          gg_arena_list(results->arena)};
    gg_figures_convergence(&gallery);
    gg_figures_comparison(&gallery);
    gg_figures_envelope(&gallery);
    gg_figures_building(&gallery);
    gg_figures_topology(&gallery);
    gg_figures_map(&gallery);
    gg_figures_bottlenecks(&gallery);
    gg_figures_timeline(&gallery);
    g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof(gg_new_file));
    gg_error *error = results->error;
    if (error->code != GG_OK || !gg_gallery_draw(&gallery, jobs, files, notes, error))
        return false;
    const GString *page = gg_page_of(&gallery);
    return error->code == GG_OK && gg_owned_put_figures(dir, files, notes, error) &&
           gg_owned_put_page(dir, page, notes, error);
}

bool gg_report_write(const gg_store *store, const char *dir, int jobs, GString *notes, gg_error *error) {
    g_autoptr(gg_arena) arena = gg_arena_new();
    gg_error problem = {0};
    const gg_archive *results = gg_archive_load(arena, store, &problem);
    bool written = results && write_report(results, dir, jobs, notes);
    if (!written)
        *error = problem;
    return written;
}
