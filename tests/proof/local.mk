unit_tests += tests/fuzz/replay

# Long trials, which neither `make check` nor `make bench` runs; doc/contributing.md says what each needs.
proofs = proof-endurance proof-fuzz proof-kills proof-limits proof-monkey proof-scale
$(proofs): all
	@$(AM_TESTS_ENVIRONMENT) bash $(srcdir)/tests/proof/$(@:proof-%=%).sh
proof-fuzz: tests/fuzz/fuzzer
proof-monkey: tests/screens/screens

fuzz_sources = tests/fuzz/target.c tests/fuzz/target.h tests/fuzz/campaign.c tests/fuzz/import.c tests/fuzz/model.c \
	tests/fuzz/protocol.c src/runner/request.c src/runner/process.c
tests_fuzz_replay_SOURCES = tests/fuzz/replay.c $(fuzz_sources)
EXTRA_PROGRAMS += tests/fuzz/fuzzer
tests_fuzz_fuzzer_SOURCES = tests/fuzz/fuzzer.c $(fuzz_sources)
tests_fuzz_fuzzer_LDFLAGS = $(AM_LDFLAGS) -fsanitize=fuzzer

EXTRA_DIST += tests/fuzz/inputs tests/proof/costs.sh $(proofs:proof-%=tests/proof/%.sh)
.PHONY: $(proofs)
