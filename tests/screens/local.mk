test_helpers += tests/screens/slow_link

session_sources = tests/screens/project.c tests/screens/project.h tests/screens/session.c tests/screens/session.h
tests_screens_filing_SOURCES = tests/screens/filing.c $(session_sources)
tests_screens_models_SOURCES = tests/screens/models.c $(session_sources)
tests_screens_predictions_SOURCES = tests/screens/predictions.c $(session_sources)
tests_screens_screens_SOURCES = tests/screens/screens.c $(session_sources)
tests_screens_sweeps_SOURCES = tests/screens/sweeps.c $(session_sources)

# Rewrites the screens that the tests expect. Read the difference before committing it.
dumps: tests/screens/screens
	$(AM_TESTS_ENVIRONMENT) VARSCOPE_WRITE_DUMPS=1 tests/screens/screens -p /dump

.PHONY: dumps

unit_tests += \
	tests/screens/filing \
	tests/screens/models \
	tests/screens/predictions \
	tests/screens/screens \
	tests/screens/sweeps

script_tests += \
	tests/screens/elsewhere.sh \
	tests/screens/terminal.sh

EXTRA_DIST += \
	tests/screens/dumps \
	tests/screens/project.h \
	tests/screens/session.h
