# iconv is part of the C library, unless PostgreSQL brings its own (conda) or this is macOS.
$(CLIENT_PROGRAMS): CORE_LIBS += $(if $(wildcard $(libdir)/libiconv.*)$(filter darwin,$(PORTNAME)),-liconv)
