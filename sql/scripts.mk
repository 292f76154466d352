# The extension's SQL scripts. The Makefile reads this before PGXS.

EXTENSION_SQL = $(sort $(wildcard sql/extension/*.sql))
STORE_SQL = $(sort $(wildcard sql/store/*.sql))

DATA = $(wildcard sql/upgrade/$(EXTENSION)--*.sql)
DATA_built = $(BUILD)/$(EXTENSION)--$(EXTVERSION).sql

# The list of files is a prerequisite, so that the script is remade when one of them goes away.
$(BUILD)/sql-sources: FORCE
	$(call remember,$(EXTENSION_SQL) $(STORE_SQL))

$(DATA_built): sql/join.sh $(EXTENSION_SQL) $(STORE_SQL) $(BUILD)/sql-sources
	$(SHELL) sql/join.sh $(EXTENSION_SQL) -- $(STORE_SQL) >$@
