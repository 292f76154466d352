# make dashboard: imports docs/superset into a real Superset, and photographs it. Not part of CI.

dashboard:
	@src/tools/packages/get-packages
	@$(MAKE) $(SUBMAKE_FLAGS) programs
	+@src/tools/server/with-server src/tools/dashboard/dashboard $(BUILD)/dashboard.png

.PHONY: dashboard
