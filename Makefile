# make && make install && make installcheck, as for any extension.
#
# This file only builds and installs. The other targets (deps, demo, test, lint, bench, deb) are in
# src/tools/*/*.mk and test/*/*.mk.
#
# Sources are found, not listed. Each folder src/client/NAME but common/ becomes the program
# metacan-NAME. A folder of src/client, src/core or src/pg may have a .mk file, which can set
#
#   NAME_LIBS = ...       the libraries of the program metacan-NAME
#   CORE_LIBS += ...      the libraries of src/core
#   SHLIB_LINK += ...     the libraries of src/pg
#   GENERATED += $(BUILD)/src/PATH    a file that it has a rule for, and that C includes as "PATH"

EXTENSION = metacan
EXTVERSION := $(shell sed -n "s/^default_version = '\(.*\)'/\1/p" $(EXTENSION).control)
BUILD = .build

objects = $(patsubst %.c,$(BUILD)/%.o,$(sort $(wildcard $(1)/*.c)))
names = $(sort $(basename $(notdir $(wildcard $(1)))))

CORE_OBJS = $(call objects,src/core/*)
CORE_LIBS = -ljson-c -lm
COMMON_OBJS = $(call objects,src/client/common)
CLIENTS = $(filter-out common,$(sort $(notdir $(patsubst %/,%,$(dir $(wildcard src/client/*/*.c))))))
CLIENT_PROGRAMS = $(CLIENTS:%=$(BUILD)/bin/metacan-%)
GENERATOR = $(BUILD)/bin/metacan-generate
UNIT_TESTS = $(addprefix $(BUILD)/test/unit/,$(call names,test/unit/*.c))

MODULE_big = metacan
OBJS = $(CORE_OBJS) $(call objects,src/pg) $(call objects,src/pg/*)
SHLIB_LINK = $(CORE_LIBS)
SCRIPTS_built = $(CLIENT_PROGRAMS) $(GENERATOR)
PG_CPPFLAGS = -Isrc -I$(BUILD)/src -I$(includedir) -DMETACAN_VERSION='"$(EXTVERSION)"'
PG_CFLAGS = -pthread $(if $(WERROR),-Werror)
EXTRA_CLEAN = $(BUILD)

TEST_OPTS = --inputdir=test --encoding=UTF8 --no-locale --load-extension=$(EXTENSION)
REGRESS := $(call names,test/sql/*.sql)
REGRESS_OPTS = $(TEST_OPTS) --outputdir=$(BUILD)/regress
ISOLATION := $(call names,test/specs/*.spec)
ISOLATION_OPTS = $(TEST_OPTS) --outputdir=$(BUILD)/isolation

# The JIT has nothing to gain from inlining our functions, and bitcode would need clang.
override with_llvm = no

.DEFAULT_GOAL := all
include sql/scripts.mk $(sort $(wildcard src/client/*/*.mk src/core/*/*.mk src/pg/*/*.mk))

PG_CONFIG ?= pg_config
PGXS := $(wildcard $(shell $(PG_CONFIG) --pgxs 2>/dev/null))
ifneq ($(PGXS),)
include $(PGXS)
# A binary distribution (conda's) may name a compiler, and flags, that only its build machine had.
ifeq ($(shell command -v $(firstword $(CC))),)
CC = cc
override CFLAGS := $(filter-out -Wmissing-variable-declarations,$(CFLAGS))
endif
else
# "make deps", "make demo" and "make test" must still work, since they install what is missing.
all install installcheck:
	$(error "$(PG_CONFIG)" leads to no PostgreSQL development files: set PG_CONFIG, or run "make deps")
clean:
	rm -rf $(BUILD)
endif

# Rewritten only when the text differs, so that its dependents are remade when flags change or
# a source file goes away.
remember = @mkdir -p $(@D); text='$(subst ','\'',$(1))'; \
	[ "$$text" = "$$(cat $@ 2>/dev/null)" ] || printf '%s\n' "$$text" >$@

$(BUILD)/flags: FORCE
	$(call remember,$(VERSION) $(CC) $(CFLAGS) $(CPPFLAGS) $(LDFLAGS))

$(BUILD)/sources: FORCE
	$(call remember,$(OBJS) $(call objects,src/client/*))

# Only the glue exports symbols; hiding the rest lets the compiler inline it.
$(BUILD)/%.o: %.c $(BUILD)/flags | $(GENERATED)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(if $(filter src/pg/%,$<),,-fvisibility=hidden) $(CPPFLAGS) -MMD -MP -c -o $@ $<

-include $(wildcard $(BUILD)/src/*/*.d $(BUILD)/src/*/*/*.d $(BUILD)/test/*/*.d)

link = mkdir -p $(@D) && $(CC) $(CFLAGS) $(filter %.o,$^) $(LDFLAGS) $(LDFLAGS_EX) $(1) -o $@

$(shlib): $(BUILD)/sources

$(foreach name,$(CLIENTS),$(eval $(BUILD)/bin/metacan-$(name): $(call objects,src/client/$(name))))
$(CLIENT_PROGRAMS): $(BUILD)/bin/metacan-%: $(COMMON_OBJS) $(CORE_OBJS) $(BUILD)/sources
	$(call link,$($*_LIBS) -lpq $(CORE_LIBS))

$(GENERATOR): $(call objects,src/generator)
	$(call link,-lm)

$(UNIT_TESTS): %: %.o $(CORE_OBJS)
	$(call link,$(CORE_LIBS))

# PostgreSQL 15 looks for expected files beside the results.
$(BUILD)/%/expected:
	mkdir -p $(@D) && ln -sfn ../../expected $@

programs: all $(BUILD)/regress/expected $(BUILD)/isolation/expected

# PGXS would look for the programs under their paths in the build folder.
uninstall: uninstall-programs
uninstall-programs:
	rm -f $(SCRIPTS_built:$(BUILD)/bin/%='$(DESTDIR)$(bindir)/%')

installcheck: programs
installcheck: export PATH := $(CURDIR)/$(BUILD)/bin:$(PATH)

include $(sort $(wildcard src/tools/*/*.mk test/*/*.mk))

.PHONY: FORCE programs uninstall-programs
.DELETE_ON_ERROR:
