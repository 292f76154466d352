# The extension's SQL scripts. The Makefile reads this before PGXS.

SQL_SOURCES = $(sort $(wildcard sql/*.sql sql/*/*.sql sql/*/*/*.sql))

# The store's version is the number of its last migration.
STORE_VERSION := $(shell ls sql/store/migrations | sed -n '$$s/^0*\([0-9]*\)_.*/\1/p')
PG_CPPFLAGS += -DMC_STORE_VERSION=$(STORE_VERSION)

# sql/upgrade/V.sql leads from version V straight to this one.
CREATE_SCRIPT = $(BUILD)/$(EXTENSION)--$(EXTVERSION).sql
UPDATE_SCRIPT = $(BUILD)/$(EXTENSION)--%--$(EXTVERSION).sql
UPDATE_SCRIPTS = $(patsubst %,$(UPDATE_SCRIPT),$(call names,sql/upgrade/*.sql))
DATA_built = $(CREATE_SCRIPT) $(UPDATE_SCRIPTS)

# The list of files is a prerequisite, so that a script is remade when one of them goes away.
$(BUILD)/sql-sources: FORCE
	$(call remember,$(SQL_SOURCES))

$(CREATE_SCRIPT): sql/install.sql sql/join.sh $(SQL_SOURCES) $(BUILD)/sql-sources
	$(SHELL) sql/join.sh $(STORE_VERSION) $< >$@

$(UPDATE_SCRIPTS): $(UPDATE_SCRIPT): sql/upgrade/%.sql sql/join.sh $(SQL_SOURCES) $(BUILD)/sql-sources
	$(SHELL) sql/join.sh $(STORE_VERSION) $< >$@
