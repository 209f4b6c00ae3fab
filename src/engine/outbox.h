/* Writing, labelling and sending what an algorithm has to say. */
#ifndef GG_ENGINE_OUTBOX_H
#define GG_ENGINE_OUTBOX_H

#include "engine/inbox.h"

typedef struct gg_outbox gg_outbox;

gg_outbox *gg_outbox_new(gg_context *context, gg_member *members, gg_inboxes *inboxes, gg_transport *transport);

/* Before `compute`: leaves out of this step the recipients whose links have too much queued. */
void gg_outbox_skip_backlogged(gg_outbox *self, gg_member *member);

/* After `compute`: sends the messages of the step with this number. */
void gg_outbox_send(gg_outbox *self, gg_member *member, int64_t number);

/* Before a member receives a request on arrival. If the request was lost, or its reply could not be sent, this turns it
 * into a notice and tells its sender to wait no longer. */
void gg_outbox_screen_request(gg_outbox *self, gg_member *member, gg_message *request);

#endif
