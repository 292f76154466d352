/*
 * RIS, for screening tools.  Each column is named for its tag, and that of a tag which repeats has
 * a line for each value.
 *
 * RIS has no quoting: a tag is two capitals, two spaces and a hyphen, and some readers look for one
 * anywhere in a line.  So each run of spaces and line breaks within a value becomes one space.
 */
#include <stdlib.h>
#include <string.h>

#include "client/common/report.h"
#include "client/export/format.h"
#include "client/export/ris_name.h"
#include "core/search/html.h"

#define MOST_REFERENCES_FOR_COVIDENCE 15000

/* The length of the character at "text" if any reader may take it for a space or a line's end. */
static int
blank_length(const char *text)
{
	static const char *const wide[] = {"\xC2\x85", "\xE2\x80\xA8", "\xE2\x80\xA9"};

	if ((unsigned char) *text <= ' ')
		return 1;
	for (size_t i = 0; (*text & 0x80) != 0 && i < sizeof(wide) / sizeof(*wide); i++)
		if (strncmp(text, wide[i], strlen(wide[i])) == 0)
			return (int) strlen(wide[i]);
	return 0;
}

/* Write one line, unless the value is blank. */
static void
write_tag(const char *tag, const char *value, const char *end, FILE *stream)
{
	bool has_begun = false;
	bool needs_space = true;

	while (value < end)
	{
		int blank = blank_length(value);

		if (blank > 0)
		{
			needs_space = true;
			value += blank;
			continue;
		}
		if (!has_begun)
			(void) fprintf(stream, "%s  -", tag);
		if (needs_space)
			(void) putc_unlocked(' ', stream);
		(void) putc_unlocked(*value++, stream);
		has_begun = true;
		needs_space = false;
	}
	if (has_begun)
		(void) fputs("\r\n", stream);
}

static void
write_author(const char *name, const char *end, FILE *stream)
{
	char *plain = must_have(malloc(end - name + 1));
	McBuffer inverted = {0};

	/* Importers take the semicolon of an entity for the end of a name. */
	append_family_name_first(&inverted, plain, mc_decode_entities(name, end - name, plain));
	write_tag("AU", inverted.data, inverted.data + inverted.length, stream);
	mc_buffer_free(&inverted);
	free(plain);
}

/*
 * JF is a journal, and no container of anything else.  The venue of a thesis, a dataset or a
 * preprint is the repository that published it.
 */
static const char *
venue_tag(const char *type)
{
	if (strcmp(type, "JOUR") == 0)
		return "JF";
	return strcmp(type, "THES") == 0 || strcmp(type, "DATA") == 0 || strcmp(type, "UNPD") == 0
			   ? "PB"
			   : "T2";
}

static void
write_reference(Export *export, const PGresult *row)
{
	for (int i = 0; i < PQnfields(row); i++)
	{
		const char *tag =
			strcmp(PQfname(row, i), "T2") == 0 ? venue_tag(PQgetvalue(row, 0, 0)) : PQfname(row, i);
		const char *separators = strcmp(tag, "AU") == 0 || strcmp(tag, "KW") == 0 ? "\n" : "";
		const char *value = PQgetvalue(row, 0, i);

		while (*value != '\0')
		{
			const char *end = value + strcspn(value, separators);

			if (strcmp(tag, "AU") == 0)
				write_author(value, end, export->output.stream);
			else
				write_tag(tag, value, end, export->output.stream);
			value = *end != '\0' ? end + 1 : end;
		}
	}
	(void) fputs("ER  - \r\n\r\n", export->output.stream);
}

static void
warn_of_size(Export *export)
{
	if (export->written <= MOST_REFERENCES_FOR_COVIDENCE)
		return;
	report("warning", "the file has %ld references, and Covidence imports at most %d from one file",
		   export->written, MOST_REFERENCES_FOR_COVIDENCE);
	report("hint", "For Covidence, cut it into parts; see \"RIS\" in the manual.");
}

const Format ris_format = {.name = "ris", .write = write_reference, .end = warn_of_size};
