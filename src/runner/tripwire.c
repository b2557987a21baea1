/* The wire is a pipe that nothing is written to, with both ends in this process. When one end is closed for
 * good, Linux signals the owner of the other (O_ASYNC), and F_SETSIG chooses the signal. Both ends are set,
 * as a dying process may release either first. An owner is held as the group itself, not as its number, so
 * one that has ended is never mistaken for another. */
#include "runner/tripwire.h"

#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

static int ends[2] = {-1, -1};

void tripwire_lay(void)
{
    for (int i = 0; i < 2 && ends[i] >= 0; i++) {
        close(ends[i]);
        ends[i] = -1;
    }
    if (pipe2(ends, O_CLOEXEC) != 0)
        return;
    for (int i = 0; i < 2; i++) {
        fcntl(ends[i], F_SETSIG, SIGKILL);
        fcntl(ends[i], F_SETFL, O_ASYNC);
    }
}

void tripwire_aim_at_own_group(void)
{
    const pid_t group = getpid();
    for (int i = 0; i < 2 && ends[i] >= 0; i++)
        fcntl(ends[i], F_SETOWN, -group);
}
