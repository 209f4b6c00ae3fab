/* Running studies with the command: result folders, interruptions, shards and crashes. */
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/studies.h"

#define RUN(folder, ...) SUCCEED("run", "s.yaml", "--no-report", "-o", folder, ##__VA_ARGS__)

static void write_sweep(void) {
    scratch_file("s.yaml", TINY "compute: {jitter: 0.3}\nrepeats: 2\nsweep: {topology.kind: [ring, complete]}\n");
}

TEST(results_do_not_depend_on_jobs_shards_or_the_resolved_scenario) {
    write_sweep();
    RUN("one", "-j1");
    RUN("three", "-j3");
    CHECK(same_files("one", "three"));
    CHECK_CONTAINS(RUN("a", "--shard", "1/2").err, "still lacks 2 of the study's 4 runs");
    CHECK(is_there("a/runs/1") && !is_there("a/runs/0"));
    RUN("b", "--shard", "2/2");
    SUCCEED("merge", "a", "b", "-o", "merged", "--no-report");
    CHECK(same_files("one", "merged"));
    RUN("a", "--shard", "0/2");
    CHECK(same_files("one", "a"));
    CHECK_CONTAINS(SUCCEED("run", "one/scenario.yaml", "-o", "one", "--no-report").err, "already holds 4 of these 4");
    CHECK(same_files("one", "three"));

    RUN("alone", "--run", "3");
    CHECK(same_files("one/runs/3", "alone/runs/3") && !is_there("alone/runs/2"));
    RUN("other", "--run", "0", "--set", "network.loss=0.1");
    CHECK_CONTAINS(REFUSED("merge", "b", "other", "-o", "mixed"),
                   "holds another study than b: the settings changed (network.loss from 0 to 0.1");
    CHECK(!is_there("mixed"));
}

TEST(each_row_has_its_cells_settings_and_hand_checked_time) {
    scratch_file("a.txt", "0 1\n1 2\n");
    scratch_file("s.yaml", "seed: 7\ntopology: {kind: file}\nnetwork: {message_size: 1kB, bandwidth: 1MBps}\n"
                           "stop: {error: none, rounds: 10}\nrepeats: 2\nsweep: {topology.path: [a.txt]}\n"
                           "variants: {'=fast, b': {compute.time: 2ms}, slow: {tune: {network.latency: [20ms]}}}");
    RUN("r");
    const char *csv = stored_text("r/summary.csv");
    CHECK(g_str_has_prefix(csv, "run,seed,topology.path,variant,network.latency,status,"));
    CHECK_CONTAINS(csv, "\n1,8,a.txt,\"'=fast, b\",,limit,");
    CHECK_CONTAINS(csv, "\n2,7,a.txt,slow,20ms,limit,");
    gg_matrix times = csv_column(csv, "time_s");
    REQUIRE(times.rows == 4);
    CHECK_NEAR(times.values[1], 10 * (0.002 + 0.010 + 0.001), 1e-9);
    CHECK_NEAR(times.values[2], 10 * (0.001 + 0.020 + 0.001), 1e-9);
    CHECK(csv_column(csv, "error").values[3] == fact(json_file(in_scratch("r/runs/3/result.json")), "error"));
    SUCCEED("run", "r/scenario.yaml", "-o", "again", "--no-report");
    CHECK(same_files("r", "again"));
}

TEST(a_bad_last_cell_stops_the_study_before_anything_is_written) {
    scratch_file("s.yaml", TINY "sweep:\n  network.loss: [0, 0.5, 1.5]\n");
    const char *message = REFUSED("run", "s.yaml");
    CHECK_CONTAINS(message, "s.yaml:4:26: loss is 1.5");
    CHECK_CONTAINS(message, "in run 2, network.loss=1.5");
    CHECK(!is_there("results"));
}

TEST(an_edited_scenario_moves_old_results_aside_and_leaves_foreign_files) {
    scratch_file("s.yaml", TINY);
    RUN("r");
    const char *first = stored_text("r/runs/0/trace.csv");
    scratch_file("r/notes.txt", "mine");
    scratch_file("r/runs/0/plot.py", "mine");
    RUN("r", "--run", "0");
    CHECK(is_there("r/runs/0/plot.py") && !is_there("r/previous"));
    CHECK_CONTAINS(RUN("r", "--set", "seed=2").err, "now in r/previous/1");
    CHECK(!strcmp(stored_text("r/previous/1/runs/0/trace.csv"), first) && is_there("r/previous/1/runs/0/plot.py"));
    CHECK(strcmp(stored_text("r/runs/0/trace.csv"), first) != 0);
    CHECK_CONTAINS(REFUSED("run", "s.yaml", "-o", "r", "--set", "topology={kind: file, path: r/runs/0/edges.csv}"),
                   "is an input");
    RUN("r", "--replace", "--set", "seed=3");
    CHECK(is_there("r/notes.txt") && is_there("r/previous/1/study.json") && !is_there("r/previous/2"));
    CHECK_CONTAINS(RUN("r", "--replace").err, "already holds 1 of these 1");
    CHECK(!strcmp(stored_text("r/runs/0/trace.csv"), first) && is_there("r/runs/0/plot.py") && !is_there("r/previous"));
}

TEST(results_of_another_build_are_not_reused) {
    scratch_file("s.yaml", TINY);
    RUN("r");
    json_t *manifest = json_file(in_scratch("r/study.json"));
    CHECK(json_string_set(json_object_get(manifest, "build"), "another") == 0);
    json_dump_file(manifest, in_scratch("r/study.json"), 0);
    CHECK_CONTAINS(RUN("r").err, "r: the build of gossipgrid changed; the earlier results are now in r/previous/1");
}

TEST(a_folder_that_is_not_ours_is_left_untouched) {
    scratch_file("s.yaml", TINY);
    scratch_file("summary.csv", "mine");
    CHECK_CONTAINS(REFUSED("run", "s.yaml", "-o", ".", "--replace"), "summary.csv that gossipgrid did not write");
    scratch_file("study.json", "{\"subject\": \"mice\"}");
    CHECK_CONTAINS(REFUSED("run", "s.yaml", "-o", "."), "not written by gossipgrid");
    scratch_file("study.json", "{\"format\": 99, \"gossipgrid\": \"9.0\"}");
    CHECK_CONTAINS(REFUSED("report", "."), "has format 99");
    CHECK_CONTAINS(REFUSED("run", "s.yaml", "-o", "s.yaml"), "is not a folder");
    CHECK(!strcmp(COMMAND("env", "LC_ALL=C", "ls", "-A").out, "s.yaml\nstudy.json\nsummary.csv\n"));
}

TEST(a_failed_write_leaves_no_partial_run_and_is_finished_later) {
    scratch_file("s.yaml", "topology: {agents: 4}\nstop: {error: none}\nsweep: {stop.rounds: [2, 250]}\n");
    const char *command = BUILD_DIR "/gossipgrid";
    test_command full = COMMAND("prlimit", "--fsize=10000", command, "run", "s.yaml", "-j1", "--no-report", "-o", "r");
    CHECK(full.status == 1);
    CHECK_CONTAINS(full.err, "the same command will finish what is missing");
    CHECK(is_there("r/runs/0/result.json") && !is_there("r/runs/1"));
    RUN("r");
    RUN("clean");
    CHECK(same_files("r", "clean"));
    scratch_file("r/runs/1/result.json", "{\"run\": 1, \"sta");
    CHECK_CONTAINS(RUN("r").err, "already holds 1 of these 2");
    CHECK(same_files("r/runs", "clean/runs") && is_there("r/previous/run-1/result-1.json"));
    remove(in_scratch("r/runs/0/agents.csv"));
    CHECK_CONTAINS(RUN("r").err, "already holds 1 of these 2");
    CHECK(same_files("r/runs", "clean/runs"));
}

static void write_traps(const char *actions) {
    trap_plugin("trap.so", NULL);
    scratch_file("gate", "");
    scratch_file("s.yaml", TEXT(TINY "seed: 3\nproblem: {kind: midpoint}\nalgorithm: {kind: trap}\n"
                                     "sweep: {algorithm.action: [%s]}",
                                actions));
}

TEST(crashed_runs_are_recorded_and_tried_again) {
    write_traps("abort, exit, nothing");
    test_command crashed = GOSSIPGRID("run", "s.yaml", "--plugin", "trap.so", "-o", "r", "--no-report");
    CHECK(crashed.status == 1);
    CHECK_CONTAINS(crashed.err, "run 0 failed: its process was ended by signal 6");
    CHECK_CONTAINS(stored_text("r/runs/0/result.json"), "the trap has sprung");
    const char *csv = stored_text("r/summary.csv");
    CHECK_CONTAINS(csv, "\n0,3,abort,failed,");
    CHECK_CONTAINS(csv, "\n1,3,exit,failed,");
    CHECK_CONTAINS(csv, "\n2,3,nothing,limit,");
    remove(in_scratch("gate"));
    RUN("r", "--plugin", "trap.so");
    RUN("clean", "--plugin", "trap.so");
    CHECK(same_files("r", "clean"));
}

static void lead_a_group(void *unused) {
    (void)unused;
    setpgid(0, 0);
}

/* Starts the study, and returns once its second run waits at the gate. */
static GPid start_and_reach_gate(int *worker) {
    GPid process;
    const char *command = BUILD_DIR "/gossipgrid";
    scratch_file("gate", "");
    REQUIRE(
        g_spawn_async(scratch_folder(),
                      (char **)LIST(command, "run", "s.yaml", "--plugin", "trap.so", "-j1", "-o", "r", "--no-report"),
                      NULL, G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL,
                      lead_a_group, NULL, &process, NULL));
    CHECK(EVENTUALLY(strchr(stored_text("gate"), '\n') != NULL));
    *worker = (int)g_ascii_strtoll(stored_text("gate"), NULL, 10);
    return process;
}

static int status_after(GPid process) {
    int status = -1;
    waitpid(process, &status, 0);
    return status;
}

static bool has_ended(int process) {
    g_autofree char *status = NULL;
    return !g_file_get_contents(TEXT("/proc/%d/stat", process), &status, NULL, NULL) || strstr(status, ") Z ");
}

TEST(an_interrupted_or_killed_study_leaves_no_worker_and_is_finished_later) {
    write_traps("nothing, wait");
    int worker;
    GPid process = start_and_reach_gate(&worker);
    kill(-process, SIGINT);
    CHECK(WTERMSIG(status_after(process)) == SIGINT);
    CHECK(has_ended(worker) && !is_there("r/runs/1"));
    CHECK(csv_matrix(stored_text("r/summary.csv")).rows == 1);

    process = start_and_reach_gate(&worker);
    kill(process, SIGKILL);
    CHECK(WTERMSIG(status_after(process)) == SIGKILL);
    CHECK(EVENTUALLY(has_ended(worker)) && !is_there("r/runs/1"));

    remove(in_scratch("gate"));
    CHECK_CONTAINS(RUN("r", "--plugin", "trap.so").err, "already holds 1 of these 2");
    RUN("clean", "--plugin", "trap.so");
    CHECK(same_files("r", "clean"));
}

TEST(commands_share_a_folder_only_for_the_same_study) {
    write_traps("nothing, wait");
    int worker;
    GPid first = start_and_reach_gate(&worker), second = start_and_reach_gate(&worker);
    test_command other =
        GOSSIPGRID("run", "s.yaml", "--plugin", "trap.so", "-o", "r", "--set", "algorithm.gate=open", "--replace");
    CHECK(other.status == 1);
    CHECK_CONTAINS(other.err, "another command is running a different study");
    remove(in_scratch("gate"));
    CHECK(status_after(first) == 0);
    CHECK(status_after(second) == 0);
    RUN("clean", "--plugin", "trap.so");
    CHECK(same_files("r", "clean"));
}

TEST(an_input_that_changes_under_a_study_stops_it) {
    write_traps("nothing, wait");
    scratch_file("net.txt", "0 1\n");
    scratch_file("s.yaml", "topology: {kind: file, path: net.txt}\nstop: {rounds: 2}\nproblem: {kind: midpoint}\n"
                           "algorithm: {kind: trap, action: wait}");
    int worker;
    GPid process = start_and_reach_gate(&worker);
    scratch_file("net.txt", "0 1\n1 2\n");
    remove(in_scratch("gate"));
    CHECK(WEXITSTATUS(status_after(process)) == 1 && !is_there("r/runs/0"));
}
