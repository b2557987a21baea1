/* Copies of memory: g_memdup counts bytes in 32 bits, and g_memdup2 needs GLib 2.68. */
#pragma once

#include <glib.h>
#include <string.h>

/* NULL for NULL or no bytes. Free with g_free. */
static inline void *memory_copy(const void *memory, size_t bytes)
{
    return memory && bytes > 0 ? memcpy(g_malloc(bytes), memory, bytes) : NULL;
}
