# make deb and make dist leave their products in .build/.

DIST_VERSION = $(shell sed -n 's/^  "version": "\(.*\)",$$/\1/p' META.json)
DIST = $(EXTENSION)-$(DIST_VERSION)

deb:
	@src/tools/packages/get-packages deb
	@src/tools/deb/build-deb $(DIST_VERSION) $(notdir $(SCRIPTS_built))

# The archive for PGXN holds what is committed.
dist:
	mkdir -p $(BUILD)
	git archive --prefix=$(DIST)/ --output=$(BUILD)/$(DIST).zip HEAD

.PHONY: deb dist
