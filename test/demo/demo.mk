# make demo [FILES="..."] and make demo-stop. The script reads FILES from the environment.

demo:
	@test/harness/get-packages
	@$(MAKE) $(SUBMAKE_FLAGS) programs
	+@test/demo/demo start

demo-stop:
	@test/demo/demo stop

# Cleaning would lose the link to a running demo.
clean: $(if $(wildcard $(BUILD)/demo),demo-stop)

.PHONY: demo demo-stop
