/* What the agents were doing: exactly for the first rounds, and in shares for the whole run. */
#include <math.h>
#include <string.h>

#include "report/faults.h"
#include "report/figure.h"
#include "report/sheet.h"

enum {
    MOST_ROWS = 32,
    MOST_AGENTS = 4096,
    MOST_BOXES = 2500,
    SHADES = 8,
    FINEST_PARTS = 200 /* of a panel that can be seen */
};
/* With more faults than this, only their starts are marked, by ticks of which a row has room for so many. */
enum { MOST_SYMBOLS = 200, TICKS_PER_ROW = 150 };

/* The `kind` column: a span of computing and waiting, a time down, and then the kinds of fault event. */
enum { SPAN, DOWN, FIRST_EVENT };

typedef struct {
    gg_figure *figure;
    int panel;
    int row_of[MOST_AGENTS]; /* from 1, or 0 for an agent that is not drawn */
    int rows;
    double end_s;
    bool has_undrawn_agents, has_undrawn_rounds, dense;
} chart;

static void add_box(chart *c, int agent, int kind, double computing, double from_s, double until_s) {
    if (agent < 0 || (!c->row_of[agent] && kind < FIRST_EVENT))
        return;
    const char *state = kind >= FIRST_EVENT ? gg_fault_event_name(kind - FIRST_EVENT)
                        : kind == DOWN      ? "down"
                        : computing == 1    ? "computing"
                        : computing == 0    ? "waiting"
                                            : "";
    /* A fault of the server, or of an agent that is not drawn, is marked on the top edge. */
    double row = c->row_of[agent] ? c->row_of[agent] : 0.4;
    GG_FIGURE_ROW(c->figure, state, c->panel, row, agent, kind, computing, from_s, until_s);
}

/* Those that a fault strikes come first, then the one that computes longest, then the lowest numbers. */
static void choose_rows(gg_arena *scratch, const gg_archive *results, int run, const gg_fault_log *faults, chart *c) {
    gg_sheet agents = gg_sheet_read(scratch, results, run, "agents.csv", "computing_s");
    int count = MIN(agents.rows, MOST_AGENTS), chosen = 0, slowest = 0;
    for (int e = 0; e < faults->count && chosen < MOST_ROWS / 2; e++)
        if (faults->events[e].agent < count && !c->row_of[faults->events[e].agent])
            c->row_of[faults->events[e].agent] = ++chosen;
    for (int agent = 0; agent < count; agent++)
        slowest = agents.numbers[0][agent] > agents.numbers[0][slowest] ? agent : slowest;
    if (!c->row_of[slowest])
        c->row_of[slowest] = ++chosen;
    for (int agent = 0; agent < count; agent++)
        if (c->row_of[agent] || chosen++ < MOST_ROWS)
            c->row_of[agent] = ++c->rows;
    c->has_undrawn_agents = c->rows < agents.rows;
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
    gg_sort(starts, count);
    c->has_undrawn_rounds = count > MOST_BOXES;
    c->end_s = count > MOST_BOXES ? starts[MOST_BOXES] : c->end_s;
    /* The script widens a box that would be too thin to see. Such boxes come last, so that no other covers them. */
    for (int layer = 0; layer <= 2; layer++)
        for (int i = 0; i < sheet.rows; i++)
            if (sheet.numbers[FROM][i] < c->end_s &&
                layer == ((sheet.numbers[UNTIL][i] - sheet.numbers[FROM][i]) * FINEST_PARTS > c->end_s ? 0
                          : strcmp(sheet.texts[i], "waiting") == 0                                     ? 1
                                                                                                       : 2))
                add_box(c, gg_sheet_index(&sheet, AGENT, i, MOST_AGENTS),
                        strcmp(sheet.texts[i], "down") == 0 ? DOWN : SPAN, strcmp(sheet.texts[i], "computing") == 0,
                        sheet.numbers[FROM][i], fmin(sheet.numbers[UNTIL][i], c->end_s));
}

/* Between two frames, the share of the time up that was spent computing. Like spans merge. Where the log of faults has
 * run out, an agent that was mostly down counts as down. */
static void add_shares(gg_arena *scratch, const gg_archive *results, int run, double logged_until_s, chart *c) {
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
        int kind = spent[DOWN_S] > up_s && sheet.numbers[TIME][i] > logged_until_s ? DOWN : SPAN;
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

/* The exact times down, which no frame is short enough to miss. Those that a row has no room to part are joined. */
static void add_outages(gg_arena *scratch, const gg_fault_log *faults, chart *c) {
    struct outage {
        double from_s, until_s; /* INFINITY while it lasts */
        bool known;
    } *latest = GG_ARENA_NEW(scratch, struct outage, MOST_AGENTS);
    for (const gg_fault_event *event = faults->events; event < faults->events + faults->count; event++) {
        struct outage *outage = &latest[event->agent];
        if (event->kind == GG_EVENT_RESTART)
            outage->until_s = event->time_s;
        if (event->kind != GG_EVENT_CRASH)
            continue;
        const bool joined = outage->known && event->time_s - outage->until_s < c->end_s / (4 * TICKS_PER_ROW);
        if (outage->known && !joined)
            add_box(c, event->agent, DOWN, 0, outage->from_s, outage->until_s);
        *outage = (struct outage){joined ? outage->from_s : event->time_s, INFINITY, true};
    }
    for (int agent = 0; agent < MOST_AGENTS; agent++)
        if (latest[agent].known)
            add_box(c, agent, DOWN, 0, latest[agent].from_s,
                    fmin(latest[agent].until_s, fmin(c->end_s, faults->complete_until_s)));
}

/* Returns the kinds that were marked, as bits. */
static int add_marks(gg_arena *scratch, const gg_fault_log *faults, chart *c) {
    bool(*taken)[2][TICKS_PER_ROW + 1] = gg_arena_alloc(scratch, MOST_ROWS + 1, sizeof *taken);
    int kinds = 0, count = 0;
    while (count < faults->count && faults->events[count].time_s <= c->end_s)
        count++;
    c->dense = count > MOST_SYMBOLS;
    for (const gg_fault_event *event = faults->events; event < faults->events + count; event++) {
        const bool of_link = event->kind >= GG_EVENT_LINK_DOWN;
        if (c->dense && (event->kind == GG_EVENT_RESTART || event->kind == GG_EVENT_LINK_UP))
            continue;
        kinds |= 1 << event->kind;
        const int tick = c->end_s > 0 ? (int)(fmax(event->time_s, 0) / c->end_s * TICKS_PER_ROW) : 0;
        for (int end = 0; end <= of_link; end++) {
            const int agent = end ? event->peer : event->agent;
            if (!c->dense || !taken[c->row_of[agent]][of_link][tick])
                add_box(c, agent, FIRST_EVENT + (int)event->kind, 0, event->time_s, event->time_s);
            taken[c->row_of[agent]][of_link][tick] = true;
        }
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
    double ends_s[GG_MOST_PANELS], rows[GG_MOST_PANELS], dense[GG_MOST_PANELS], longest_s = 0, most_rows = 0;
    double starts[GG_MOST_PANELS + 1] = {0}, marks[GG_MOST_PANELS];
    const char *agents[GG_MOST_PANELS];
    bool undrawn_agents = false, undrawn_rounds = false, any_dense = false, log_ran_out = false;
    int kinds = 0;
    for (guint p = 0; p < shown->len; p++) {
        g_autoptr(gg_arena) scratch = gg_arena_new();
        int run = ((const gg_contender *)shown->pdata[p])->first_run;
        const gg_fault_log faults = gg_fault_log_read(scratch, gallery->results, run, MOST_AGENTS);
        chart *c = GG_ARENA_NEW(scratch, chart, 1);
        c->figure = figure;
        c->panel = (int)p + 1;
        choose_rows(scratch, gallery->results, run, &faults, c);
        if (exact) {
            add_intervals(scratch, gallery->results, run, c);
        } else {
            add_shares(scratch, gallery->results, run, faults.complete_until_s, c);
            add_outages(scratch, &faults, c);
        }
        marks[p] = figure->rows;
        kinds |= add_marks(scratch, &faults, c);
        starts[p + 1] = figure->rows;
        GString *numbers = gg_arena_string(gallery->arena);
        for (int agent = 0; agent < MOST_AGENTS; agent++)
            if (c->row_of[agent])
                g_string_append_printf(numbers, "%s%d", numbers->len ? " " : "", agent);
        agents[p] = numbers->str;
        ends_s[p] = c->end_s;
        most_rows = fmax(most_rows, rows[p] = c->rows);
        dense[p] = c->dense;
        longest_s = fmax(longest_s, c->end_s);
        undrawn_agents |= c->has_undrawn_agents;
        undrawn_rounds |= c->has_undrawn_rounds;
        any_dense |= c->dense;
        log_ran_out |= faults.complete_until_s < c->end_s;
    }
    if (longest_s == 0) {
        g_ptr_array_remove(gallery->figures, figure);
        return;
    }
    int count = (int)shown->len;
    gg_figure_texts(figure, "names", gg_gallery_labels(gallery, shown), count, 30, 26);
    gg_figure_texts(figure, "agents", agents, count, INFINITY, INFINITY);
    gg_figure_numbers(figure, "rows", rows, count);
    gg_figure_number(figure, "most_rows", most_rows);
    gg_figure_numbers(figure, "ends", ends_s, count);
    gg_figure_numbers(figure, "starts", starts, count + 1);
    gg_figure_numbers(figure, "marks", marks, count);
    gg_figure_numbers(figure, "dense", dense, count);
    gg_figure_axis(figure, "x", "Simulated time", "s", longest_s, false);
    gg_figure_number(figure, "with_crashes", (kinds & (1 << GG_EVENT_CRASH)) != 0);
    gg_figure_number(figure, "with_link_faults", (kinds & (1 << GG_EVENT_LINK_DOWN)) != 0);
    gg_figure_number(figure, "only_ticks", any_dense && !(kinds & (1 << GG_EVENT_RESTART | 1 << GG_EVENT_LINK_UP)));
    GString *caption = figure->caption;
    g_string_append(caption, exact ? "Each agent computing, waiting for messages or down, for the first seed."
                                   : "The stronger the blue, the more of its time an agent spends computing and the "
                                     "less waiting. First seed.");
    g_string_append(caption, " An interval too short to see is widened to a hairline.");
    if (undrawn_agents)
        g_string_append_printf(caption, " %d agents are drawn, among them the slowest and those with faults.",
                               MOST_ROWS);
    if (undrawn_rounds)
        g_string_append_printf(caption, " A panel ends after %d intervals.", MOST_BOXES);
    if (any_dense)
        g_string_append(caption,
                        " Where faults are many, ticks mark their starts, and those that would overlap share one.");
    if (log_ran_out)
        g_string_append(caption, " The run had more events than events.csv holds, so the later faults are not marked.");
    gg_figure_say_sampled(gallery, figure, shown);
}

void gg_figures_timeline(gg_gallery *gallery) {
    add_figure(gallery, true);
    add_figure(gallery, false);
}
