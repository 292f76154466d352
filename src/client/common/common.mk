# iconv is part of the C library, unless PostgreSQL brings its own (conda) or this is macOS.
$(CLIENT_PROGRAMS): CORE_LIBS += $(if $(wildcard $(libdir)/libiconv.*)$(filter darwin,$(PORTNAME)),-liconv)

# Every program links this folder, but only those that write a workbook link workbook/ and its libraries.
WORKBOOK_WRITERS = $(BUILD)/bin/metacan-export $(BUILD)/bin/metacan-audit
$(WORKBOOK_WRITERS): $(call objects,src/client/common/workbook)
$(WORKBOOK_WRITERS): CORE_LIBS += -lxlsxwriter -lminizip
-include $(wildcard $(BUILD)/src/client/common/workbook/*.d)
