# make demo [FILES="..."] and make demo-stop. The script reads FILES from the environment.

demo:
	@src/tools/packages/get-packages
	@$(MAKE) $(SUBMAKE_FLAGS) programs
	+@src/tools/demo/demo start

demo-stop:
	@src/tools/demo/demo stop

# Cleaning would lose the link to a running demo.
clean: $(if $(wildcard $(BUILD)/demo),demo-stop)

.PHONY: demo demo-stop
