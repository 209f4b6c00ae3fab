/* What the agents were doing: exactly for the first rounds, and in shares for the whole run. */
#include <math.h>
#include <string.h>

#include "report/figure.h"
#include "report/sheet.h"

enum { MOST_ROWS = 32, MOST_AGENTS = 4096, MOST_BOXES = 2500, MOST_FAULTS = 200, SHADES = 8, LONGEST_TITLE = 60 };

/* The `kind` column. */
enum { SPAN, DOWN, CRASH, RESTART, LINK_DOWN, LINK_UP };

typedef struct {
    gg_figure *figure;
    int panel;
    int row_of[MOST_AGENTS]; /* from 1, or 0 for an agent that is not drawn */
    int rows, boxes;
    bool cut;
    double end_s;
} chart;

static const char *const kind_names[] = {"", "down", "crash", "restart", "link_down", "link_up"};

static int kind_of(const char *name) {
    int kind = LINK_UP;
    while (kind > SPAN && strcmp(name, kind_names[kind]) != 0)
        kind--;
    return kind;
}

static void add_box(chart *c, int agent, int kind, double computing, double from_s, double until_s) {
    if (agent < 0 || (!c->row_of[agent] && kind < CRASH))
        return;
    const char *state = kind != SPAN     ? kind_names[kind]
                        : computing == 1 ? "computing"
                        : computing == 0 ? "waiting"
                                         : "";
    /* A fault of the server, or of an agent that is not drawn, is marked on the top edge. */
    double row = c->row_of[agent] ? c->row_of[agent] : 0.4;
    GG_FIGURE_ROW(c->figure, state, c->panel, row, agent, kind, computing, from_s, until_s);
    c->boxes++;
}

/* Those that a fault strikes come first, then the one that computes longest, then the lowest numbers. */
static void choose_rows(gg_arena *scratch, const gg_archive *results, int run, const gg_sheet *events, chart *c) {
    gg_sheet agents = gg_sheet_read(scratch, results, run, "agents.csv", "computing_s");
    int count = MIN(agents.rows, MOST_AGENTS), chosen = 0, slowest = 0;
    for (int e = 0; e < events->rows && chosen < MOST_ROWS / 2; e++) {
        int agent = gg_sheet_index(events, 2, e, count);
        if (agent >= 0 && kind_of(events->texts[e]) >= CRASH && !c->row_of[agent])
            c->row_of[agent] = ++chosen;
    }
    for (int agent = 0; agent < count; agent++)
        slowest = agents.numbers[0][agent] > agents.numbers[0][slowest] ? agent : slowest;
    if (!c->row_of[slowest])
        c->row_of[slowest] = ++chosen;
    for (int agent = 0; agent < count; agent++)
        if (c->row_of[agent] || chosen++ < MOST_ROWS)
            c->row_of[agent] = ++c->rows;
    c->cut = c->rows < agents.rows;
}

static void add_intervals(gg_arena *scratch, const gg_archive *results, int run, chart *c) {
    enum { AGENT, STATE, FROM, UNTIL };
    gg_sheet sheet = gg_sheet_read(scratch, results, run, "timeline.csv", "agent,$state,from_s,until_s");
    /* Stop where the boxes would become too many. */
    double *starts = GG_ARENA_NEW(scratch, double, sheet.rows);
    int count = 0;
    for (int i = 0; i < sheet.rows; i++) {
        int agent = gg_sheet_index(&sheet, AGENT, i, MOST_AGENTS);
        if (agent >= 0 && c->row_of[agent] && isfinite(sheet.numbers[FROM][i])) {
            starts[count++] = sheet.numbers[FROM][i];
            c->end_s = fmax(c->end_s, sheet.numbers[UNTIL][i]);
        }
    }
    gg_quartiles_of(starts, count);
    c->end_s = count > MOST_BOXES ? starts[MOST_BOXES] : c->end_s;
    for (int i = 0; i < sheet.rows; i++)
        if (sheet.numbers[FROM][i] < c->end_s)
            add_box(c, gg_sheet_index(&sheet, AGENT, i, MOST_AGENTS), kind_of(sheet.texts[i]),
                    strcmp(sheet.texts[i], "computing") == 0, sheet.numbers[FROM][i],
                    fmin(sheet.numbers[UNTIL][i], c->end_s));
}

/* Between two frames: mostly down, or else the share of the time up that was spent computing. Like spans merge. */
static void add_shares(gg_arena *scratch, const gg_archive *results, int run, chart *c) {
    enum { AGENT, TIME, COMPUTING, WAITING, DOWN_S };
    gg_sheet sheet = gg_sheet_read(scratch, results, run, "frames.csv", "agent,time_s,computing_s,waiting_s,down_s");
    struct open_span {
        int last_row; /* from 1 */
        int kind;
        double share, from_s, until_s;
    } *spans = GG_ARENA_NEW(scratch, struct open_span, MOST_AGENTS);
    for (int i = 0; i < sheet.rows; i++) {
        int agent = gg_sheet_index(&sheet, AGENT, i, MOST_AGENTS);
        if (agent < 0)
            continue;
        struct open_span *span = &spans[agent];
        double spent[DOWN_S + 1] = {0};
        for (int k = TIME; k <= DOWN_S; k++)
            spent[k] = sheet.numbers[k][i] - (span->last_row ? sheet.numbers[k][span->last_row - 1] : 0);
        span->last_row = i + 1;
        if (!(spent[TIME] > 0))
            continue;
        double up_s = spent[COMPUTING] + spent[WAITING];
        int kind = spent[DOWN_S] > up_s ? DOWN : SPAN;
        double share = kind == SPAN && up_s > 0 ? round(SHADES * spent[COMPUTING] / up_s) / SHADES : 0;
        if (span->until_s > 0 && (kind != span->kind || share != span->share)) {
            add_box(c, agent, span->kind, span->share, span->from_s, span->until_s);
            span->from_s = span->until_s;
        }
        *span = (struct open_span){i + 1, kind, share, span->from_s, sheet.numbers[TIME][i]};
        c->end_s = fmax(c->end_s, span->until_s);
    }
    for (int agent = 0; agent < MOST_AGENTS; agent++)
        if (spans[agent].until_s > 0)
            add_box(c, agent, spans[agent].kind, spans[agent].share, spans[agent].from_s, spans[agent].until_s);
}

/* Returns the kinds that were marked, as bits. */
static int add_faults(const gg_sheet *events, chart *c) {
    int kinds = 0;
    c->boxes = 0;
    for (int e = 0; e < events->rows && c->boxes < MOST_FAULTS; e++) {
        int kind = kind_of(events->texts[e]);
        double time_s = events->numbers[0][e];
        if (kind < CRASH || !(time_s <= c->end_s))
            continue;
        kinds |= 1 << kind;
        for (int column = 2; column <= (kind >= LINK_DOWN ? 3 : 2); column++)
            add_box(c, gg_sheet_index(events, column, e, MOST_AGENTS), kind, 0, time_s, time_s);
    }
    return kinds;
}

static void add_figure(gg_gallery *gallery, bool exact) {
    GPtrArray *shown = gg_ranking_sample(gallery->ranking, GG_MOST_PANELS, exact ? "timeline.csv" : "frames.csv");
    if (!shown->len)
        return;
    gg_figure *figure = gg_figure_add(gallery, exact ? "timeline" : "activity", "timeline.gp",
                                      exact ? "Timeline of the first rounds" : "Timeline of the whole run",
                                      "panel,row,agent,kind,computing,from_s,until_s,state");
    double ends_s[GG_MOST_PANELS], rows[GG_MOST_PANELS], longest_s = 0;
    const char *agents[GG_MOST_PANELS];
    bool cut = false;
    int faults = 0;
    for (guint p = 0; p < shown->len; p++) {
        g_autoptr(gg_arena) scratch = gg_arena_new();
        int run = ((const gg_contender *)shown->pdata[p])->first_run;
        gg_sheet events = gg_sheet_read(scratch, gallery->results, run, "events.csv", "time_s,$event,agent,peer");
        chart *c = GG_ARENA_NEW(scratch, chart, 1);
        c->figure = figure;
        c->panel = (int)p + 1;
        choose_rows(scratch, gallery->results, run, &events, c);
        (exact ? add_intervals : add_shares)(scratch, gallery->results, run, c);
        faults |= add_faults(&events, c);
        GString *numbers = gg_arena_string(gallery->arena);
        for (int agent = 0; agent < MOST_AGENTS; agent++)
            if (c->row_of[agent])
                g_string_append_printf(numbers, "%s%d", numbers->len ? " " : "", agent);
        agents[p] = numbers->str;
        ends_s[p] = c->end_s;
        rows[p] = c->rows;
        longest_s = fmax(longest_s, c->end_s);
        cut |= c->cut;
    }
    if (longest_s == 0) {
        g_ptr_array_remove(gallery->figures, figure);
        return;
    }
    int count = (int)shown->len;
    gg_figure_texts(figure, "names", gg_gallery_labels(gallery, shown), count,
                    count > 1 ? LONGEST_TITLE * 2 / 3 : LONGEST_TITLE);
    gg_figure_texts(figure, "agents", agents, count, G_MAXINT);
    gg_figure_numbers(figure, "rows", rows, count);
    gg_figure_numbers(figure, "ends", ends_s, count);
    gg_figure_axis(figure, "x", "Simulated time", "s", longest_s, false);
    gg_figure_number(figure, "with_crashes", (faults & (1 << CRASH)) != 0);
    gg_figure_number(figure, "with_link_faults", (faults & (1 << LINK_DOWN)) != 0);
    g_string_append(figure->caption, exact ? "Each agent computing, waiting for messages or down, for the first seed."
                                           : "The darker an agent's row, the more of its time it spends computing and "
                                             "the less waiting. First seed.");
    if (cut)
        g_string_append_printf(figure->caption, " %d agents are drawn, among them the slowest and those with faults.",
                               MOST_ROWS);
    gg_figure_say_sampled(gallery, figure, shown);
}

void gg_figures_timeline(gg_gallery *gallery) {
    add_figure(gallery, true);
    add_figure(gallery, false);
}
