# make fuzz [SECONDS=60] [TARGETS="name ..."] runs each libFuzzer target in test/fuzz/targets.
#
# A target is NAME.c, which is linked with src/core, and NAME.sh, which writes its seeds (see the
# script "fuzz"). If it needs more, NAME.mk sets NAME_FUZZ_SOURCES and NAME_FUZZ_LIBS.

FUZZ = $(BUILD)/fuzz
FUZZ_CC = clang
# Tracing comparisons would slow the byte loops several times over; a dictionary has the words.
FUZZ_CFLAGS = -g -O1 -D_GNU_SOURCE -Isrc -I$(BUILD)/src \
	-fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -fno-sanitize-coverage=trace-cmp
FUZZ_NAMES = $(call names,test/fuzz/targets/*.c)
FUZZ_PROGRAMS = $(FUZZ_NAMES:%=$(FUZZ)/test/fuzz/targets/%)
FUZZ_SOURCES = $(wildcard src/core/*/*.c) test/fuzz/properties.c

# What the targets that include framing.h need.
FRAMING_SOURCES = test/fuzz/framing.c $(wildcard src/client/load/csv_*.c) \
	$(addprefix src/client/,load/json_framer.c common/report.c common/utf8.c)

include $(wildcard test/fuzz/targets/*.mk)

CROSSCHECKS += test/fuzz/fuzz

$(FUZZ)/%.o: %.c | $(GENERATED)
	@mkdir -p $(@D)
	$(FUZZ_CC) $(FUZZ_CFLAGS) -MMD -MP -c -o $@ $<

-include $(wildcard $(FUZZ)/src/*/*/*.d $(FUZZ)/test/fuzz/*.d $(FUZZ)/test/fuzz/*/*.d)

$(foreach name,$(FUZZ_NAMES), \
	$(eval $(FUZZ)/test/fuzz/targets/$(name): $($(name)_FUZZ_SOURCES:%.c=$(FUZZ)/%.o)))
$(FUZZ_PROGRAMS): %: %.o $(FUZZ_SOURCES:%.c=$(FUZZ)/%.o)
	$(FUZZ_CC) $(FUZZ_CFLAGS) $^ $($(@F)_FUZZ_LIBS) $(CORE_LIBS) -o $@

test/fuzz/fuzz: $(FUZZ_PROGRAMS) $(GENERATOR)

fuzz:
	@src/tools/packages/get-packages test fuzz
	@$(MAKE) $(SUBMAKE_FLAGS) test/fuzz/fuzz
	@test/fuzz/fuzz $(or $(SECONDS),60) $(TARGETS)

.PHONY: fuzz test/fuzz/fuzz
