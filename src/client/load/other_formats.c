#include "client/load/other_formats.h"

#include <string.h>

#include "client/common/utf8.h"
#include "core/json/text.h"

#define PIPE " | metacan-load -"
#define SAVE_AS_CSV "save the sheet as CSV."
#define WRITE_IN_R "Read it in R, and write it with jsonlite::stream_out(x, file, digits = I(17))."
#define WRITE_IN_PANDAS                                                                            \
	"Read it in pandas, and write it with to_json(orient=\"records\", lines=True, "                \
	"double_precision=15)."

#define MAGIC(at, bytes) (at), (bytes), sizeof(bytes) - 1

typedef struct Format
{
	size_t offset;
	const char *magic;
	size_t length;
	const char *name;
	const char *hint;
} Format;

static const Format formats[] = {
	{MAGIC(0, "\xFD\x37zXZ\0"), "xz data", "Unpack it: xz -dc FILE" PIPE},
	{MAGIC(0, "\x28\xB5\x2F\xFD"), "zstd data", "Unpack it: zstd -dc FILE" PIPE},
	{MAGIC(4, "1AY&SY"), "bzip2 data", "Unpack it: bzip2 -dc FILE" PIPE},
	{MAGIC(0, "\x04\x22\x4D\x18"), "lz4 data", "Unpack it: lz4 -dc FILE" PIPE},
	{MAGIC(0, "\x1F\x8B"), "gzip data within gzip", "Unpack it once: gzip -dc FILE" PIPE},
	{MAGIC(257, "ustar\0"), "a tar archive", "Unpack it with tar -xf FILE, and load the folder."},
	{MAGIC(257, "ustar  \0"), "a tar archive", "Unpack it with tar -xf FILE, and load the folder."},
	{MAGIC(0, "7z\xBC\xAF"), "a 7-Zip archive", "Unpack it with 7z x FILE, and load the folder."},
	{MAGIC(0, "PK\3\4"), "a zip archive or a spreadsheet's own format",
	 "Unpack it with unzip FILE, or " SAVE_AS_CSV},
	{MAGIC(0, "\xD0\xCF\x11\xE0"), "an Excel workbook of the older kind",
	 "Open it, and " SAVE_AS_CSV},
	{MAGIC(0, "PAR1\x15"), "a Parquet file",
	 "Convert it, as under \"Parquet\" in the manual: "
	 "duckdb -c \"COPY (FROM 'FILE') TO 'works.jsonl.gz' (FORMAT json)\""},
	{MAGIC(0, "ARROW1\0"), "an Arrow (Feather) file", WRITE_IN_PANDAS},
	{MAGIC(0, "\x80\x04\x95"), "a Python pickle", WRITE_IN_PANDAS},
	{MAGIC(0, "\x80\x05\x95"), "a Python pickle", WRITE_IN_PANDAS},
	{MAGIC(0, "X\n\0\0\0"), "an RDS file", WRITE_IN_R},
	{MAGIC(0, "RDX3\nX\n\0"), "an RData file", WRITE_IN_R},
	{MAGIC(0, "SQLite format 3\0"), "an SQLite database",
	 "Export its table: sqlite3 -json FILE 'SELECT * FROM works'" PIPE},
	{MAGIC(0, "PGDMP\1"), "a PostgreSQL dump", "Restore it with pg_restore."},
};

bool
describe_binary_format(const char *bytes, size_t length, McError *error)
{
	for (const Format *format = formats; format < formats + MC_LENGTHOF(formats); format++)
		if (length >= format->offset + format->length &&
			memcmp(bytes + format->offset, format->magic, format->length) == 0)
		{
			mc_set_error(error, MC_INVALID, "this is %s, which is not JSON or CSV", format->name);
			mc_set_hint(error, "%s", format->hint);
			return true;
		}
	return false;
}

/* The text has no spaces at its start. */
void
describe_other_text(const char *text, size_t length, McError *error)
{
	size_t start = length < 256 ? length : 256;

	if (length == 0)
		mc_set_error(error, MC_INVALID, "the file is empty");
	else if (text[0] == '<')
	{
		mc_set_error(error, MC_INVALID, "this is an HTML page, not data");
		mc_set_hint(error, "The download failed, or saved the page instead of its export; "
						   "download the CSV or JSON export again.");
	}
	else if (memchr(text, '\0', start) != NULL)
		set_not_utf8(error);
	else
	{
		mc_set_error(error, MC_INVALID,
					 "this is neither JSON nor CSV with a header that has \"id\"");
		if (memmem(text, start, "results", strlen("results")) != NULL)
			mc_set_hint(error,
						"If it is a whole JSON export saved as CSV, load the export itself.");
		else
			mc_set_hint(error, "Keep the export's header row; its columns may be in any order.");
	}
}
