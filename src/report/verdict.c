#include "report/verdict.h"

#include <math.h>

#include "report/text.h"

#define SIGNIFICANCE 0.05
enum { MOST_RIVALS_NAMED = 2, MOST_EQUALS_NAMED = 3 };

typedef struct {
    gg_bounded_test test;
    int pairs;
    bool tied; /* on every seed */
} duel;

static duel duel_of(const gg_archive *results, const gg_contender *leader, const gg_contender *rival,
                    gg_measure measure) {
    g_autofree gg_bounds *ours = g_new(gg_bounds, results->repeats), *theirs = g_new(gg_bounds, results->repeats);
    duel d = {.tied = true};
    for (int r = 0; r < results->repeats; r++) {
        const gg_run_result *a = &results->runs[leader->run_of[r]], *b = &results->runs[rival->run_of[r]];
        gg_bounds x = gg_run_score(a, measure), y = gg_run_score(b, measure);
        if (a->outcome == GG_RUN_MISSING || b->outcome == GG_RUN_MISSING || isnan(x.most + y.most))
            continue;
        d.tied &= gg_order_of(x.least, y.most) == 0 && gg_order_of(x.most, y.least) == 0;
        const bool unfair = gg_run_wins_by_losing_agents(a, b, measure) || gg_run_wins_by_losing_agents(b, a, measure);
        ours[d.pairs] = unfair ? (gg_bounds){1, 1} : x;
        theirs[d.pairs++] = unfair ? (gg_bounds){1, 1} : y;
    }
    d.tied &= d.pairs > 0;
    d.test = gg_bounded_signed_rank_test(ours, theirs, d.pairs);
    return d;
}

bool gg_is_clearly_ahead(const gg_archive *results, const gg_contender *a, const gg_contender *b, gg_measure measure) {
    gg_paired_test test = duel_of(results, a, b, measure).test.sure;
    return test.p < SIGNIFICANCE && test.winner < 0;
}

static const char *p_text(gg_arena *arena, double p) {
    gg_text digits;
    g_ascii_formatd(digits.text, sizeof digits.text, "%.2g", p);
    return p < 1e-3 ? "p < 0.001" : gg_arena_printf(arena, "p = %s", digits.text);
}

const char *gg_verdict_title(const gg_ranking *ranking, gg_measure measure) {
    static const char *const titles[GG_MEASURES] = {"Soonest", "Fewest rounds",     "Fewest bytes",
                                                    NULL,      "Quickest recovery", "Least energy"};
    gg_arena *arena = ranking->results->arena;
    const gg_quality *quality = &ranking->results->quality;
    if (measure != GG_BY_ERROR)
        return titles[measure];
    return gg_arena_printf(arena, "%s %s%s%s", quality->rising ? "Highest" : "Lowest", ranking->held ? "held " : "",
                           gg_in_words(arena, quality->field ?: "error", false),
                           ranking->has_target && !ranking->held ? " at the end" : "");
}

/* How the other contenders stand against the leader. */
typedef struct {
    int rivals, pairs;
    const gg_contender *open; /* the first that was cut off before it could beat the leader or lose */
    int open_count;
    const gg_contender *diminished; /* the first that scored better, but with fewer agents left */
    const gg_contender *reliable;   /* the first that got there in every run */
    const gg_contender *upset;      /* the first that does better on the paired seeds */
    double upset_p;
    const char *tied[MOST_EQUALS_NAMED]; /* the leader, and those that equal it on every seed */
    int tied_count, level_count;
    const char *close[MOST_RIVALS_NAMED]; /* those that the test cannot tell from the leader */
    int close_count;
    int beaten, hopeless; /* the latter never got there, but the leader missed too often to beat them in the test */
    double weakest_p;
} field;

static void add_rival(const gg_ranking *ranking, const gg_contender *leader, const gg_contender *c, gg_measure measure,
                      field *f) {
    gg_arena *arena = ranking->results->arena;
    const gg_standing *ours = &leader->by[measure], *theirs = &c->by[measure];
    f->rivals++;
    if (c->lacking > leader->lacking && theirs->most.median < ours->most.median) {
        f->diminished = f->diminished ? f->diminished : c;
        return;
    }
    if (gg_standing_is_open(theirs) && theirs->least.median < ours->most.median && f->open_count++ == 0)
        f->open = c;
    if (!f->reliable && theirs->finite == c->runs)
        f->reliable = c;
    duel d = duel_of(ranking->results, leader, c, measure);
    f->pairs = MAX(f->pairs, d.pairs);
    f->level_count += theirs->rank == 1 && !d.tied;
    if (d.tied) {
        if (f->tied_count++ < MOST_EQUALS_NAMED)
            f->tied[f->tied_count - 1] = gg_ranking_name(ranking, c);
    } else if (d.test.sure.p < SIGNIFICANCE && d.test.sure.winner < 0) {
        f->beaten++;
        f->weakest_p = fmax(f->weakest_p, d.test.sure.p);
    } else if (d.test.sure.p < SIGNIFICANCE) {
        f->upset_p = f->upset ? f->upset_p : d.test.sure.p;
        f->upset = f->upset ? f->upset : c;
    } else if (theirs->finite == 0) {
        f->hopeless++;
    } else if (f->close_count++ < MOST_RIVALS_NAMED) {
        f->close[f->close_count - 1] = gg_arena_printf(arena, "%s (%s)", gg_ranking_name(ranking, c),
                                                       d.test.least_p < SIGNIFICANCE ? "too many runs were cut off"
                                                                                     : p_text(arena, d.test.sure.p));
    }
}

static const char *undecided_text(const gg_ranking *ranking, const gg_contender *leader, gg_measure measure,
                                  const field *f) {
    gg_arena *arena = ranking->results->arena;
    const gg_standing *ours = &leader->by[measure];
    const bool leader_is_open = isinf(ours->most.median) && gg_standing_is_open(ours);
    const gg_contender *open = leader_is_open ? leader : f->open;
    const int others = f->open_count - !leader_is_open;
    const gg_cut cut = gg_contender_cut(ranking->results, open);
    GString *text = g_string_append(gg_arena_string(arena), "undecided. ");
    if (isfinite(ours->most.median))
        g_string_append_printf(text, "%s %s %s, but ", gg_ranking_name(ranking, leader),
                               measure == GG_BY_ERROR ? "got to" : "takes",
                               gg_measure_text(ranking->results, measure, ours->most.median));
    g_string_append_printf(text, "%s was cut off at %s by %s, and might yet %s.", gg_ranking_name(ranking, open),
                           cut.when, cut.limit, isfinite(ours->most.median) ? "have beaten that" : "have got there");
    if (others > 0)
        g_string_append_printf(text, " So might %s.", gg_counted(arena, others, "other cell"));
    return text->str;
}

/* The leader is called ahead only if it beats every rival, so the tests need no correction for their number. */
static void append_evidence(const gg_ranking *ranking, gg_measure measure, const field *f, GString *text) {
    gg_arena *arena = ranking->results->arena;
    const char *got_there = measure == GG_BY_ERROR ? "has a finite error" : "got there";
    if (f->upset)
        g_string_append_printf(text, " by its median, but %s does better on the paired seeds (%s)",
                               gg_ranking_name(ranking, f->upset), p_text(arena, f->upset_p));
    else if (f->close_count)
        g_string_append_printf(text, ", but %s cannot be told apart from %s", f->tied_count > 1 ? "they" : "it",
                               gg_listed(arena, f->close, f->close_count, MOST_RIVALS_NAMED, "or"));
    else if (f->beaten)
        g_string_append_printf(text, ", ahead of %s%s on the paired seeds (%s)",
                               f->beaten > 1 || f->hopeless ? "every other cell" : "the other cell",
                               f->hopeless     ? gg_arena_printf(arena, " that %s", got_there)
                               : f->diminished ? " that kept its agents or was slower"
                                               : "",
                               p_text(arena, f->weakest_p));
    else if (f->hopeless)
        g_string_append_printf(text, ", and no other cell %s", got_there);
}

static const char *agents_text(gg_arena *arena, const gg_contender *c) {
    return gg_arena_printf(arena, "%s of its %s agents left", GG_BRIEF(c->agents_left), GG_BRIEF(c->agents));
}

/* What a median hides: the leader's misses, and agents that were lost. */
static void append_reservations(const gg_ranking *ranking, const gg_contender *leader, gg_measure measure,
                                const field *f, GString *text) {
    gg_arena *arena = ranking->results->arena;
    const char *name = gg_ranking_name(ranking, leader);
    const int missed = leader->runs - leader->by[measure].finite;
    if (missed && !gg_is_spending(measure)) {
        g_string_append_printf(text, " %s missed in %d of %d runs (%s)", name, missed, leader->runs,
                               gg_contender_misses(ranking->results, leader, measure));
        g_string_append(text, f->reliable
                                  ? gg_arena_printf(arena, ", and %s in none.", gg_ranking_name(ranking, f->reliable))
                                  : ".");
    }
    if (leader->agents_left < leader->agents && measure == ranking->measure)
        g_string_append_printf(text, " %s had %s.", name, agents_text(arena, leader));
    if (f->diminished)
        g_string_append_printf(text, " %s scored better, but with only %s, so it does not count.",
                               gg_ranking_name(ranking, f->diminished), agents_text(arena, f->diminished));
}

gg_verdict gg_verdict_of(const gg_ranking *ranking, gg_measure measure) {
    gg_arena *arena = ranking->results->arena;
    const gg_contender *leader = gg_ranking_leader(ranking, measure);
    const gg_standing *ours = &leader->by[measure];
    field f = {.tied = {gg_ranking_name(ranking, leader)}, .tied_count = 1};
    for (const gg_contender *c = ranking->contenders; c < ranking->contenders + ranking->count; c++)
        if (c != leader && !isnan(c->by[measure].most.median))
            add_rival(ranking, leader, c, measure, &f);
    if (!f.rivals)
        return (gg_verdict){GG_NO_CONTEST, leader};
    if (f.open || (isinf(ours->most.median) && gg_standing_is_open(ours)))
        return (gg_verdict){GG_UNDECIDED, leader, undecided_text(ranking, leader, measure, &f)};
    if (isinf(ours->most.median))
        return (gg_verdict){
            GG_NO_WINNER, leader,
            measure == GG_BY_ERROR
                ? "no cell, since in each at least half of the runs diverged, failed or lost the quorum."
                : "no cell, since in each at least half of the runs missed the target."};

    GString *text =
        g_string_append(gg_arena_string(arena), gg_listed(arena, f.tied, f.tied_count, MOST_EQUALS_NAMED, "and"));
    if (f.tied_count > 1)
        g_string_append(text, f.pairs > 1 ? " tie exactly on every seed" : " tie exactly");
    if (f.pairs >= GG_FEWEST_TELLING_SEEDS && !ranking->results->sequential)
        append_evidence(ranking, measure, &f, text);
    else if (f.level_count)
        g_string_append_printf(text, ", level with %s", gg_counted(arena, f.level_count, "other"));
    g_string_append_c(text, '.');
    append_reservations(ranking, leader, measure, &f, text);
    const bool clear = f.beaten && !f.upset && !f.close_count;
    return (gg_verdict){f.tied_count > 1 ? GG_EXACT_TIE : clear ? GG_LEADS_CLEARLY : GG_LEADS, leader, text->str};
}
