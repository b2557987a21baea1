/* A dialog with a line to type in, over choices that follow what is typed. */
#pragma once

#include "ui/widgets/dialog.h"

typedef struct {
    char *label, *note;
    char *value; /* this and `number` are for the picker's owner */
    gint64 number;
} Choice;

/* Copies the texts. */
void choices_add(GPtrArray *choices, const char *label, const char *note, const char *value, gint64 number);

/* Whether `text` holds what was typed, in any letter case. */
bool typed_matches(const char *typed, const char *text);

typedef enum {
    PICKER_CLOSE,
    PICKER_STAY,
    PICKER_RESTART, /* with nothing typed */
} PickerNext;

typedef struct {
    const char *title, *placeholder, *verb; /* marked with N_; `verb` says what Enter does */
    int width, rows;
    void (*list)(void *data, const char *typed, GPtrArray *choices); /* `typed` has no blanks at its ends */
    PickerNext (*choose)(void *data, const Choice *choice);
    /* The rest may be NULL. */
    void (*introduce)(void *data, Document *document); /* text above the line */
    bool (*refresh)(void *data); /* before each frame; whether the choices must be listed again */
    const char *tab_verb;
    PickerNext (*tab)(void *data, const Choice *choice);
    void (*free)(void *data);
} PickerType;

Dialog *dialog_picker(const PickerType *type, void *data);
