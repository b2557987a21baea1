/* Scans the source of a campaign's Go packages: each module once, and in the background. */
#pragma once

#include "golang/scan.h"
#include "spec/spec.h"

typedef struct GoScanner GoScanner;

GoScanner *go_scanner_new(void);
void go_scanner_free(GoScanner *scanner);

/* Whether the scan of the package's module has ended. Until then it starts if no other is running, so ask
 * again. */
bool go_scanner_want(GoScanner *scanner, const BenchmarkSpec *package);

/* The scanner owns it. NULL if it has not ended, or with `cause` set if it failed. */
const Scan *go_scanner_result(const GoScanner *scanner, const BenchmarkSpec *package, const char **cause);

/* Cancels the scan in progress, if there is one. */
void go_scanner_rest(GoScanner *scanner);
