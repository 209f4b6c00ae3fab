/* Joining result folders, packing them, and setting them side by side. */
#include "gossipgrid/gossipgrid.h"
#include "support/studies.h"

#define RUN(folder, ...) SUCCEED("run", "s.yaml", "--no-report", "-o", folder, ##__VA_ARGS__)
#define MERGE(...) SUCCEED("merge", "--no-report", __VA_ARGS__)
#define KEEP(object, release) gg_arena_keep(test_arena, object, (GDestroyNotify)(release))
#define RELEASED (SOURCE_DIR "/tests/cases/format-1")

static void write_study(void) {
    scratch_file("s.yaml", TINY "compute: {jitter: 0.3}\nrepeats: 2\nsweep: {topology.kind: [ring, complete]}\n");
}

TEST(studies_with_other_seeds_merge_into_the_study_with_all_of_them) {
    write_study();
    RUN("a");
    RUN("b", "--set", "seed=2", "--set", "repeats=3");
    RUN("fresh", "--set", "repeats=4");
    MERGE("b", "a", "-o", "merged");
    CHECK(same_files("merged", "fresh"));
    MERGE("a", "b", "-o", "a", "--replace");
    CHECK(same_files("a", "fresh"));
}

TEST(seeds_with_a_gap_merge_into_a_study_that_runs_as_it_stands) {
    write_study();
    RUN("a");
    RUN("b", "--set", "seed=101");
    MERGE("a", "b", "-o", "merged");
    CHECK_CONTAINS(stored_text("merged/scenario.yaml"), "repeats: [0, 1, 100, 101]");
    CHECK(csv_column(stored_text("merged/summary.csv"), "seed").values[6] == 101);
    SUCCEED("run", "merged/scenario.yaml", "-o", "fresh", "--no-report");
    CHECK(same_files("merged", "fresh"));
    CHECK_CONTAINS(REFUSED("check", "s.yaml", "--set", "repeats=[10, 20]"), "must rise from 0");
}

TEST(studies_with_other_cells_merge_into_their_joint_sweep) {
    write_study();
    RUN("a");
    RUN("b", "--set", "sweep.topology.kind=[complete, grid]");
    RUN("c", "--set", "sweep=", "--set", "topology.kind=star");
    RUN("fresh", "--set", "sweep.topology.kind=[ring, complete, grid, star]");
    MERGE("a", "b", "c", "-o", "merged");
    CHECK(same_files("merged", "fresh"));
}

TEST(a_merge_that_is_no_full_grid_is_completed_by_running_it) {
    write_study();
    RUN("a", "--set", "variants={ours: {algorithm.kind: mf-dpgm}}");
    RUN("b", "--set", "variants={plain: {algorithm.kind: dgd}}", "--set", "sweep.topology.kind=[ring]");
    CHECK_CONTAINS(SUCCEED("merge", "a", "b", "-o", "merged").err, "still lacks 2 of the study's 8 runs");
    CHECK_CONTAINS(SUCCEED("run", "merged/scenario.yaml", "-o", "merged", "--no-report").err,
                   "already holds 6 of these 8");
}

TEST(merge_refuses_other_settings_and_incomplete_runs) {
    write_study();
    RUN("a");
    RUN("b", "--set", "sweep.topology.kind=[grid]", "--set", "network.latency=1ms");
    CHECK_CONTAINS(REFUSED("merge", "a", "b", "-o", "m"), "network.latency from 10ms to 1ms");
    RUN("c", "--set", "sweep.topology.kind=[grid]", "--set", "faults=[{agent: 1, from: 1ms}]");
    CHECK_CONTAINS(REFUSED("merge", "a", "c", "-o", "m"), "faults added");
    CHECK_CONTAINS(REFUSED("merge", "a", RELEASED, "-o", "m"), "another version");
    RUN("d", "--set", "seed=3");
    scratch_file("d/runs/3/trace.csv", "time_s,rou");
    CHECK_CONTAINS(REFUSED("merge", "a", "d", "-o", "m"), "d/runs/3/trace.csv: differs from what its run wrote");
    remove(in_scratch("d/runs/2/frames.csv"));
    CHECK_CONTAINS(REFUSED("merge", "a", "d", "-o", "m"), "d/runs/2/frames.csv: is missing");
    remove(in_scratch("d/runs/1/result.json"));
    CHECK_CONTAINS(REFUSED("merge", "a", "d", "-o", "m"), "d/runs/1/result.json: is missing");
    CHECK(!is_there("m"));
}

TEST(folders_of_the_first_release_merge) {
    COMMAND("cp", "-r", RELEASED, "a");
    COMMAND("cp", "-r", RELEASED, "b");
    COMMAND(
        "sh", "-c",
        "sed -i 's/^seed: 1$/seed: 2/' b/scenario.yaml && sed -i 's/\"seed\": 1,/\"seed\": 2,/' b/runs/*/result.json &&"
        "sed -i 's/\"fingerprint\": \"/&b/' b/study.json");
    MERGE("a", "b", "-o", "m");
    CHECK_CONTAINS(stored_text("m/summary.csv"), "\n3,2,30ms,");
    CHECK(same_files("m/runs/2/frames.csv", "a/runs/1/frames.csv") &&
          same_files("m/runs/3/trace.csv", "b/runs/1/trace.csv"));
    CHECK(occurrences(stored_text("m/study.json"), "\"key\"") == 1);
    MERGE("m", "a", "-o", "again");
    CHECK(same_files("m/runs", "again/runs"));
    remove(in_scratch("b/runs/0/policies.csv"));
    CHECK_CONTAINS(REFUSED("merge", "a", "b", "-o", "n"), "b/runs/0/policies.csv: is missing");
}

static const char *file_of(const char *folder, int run, const char *name) {
    gg_results *results = KEEP(gg_results_open(in_scratch(folder), NULL), gg_results_free);
    return KEEP(gg_results_file(results, run, name, NULL), gg_free) ?: "(absent)";
}

TEST(a_packed_study_has_every_result_and_thinned_traces_in_one_file) {
    scratch_file("s.yaml",
                 "topology: {agents: 4}\nstop: {error: none, rounds: 93}\nrepeats: 3\nsweep: {network.loss: [0, 0.1]}");
    RUN("plain");
    SUCCEED("run", "s.yaml", "-o", "packed", "--pack");
    CHECK(!strcmp(COMMAND("ls", "-A", "packed/runs").out, "runs.pack\n"));
    CHECK(same_files("packed/summary.csv", "plain/summary.csv") && is_there("packed/figures/error_time.csv"));
    CHECK(!strcmp(file_of("packed", 4, "result.json"), stored_text("plain/runs/4/result.json")));
    CHECK(!strcmp(file_of("packed", 3, "frames.csv"), stored_text("plain/runs/3/frames.csv")));
    CHECK(!strcmp(file_of("packed", 1, "policies.csv"), "(absent)"));
    gg_matrix thinned = csv_column(file_of("packed", 1, "trace.csv"), "error"),
              whole = csv_column(stored_text("plain/runs/1/trace.csv"), "error");
    REQUIRE(thinned.rows == 32 && (whole.rows == 94 || whole.rows == 95));
    CHECK(thinned.values[0] == whole.values[0] && thinned.values[10] == whole.values[30] &&
          thinned.values[31] == whole.values[whole.rows - 1]);

    MERGE("plain", "--pack", "-o", "copy");
    CHECK(!strcmp(file_of("copy", 1, "trace.csv"), file_of("packed", 1, "trace.csv")) && !is_there("copy/runs/0"));
    RUN("packed", "--run", "1");
    CHECK(same_files("packed/runs/1", "plain/runs/1"));
    CHECK(!strcmp(file_of("packed", 1, "trace.csv"), stored_text("plain/runs/1/trace.csv")));
}

TEST(a_packed_study_grows_and_is_sharded_like_any_other) {
    write_study();
    RUN("r", "--pack", "--shard", "1/2");
    RUN("r", "--pack", "--shard", "2/2");
    CHECK_CONTAINS(RUN("r", "--set", "repeats=3").err, "already holds 4 of these 6");
    RUN("fresh", "--pack", "--set", "repeats=3");
    CHECK(same_files("r/summary.csv", "fresh/summary.csv") && !is_there("r/previous"));
    CHECK(!strcmp(file_of("r", 4, "result.json"), file_of("fresh", 4, "result.json")));
    CHECK(!strcmp(COMMAND("ls", "-A", "r/runs").out, "runs.pack\n"));
}

TEST(packing_a_folder_deletes_its_tables_only_with_replace) {
    write_study();
    RUN("r");
    CHECK_CONTAINS(RUN("r", "--pack").err, "already holds 4 of these 4");
    CHECK(is_there("r/previous/1/runs/1/policies.csv") && !is_there("r/runs/1"));
    RUN("q");
    CHECK_CONTAINS(RUN("q", "--pack", "--replace").err, "already holds 4 of these 4");
    CHECK(!is_there("q/previous") && same_files("q/runs", "r/runs"));
    CHECK_CONTAINS(RUN("q", "--replace").err, "already holds 2 of these 4");
    CHECK(same_files("q/runs", "r/previous/1/runs"));
}

TEST(a_damaged_pack_costs_only_its_damaged_runs) {
    write_study();
    RUN("r", "--pack", "-j1");
    RUN("clean", "--pack");
    COMMAND("sh", "-c",
            "truncate -s -10 r/runs/runs.pack && printf xxxx | dd of=r/runs/runs.pack bs=1 seek=99 conv=notrunc");
    CHECK_CONTAINS(REFUSED("report", "r"), "run 0 is damaged in its pack");
    CHECK_CONTAINS(RUN("r").err, "already holds 2 of these 4");
    for (int run = 0; run < 4; run++)
        CHECK(!strcmp(file_of("r", run, "trace.csv"), file_of("clean", run, "trace.csv")) &&
              *file_of("r", run, "trace.csv") == 't');
}

TEST(report_sets_folders_side_by_side_and_leaves_them_alone) {
    scratch_file("s.yaml", "topology: {agents: 4}\nnetwork: {message_size: 1kB, bandwidth: 1MBps, latency: 30ms}\n"
                           "stop: {error: none, rounds: 10}\nrepeats: 2");
    RUN("new", "--pack");
    COMMAND("cp", "-r", RELEASED, "old");
    test_command compared = SUCCEED("report", "old", "new");
    CHECK_CONTAINS(compared.err, "from old to new, the build of gossipgrid changed");
    CHECK(strstr(compared.out, "old") && strstr(compared.out, "new"));
    CHECK(is_there("results/old-vs-new/report.html") && same_files("old", RELEASED));
    const char *csv = stored_text("results/old-vs-new/summary.csv");
    CHECK_CONTAINS(csv, "\n2,1,30ms,old,");
    CHECK_CONTAINS(csv, "\n5,2,30ms,new,");
    gg_matrix times = csv_column(csv, "time_s");
    REQUIRE(times.rows == 4);
    CHECK_NEAR(times.values[1], 3 * 0.032, 1e-9);
    CHECK_NEAR(times.values[3], 10 * 0.032, 1e-9);
    CHECK_CONTAINS(REFUSED("report", "old", "new", "-o", "new"), "holds a study with a report of its own");
    CHECK_CONTAINS(REFUSED("report", "old", "old/"), "named twice");
    SUCCEED("report", "old", "-o", "results/old-vs-new");
    CHECK(csv_matrix(stored_text("results/old-vs-new/summary.csv")).rows == 2 && same_files("old", RELEASED));
}
