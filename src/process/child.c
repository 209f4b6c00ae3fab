#include "process/child.h"

#include "process/pool.h"

enum { ANSWER_DONE, ANSWER_REFUSED };

typedef struct {
    bool (*work)(void *context, GString *answer);
    void *context;
    GString *answer, *printed;
    bool done;
} question;

static void answer_question(void *context, int task, int socket) {
    (void)task;
    const question *asked = context;
    g_autoptr(GString) answer = g_string_new(NULL);
    g_autoptr(GString) stream = g_string_new(NULL);
    bool done = asked->work(asked->context, answer);
    gg_wire_pack(stream, done ? ANSWER_DONE : ANSWER_REFUSED, GG_NO_RUN, NULL, answer->str, answer->len);
    gg_wire_send(socket, stream);
}

static bool take_answer(void *context, int task, const gg_wire_frame *frame) {
    (void)task;
    question *asked = context;
    g_string_append_len(asked->answer, frame->data, (gssize)frame->size);
    asked->done = frame->kind == ANSWER_DONE;
    return true;
}

static bool take_printed(void *context, int task, const char *text, size_t length) {
    (void)task;
    g_string_append_len(((question *)context)->printed, text, (gssize)length);
    return true;
}

static bool take_failure(void *context, int task, const char *failure) {
    (void)task;
    question *asked = context;
    asked->done &= !failure;
    if (failure && asked->printed && asked->printed->len == 0)
        g_string_append(asked->printed, failure);
    return true;
}

bool gg_child_ask(bool (*work)(void *context, GString *answer), void *context, GString *answer, GString *printed) {
    question asked = {work, context, answer, printed};
    gg_error error = {0};
    gg_pool pool = {1, 1, &asked, answer_question, take_answer, printed ? take_printed : NULL, take_failure};
    if (!gg_pool_run(&pool, &error))
        take_failure(&asked, 0, error.message);
    return asked.done;
}
