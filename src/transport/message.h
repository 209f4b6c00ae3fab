/* Messages, and the pool from which they come. */
#ifndef GG_TRANSPORT_MESSAGE_H
#define GG_TRANSPORT_MESSAGE_H

#include "base/arena.h"
#include "clock/queue.h"

/* What identifies a message, and all its copies if it is sent again. */
typedef struct gg_label {
    int64_t sequence; /* counts the messages on its arc */
    int64_t number;   /* the sender's step; it keeps rising across a blank restart, and may jump */
    int64_t stamp;    /* the receiver's step, from which the message's staleness counts */
} gg_label;

typedef struct gg_message {
    /* The first cache line serves only the layers that keep a message for a while, so most runs never touch it. */
    gg_event event;
    struct gg_message *previous;
    struct gg_parcel *parcel; /* with resending */
    struct gg_message *older; /* the one that the pool made before it */

    _Alignas(64) struct gg_message *next; /* in the list of whoever has the message */
    struct gg_message *owner;             /* the message that stores the numbers: itself, another, or NULL for none */
    double arrival_s;
    gg_label label;
    int arc;
    int readers; /* of the numbers that it stores */
    int path;    /* its sender's critical path; see engine/critical.h */
    /* Bit fields keep all this within one cache line. */
    unsigned attempt : 28; /* 0 for the first copy */
    bool is_reply : 1;
    bool is_acknowledgement : 1;
    bool is_notice : 1; /* it only tells the receiver that no numbers will come in this step */
    bool is_lost : 1;   /* it uses the network, but never arrives */

    _Alignas(64) double numbers[];
} gg_message;

typedef struct gg_message_pool {
    gg_arena *arena;
    size_t number_bytes;
    gg_message *free_full, *free_bare; /* messages with and without room for numbers */
    gg_message *newest;                /* of all that it has made */
} gg_message_pool;

/* Starts loading a message's fields and its first numbers into the cache. It may be NULL. */
static inline void gg_message_prefetch(const gg_message *message) {
    __builtin_prefetch((const void *)((uintptr_t)message + offsetof(gg_message, next)));
    __builtin_prefetch((const void *)((uintptr_t)message + offsetof(gg_message, numbers)));
}

static inline gg_message *gg_message_take(gg_message_pool *pool, gg_message **free_list, size_t number_bytes, int arc,
                                          gg_label label) {
    gg_message *message = *free_list;
    if (G_UNLIKELY(!message)) {
        message = gg_arena_alloc(pool->arena, 1, sizeof(gg_message) + number_bytes);
        message->older = pool->newest;
        pool->newest = message;
    }
    *free_list = message->next;
    gg_message_prefetch(message->next);
    message->label = label;
    message->arc = arc;
    message->attempt = 0;
    message->is_reply = message->is_acknowledgement = message->is_notice = message->is_lost = false;
    return message;
}

/* A message with room for its own numbers. */
static inline gg_message *gg_message_new(gg_message_pool *pool, int arc, gg_label label) {
    gg_message *message = gg_message_take(pool, &pool->free_full, pool->number_bytes, arc, label);
    message->owner = message;
    message->readers = 1;
    return message;
}

/* A message that shares the numbers stored in `owner`, or has none if that is NULL. */
static inline gg_message *gg_message_share(gg_message_pool *pool, gg_message *owner, int arc, gg_label label) {
    gg_message *message = gg_message_take(pool, &pool->free_bare, 0, arc, label);
    message->owner = owner;
    if (owner)
        owner->readers++;
    return message;
}

/* Shared numbers stay until their last reader is freed. */
static inline void gg_message_free(gg_message_pool *pool, gg_message *message) {
    gg_message *owner = message->owner;
    if (owner != message) {
        message->next = pool->free_bare;
        pool->free_bare = message;
    }
    if (owner && --owner->readers == 0) {
        owner->next = pool->free_full;
        pool->free_full = owner;
    }
}

/* Whether the results count it as a message. */
static inline bool gg_message_is_counted(const gg_message *message) {
    return !message->is_acknowledgement && !message->is_notice;
}

/* Orders the simultaneous events of messages by arc, and within an arc in the order of sending. */
static inline uint64_t gg_message_tiebreak(const gg_message *message) {
    return (uint64_t)message->arc << 35 | ((uint64_t)message->label.sequence & 0x7ffffff) << 8 |
           ((uint64_t)message->attempt & 0x7f) << 1 | message->is_acknowledgement;
}

#endif
