load_LIBS = -lcsv -lz

# iconv is part of the C library, unless PostgreSQL brings its own (conda) or this is macOS.
load_LIBS += $(if $(wildcard $(libdir)/libiconv.*)$(filter darwin,$(PORTNAME)),-liconv)

# json-c allocates for every value; mimalloc, where it is installed, saves a fifth of its time.
load_LIBS += $(if $(filter /%,$(shell $(CC) -print-file-name=libmimalloc.so)),-lmimalloc)
