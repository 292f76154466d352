# make deps [SETS="test lint ..."] installs the Debian or Ubuntu packages that are missing.

deps:
	@src/tools/packages/get-packages $(SETS)

.PHONY: deps
