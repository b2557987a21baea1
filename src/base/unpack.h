/* A file's bytes, unpacked on the way if gzip, xz, zstd or bzip2 has compressed them. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct Unpacker Unpacker;

/* `source` stays the caller's. `name` is for messages, and must outlive the result. */
Unpacker *unpacker_new(FILE *source, const char *name, GError **error);
void unpacker_free(Unpacker *unpacker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Unpacker, unpacker_free)

bool unpacker_is_compressed(const Unpacker *unpacker);

/* Gives less than `size` only at the end, and -1 on an error. */
gssize unpacker_read(Unpacker *unpacker, void *bytes, size_t size, GError **error);

/* The name without an extension such as ".gz". The caller frees it. */
char *unpacked_name(const char *path);
