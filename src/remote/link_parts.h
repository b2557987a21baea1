/* A link's exchanges in halves, for a caller that reads the channel itself and must never wait. */
#pragma once

#include "remote/channel.h"
#include "remote/link.h"

/* What may come before a runner's greeting. */
enum { LINK_BANNER_LINES = 1000 };

/* Takes over `channel`. */
Link *link_new(Channel *channel);

/* `fields` follow the verb PROTOCOL_GREETING. */
bool link_take_greeting(Link *link, char *fields, GError **error);

bool link_ask_counters(Link *link, const char *const *names, GError **error);
bool link_take_counters(Link *link, char *line, GError **error);

/* The answer to link_send. */
LaunchResult *link_take_result(Link *link, char *line, GError **error);

/* Says that a reply makes no sense, and returns false. */
bool link_reject(Link *link, GError **error);
