csv_framing_FUZZ_SOURCES = $(FRAMING_SOURCES)
csv_framing_FUZZ_LIBS = -lcsv
