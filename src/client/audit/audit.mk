audit_LIBS = -lcsv

GENERATED += $(BUILD)/src/client/audit/page.inc

$(BUILD)/src/client/audit/page.inc: src/client/audit/embed.sh $(wildcard src/client/audit/form/*)
	@mkdir -p $(@D)
	$(SHELL) $< src/client/audit/form/page.html >$@
