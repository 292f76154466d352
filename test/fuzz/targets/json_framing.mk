json_framing_FUZZ_SOURCES = $(FRAMING_SOURCES)
json_framing_FUZZ_LIBS = -lcsv
