/* Choosing the revisions of a new campaign, and then how they are built. */
#pragma once

#include "spec/spec.h"
#include "ui/core/app.h"

/* Whether the folder is in a git repository. It starts no program. */
bool revisions_are_at_hand(const char *folder);

/* Replaces the values of `flags`, which must outlive the dialog. */
void revisions_dialog_open(App *app, SpecFlags *flags);

/* What has been chosen, as a sentence that the caller frees; NULL if nothing has. */
char *revisions_describe_choice(const SpecFlags *flags);
