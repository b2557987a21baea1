/* A benchmark's parameters, and the placeholders such as {level} that take their values. */
#pragma once

#include "base/yaml.h"

typedef struct {
    const YamlNode *key;
    const YamlNode *values; /* a list of text, or one text */
    size_t choice;          /* which value is in force */
    bool used;
} Parameter;

/* A set of parameters is a GArray of Parameter. */
GArray *parameters_new(void);

/* Whether `map` is a sound value for the key `parameters`. */
bool parameters_check(const YamlNode *map, GError **error);

/* Adds those of a checked map, which replace any of the same name. */
void parameters_add(GArray *parameters, const YamlNode *map);

/* NULL if there is none of that name. */
Parameter *parameters_find(const GArray *parameters, const char *name);

size_t parameter_value_count(const Parameter *parameter);
const char *parameter_value(const Parameter *parameter);

/* Whether any text within `node` has a placeholder for the parameter. */
bool parameter_is_in(const Parameter *parameter, const YamlNode *node);

/* Moves to the next combination of the used parameters, the last one fastest. False after the last. */
bool parameters_advance(GArray *parameters);

typedef enum {
    EXPAND_STRICT,  /* every {word} must be a parameter */
    EXPAND_LENIENT, /* it may be a program's own syntax, unless it looks like a misspelt parameter */
    EXPAND_LINE,    /* for a shell's rules: a value stays one word, and only quoted text is lenient */
} Expansion;

/* A copy of `node` in `tree`, with the values in force. ${NAME} stays, and {{word}} becomes {word}. */
const YamlNode *parameters_expand(const GArray *parameters, const YamlNode *node, Expansion expansion,
                                  YamlTree *tree, GError **error);

/* Whether text of this length, made from `node`, is within the limit that parameters_expand sets. */
bool parameters_check_length(const YamlNode *node, size_t length, GError **error);

/* Text that expands to `text`. */
char *parameters_escape(const char *text);
