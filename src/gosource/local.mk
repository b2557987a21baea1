libvarscope_a_SOURCES += \
	src/gosource/features.c src/gosource/features.h \
	src/gosource/graph.c src/gosource/graph.h \
	src/gosource/helper.c src/gosource/helper.h \
	src/gosource/parse.c src/gosource/parse.h \
	src/gosource/scan.c src/gosource/scan.h \
	src/gosource/toolchain.c src/gosource/toolchain.h

unit_tests += tests/unit/gosource_scan
script_tests += tests/cli/scan.sh
bench_programs += tests/bench/gosource_scan
EXTRA_DIST += \
	tests/gosource/rules/calls.go \
	tests/gosource/rules/calls_test.go \
	tests/gosource/rules/counts_test.go \
	tests/gosource/rules/go.mod \
	tests/gosource/rules/shapes/shapes.go

dist_data_files += \
	data/goscan/counts.go \
	data/goscan/edges.go \
	data/goscan/files.go \
	data/goscan/go.mod \
	data/goscan/graph.go \
	data/goscan/hubs.go \
	data/goscan/load.go \
	data/goscan/main.go \
	data/goscan/modules.go \
	data/goscan/nomodule.go \
	data/goscan/project.go

# The tests share one cache, so that the Go parser is built once.
clean-local: clean-go-cache
clean-go-cache:
	rm -rf tests/go-cache
.PHONY: clean-go-cache
