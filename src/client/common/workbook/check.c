#include "client/common/workbook/check.h"

#include <minizip/unzip.h>
#include <stdio.h>
#include <string.h>

/* This holds the longest end tag, and the line break after it. */
#define TAIL 64

#define ROW_END "</row>"

/* Unpack the current part, and count its rows. */
static bool
part_is_whole(unzFile zip, long *rows)
{
	/* The end of what was read before stands in front of what is read next. */
	static char text[TAIL + 64 * 1024 + 1];
	char root[TAIL / 2] = "";
	char end_tag[TAIL];
	int length;

	if (unzOpenCurrentFile(zip) != UNZ_OK)
		return false;
	memset(text, ' ', TAIL);
	while ((length = unzReadCurrentFile(zip, text + TAIL, sizeof(text) - TAIL - 1)) > 0)
	{
		text[TAIL + length] = '\0';
		if (root[0] == '\0' && sscanf(text + TAIL, "<?xml%*[^<]<%31[^ >]", root) != 1)
			break;
		for (const char *at = text + TAIL - strlen(ROW_END);
			 (at = strstr(at + 1, ROW_END)) != NULL;)
			++*rows;
		memmove(text, text + length, TAIL);
	}
	text[TAIL] = '\0';
	(void) snprintf(end_tag, sizeof(end_tag), "</%s>", root);
	return unzCloseCurrentFile(zip) == UNZ_OK && length == 0 && strstr(text, end_tag) != NULL;
}

/* Read the workbook back. */
bool
workbook_is_whole(const char *path, long rows)
{
	unzFile zip = unzOpen64(path);
	int status = unzGoToFirstFile(zip);
	long found = 0;

	while (status == UNZ_OK && part_is_whole(zip, &found))
		status = unzGoToNextFile(zip);
	unzClose(zip);
	return status == UNZ_END_OF_LIST_OF_FILE && found == rows;
}
