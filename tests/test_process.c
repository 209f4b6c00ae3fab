/* Child processes, and the frames that they send. */
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "process/child.h"
#include "process/pool.h"
#include "support/support.h"

TEST(a_frame_is_read_only_once_all_of_it_has_come) {
    g_autoptr(GString) whole = g_string_new(NULL);
    gg_wire_pack(whole, 7, 3, LIST("name"), "a\0b", 3);
    gg_wire_frame frame;
    size_t position = 0;
    for (size_t length = 0; length < whole->len; length++) {
        g_autoptr(GString) part = g_string_new_len(whole->str, (gssize)length);
        CHECK(!gg_wire_unpack(part, &position, &frame) && position == 0);
    }
    REQUIRE(gg_wire_unpack(whole, &position, &frame));
    CHECK(position == whole->len && frame.kind == 7 && frame.run == 3 && !strcmp(frame.data, "name"));
    CHECK(gg_wire_rest(&frame, gg_wire_next(frame.data)) == 3 && !memcmp(gg_wire_next(frame.data), "a\0b", 3));
}

enum { MORE_THAN_A_PIPE_HOLDS = 3 << 20 };

static bool talk_at_length(void *succeed, GString *answer) {
    fprintf(stderr, "%*s", MORE_THAN_A_PIPE_HOLDS, "!");
    g_string_append_printf(answer, "%*s", MORE_THAN_A_PIPE_HOLDS, "?");
    return succeed != NULL;
}

static bool die_in_silence(void *context, GString *answer) {
    (void)context, (void)answer;
    return raise(SIGKILL) == 0;
}

TEST(a_child_returns_its_answer_its_output_and_its_fate) {
    g_autoptr(GString) answer = g_string_new(NULL);
    g_autoptr(GString) printed = g_string_new(NULL);
    CHECK(!gg_child_ask(die_in_silence, NULL, answer, printed));
    CHECK_CONTAINS(printed->str, "signal 9");
    CHECK(gg_child_ask(talk_at_length, "yes", answer, g_string_truncate(printed, 0)));
    CHECK(answer->len == MORE_THAN_A_PIPE_HOLDS && printed->len == MORE_THAN_A_PIPE_HOLDS);
    CHECK(!gg_child_ask(talk_at_length, NULL, answer, printed) && answer->len == 2 * MORE_THAN_A_PIPE_HOLDS);
}

/* Task 0 never ends, and task 1 sends a frame. */
static void hang_or_send(void *context, int task, int socket) {
    (void)context;
    if (task == 0)
        for (;;)
            pause();
    g_autoptr(GString) stream = g_string_new(NULL);
    gg_wire_pack(stream, 0, task, NULL, NULL, 0);
    gg_wire_send(socket, stream);
}

static bool stop_the_pool(void *last_task, int task, const gg_wire_frame *frame) {
    (void)frame;
    *(int *)last_task = task;
    return false;
}

TEST(a_callback_stops_the_pool_and_its_children) {
    int last_task = -1;
    CHECK(gg_pool_run(&(gg_pool){50, 2, &last_task, hang_or_send, stop_the_pool}, &(gg_error){0}));
    CHECK(last_task == 1);
    CHECK(waitpid(-1, NULL, WNOHANG) < 0);
}
