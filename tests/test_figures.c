#include <libxml/parser.h>

#include "graph/layout.h"
#include "report/labels.h"
#include "report/text.h"
#include "support/made_up.h"
#include "support/studies.h"

static bool has_figure_file(const char *name) {
    return g_file_test(figure_path(name), G_FILE_TEST_EXISTS);
}

static gg_matrix data_column(const char *figure, const char *name) {
    return csv_column(file_text(figure_path(TEXT("%s.csv", figure))), name);
}

/* What a figure's SVG shows as text, after checking that it is well-formed and that the PDF is there too. */
static const char *shown_text(const char *figure) {
    CHECK(g_str_has_prefix(file_text(figure_path(TEXT("%s.pdf", figure))), "%PDF"));
    xmlDoc *document = xmlReadFile(figure_path(TEXT("%s.svg", figure)), NULL, XML_PARSE_NONET);
    REQUIRE(document);
    xmlChar *content = xmlNodeGetContent(xmlDocGetRootElement(document));
    const char *text = TEXT("%s", (const char *)content);
    xmlFree(content);
    xmlFreeDoc(document);
    return text;
}

TEST(curves_hold_the_median_and_quartiles_and_need_no_gnuplot) {
    made_up_variants(5, LIST("only"));
    const double ends_s[] = {3, 1, 6, 2, 4};
    for (int run = 0; run < 5; run++)
        made_up_run(run, "converged", ends_s[run], "");
    CHECK_CONTAINS(notes_without_gnuplot(), "apt install gnuplot-nox");
    CHECK(has_figure_file("error_time.gp") && !has_figure_file("error_time.svg"));
    CHECK_CONTAINS(file_text(TEXT("%s/report.html", scratch_folder())), "Install gnuplot");
    gg_matrix x = data_column("error_time", "x"), low = data_column("error_time", "low");
    gg_matrix median = data_column("error_time", "median"), high = data_column("error_time", "high");
    REQUIRE(x.rows > 100);
    for (int k = 0; k < x.rows; k++) {
        CHECK_NEAR(log10(low.values[k]), -6 * fmin(x.values[k] / 2, 1), 1e-9);
        CHECK_NEAR(log10(high.values[k]), -6 * x.values[k] / 4, 1e-9);
        if (x.values[k] <= 3)
            CHECK_NEAR(log10(median.values[k]), -6 * x.values[k] / 3, 1e-9);
        else
            CHECK(isnan(median.values[k]));
    }
    CHECK_NEAR(data_column("error_bytes", "x").values[x.rows - 1], 4000, 0);
}

TEST(two_swept_keys_give_a_sweep_and_a_heat_map) {
    const char *cells = "";
    for (int c = 0; c < 6; c++)
        cells = TEXT("%s%s{'values': ['%s', '%s']}", cells, c ? "," : "", c < 3 ? "ring" : "grid",
                     LIST("8Mbps", "1Mbps", "2Mbps")[c % 3]);
    made_up_study(1,
                  "[{'key': 'topology.kind', 'values': ['ring', 'grid']}, {'key': 'network.bandwidth', 'unit': 'B/s',"
                  "'values': ['8Mbps', '1Mbps', '2Mbps'], 'numbers': [1000000, 125000, 250000]}]",
                  TEXT("[%s]", cells));
    for (int c = 0; c < 6; c++)
        made_up_run(c, c == 4 ? "stalled" : "converged", 10.5 + c, "");
    draw_report();
    CHECK_CONTAINS(file_text(figure_path("sweep_network_bandwidth.csv")),
                   "\n1,125000,11.5,11.5,11.5,1,1,,\"ring, band");
    CHECK_CONTAINS(file_text(figure_path("sweep_network_bandwidth.csv")), "\n2,125000,inf,inf,inf,1,0,");
    CHECK_CONTAINS(shown_text("sweep_network_bandwidth"), "Link bandwidth (Mbit/s)");
    CHECK_CONTAINS(file_text(figure_path("heatmap_topology_kind_network_bandwidth.csv")), "\n3,2,15.5,");
    const char *tiles = shown_text("heatmap_topology_kind_network_bandwidth");
    CHECK(strstr(tiles, "15.5") && !strstr(tiles, "14.5") && strstr(tiles, "2Mbps"));
    CHECK_CONTAINS(shown_text("ranking"), "never");
    /* The first key has the colours, and the second the dashes. */
    const char *script = file_text(figure_path("error_time.gp"));
    CHECK_CONTAINS(script, "colour_of[6] = [1, 1, 1, 2, 2, 2]");
    CHECK_CONTAINS(script, "dash_of[6] = [1, 2, 3, 1, 2, 3]");
    CHECK(occurrences(shown_text("error_time"), "ring") == 1 && occurrences(shown_text("error_time"), "8Mbps") == 1);
}

TEST(a_long_range_gets_short_and_fewer_labels) {
    const char *values = "", *numbers = "", *cells = "";
    for (int i = 0; i < 30; i++) {
        values = TEXT("%s%s'%.10fs'", values, i ? "," : "", (i + 1) / 7.0);
        numbers = TEXT("%s%s%.10f", numbers, i ? "," : "", (i + 1) / 7.0);
        for (int k = 0; k < 2; k++) {
            cells = TEXT("%s%s{'values': ['%.10fs', '{kind: ring, agents: %d}']}", cells, *cells ? "," : "",
                         (i + 1) / 7.0, 4 + k);
            made_up_run(2 * i + k, "converged", 1 + i, "");
        }
    }
    made_up_study(1,
                  TEXT("[{'key': 'network.latency', 'unit': 's', 'values': [%s], 'numbers': [%s]}, {'key': 'topology',"
                       "'values': ['{kind: ring, agents: 4}', '{kind: ring, agents: 5}']}]",
                       values, numbers),
                  TEXT("[%s]", cells));
    CHECK_CONTAINS(summary_text(), "latency 142.9ms, ring, agents 5");
    draw_report();
    const char *tiles = shown_text("heatmap_network_latency_topology"), *third = strstr(tiles, "428.6ms");
    CHECK(third && !strstr(third + 1, "428.6ms") && !strstr(tiles, "285.7ms"));
}

TEST(the_envelope_has_the_shape_of_the_law_and_the_rate_is_fitted) {
    made_up_variants(2, LIST("paths"));
    for (int run = 0; run < 2; run++) {
        made_up_run(run, "limit", 1, "'lil': 1, 'predicted_rate': 0.35");
        const char *trace = "time_s,round,bytes,error,cost_gap,lil\n0,0,0,1,1,\n";
        for (int k = 1; k <= 1024; k *= 2) {
            double norm = pow(k, run ? -0.5 : -0.3), gap = norm * norm / 3;
            trace = TEXT("%s%d,%d,%d,1,%.17g,%.17g\n", trace, k, k, k, gap, norm / pow(k, -0.35));
        }
        made_up_file(run, "trace.csv", trace);
    }
    draw_report();
    CHECK_CONTAINS(shown_text("envelope"), "fitted rate 0.40 ± 0.10, predicted 0.35");
    CHECK(!strstr(shown_text("envelope"), "transient"));
    gg_matrix path = data_column("envelope", "path"), round = data_column("envelope", "round");
    gg_matrix norm = data_column("envelope", "norm");
    REQUIRE(path.rows == 33);
    for (int i = 0; i < path.rows; i++) {
        /* The largest lil up to a fifth of the rounds is that of the first path at round 128. */
        double k = round.values[i], expected[] = {pow(128, 0.05) * pow(k, -0.35), pow(k, -0.3), pow(k, -0.5)};
        CHECK_NEAR(norm.values[i], expected[(int)path.values[i]], 1e-12);
    }
}

TEST(a_building_gets_a_panel_per_stage) {
    made_up_variants(1, LIST("rooms"));
    made_up_run(0, "converged", 1, "'target_c': 22, 'building_cost': 4.454");
    made_up_file(0, "building.csv",
                 "round,time_h,outdoor_c,room_0,room_1\n0,0,30,31,32\n0,1,30,33,34\n50,0,30,23,24\n50,1,30,22,22.5\n");
    draw_report();
    const char *text = shown_text("building");
    CHECK(strstr(text, "Before training") && strstr(text, "After 50 rounds") && strstr(text, "room 1"));
    CHECK_CONTAINS(file_text(figure_path("building.csv")), "\n2,50,1,30,22,22.5,");
}

TEST(timelines_show_a_real_run_and_its_fault) {
    scratch_file("s.yaml", "topology: {agents: 4}\nstop: {error: none, rounds: 60}\n"
                           "faults: [{agent: 2, from: 50ms, until: 150ms}]\n");
    REQUIRE(GOSSIPGRID("run", "s.yaml", "-o", ".").status == 0);
    CHECK_CONTAINS(shown_text("timeline"), "crash");
    CHECK_CONTAINS(shown_text("topology"), "4 agents, 4 edges");
    for (const char *const *figure = LIST("timeline", "activity"); *figure; figure++) {
        gg_matrix kind = data_column(*figure, "kind"), agent = data_column(*figure, "agent");
        gg_matrix from = data_column(*figure, "from_s"), until = data_column(*figure, "until_s");
        double down_s = 0;
        for (int i = 0; i < kind.rows; i++) {
            down_s += kind.values[i] == 1 ? until.values[i] - from.values[i] : 0;
            CHECK(kind.values[i] == 0 || agent.values[i] == 2);
        }
        CHECK_NEAR(down_s, 0.1, 1e-9);
    }
}

TEST(names_stay_text_in_scripts_pictures_and_data) {
    const char *const names[] = {"`touch x`", "''b\"c\\", "<b>&amp;", "=1+2", "50%d x_1^{2}", "@x #{{name}}", "é;}\nz"};
    const char *const in_json[] = {
        "`touch x`", "\\u0027\\u0027b\\u0022c\\\\",       "<b>&amp;", "=1+2", "50%d x_1^{2}", "@x #{{name}}",
        "é;}\\nz",   "&#x0; \\\\U+221E \\\\\\u0027@data", NULL};
    made_up_variants(1, in_json);
    for (int run = 0; in_json[run]; run++) {
        made_up_run(run, "converged", 1 + run, "");
        made_up_file(run, "edges.csv", "from,to\n0,1\n1,2\n");
        made_up_file(run, "agents.csv", "agent,label\n0,`id`\n1,'=A1\n2,\"<i>,\"\"'\"\n");
    }
    draw_report();
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        const char *expected = g_strdelimit(TEXT("%s", names[i]), "\n", ' ');
        CHECK_CONTAINS(shown_text("error_time"), expected);
        CHECK_CONTAINS(shown_text("ranking"), expected);
    }
    CHECK_CONTAINS(shown_text("ranking"), "U+221E");
    CHECK_CONTAINS(shown_text("ranking"), "'@data");
    const char *graph = shown_text("topology");
    CHECK(strstr(graph, "`id`") && strstr(graph, "=A1") && strstr(graph, "<i>,\"'"));
    CHECK_CONTAINS(file_text(figure_path("ranking.csv")), ",'=1+2\n");
    CHECK_CONTAINS(file_text(figure_path("topology.csv")), ",'=A1\n");
}

TEST(our_stale_files_go_and_the_users_stay) {
    made_up_variants(1, LIST("a", "b"));
    made_up_run(0, "converged", 1, "");
    made_up_run(1, "converged", 2, "");
    notes_without_gnuplot();
    scratch_file("figures/mine.svg", "mine");
    scratch_file("figures/ranking.gp", "edited");
    scratch_file("figures/error_time.gp", "edited");
    made_up_variants(1, LIST("renamed"));
    CHECK_CONTAINS(notes_without_gnuplot(), "figures/error_time.gp was changed by you, so it is kept");
    CHECK(!has_figure_file("ranking.csv"));
    CHECK_CONTAINS(file_text(figure_path("error_time.csv")), "renamed");
    CHECK_CONTAINS(file_text(figure_path("mine.svg")), "mine");
    CHECK_CONTAINS(file_text(figure_path("ranking.gp")), "edited");
    CHECK_CONTAINS(file_text(figure_path("error_time.gp")), "edited");

    const char *page = scratch_file("report.html", "<p>my own</p>");
    CHECK_CONTAINS(notes_without_gnuplot(), "was not written by gossipgrid");
    CHECK_CONTAINS(file_text(page), "my own");
}

TEST(a_script_redraws_its_figure_after_an_edit) {
    made_up_variants(1, LIST("a"));
    made_up_run(0, "converged", 1, "");
    notes_without_gnuplot();
    g_autoptr(GString) script = g_string_new(file_text(figure_path("error_time.gp")));
    CHECK(g_string_replace(script, "'Error'", "'Fehler'", 0) == 1);
    scratch_file("figures/error_time.gp", script->str);
    CHECK(COMMAND("env", "-C", "figures", "gnuplot", "error_time.gp").status == 0);
    CHECK_CONTAINS(shown_text("error_time"), "Fehler");
    CHECK(COMMAND("env", "-C", "figures", "gnuplot", "-e", "narrow=1", "error_time.gp").status == 0);
    CHECK_CONTAINS(shown_text("error_time.narrow"), "Fehler");
}

TEST(a_large_graph_is_drawn_in_part) {
    made_up_variants(1, LIST("a"));
    made_up_run(0, "converged", 1, "'agents': 100000");
    g_autoptr(GString) edges = g_string_new("from,to\n");
    for (int i = 0; i < 100000; i++)
        g_string_append_printf(edges, "%d,%d\n", i, (i + 1) % 100000);
    made_up_file(0, "edges.csv", edges->str);
    notes_without_gnuplot();
    gg_matrix agents = data_column("topology", "agent");
    CHECK(agents.rows == 299 + 300);
    for (int i = 299; i < agents.rows; i++)
        CHECK(agents.values[i] <= 150 || agents.values[i] >= 100000 - 150);
}

TEST(a_grid_is_laid_out_upright_and_coordinates_as_a_map) {
    int from[24], to[24], edges = 0;
    for (int i = 0; i < 16; i++)
        for (int step = 1; step <= 4; step += 3)
            if (i + step < 16 && (step == 4 || i % 4 < 3)) {
                from[edges] = i;
                to[edges++] = i + step;
            }
    gg_point points[16];
    gg_layout_nodes(&(gg_layout_graph){16, edges, from, to}, points);
    for (int e = 0; e < edges; e++) {
        double dx = fabs(points[from[e]].x - points[to[e]].x), dy = fabs(points[from[e]].y - points[to[e]].y);
        CHECK_NEAR(fmax(dx, dy), 2.0 / 3, 0.08);
        CHECK_NEAR(fmin(dx, dy), 0, 0.08);
    }
    /* At 60 degrees north, a degree of longitude is half as long. */
    gg_layout_nodes(
        &(gg_layout_graph){3, 2, (int[]){0, 1}, (int[]){1, 2}, (double[]){59, NAN, 61}, (double[]){10, NAN, 12}},
        points);
    CHECK_NEAR(points[2].x, 0.5, 1e-12);
    CHECK_NEAR(points[2].y, 1, 1e-12);
    CHECK_NEAR(hypot(points[1].x, points[1].y), 0, 1e-12);
}

static const char *page_text(void) {
    return file_text(in_scratch("report.html"));
}

TEST(a_divergence_is_marked_and_wins_nothing) {
    run_case("report/diverges", true);
    CHECK_CONTAINS(shown_text("error_time"), "diverged");
    /* Nothing is known between the start and the row that diverged, so the line does not rise in between. */
    gg_matrix median = data_column("error_time", "median"), ending = data_column("error_time", "ending");
    CHECK(median.values[median.rows - 2] == median.values[0] && ending.values[ending.rows - 1] == 1);
    CHECK(!strchr(run_case("report/all-diverge", true), '#') && !strstr(page_text(), "class=\"rank"));
    CHECK(occurrences(shown_text("error_time"), "(diverged)") == 2 &&
          occurrences(shown_text("ranking"), "diverged") == 2);
}

TEST(long_names_stay_distinct_in_every_figure) {
    run_case("report/long-names", true);
    for (const char *const *figure =
             LIST("error_time", "ranking", "sweep_network_latency", "heatmap_network_latency_variant");
         *figure; figure++)
        CHECK_THAT(strstr(shown_text(*figure), "small") && strstr(shown_text(*figure), "large"), "%s", *figure);
    const char *ranking = shown_text("ranking");
    CHECK(occurrences(ranking, "small") == 3 && occurrences(ranking, " 12ms") == 3 && strstr(ranking, "…"));
}

TEST(tiles_show_close_numbers_apart_and_name_what_is_not_a_number) {
    made_up_grid(1, "algorithm.step", LIST("1", "2"), "network.loss", LIST("0", "0.1"));
    made_up_run(0, "limit", 1, "'target': 'none', 'error': 0.0037");
    made_up_run(1, "limit", 1, "'target': 'none', 'error': 0.0043");
    made_up_run(2, "diverged", 1, "'target': 'none'");
    made_up_run(3, "limit", 1, "'target': 'none', 'error': 0.5, 'ended_by': 'default limit', 'improving': true");
    draw_report();
    for (const char *const *part = LIST("0.0037", "0.0043", "diverged", "≤0.5", "Step size", "Share of messages lost");
         *part; part++)
        CHECK_CONTAINS(shown_text("heatmap_algorithm_step_network_loss"), *part);
}

TEST(a_rate_that_was_fitted_on_the_transient_says_so) {
    run_case("report/envelope", true);
    CHECK_CONTAINS(shown_text("envelope"), "fitted on the transient");
    CHECK_CONTAINS(page_text(), "is not the long-run one");
}

TEST(a_crash_shorter_than_a_frame_is_drawn_exactly) {
    run_case("report/short-crash", true);
    CHECK_CONTAINS(file_text(figure_path("activity.csv")), ",5,1,0,2.03,2.08,down\n");
    CHECK_CONTAINS(file_text(figure_path("activity.svg")), "rgb(230, 159,   0)");
}

TEST(the_timeline_keeps_intervals_thinner_than_a_pixel) {
    enum { INTERVALS = 500 };
    made_up_variants(1, LIST("a"));
    made_up_run(0, "converged", 1, "");
    g_autoptr(GString) timeline = g_string_new("agent,state,from_s,until_s\n");
    for (int i = 0; i < INTERVALS; i++)
        g_string_append_printf(timeline, "%d,computing,%d,%d.0001\n%d,waiting,%d.0001,%d\n", i % 5, i / 5, i / 5, i % 5,
                               i / 5, i / 5 + 1);
    made_up_file(0, "timeline.csv", timeline->str);
    made_up_file(0, "agents.csv", "agent,label,computing_s\n0,,1\n1,,1\n2,,1\n3,,1\n4,,1\n");
    draw_report();
    g_autoptr(GRegex) box = g_regex_new(
        "fill = 'rgb\\(  0, 114, 178\\)'[^>]*points = '([\\d.]+),[^ ]+ ([\\d.]+),[^ ]+ ([\\d.]+),", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int drawn = 0;
    for (g_regex_match(box, file_text(figure_path("timeline.svg")), 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_auto(GStrv) x = g_match_info_fetch_all(match);
        const double width = fabs(g_ascii_strtod(x[3], NULL) - g_ascii_strtod(x[1], NULL));
        drawn += width > 1.15 && width < 1.5;
    }
    CHECK_THAT(drawn == INTERVALS, "%d boxes", drawn);
}

TEST(names_cover_neither_each_other_nor_a_node) {
    enum { NODES = 120 };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    gg_drawing drawing = {.nodes = NODES, .points = NEW(gg_point, NODES)};
    const char *names[NODES];
    for (int i = 0; i < NODES; i++) {
        drawing.points[i] = (gg_point){pow(g_rand_double_range(random, -1, 1), 3), g_rand_double_range(random, -1, 1)};
        names[i] = TEXT("Site %d", i * i);
    }
    const double font = 0.04, radius = 0.01;
    const gg_label *labels = gg_labels_place(test_arena, &drawing, names, (gg_label_space){font, radius, {1.2, 1.2}});
    int placed = 0;
    for (int i = 0; i < NODES; i++) {
        const gg_point at = labels[i].centre;
        const double half = gg_text_width_em(names[i]) * font / 2;
        placed += !isnan(at.x);
        CHECK(!(fabs(at.x) + half > 1.2));
        for (int k = 0; k < NODES; k++) {
            CHECK(!(fabs(at.x - drawing.points[k].x) < half + radius &&
                    fabs(at.y - drawing.points[k].y) < font / 2 + radius));
            CHECK(k == i || !(fabs(at.x - labels[k].centre.x) < half + gg_text_width_em(names[k]) * font / 2 &&
                              fabs(at.y - labels[k].centre.y) < font));
        }
    }
    CHECK_THAT(placed > 90, "%d placed", placed);
}

TEST(an_overlay_is_drawn_on_its_map_with_each_links_load) {
    made_up_variants(1, LIST("a"));
    made_up_run(0, "converged", 1, "");
    made_up_file(0, "edges.csv", "from,to\n0,1\n1,2\n");
    made_up_file(0, "map_sites.csv",
                 "site,name,latitude,longitude\n0,West,0,-10\n1,Hub,0,0\n2,East,0,10\n3,North,10,0\n");
    made_up_file(0, "map_placement.csv", "node,site\n0,2\n1,0\n2,0\n");
    made_up_file(0, "map_links.csv", "from,to,load_s\n0,1,0.002\n1,0,0.003\n1,2,0.001\n2,1,0.001\n1,3,0\n3,1,0\n");
    draw_report();
    for (const char *const *part = LIST("West", "Hub", "North", "(ms)"); *part; part++)
        CHECK_CONTAINS(shown_text("map"), *part);
    /* Three links with the lightest first, the one edge that leaves its site, and four sites. */
    gg_matrix load = data_column("map", "load"), x = data_column("map", "x"), to_x = data_column("map", "to_x");
    gg_matrix agent = data_column("map", "agent");
    REQUIRE(load.rows == 8);
    CHECK(load.values[0] == 0 && load.values[1] == 0.001 && load.values[2] == 0.003);
    CHECK(x.values[3] == 1 && to_x.values[3] == -1);
    CHECK(agent.values[4] == 1 && isnan(agent.values[5]) && agent.values[6] == 0);
}

#define LEARNER \
    "'error': null, 'start_error': null, 'measures': 'train_loss test_accuracy', 'rising_measures': 'test_accuracy', "

TEST(a_problems_own_measures_are_ranked_and_drawn) {
    made_up_variants(1, LIST("poor", "good"));
    for (int run = 0; run < 2; run++) {
        made_up_run(run, "limit", 4,
                    TEXT(LEARNER "'target': 'none', 'train_loss': 0.5, 'test_accuracy': 0.%d", 6 + 3 * run));
        made_up_file(run, "trace.csv",
                     TEXT("time_s,round,error,bytes,train_loss,test_accuracy,estimated\n0,0,,0,2,0.1,1\n"
                          "1,1,,1,,,0\n4,4,,4,0.5,0.%d,0\n",
                          6 + 3 * run));
    }
    CHECK_CONTAINS(summary_text(), "Highest test accuracy: good.");
    CHECK_CONTAINS(summary_text(), "#1 0.9");
    draw_report();
    CHECK(!has_figure_file("error_time.csv") && has_figure_file("train_loss_time.svg"));
    CHECK_CONTAINS(shown_text("test_accuracy_time"), "Test accuracy");
    CHECK_CONTAINS(page_text(), "Some values are estimates");
    gg_matrix x = data_column("test_accuracy_time", "x"), median = data_column("test_accuracy_time", "median");
    for (int k = 0; k < x.rows; k++)
        CHECK_NEAR(median.values[k], 0.1 + x.values[k] / 4 * (2 * k < x.rows ? 0.5 : 0.8), 1e-12);
    CHECK_NEAR(data_column("ranking", "error_median").values[0], 0.9, 0);
    made_up_run(0, "limit", 4, LEARNER "'target': 'test_accuracy', 'target_value': 0.85, 'improving': false");
    made_up_run(1, "converged", 3, LEARNER "'target': 'test_accuracy', 'target_value': 0.85, 'measure_every': 12");
    CHECK_CONTAINS(summary_text(), "tested only every 12 rounds");
    CHECK_CONTAINS(summary_text(), "bytes to test accuracy 0.85");
}
