#include "client/common/utf8.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>

#include "client/common/report.h"

/* The first byte that is not ASCII, or the end. */
static const char *
skip_ascii(const char *at, const char *end)
{
	for (uint64_t words[4]; end - at >= (ptrdiff_t) sizeof(words); at += sizeof(words))
	{
		memcpy(words, at, sizeof(words));
		if (((words[0] | words[1] | words[2] | words[3]) & UINT64_C(0x8080808080808080)) != 0)
			break;
	}
	while (at < end && (*at & 0x80) == 0)
		at++;
	return at;
}

/* Describe text in another encoding. */
void
set_not_utf8(McError *error)
{
	mc_set_error(error, MC_INVALID,
				 "the text is not UTF-8; name its encoding with --encoding, "
				 "such as --encoding WINDOWS-1252 or --encoding UTF-16");
}

/* Check text with iconv.  It sees only what is not ASCII, since it is slower than the parser. */
bool
check_utf8(const char *text, size_t length, McError *error)
{
	static _Thread_local iconv_t validator;
	const char *end = text + length;

	if (validator == NULL)
		validator = iconv_open("UTF-16LE", "UTF-8");
	while ((text = skip_ascii(text, end)) < end)
	{
		char discarded[256];
		char *out = discarded;
		size_t room = sizeof(discarded);
		size_t run = 0;

		while (text + run < end && run < sizeof(discarded) * 2 && (text[run] & 0x80) != 0)
			run++;
		if (iconv(validator, (char **) &text, &run, &out, &room) == (size_t) -1 && errno != E2BIG)
		{
			set_not_utf8(error);
			return false;
		}
	}
	return true;
}

/* Append bytes so that a text column can keep them: if they are not text, partly as \xNN. */
void
append_as_utf8(McBuffer *buffer, const char *bytes, size_t length)
{
	McError error;

	if (memchr(bytes, '\0', length) == NULL && check_utf8(bytes, length, &error))
	{
		append(buffer, bytes, length);
		return;
	}
	for (size_t i = 0; i < length; i++)
		if (bytes[i] == '\0' || (bytes[i] & 0x80) != 0)
			append_format(buffer, "\\x%02X", (unsigned char) bytes[i]);
		else
			append(buffer, &bytes[i], 1);
}
