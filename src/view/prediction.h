/* Predicted distributions in tables, facts and sentences, for `predict` and for screens 1 and 4. */
#pragma once

#include "predict/instability/model.h"
#include "render/document.h"
#include "results/prediction.h"

/* A translated sentence. */
const char *prediction_warning(Warning warning);

/* The tables of `predict`, one for each campaign and system. Start with all 0. */
typedef struct {
    Table *table;                   /* that is being filled */
    char *system;                   /* likewise */
    Interval typical_error_percent; /* of its p95s */
    bool machine_known, across;
    unsigned marks; /* a bit for each that any table has used */
} PredictionTables;

/* End the table before a prediction goes to another document, or is of another campaign. */
void prediction_tables_add(PredictionTables *tables, Document *document, const char *campaign,
                           const Prediction *prediction);
void prediction_tables_end(PredictionTables *tables, Document *document);
void prediction_tables_explain(const PredictionTables *tables, Document *document);

/* Its p95 and how far to trust that, in one line or, if there is room, in a few. */
void prediction_add_brief(Document *document, const Prediction *prediction, bool roomy);

/* How far to trust it, and what it was made from, in two short paragraphs. */
void prediction_add_trust(Document *document, const Prediction *prediction);

/* Its percentiles beside the measured ones, for a narrow column. */
void prediction_add_facts(Document *document, const Prediction *prediction, bool roomy);

void prediction_add_warnings(Document *document, const Prediction *prediction);
void prediction_add_similar(Document *document, const Prediction *prediction);

/* Every figure and warning, with what they mean. */
Document *prediction_details(const Prediction *prediction);

/* An unfinished benchmark's chance of being unstable after so many runs. */
void prediction_add_outlook(Document *document, const StabilityChance *chance, size_t runs, bool with_basis);
