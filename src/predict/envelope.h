/* What every kind of model file shares: a signature, the format's version, the body, and a digest of all
 * three. */
#pragma once

#include "base/bytes.h"

typedef struct {
    const char *signature;
    size_t version;
    const char *other_kind; /* for gettext: what to say of a file without the signature */
} Envelope;

/* The caller appends the body, then seals it, which takes over the array. */
GByteArray *envelope_begin(const Envelope *envelope);
GBytes *envelope_seal(GByteArray *bytes);

/* Leaves `body` over what lies between the version and the digest. Errors start with `place`. */
bool envelope_open(const Envelope *envelope, GBytes *bytes, const char *place, ByteReader *body,
                   GError **error);

/* For a body that makes no sense. Returns false. */
bool envelope_refuse_damaged(const char *place, GError **error);

/* Whether the folder can be written, and the file is new, empty or a model of this kind. */
bool envelope_check_destination(const Envelope *envelope, const char *path, GError **error);

/* Replaces the file all at once or not at all. */
bool envelope_write(const Envelope *envelope, GBytes *bytes, const char *path, GError **error);

GBytes *envelope_read(const char *path, GError **error);
