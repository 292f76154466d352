/* The limits of JSON text, and searches in it.  All text given to core is valid UTF-8. */
#ifndef MC_JSON_TEXT_H
#define MC_JSON_TEXT_H

#include "core/util/buffer.h"
#include "core/util/error.h"
#include "core/util/word.h"

/* A real record is about 3 kB; one with 5,000 authors is about 250 kB. */
#define MC_MAX_RECORD_SIZE ((size_t) 16 * 1024 * 1024)

/* json-c spends up to 800 bytes on a value, so size alone would not bound its memory. */
#define MC_MAX_JSON_VALUES 100000
#define MC_MAX_JSON_DEPTH 64

/* The limit for a number without an exponent.  Any that we take with one fits, written out. */
#define MC_MAX_NUMBER_LENGTH 1500

/* The way out of any format that cannot hold a record's nested values. */
#define MC_HINT_JSON_LINES                                                                          \
	"Save the data as JSON Lines: to_json(orient=\"records\", lines=True, double_precision=15) in " \
	"pandas, COPY ... (FORMAT json) in DuckDB, stream_out(digits = I(17)) in R."

static inline bool
mc_check_record_size(size_t size, McError *error)
{
	return size <= MC_MAX_RECORD_SIZE ||
		   MC_FAIL(error, MC_TOO_LARGE, "the record is over the limit of %zu MB",
				   MC_MAX_RECORD_SIZE >> 20);
}

static inline const char *
mc_json_skip_spaces(const char *at, const char *end)
{
	while (at < end && (unsigned char) *at <= ' ' &&
		   (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t'))
		at++;
	return at;
}

/* The first byte that is no digit, or the end.  It tests eight bytes at a time. */
static inline const char *
mc_json_skip_digits(const char *at, const char *end)
{
	for (; end - at >= (ptrdiff_t) sizeof(uint64_t); at += sizeof(uint64_t))
	{
		uint64_t others = mc_non_digits(mc_load_word(at));

		if (others != 0)
			return at + __builtin_ctzll(others) / 8;
	}
	while (at < end && (unsigned) (*at - '0') <= 9)
		at++;
	return at;
}

/* The first quote, backslash or control character, or the end.  It tests eight bytes at a time. */
static inline const char *
mc_json_skip_plain(const char *at, const char *end)
{
	for (; end - at >= (ptrdiff_t) sizeof(uint64_t); at += sizeof(uint64_t))
	{
		uint64_t word = mc_load_word(at);

		/* Subtracting n from an ASCII byte sets its top bit if the byte is below n. */
		uint64_t borrows = (word - MC_EACH_BYTE(' ')) |
						   ((word ^ MC_EACH_BYTE('"')) - MC_EACH_BYTE(1)) |
						   ((word ^ MC_EACH_BYTE('\\')) - MC_EACH_BYTE(1));

		borrows &= ~word & MC_EACH_BYTE(0x80);
		if (borrows != 0)
			return at + __builtin_ctzll(borrows) / 8;
	}
	while (at < end && *at != '"' && *at != '\\' && (unsigned char) *at >= ' ')
		at++;
	return at;
}

#endif
