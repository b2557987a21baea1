#include "view/prediction_figures.h"

#include "base/error.h"

PredictionPlots *prediction_plots_new(Prediction *prediction)
{
    PredictionPlots *plots = g_new(PredictionPlots, 1);
    plots->prediction = prediction;
    plots->quantiles = sample_sort(prediction->distribution.quantiles_s, QUANTILE_COUNT);
    plots->predicted = shape_new(plots->quantiles);
    plots->measured = shape_new((prediction->on_target ? prediction->on_target : prediction->source)->sample);
    return plots;
}

void prediction_plots_free(PredictionPlots *plots)
{
    shape_free(plots->measured);
    shape_free(plots->predicted);
    g_free(plots->quantiles);
    prediction_free(plots->prediction);
    g_free(plots);
}

static void mark_gap(Figure *figure, Gap gap)
{
    g_autofree char *label = g_strdup_printf(_("largest gap %.0f%%"), 100 * gap.ks);
    layer_add_item(figure_layer(figure, LAYER_MARKS, (Pen){STYLE_WARNING, STROKE_SOLID}, NULL),
                   (FigureItem){.x = gap.at,
                                .low = 100 * fmin(gap.measured, gap.predicted),
                                .high = 100 * fmax(gap.measured, gap.predicted),
                                .label = label});
}

Figure *figure_prediction(const PredictionPlots *plots, DistributionPlot plot, bool cumulative, bool narrow)
{
    const Prediction *prediction = plots->prediction;
    const char *target = prediction->model->to, *system = prediction->on_target ? target : prediction->system;
    const size_t runs = plots->measured->sample->count, from = prediction->from_runs;
    g_autofree char *measured = NULL, *predicted = NULL;
    if (!target) {
        measured = g_strdup_printf(ngettext("measured (%zu run)", "measured (%zu runs)", runs), runs);
        predicted = g_strdup_printf(
            ngettext("predicted from the first %zu", "predicted from the first %zu", from), from);
    } else {
        measured =
            narrow ? g_strdup_printf(_("measured on %s"), system)
                   : g_strdup_printf(ngettext("measured on %s (%zu run)", "measured on %s (%zu runs)", runs),
                                     system, runs);
        predicted = g_strdup_printf(_("predicted for %s"), target);
    }
    plot.curves[0] = (Curve){plots->measured, PEN_MEASURED, measured};
    plot.curves[1] = (Curve){plots->predicted, PEN_PREDICTED, narrow ? _("predicted") : predicted};
    /* Around a constant, a curve would show the model and nothing of this benchmark. */
    const bool constant = prediction->warnings[WARNING_CONSTANT_TIMES] && !target;
    plot.predicted = true;
    plot.count = constant ? 1 : 2;
    plot.peers = target != NULL; /* on another system the two may lie far apart */
    Figure *figure = cumulative ? figure_cumulatives(&plot) : figure_densities(&plot);
    if (cumulative && !constant && prediction_is_scored(prediction))
        mark_gap(figure, prediction->score.gap);
    return figure;
}

Figure *figure_prediction_trail(const Prediction *prediction, bool of_ks)
{
    if (prediction->trail->len == 0 || (!of_ks && isnan(prediction->score.p95_error_percent)))
        return NULL;
    Figure *figure = figure_new(of_ks ? _("KS as runs arrive") : _("Error of p95 as runs arrive"));
    double highest = of_ks ? prediction->expected_ks : prediction->typical_error_percent[PERCENTILE_95];
    figure_level(figure, highest, STYLE_WARNING, of_ks ? _("expected") : _("typical"));
    FigureLayer *baseline =
        figure_layer(figure, LAYER_LINE, (Pen){STYLE_FAINT, STROKE_DOTTED}, _("baseline"));
    FigureLayer *own =
        figure_layer(figure, LAYER_LINE, (Pen){STYLE_PREDICTED, STROKE_SOLID}, _("prediction"));
    for (guint i = 0; i < prediction->trail->len; i++) {
        const PredictionScore *score = &g_array_index(prediction->trail, PredictionScore, i);
        const double error = of_ks ? score->ks : fabs(score->p95_error_percent),
                     baseline_error = of_ks ? score->baseline_ks : fabs(score->baseline_p95_error_percent);
        if (isnan(error))
            continue;
        layer_add(own, (double)score->runs, error);
        layer_add(baseline, (double)score->runs, baseline_error);
        highest = fmax(highest, fmax(error, baseline_error));
    }
    highest = axis_round_up(fmax(0.1, 1.05 * highest));
    figure_set_x(figure, NULL, runs_axis(prediction->score.runs));
    figure_set_y(figure, of_ks ? _("KS") : _("error"),
                 of_ks ? (Axis){0, fmin(1, highest), .unit = ""} : (Axis){0, highest, .unit = UNIT_PERCENT});
    return figure;
}

void prediction_add_report(Document *document, const PredictionPlots *plots, bool log)
{
    const Prediction *prediction = plots->prediction;
    g_autofree char *title =
        g_strdup_printf(_("%s on %s, predicted"), prediction->benchmark,
                        prediction->model->to ? prediction->model->to : prediction->system);
    Document *section = document_section(document, title, NULL);
    const DistributionPlot plot = {.unit = UNIT_SECONDS, .log = log};
    document_figure(section, figure_prediction(plots, plot, false, false));
    document_figure(section, figure_prediction(plots, plot, true, false));
    document_figure(section, figure_prediction_trail(prediction, false));
    document_figure(section, figure_prediction_trail(prediction, true));
    document_append(section, prediction_details(prediction));
    g_autofree char *similar = g_strdup_printf(_("Known benchmarks like %s"), prediction->benchmark);
    prediction_add_similar(document_folded(section, similar), prediction);
}
