#include "report/critical_path.h"

#include <math.h>

#include "report/text.h"

enum { LONGEST_NAME = 60 };

const char *gg_bottleneck_text(const gg_archive *results, const gg_contender *contender) {
    /* Boyer and Moore's vote: only the name that is left standing can have a majority. */
    const char *name = NULL;
    for (int r = 0, lead = 0; r < results->repeats; r++) {
        const char *vote = results->runs[contender->run_of[r]].path.bottleneck;
        name = lead == 0 ? vote : name;
        lead += g_strcmp0(vote, name) == 0 ? 1 : -1;
    }
    g_autofree double *shares = g_new(double, results->repeats);
    int count = 0;
    for (int r = 0; name && r < results->repeats; r++) {
        const gg_path_facts *path = &results->runs[contender->run_of[r]].path;
        if (g_strcmp0(path->bottleneck, name) == 0)
            shares[count++] = path->bottleneck_share;
    }
    if (2 * count <= contender->runs)
        return NULL;
    return gg_arena_printf(results->arena, "%s (%.0f%%)", gg_shortened(results->arena, name, LONGEST_NAME),
                           100 * gg_quartiles_of(shares, count).median);
}

const char *gg_path_shares_text(const gg_archive *results, const gg_contender *contender) {
    static const char *const names[GG_PATH_KINDS] = {"computing", "links", "timeouts"};
    double sums[GG_PATH_KINDS] = {0}, total = 0;
    for (int r = 0; r < results->repeats; r++)
        for (int kind = 0; kind < GG_PATH_KINDS; kind++) {
            const double share = results->runs[contender->run_of[r]].path.shares[kind];
            sums[kind] += share;
            total += share;
        }
    const char *parts[GG_PATH_KINDS];
    int count = 0;
    for (int kind = 0; kind < GG_PATH_KINDS; kind++)
        if (sums[kind] > 0.005 * total)
            parts[count++] = gg_arena_printf(results->arena, "%s %.0f%%", names[kind], 100 * sums[kind] / total);
    return count ? gg_listed(results->arena, parts, count, GG_PATH_KINDS, "and") : NULL;
}
