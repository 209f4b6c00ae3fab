/* What each node waits for, and what it takes in.
 *
 * A message may be posted before it arrives. The end of a wait depends on arrival times alone, so it is the same
 * whether a transport knows them early or only when they come. */
#ifndef GG_ENGINE_INBOX_H
#define GG_ENGINE_INBOX_H

#include "engine/members.h"

typedef struct gg_inboxes gg_inboxes;

typedef struct gg_wait_request {
    gg_wait kind;
    const bool *senders; /* per slot: whether it is awaited, unless it is judged dead */
    int64_t number;      /* of the message that is needed from each */
    double deadline_s;
    gg_event *ended; /* is scheduled for the end of the wait */
} gg_wait_request;

gg_inboxes *gg_inboxes_new(gg_context *context, gg_member *members);

/* Where a transport hands its messages. */
gg_message_sink gg_inboxes_sink(gg_inboxes *self);

/* Puts a notice, which no transport carries, in its arc's inbox. */
void gg_inboxes_post_notice(gg_inboxes *self, gg_message *notice);

void gg_inboxes_wait(gg_inboxes *self, int node, gg_wait_request request);

/* Call this when the wait's event fires. An automatic timeout gives up only on senders that are cut off or whose
 * message is gone. So at its deadline the wait may go on for those that are merely slow, and then this returns true. */
bool gg_inboxes_extend_wait(gg_inboxes *self, int node);

/* Ends the node's wait, if it has one, and gives its algorithm what has arrived. `number` is that of the node's step.
 * Returns the highest number that it has heard. */
int64_t gg_inboxes_collect(gg_inboxes *self, int node, int64_t number);

/* The highest number that has been taken in from the arc. */
int64_t gg_inboxes_heard(const gg_inboxes *self, int arc);

/* Keeps the inbox of a far slower receiver from growing: the oldest unread messages beyond this many count as late. */
enum { GG_INBOX_LENGTH = 1024 };
void gg_inboxes_trim(gg_inboxes *self, int arc);

/* Some of the arc's messages up to this number will never come, and no notice will say so. */
void gg_inboxes_note_gone(gg_inboxes *self, int arc, int64_t number);

/* Loses the arc's messages that have not yet arrived. */
void gg_inboxes_cut(gg_inboxes *self, int arc);

/* The node has crashed, so its wait is abandoned. */
void gg_inboxes_crash(gg_inboxes *self, int node);

/* The node is back. After a blank restart, the messages that it had not read are gone. */
void gg_inboxes_restart(gg_inboxes *self, int node, bool is_blank);

/* At the end of the run: counts what is left, as delivered or as in flight. */
void gg_inboxes_close(gg_inboxes *self);

/* Starts loading the node's inboxes into the cache. */
void gg_inboxes_prefetch(const gg_inboxes *self, int node);

/* Whether the message with this number has yet to be taken in on the arc, and is not known to be gone. */
bool gg_inboxes_can_come(const gg_inboxes *self, int arc, int64_t number);

#endif
