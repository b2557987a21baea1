/* Choosing campaigns, and printing their status or results. */
#pragma once

#include "cli/cli.h"
#include "store/requests.h"
#include "view/export.h"
#include "view/report.h"

/* The campaigns that the arguments name, each once; or all if there is no argument. An array of Campaign. */
GPtrArray *show_select_campaigns(Invocation *call, GError **error);

/* These print JSON if the invocation asks for it. A report has the default comparisons. */
bool show_status(Invocation *call, const GPtrArray *campaigns, GError **error);
bool show_report(Invocation *call, const GPtrArray *campaigns, const ResultOptions *results,
                 ReportLayout layout, GError **error);

/* In Markdown, for a pull request. */
bool show_comment(Store *store, const Campaign *campaign, const ResultOptions *results, GError **error);

/* The same with every option. With a `path`, it goes to that file or folder; see render.h. */
bool show_report_as(Invocation *call, const GPtrArray *campaigns, ReportOptions options, const char *path,
                    GError **error);

/* The campaign that is named, or else the one that such a request most likely means. */
Campaign *show_select_steered(Invocation *call, RequestKind kind, GError **error);

/* Prints that one campaign's status, as a command's last act. */
ExitStatus show_campaign(Invocation *call, StoreId campaign, GError **error);

/* As text, fitted to standard output. */
void show_document(const Document *document);
void show_markdown(const Document *document);

/* One element of an array that is a key of the printed object, so that long lists need not be held whole. */
void show_json_element(json_object *element, bool first);

/* Writes an export where a flag says. A `path` of NULL or "-" is standard output. */
bool show_export(const ExportFormat *format, ExportRequest request, const char *path, GError **error);
