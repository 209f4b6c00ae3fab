/* An ordinary SimGrid program that moves a synchronous run's messages and does no arithmetic: exec, detached puts,
 * blocking gets and set_receiver. It is the benchmarks' baseline, and the tests' independent clock.
 *
 *     baseline platform.xml deployment.xml edges.csv ROUNDS FLOPS JITTER BYTES [DRAWS]
 *
 * DRAWS is a file of uniform numbers, one per line, that replace its own for the jitter: first all of agent 0's rounds.
 * It prints the simulated seconds, and the CPU seconds without its start-up and the loading of its files. */
#include <simgrid/actor.h>
#include <simgrid/comm.h>
#include <simgrid/engine.h>
#include <simgrid/mailbox.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

typedef struct {
    int degree;
    sg_mailbox_t *in, *out;
    int *neighbours;
} agent;

static agent *agents;
static long rounds, bytes;
static double flops, jitter, *draws;

static void *resized(void *array, size_t size) {
    void *grown = realloc(array, size);
    if (!grown)
        abort();
    return grown;
}

static const char *mailbox_name(long from, long to) {
    static char name[48];
    snprintf(name, sizeof name, "%ld-%ld", from, to);
    return name;
}

static void join(long id, long other) {
    agent *self = &agents[id];
    const size_t count = (size_t)++self->degree;
    self->in = resized(self->in, count * sizeof *self->in);
    self->out = resized(self->out, count * sizeof *self->out);
    self->neighbours = resized(self->neighbours, count * sizeof *self->neighbours);
    self->in[count - 1] = sg_mailbox_by_name(mailbox_name(other, id));
    self->out[count - 1] = sg_mailbox_by_name(mailbox_name(id, other));
    self->neighbours[count - 1] = (int)other;
}

static void run_agent(int argc, char **argv) {
    static char payload;
    const long id = strtol(argv[argc - 1], NULL, 10);
    const agent *self = &agents[id];
    unsigned short random[3] = {1, (unsigned short)id, (unsigned short)(id >> 16)};
    for (int k = 0; k < self->degree; k++)
        sg_mailbox_set_receiver(mailbox_name(self->neighbours[k], id));
    for (long round = 0; round < rounds; round++) {
        const double draw = draws ? draws[id * rounds + round] : erand48(random);
        sg_actor_execute(flops * (1 + jitter * (2 * draw - 1)));
        for (int k = 0; k < self->degree; k++)
            sg_comm_detach(sg_mailbox_put_init(self->out[k], &payload, bytes), NULL);
        for (int k = 0; k < self->degree; k++)
            sg_mailbox_get(self->in[k]);
    }
}

static void read_draws(const char *path) {
    FILE *file = fopen(path, "r");
    char line[64];
    for (size_t count = 0; file && fgets(line, sizeof line, file); count++) {
        draws = resized(draws, (count + 1) * sizeof *draws);
        draws[count] = strtod(line, NULL);
    }
    if (!file || fclose(file) != 0)
        abort();
}

int main(int argc, char **argv) {
    simgrid_init(&argc, argv);
    FILE *edges = argc == 8 || argc == 9 ? fopen(argv[3], "r") : NULL;
    if (!edges) {
        fputs("usage: baseline platform.xml deployment.xml edges.csv ROUNDS FLOPS JITTER BYTES [DRAWS]\n", stderr);
        return 2;
    }
    rounds = strtol(argv[4], NULL, 10);
    flops = strtod(argv[5], NULL);
    jitter = strtod(argv[6], NULL);
    bytes = strtol(argv[7], NULL, 10);
    if (argc == 9)
        read_draws(argv[8]);
    simgrid_load_platform(argv[1]);
    simgrid_register_function("agent", run_agent);
    simgrid_load_deployment(argv[2]);
    agents = calloc(sg_actor_count(), sizeof *agents);
    char line[64], *comma;
    while (fgets(line, sizeof line, edges)) {
        const long from = strtol(line, &comma, 10), to = strtol(comma + 1, NULL, 10);
        if (comma > line) {
            join(from, to);
            join(to, from);
        }
    }
    fclose(edges);
    const clock_t start = clock();
    simgrid_run();
    printf("%.17g %.6f\n", simgrid_get_clock(), (double)(clock() - start) / CLOCKS_PER_SEC);
    return 0;
}
