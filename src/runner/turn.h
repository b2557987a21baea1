/* Campaigns on one machine take turns, whoever starts them and in whichever store.
 *
 * A place in the queue, and the turn itself, are each the name of a socket in Linux's abstract namespace.
 * Such a name is no file that somebody could replace or make unwritable, and it goes when its holder dies.
 * Nothing is ever sent to one: all that others need to know is in the name, which /proc/net/unix lists. */
#pragma once

#include <stdbool.h>

/* Joins the queue if need be, takes the turn if it is free, and answers. False for a malformed request. */
bool turn_answer(char *fields);

/* Gives up the turn, and the place in the queue. */
void turn_leave(void);
