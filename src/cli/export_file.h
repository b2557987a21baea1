/* Writing an export where a flag says. */
#pragma once

#include "view/export.h"

/* A `path` of NULL or "-" is standard output. */
bool export_file_write(const ExportFormat *format, const ExportRequest *request, const char *path,
                       GError **error);
