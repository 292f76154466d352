/* The limits of JSON text, and searches in it.  All text given to core is valid UTF-8. */
#ifndef MC_JSON_TEXT_H
#define MC_JSON_TEXT_H

#include "core/util/buffer.h"
#include "core/util/error.h"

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

/* The first quote, backslash or control character, or the end.  It tests eight bytes at a time. */
static inline const char *
mc_json_skip_plain(const char *at, const char *end)
{
	const uint64_t ones = UINT64_C(0x0101010101010101);

	for (uint64_t word; end - at >= (ptrdiff_t) sizeof(word); at += sizeof(word))
	{
		uint64_t borrows;

		/* Subtracting n from an ASCII byte sets its top bit if the byte is below n. */
		memcpy(&word, at, sizeof(word));
		borrows =
			(word - ones * ' ') | ((word ^ ones * '"') - ones) | ((word ^ ones * '\\') - ones);
		borrows &= ~word & ones * 0x80;
		if (borrows == 0)
			continue;
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
		return at + __builtin_ctzll(borrows) / 8;
#else
		break;
#endif
	}
	while (at < end && *at != '"' && *at != '\\' && (unsigned char) *at >= ' ')
		at++;
	return at;
}

#endif
