/* Joules, against sums by hand. */
#include "support/studies.h"

/* Each of 100 rounds has 10 ms of computing, and then 20 ms for one message each way. */
static const char PAIR[] = "{topology: {agents: 2}, problem: {kind: consensus}, algorithm: {kind: gossip, step: 0.01},"
                           " compute: {time: 10ms}, network: {latency: 10ms, bandwidth: 1MBps, message_size: 10kB},"
                           " stop: {error: none, time: 3s}}";

TEST(the_scenarios_powers_give_the_joules) {
    CHECK(!json_object_get(RUN_OF(PAIR).facts, "energy_j"));
    CHECK_NEAR(fact(RUN_OF(PAIR, "energy={idle_watts: 2, busy_watts: 30, joules_per_byte: 1e-6}").facts, "energy_j"),
               2 * (2 * 2 + 30 * 1 + 1e-6 * 1e6), 1e-9);
    CHECK_NEAR(fact(RUN_OF(PAIR, "energy.idle_watts=5", "faults=[{agent: 1, from: 1s, until: 2s}]").facts, "energy_j"),
               5 * (3 + 2), 1e-9);
    CHECK_CONTAINS(REFUSAL_OF(PAIR, "energy={idle_watts: 5, busy_watts: 2}"), "below idle_watts");
    CHECK_CONTAINS(REFUSAL_OF(PAIR, "energy.idle_watts=-1"), "idle_watts");
}

static const char *platform_with(const char *wattage) {
    scratch_file("p.xml",
                 TEXT("<?xml version='1.0'?>\n<!DOCTYPE platform SYSTEM 'https://simgrid.org/simgrid.dtd'>\n"
                      "<platform version='4.1'><zone id='z' routing='Full'>\n"
                      "<host id='a' speed='1Gf'><prop id='wattage_per_state' value='%s'/></host>\n"
                      "<host id='b' speed='1Gf' core='4'><prop id='wattage_per_state' value='10:20:60'/></host>\n"
                      "<link id='l' bandwidth='2MBps' latency='10ms'><prop id='wattage_range' value='1:7'/></link>\n"
                      "<route src='a' dst='b'><link_ctn id='l'/></route></zone></platform>\n",
                      wattage));
    return "network={platform: p.xml, message_size: 10kB}";
}

/* A host that computes draws its second wattage, and its share of the rest for each busy core. */
TEST(a_platforms_wattages_give_the_joules) {
    const double hosts = (100 * 2 + 200 * 1) + (10 * 2 + (20 + 40 / 4.0) * 1), link = 1 * 2 + 7 * 1;
    CHECK_NEAR(fact(RUN_OF(PAIR, platform_with("100:120:200")).facts, "energy_j"), hosts + link, 1e-6);
    CHECK_NEAR(fact(RUN_OF(PAIR, platform_with("100:120:200"), "energy.idle_watts=1").facts, "energy_j"), 6, 1e-6);
    CHECK_CONTAINS(REFUSAL_OF(PAIR, platform_with("much")), "p.xml");
}

TEST(studies_rank_by_energy) {
    const char *answer = SUCCEED("run", (SOURCE_DIR "/scenarios/energy.yaml"), "-o", "r", "--no-report").out;
    CHECK_CONTAINS(answer, "Soonest: complete");
    CHECK_CONTAINS(answer, "Least energy: ring");
}
