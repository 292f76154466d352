# make && make install && make installcheck    as for any extension
# make demo, make test                         the same on a throw-away server; see test/harness/

EXTENSION = metacan
EXTVERSION := $(shell sed -n "s/^default_version = '\(.*\)'/\1/p" $(EXTENSION).control)
BUILD = .build

objects = $(patsubst %.c,$(BUILD)/%.o,$(sort $(wildcard $(1)/*.c)))
names = $(sort $(basename $(notdir $(wildcard $(1)))))

CORE_OBJS = $(call objects,src/core/*)
CORE_LIBS = -ljson-c -lm
LOADER_OBJS = $(call objects,src/client/common) $(call objects,src/client/load)
# iconv is part of the C library, unless PostgreSQL brings its own (conda) or this is macOS.
LOADER_LIBS = -lpq -lcsv -lz \
	$(if $(wildcard $(libdir)/libiconv.*)$(filter darwin,$(PORTNAME)),-liconv)
# json-c allocates for every value; mimalloc, where it is installed, saves a fifth of its time.
LOADER_LIBS += $(if $(filter /%,$(shell $(CC) -print-file-name=libmimalloc.so)),-lmimalloc)
LOADER = $(if $(LOADER_OBJS),$(BUILD)/bin/metacan-load)
GENERATOR_OBJS = $(call objects,src/generator)
GENERATOR = $(if $(GENERATOR_OBJS),$(BUILD)/bin/metacan-generate)
UNIT_TESTS = $(addprefix $(BUILD)/test/unit/,$(call names,test/unit/*.c))
EXTENSION_SQL = $(sort $(wildcard sql/extension/*.sql))
STORE_SQL = $(sort $(wildcard sql/store/*.sql))

MODULE_big = metacan
OBJS = $(CORE_OBJS) $(call objects,src/pg) $(call objects,src/pg/*)
SHLIB_LINK = $(CORE_LIBS)
DATA = $(wildcard sql/upgrade/$(EXTENSION)--*.sql)
DATA_built = $(BUILD)/$(EXTENSION)--$(EXTVERSION).sql
SCRIPTS_built := $(LOADER)
PG_CPPFLAGS = -Isrc -I$(includedir) -DMETACAN_VERSION='"$(EXTVERSION)"'
PG_CFLAGS = -pthread $(if $(WERROR),-Werror)
EXTRA_CLEAN = $(BUILD)

TEST_OPTS = --inputdir=test --encoding=UTF8 --no-locale --load-extension=$(EXTENSION)
REGRESS := $(call names,test/sql/*.sql)
REGRESS_OPTS = $(TEST_OPTS) --outputdir=$(BUILD)/regress
ISOLATION := $(call names,test/specs/*.spec)
ISOLATION_OPTS = $(TEST_OPTS) --outputdir=$(BUILD)/isolation

# The JIT has nothing to gain from inlining our functions, and bitcode would need clang.
override with_llvm = no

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
# "make demo" and "make test" must still work, since they install what is missing.
all install installcheck:
	$(error "$(PG_CONFIG)" leads to no PostgreSQL development files: set PG_CONFIG, or run src/tools/packages/get-packages)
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
	$(call remember,$(OBJS) $(LOADER_OBJS) $(EXTENSION_SQL) $(STORE_SQL))

# Only the glue exports symbols; hiding the rest lets the compiler inline it.
$(BUILD)/%.o: %.c $(BUILD)/flags
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(if $(filter src/pg/%,$<),,-fvisibility=hidden) $(CPPFLAGS) -MMD -MP -c -o $@ $<

-include $(wildcard $(BUILD)/src/*/*.d $(BUILD)/src/*/*/*.d $(BUILD)/test/*/*.d)

link = mkdir -p $(@D) && $(CC) $(CFLAGS) $(filter %.o,$^) $(LDFLAGS) $(LDFLAGS_EX) $(1) -o $@

$(shlib): $(BUILD)/sources

$(BUILD)/bin/metacan-load: $(LOADER_OBJS) $(CORE_OBJS) $(BUILD)/sources
	$(call link,$(LOADER_LIBS) $(CORE_LIBS))

$(BUILD)/bin/metacan-generate: $(GENERATOR_OBJS)
	$(call link,-lm)

$(UNIT_TESTS): %: %.o $(CORE_OBJS)
	$(call link,$(CORE_LIBS))

$(DATA_built): sql/join.sh $(EXTENSION_SQL) $(STORE_SQL) $(BUILD)/sources
	$(SHELL) sql/join.sh $(EXTENSION_SQL) -- $(STORE_SQL) >$@

# PostgreSQL 15 looks for expected files beside the results.
$(BUILD)/%/expected:
	mkdir -p $(@D) && ln -sfn ../../expected $@

programs: all $(GENERATOR) $(BUILD)/regress/expected $(BUILD)/isolation/expected

# PGXS would look for it under its path in the build folder.
uninstall: uninstall-loader
uninstall-loader:
	rm -f '$(DESTDIR)$(bindir)/metacan-load'

installcheck: programs
installcheck: export PATH := $(CURDIR)/$(BUILD)/bin:$(PATH)

include $(sort $(wildcard src/tools/*/*.mk test/*/*.mk))

.PHONY: FORCE programs uninstall-loader
.DELETE_ON_ERROR:
