/* The parts of the HTML report. Private to this folder; export.h has the whole. */
#pragma once

#include "results/comparisons.h"
#include "results/result.h"

/* Appends markup. Every argument is escaped, so it stays text; the format itself is not. Users' text needs
 * html_text, which also spells out control characters. */
void html_print(GString *out, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Appends any text, between two pieces of markup. NULL appends nothing at all. */
void html_text(GString *out, const char *before, const char *text, const char *after);

/* A term and its value, within a <dl>. */
void html_fact(GString *out, const char *label, const char *value);

/* The verdict's symbol with `phrase`, in its colour. */
void html_badge(GString *out, Verdict verdict, const char *phrase);

/* One benchmark in full: its verdict, plots, figures and whichever of the campaign's `notices` concern it. */
void html_card(GString *out, const Result *result, const Summary *summary, const GPtrArray *notices,
               bool with_system);

extern const char html_style[];
