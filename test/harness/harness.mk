# Targets that set the machine up first. Each starts a second make, which finds the PGXS that the
# first may have lacked.
#
#   make test         needs only what the build needs, PostgreSQL and Perl
#   make crosscheck   the checks that need Python, R, Java, ODBC or clang
#   make test-all     both on every version of PostgreSQL, and then the slow tests
#
# Another test/*/*.mk adds a suite by appending to TESTS, CROSSCHECKS or SLOW_TESTS a program that
# prints TAP. If there is a rule for the program, it is built first.

HARNESS = test/harness
CORES := $(shell getconf _NPROCESSORS_ONLN)
SUBMAKE_FLAGS = --no-print-directory --silent $(if $(filter -j%,$(MAKEFLAGS)),,-j$(CORES))
export PG_CONFIG

TESTS += $(REGRESS:%=test/sql/%.sql) $(ISOLATION:%=test/specs/%.spec) \
	$(sort $(wildcard test/t/*.pl)) $(UNIT_TESTS)
CROSSCHECKS += $(sort $(wildcard test/oracle/test_*))
SLOW_TESTS += $(sort $(wildcard test/slow/*.pl test/slow/*.sh))

# ONLY="name ..." picks tests of any suite by base name; the test_ of a pytest file is optional.
named = $(strip $(foreach test,$(TESTS) $(CROSSCHECKS) $(SLOW_TESTS), \
	$(if $(filter $(1) $(1:%=test_%),$(basename $(notdir $(test)))),$(test))))
check_names = $(foreach name,$(1),$(if $(call named,$(name)),,$(error no test is named "$(name)")))
SUITE = $(TESTS)
CHOSEN_TESTS = $(if $(ONLY),$(call check_names,$(ONLY))$(call named,$(ONLY)),$(SUITE))
CHOSEN_SETS = test $(if $(filter $(CROSSCHECKS),$(CHOSEN_TESTS)),crosscheck fuzz)

crosscheck run-crosscheck: SUITE = $(CROSSCHECKS)
run-slow-tests: SUITE = $(SLOW_TESTS)

test:
	@src/tools/packages/get-packages $(CHOSEN_SETS)
	@$(MAKE) $(SUBMAKE_FLAGS) run-tests

crosscheck:
	@src/tools/packages/get-packages $(CHOSEN_SETS)
	@$(MAKE) $(SUBMAKE_FLAGS) run-crosscheck

run-tests run-crosscheck run-slow-tests:
	@$(MAKE) $(SUBMAKE_FLAGS) programs $(CHOSEN_TESTS)
	+@METACAN_SETTINGS="fsync = off" src/tools/server/with-server $(HARNESS)/run-tests $(CHOSEN_TESTS)

test-all:
	@src/tools/packages/get-packages test crosscheck fuzz deb
	+@$(HARNESS)/test-all

lint:
	@src/tools/packages/get-packages lint
	@$(MAKE) $(SUBMAKE_FLAGS) run-lint

run-lint: $(GENERATED)
	@TIDY_FLAGS='$(subst -I/,-isystem /,$(subst ',,$(CPPFLAGS)))' $(HARNESS)/lint $(FILES)

.PHONY: test run-tests crosscheck run-crosscheck test-all run-slow-tests lint run-lint
