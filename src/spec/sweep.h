/* A benchmark's parameters, and the placeholders such as {level} that take their values. */
#pragma once

#include "base/yaml.h"

typedef struct {
    const YamlNode *key;
    const YamlNode *values; /* a list of text, with its ranges written out */
    const YamlNode *words;  /* for each of those, the list of words that it stands for; or itself */
    size_t choice;          /* which value is in force */
    bool used;
} SweepParameter;

/* A set of parameters is a GArray of SweepParameter. */
GArray *sweep_new(void);

/* Whether `map` is a sound value for the key `parameters`. */
bool sweep_check(const YamlNode *map, GError **error);

/* Adds those of a checked map, which replace any of the same name. */
bool sweep_add(GArray *parameters, const YamlNode *map, YamlTree *tree, GError **error);

/* NULL if there is none of that name. */
SweepParameter *sweep_find(const GArray *parameters, const char *name);

size_t sweep_value_count(const SweepParameter *parameter);
const char *sweep_value(const SweepParameter *parameter);

/* Whether any text within `node` has a placeholder for the parameter. */
bool sweep_is_in(const SweepParameter *parameter, const YamlNode *node);

/* Moves to the next combination of the used parameters, the last one fastest. False after the last. */
bool sweep_advance(GArray *parameters);

typedef enum {
    EXPAND_STRICT,  /* every {word} must be a parameter */
    EXPAND_LENIENT, /* it may be a program's own syntax, unless it looks like a misspelt parameter */
    EXPAND_LINE,    /* for a shell's rules: a text stays one word, and only quoted text is lenient */
} Expansion;

/* A copy of `node` in `tree`, with the values in force. ${NAME} stays, and {{word}} becomes {word}. */
const YamlNode *sweep_expand(const GArray *parameters, const YamlNode *node, Expansion expansion,
                             YamlTree *tree, GError **error);

/* Whether text of this length, made from `node`, is within the limit that sweep_expand sets. */
bool sweep_check_length(const YamlNode *node, size_t length, GError **error);

/* A copy in `tree` that expands to `node`. */
const YamlNode *sweep_escape(const YamlNode *node, YamlTree *tree);
