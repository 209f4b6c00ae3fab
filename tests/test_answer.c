#include "report/report.h"
#include "report/statistics.h"
#include "report/text.h"
#include "support/made_up.h"

/* The expected figures are those of numpy.percentile and scipy.stats.wilcoxon. */
TEST(statistics_agree_with_scipy) {
    double a[] = {1.83, 0.5, 1.62, 2.48, 1.68, 1.88, 1.55, 3.06, 1.3, 2.2, 0.9};
    double b[] = {0.878, 0.647, 0.598, 2.05, 1.06, 1.29, 1.06, 3.14, 1.29, 2.9, 0.55};
    gg_paired_test test = gg_signed_rank_test(a, b, 11);
    CHECK_NEAR(test.p, 0.0537109375, 1e-14);
    CHECK(test.winner == 1 && gg_signed_rank_test(b, a, 11).winner == -1);
    gg_quartiles q = gg_quartiles_of(a, 10);
    CHECK_NEAR(q.low, 1.5675, 1e-14);
    CHECK_NEAR(q.median, 1.755, 1e-14);
    CHECK_NEAR(q.high, 2.12, 1e-14);

    double many[300], ones[300];
    for (int i = 0; i < 300; i++) {
        many[i] = exp(sin(i * i) + 0.12);
        ones[i] = 1;
    }
    CHECK_NEAR(gg_signed_rank_test(many, ones, 300).p, 0.002529542488344612, 1e-12);
}

TEST(ties_and_misses_agree_with_trying_every_sign) {
    const double a[] = {2, 2, 1, 4, INFINITY, INFINITY, 1, 3, 5, INFINITY};
    const double b[] = {1, 1, 2, 1, 1, 7, INFINITY, 1, 5, INFINITY};
    const double ranks[] = {2, 2, 2, 5, 7, 7, 7, 4}; /* the last two pairs are equal; b loses ranks 2 and 7 */
    int as_extreme = 0;
    for (int signs = 0; signs < 256; signs++) {
        double sum = 0;
        for (int i = 0; i < 8; i++)
            sum += (signs >> i & 1) * ranks[i];
        as_extreme += sum <= 9 || sum >= 36 - 9;
    }
    CHECK_NEAR(gg_signed_rank_test(a, b, 10).p, as_extreme / 256.0, 1e-14);
    CHECK_NEAR(gg_signed_rank_test(a, a, 10).p, 1, 0);
    gg_quartiles q = gg_quartiles_of((double[]){INFINITY, 3, 1, INFINITY, 2}, 5);
    CHECK(q.low == 2 && q.median == 3 && isinf(q.high));
}

TEST(one_run_is_told_in_full) {
    made_up_study(1, "[]", "[{'values': []}]");
    made_up_run(0, "stalled", 2.5,
                "'error': 0.125, 'settled_away': true, 'advice': 'lower the step', 'algorithm': 'mf-dpgm',"
                "'messages': 90, 'dropped': 7, 'late': 2, 'timeout_s': 0.022, 'timeouts': 9");
    for (const char *const *part =
             LIST("stalled short of error 1e-06", "2.5s", "2.5kB in 90 messages (7 dropped, 2 late)", "0.125 (from 1)",
                  "22ms (expired 9 times)", "lower the step", "settled away from the optimum");
         *part; part++)
        CHECK_CONTAINS(summary_text(), *part);
    made_up_run(0, "converged", 2.5, "");
    CHECK(!strstr(summary_text(), "settled"));
    made_up_run(0, "limit", 70,
                "'ended_by': 'stop.time', 'improving': true, 'last_fault_s': 61, 'first_target_s': 2,"
                "'agents_left': 2, 'held_error': 0.25, 'building_unstable': true");
    for (const char *const *part =
             LIST("ended by stop.time before error 1e-06, while still improving", "first at the target  2s",
                  "≥9s, from the last fault event at 61s", "2 of 3", "0.25 (estimated", "unstable");
         *part; part++)
        CHECK_CONTAINS(summary_text(), *part);
}

TEST(every_estimate_is_flagged_in_the_answer_and_the_page) {
    made_up_variants(2, LIST("a"));
    made_up_run(0, "converged", 1, "'mixing_rate_is_estimate': true, 'diameter_is_lower_bound': true");
    made_up_run(1, "converged", 1,
                "'mixing_rate_is_estimate': true, 'gap_is_estimate': false, 'estimated': 'error cost_gap'");
    notes_without_gnuplot();
    for (const char *const *text = LIST(summary_text(), file_text(TEXT("%s/report.html", scratch_folder()))); *text;
         text++) {
        CHECK_CONTAINS(*text, "In 2 runs, mixing_rate is an estimate.");
        CHECK_CONTAINS(*text, "In 1 run, diameter is only a lower bound.");
        CHECK_CONTAINS(*text, "In 1 run, cost_gap is an estimate.");
        CHECK(!strstr(*text, ", gap is"));
    }
}

/* Every way in which the bounded scores could turn out is tried. */
TEST(the_bounded_test_holds_however_the_cut_off_runs_would_have_ended) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    int sure = 0, open = 0;
    for (int trial = 0; trial < 300; trial++) {
        enum { PAIRS = 10 };
        gg_bounds a[PAIRS], b[PAIRS];
        for (int i = 0; i < PAIRS; i++) {
            double ours = g_rand_double_range(random, 1, 2), theirs = g_rand_double_range(random, 1.3, 3);
            a[i] = (gg_bounds){ours, i == 0 ? INFINITY : ours};
            b[i] = (gg_bounds){theirs, i < 3 ? INFINITY : theirs};
        }
        gg_bounded_test test = gg_bounded_signed_rank_test(a, b, PAIRS);
        sure += test.sure.p < 0.2;
        open += test.sure.p >= 0.05 && test.least_p < 0.05;
        for (int ending = 0; ending < 20; ending++) {
            double x[PAIRS], y[PAIRS];
            for (int i = 0; i < PAIRS; i++) {
                x[i] = a[i].least * (isinf(a[i].most) ? exp(3 * g_rand_double(random)) : 1);
                y[i] = b[i].least * (isinf(b[i].most) ? exp(3 * g_rand_double(random)) : 1);
            }
            double p = gg_signed_rank_test(x, y, PAIRS).p;
            CHECK(p <= test.sure.p + 1e-12 && p >= test.least_p - 1e-12);
        }
    }
    CHECK_THAT(sure > 30 && open > 30, "%d sure and %d open", sure, open);
}

TEST(shortened_names_stay_distinct) {
    const char *const names[] = {
        "a long name with a small step in the middle of it", "a long name with a large step in the middle of it",
        "a long name with a large step in the middle of us", "/a/long/path/without/spaces/1/to/some/graph.gml",
        "/a/long/path/without/spaces/2/to/some/graph.gml",   "b long name with a large step in the middle of it"};
    const int count = G_N_ELEMENTS(names);
    for (int length = 5; length < 50; length++)
        for (int i = 0; i < count; i++)
            for (int k = 0; k < i; k++)
                CHECK(strcmp(gg_shortened_among(test_arena, names[i], names, count, length),
                             gg_shortened_among(test_arena, names[k], names, count, length)) != 0);
    CHECK_CONTAINS(gg_shortened_among(test_arena, names[0], names, count, 34), "small");
    CHECK(g_utf8_strlen(gg_shortened_among(test_arena, names[0], names, count, 34), -1) <= 34);
    CHECK(g_utf8_strlen(gg_shortened_among(test_arena, names[3], names, count, 34), -1) == 34);
}

TEST(the_plot_follows_the_trace_and_fits_the_width) {
    made_up_study(1, "[]", "[{'values': []}]");
    made_up_run(0, "converged", 4, "");
    g_autoptr(gg_store) store = gg_store_open(scratch_folder(), &(gg_error){0});
    g_autofree char *text = gg_report_summary(store, 51, &(gg_error){0});
    REQUIRE(text && strstr(text, "1e0 |*"));
    const char *middle = strstr(text, "1e-3 |");
    REQUIRE(middle);
    CHECK(middle[strlen("1e-3 |") + 20] == '*' && middle[strlen("1e-3 |") + 16] == ' ');
    g_auto(GStrv) lines = g_strsplit(strstr(text, "1e0 |"), "\n", -1);
    for (char **line = lines; *line; line++)
        CHECK(strlen(*line) <= 51);
    CHECK(!strstr(summary_text(), "|"));
}

/* Seeds differ far more than the cells do, so only a paired test can tell. */
TEST(paired_seeds_decide_whether_the_leader_is_ahead) {
    made_up_variants(8, LIST("slow", "fast"));
    for (int seed = 0; seed < 8; seed++) {
        made_up_run(seed, "converged", 1.01 * (seed + 1), "'bytes': 5");
        made_up_run(8 + seed, "converged", seed + 1, TEXT("'rounds': %g", 10.1 * (seed + 1) + (seed % 2 ? -2 : 3)));
    }
    const char *text = summary_text();
    CHECK_CONTAINS(text, "fast  8/8      #1 4.5s [2.75s, 6.25s]");
    CHECK_CONTAINS(text, "Soonest: fast, ahead of the other cell on the paired seeds (p = 0.0078).");
    CHECK_CONTAINS(text, "Fewest rounds: slow, but it cannot be told apart from fast");
    CHECK_CONTAINS(text, "Fewest bytes: slow, ahead");
    CHECK_CONTAINS(text, "Timeout for a missing message: none.");
}

TEST(a_leader_by_median_that_loses_the_pairs_is_exposed) {
    made_up_variants(9, LIST("a", "b"));
    for (int seed = 0; seed < 9; seed++) {
        made_up_run(seed, "converged", pow(2, seed) * (seed == 4 ? 0.99 : 1.2), "");
        made_up_run(9 + seed, "converged", pow(2, seed), "");
    }
    CHECK_CONTAINS(summary_text(), "Soonest: a by its median, but b does better on the paired seeds");
}

TEST(runs_that_miss_the_target_count_against_their_cell) {
    made_up_variants(5, LIST("lucky", "steady"));
    const char *const statuses[] = {"converged", "converged", "failed", "diverged", "stalled"};
    for (int seed = 0; seed < 5; seed++) {
        made_up_run(seed, statuses[seed], 1, "");
        made_up_run(5 + seed, "converged", 50, "");
    }
    made_up_file(2, "result.json", "{\"status\": \"failed\", \"advice\": \"out of memory\"}");
    const char *text = summary_text();
    CHECK_CONTAINS(text, "lucky   2/5      never [1s, never]");
    CHECK_CONTAINS(text, "1 failed, 1 diverged, 1 stalled");
    CHECK_CONTAINS(text, "Soonest: steady.");
    CHECK_CONTAINS(text, "5 seeds cannot tell");
    CHECK_CONTAINS(text, "1 run failed (lucky). Run 2: out of memory");
    CHECK_CONTAINS(text, "1 run diverged (lucky).");
}

TEST(each_variant_stands_at_its_best_setting_under_each_condition) {
    const char *cells = "";
    const double times[] = {9, 2, 5, 1, 7, 8};
    for (int c = 0; c < 6; c++)
        cells =
            TEXT("%s%s{'values': ['%s'], 'variant': '%s', 'tuned': {%s}}", cells, c ? "," : "", c < 3 ? "1ms" : "9ms",
                 c % 3 < 2 ? "tuned" : "plain", c % 3 < 2 ? TEXT("'algorithm.step': '0.%d'", c % 3 + 1) : "");
    made_up_study(1, "[{'key': 'network.latency', 'values': ['1ms', '9ms'], 'numbers': [0.001, 0.009]}]",
                  TEXT("[%s]", cells));
    for (int c = 0; c < 6; c++)
        made_up_run(c, c == 3 ? "diverged" : "converged", times[c] + 2 * (c == 4), TEXT("'timeout_s': %d", 1 + c / 3));
    const char *text = summary_text();
    CHECK_CONTAINS(
        text, "tuned, latency 1ms  1/1      #1 2s  #1 20   #1 2kB  1s       algorithm.step=0.2 (of 2, at the edge)");
    CHECK_CONTAINS(text, "chosen and judged on the same run");
    CHECK_CONTAINS(text, "Soonest with latency 1ms: tuned.\nSoonest with latency 9ms: plain.\nOne seed cannot tell");
    CHECK(!strstr(text, "step=0.1") && !strstr(text, "diverged"));
}

TEST(without_a_target_the_final_error_ranks) {
    made_up_variants(1, LIST("rough", "fine", "wild"));
    made_up_run(0, "limit", 1, "'target': 'none', 'error': 0.5");
    made_up_run(1, "limit", 9, "'target': 'none', 'error': 0.001");
    made_up_run(2, "diverged", 1, "'target': 'none', 'error': null");
    const char *text = summary_text();
    CHECK(g_str_has_prefix(text, "Final error"));
    CHECK_CONTAINS(text, "fine   1     9s    90      9kB    #1 0.001");
    CHECK_CONTAINS(text, "1kB    inf          1 diverged");
    CHECK_CONTAINS(text, "Lowest error: fine.");
}

TEST(cells_with_different_targets_are_flagged) {
    made_up_variants(1, LIST("loose", "tight"));
    made_up_run(0, "converged", 1, "'target_value': 0.1");
    made_up_run(1, "converged", 2, "");
    CHECK_CONTAINS(summary_text(), "The cells have different targets");
    made_up_run(0, "converged", 1, "");
    CHECK(!strstr(summary_text(), "different targets"));
}

TEST(an_incomplete_study_says_so) {
    made_up_variants(2, LIST("absent", "present"));
    CHECK_CONTAINS(summary_text(), "Incomplete: 0 of 4 runs");
    CHECK(strcmp(report_notes(), "") == 0);
    made_up_run(3, "converged", 1, "");
    CHECK_CONTAINS(summary_text(), "Incomplete: 1 of 4 runs");
    CHECK_CONTAINS(summary_text(), "present  1/1");
    CHECK(!strstr(summary_text(), "Soonest"));
}

TEST(a_damaged_or_newer_folder_is_refused_with_its_place) {
    CHECK_CONTAINS(summary_text(), "is not a result folder");
    scratch_file("study.json", "{\"format\": 99, \"gossipgrid\": \"3.0\"}");
    CHECK_CONTAINS(summary_text(), "has format 99, and this gossipgrid reads up to format");
    made_up_study(1, "[{'key': 'seed', 'values': ['1']}]", "[{'values': ['2']}]");
    CHECK_CONTAINS(summary_text(), "study.json: is damaged");
    made_up_variants(1, LIST("a"));
    made_up_file(0, "result.json", "{\n\"status\": \"conv");
    CHECK_CONTAINS(summary_text(), "refused with 2");
    CHECK_CONTAINS(summary_text(), "runs/0/result.json:2: is damaged");
    made_up_run(0, "converged", 1, "'time_s': 'soon'");
    CHECK_CONTAINS(summary_text(), "it has no time_s");

    made_up_run(0, "converged", 1, "");
    made_up_file(0, "edges.csv", "from,to\n0,1\n1,9\n");
    CHECK_CONTAINS(report_notes(), "edges.csv:3: is damaged (there is no such agent)");
    made_up_file(0, "trace.csv", "time_s,round,error,bytes\n0,0,1,0\n1,1");
    CHECK_CONTAINS(report_notes(), "trace.csv:3: is damaged (this row has 2 fields and the header 4)");
    made_up_file(0, "trace.csv", "time_s,round,error,bytes\n0,0,\"0,5\",0\n");
    CHECK_CONTAINS(report_notes(), "trace.csv:2: is damaged (\"0,5\" is not a number)");
    made_up_file(0, "trace.csv", "time_s,round,error,bytes\n0,0,1,0\n,,,\n");
    CHECK_CONTAINS(report_notes(), "trace.csv:3: is damaged (this row has no time");
    made_up_file(0, "trace.csv", "time_s,round,bytes\n0,0,0\n");
    CHECK_CONTAINS(report_notes(), "it has no column error");
    CHECK(!g_file_test(TEXT("%s/report.html", scratch_folder()), G_FILE_TEST_EXISTS));
}
