/* Has the kernel kill a command's process group when this process dies. Unlike the guard, it also works when
 * every process of varscope is killed at once. */
#pragma once

/* Replaces any that was inherited. Without descriptors to spare there is none. */
void tripwire_lay(void);

/* For a child that leads a new process group, before its execve. It makes system calls only. */
void tripwire_aim_at_own_group(void);
