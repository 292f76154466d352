# make fuzz [SECONDS=60] [TARGETS="name ..."] runs each libFuzzer target in test/fuzz/targets.

FUZZ = $(BUILD)/fuzz
FUZZ_CC = clang
# Tracing comparisons would slow the byte loops several times over; a dictionary has the words.
FUZZ_CFLAGS = -g -O1 -D_GNU_SOURCE -Isrc \
	-fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -fno-sanitize-coverage=trace-cmp
FUZZ_NAMES = $(call names,test/fuzz/targets/*.c)
FUZZ_PROGRAMS = $(FUZZ_NAMES:%=$(FUZZ)/test/fuzz/targets/%)
FUZZ_SOURCES = $(wildcard src/core/*/*.c test/fuzz/*.c \
	$(addprefix src/client/,load/csv_*.c load/json_framer.c common/report.c common/utf8.c))

TESTS += test/fuzz/fuzz

$(FUZZ)/%.o: %.c
	@mkdir -p $(@D)
	$(FUZZ_CC) $(FUZZ_CFLAGS) -MMD -MP -c -o $@ $<

-include $(wildcard $(FUZZ)/src/*/*/*.d $(FUZZ)/test/fuzz/*.d $(FUZZ)/test/fuzz/*/*.d)

$(FUZZ_PROGRAMS): %: %.o $(FUZZ_SOURCES:%.c=$(FUZZ)/%.o)
	$(FUZZ_CC) $(FUZZ_CFLAGS) $^ -lcsv $(CORE_LIBS) -o $@

test/fuzz/fuzz: $(FUZZ_PROGRAMS) $(GENERATOR)

fuzz:
	@src/tools/packages/get-packages test
	@$(MAKE) $(SUBMAKE_FLAGS) test/fuzz/fuzz
	@test/fuzz/fuzz $(or $(SECONDS),60) $(TARGETS)

.PHONY: fuzz test/fuzz/fuzz
