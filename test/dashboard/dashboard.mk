# make dashboard: imports docs/superset into a real Superset, and photographs it. Not part of CI.

dashboard:
	@test/harness/get-packages
	@$(MAKE) $(SUBMAKE_FLAGS) programs
	+@test/harness/with-server test/dashboard/dashboard $(BUILD)/dashboard.png

.PHONY: dashboard
