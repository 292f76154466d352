/*
 * JSON text, read by json-c.  All text given to core is valid UTF-8.
 *
 * json-c's header clashes with the server's, so this one only names its type.
 */
#ifndef MC_JSON_H
#define MC_JSON_H

#include <string.h>

#include "core/prediction/packer.h"
#include "core/util/buffer.h"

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

/*
 * The screen puts short strings in place of what json-c need not read.  They start with a byte that
 * UTF-8 never has.  One stands for the packed blob.  The other stands for a long string without
 * escapes, and goes on with the offset of its first byte in the text, in decimal.
 */
#define MC_PACKED_MARK "\xFF"
#define MC_PLAIN_STRING_MARK "\xFE"

/* A blob that was packed without json-c. */
typedef struct McPlainBlob
{
	McValue id; /* a string within the text, or null */
	int values; /* as they count towards MC_MAX_JSON_VALUES */
	McPredictionSpace space;
} McPlainBlob;

/* What the screen may replace with marks.  Whoever sets these must look for the marks. */
typedef struct McShortcuts
{
	McPlainBlob *blob; /* for a plain blob under the key "prediction", or NULL */
	bool long_strings;
} McShortcuts;

struct json_object;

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

extern bool mc_check_record_size(size_t size, McError *error);
extern const char *mc_pack_plain_blob(const char *at, const char *end, McPlainBlob *blob);
extern bool mc_json_screen(const char *text, size_t length, McShortcuts shortcuts,
						   McBuffer *rewritten, McError *error);

/* The caller releases the tree with json_object_put.  JSON's null is a NULL tree. */
extern bool mc_json_parse(const char *text, size_t length, struct json_object **tree,
						  McError *error);
extern bool mc_json_parse_marked(const char *text, size_t length, McShortcuts shortcuts,
								 struct json_object **tree, McError *error);

extern McValueKind mc_json_kind(struct json_object *node);
extern bool mc_json_expect(struct json_object *node, McValueKind kind, const char *name,
						   McError *error);

extern bool mc_prediction_from_tree(struct json_object *blob, McPredictionSpace *space,
									McError *error);
extern bool mc_prediction_from_json(const char *text, size_t length, McPredictionSpace *space,
									McError *error);

#endif
