# Targets that set the machine up first. Each starts a second make, which finds the PGXS that the
# first may have lacked.
#
# Another test/*/*.mk adds a suite by appending to TESTS (make test) or SLOW_TESTS (make test-all)
# a program that prints TAP. If there is a rule for the program, it is built first.

HARNESS = test/harness
CORES := $(shell getconf _NPROCESSORS_ONLN)
SUBMAKE_FLAGS = --no-print-directory --silent $(if $(filter -j%,$(MAKEFLAGS)),,-j$(CORES))
export PG_CONFIG

TESTS += $(REGRESS:%=test/sql/%.sql) $(ISOLATION:%=test/specs/%.spec) \
	$(sort $(wildcard test/t/*.pl test/oracle/test_*.py)) $(UNIT_TESTS)
SLOW_TESTS += $(sort $(wildcard test/slow/*.pl test/slow/*.sh))

# ONLY="name ..." picks tests, slow ones too, by base name; the test_ of a pytest file is optional.
named = $(strip $(foreach test,$(TESTS) $(SLOW_TESTS), \
	$(if $(filter $(1) $(1:%=test_%),$(basename $(notdir $(test)))),$(test))))
check_names = $(foreach name,$(1),$(if $(call named,$(name)),,$(error no test is named "$(name)")))
CHOSEN_TESTS = $(if $(ONLY),$(call check_names,$(ONLY))$(call named,$(ONLY)),$(TESTS))

test:
	@src/tools/packages/get-packages test
	@$(MAKE) $(SUBMAKE_FLAGS) run-tests

run-slow-tests: CHOSEN_TESTS = $(SLOW_TESTS)
run-tests run-slow-tests:
	@$(MAKE) $(SUBMAKE_FLAGS) programs $(CHOSEN_TESTS)
	+@METACAN_SETTINGS="fsync = off" src/tools/server/with-server $(HARNESS)/run-tests $(CHOSEN_TESTS)

test-all:
	@src/tools/packages/get-packages test deb
	+@$(HARNESS)/test-all

lint:
	@src/tools/packages/get-packages lint
	@$(MAKE) $(SUBMAKE_FLAGS) run-lint

run-lint:
	@TIDY_FLAGS='$(subst -I/,-isystem /,$(subst ',,$(CPPFLAGS)))' $(HARNESS)/lint $(FILES)

.PHONY: test run-tests test-all run-slow-tests lint run-lint
