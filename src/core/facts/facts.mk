# The loops over a batch of codes need to be vectorised, which -O2 does only for a fixed count.
$(BUILD)/src/core/facts/%.o: private override CFLAGS += -O3
