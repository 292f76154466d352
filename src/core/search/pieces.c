#include "core/search/pieces.h"

#include <string.h>

#include "core/search/characters.h"
#include "core/search/html.h"

static void
append_letter(McPiece *piece, uint32_t code)
{
	char bytes[MC_MAX_UTF8];
	int length = (int) mc_fold_letter(code, bytes);

	piece->is_cut = piece->is_cut || piece->length + length > MC_MAX_WORD;
	if (piece->is_cut)
		return;
	memcpy(piece->text + piece->length, bytes, length);
	piece->length += length;
}

/* Nearly all the time goes here. */
static void
append_ascii_letters(McPieceReader *reader, McPiece *piece)
{
	const char *at = reader->at;
	const char *end = reader->end;
	int room = piece->is_cut ? 0 : MC_MAX_WORD;
	int length = piece->length;
	char letter;

	for (; at < end && (letter = mc_fold_ascii(*at)) != 0; at++)
		if (length < room)
			piece->text[length++] = letter;
		else
			piece->is_cut = true;
	piece->length = length;
	reader->at = piece->end = at;
}

/* Read an ASCII character that is no letter, or the tag that it begins. */
static void
read_sign(McPieceReader *reader)
{
	McGap *gap = &reader->gap;
	char sign = *reader->at;
	McTag tag;

	if (sign == '<' && mc_read_tag(reader->at, reader->end, &tag))
	{
		reader->at = tag.end;
		*(tag.is_closing ? &gap->closed : &gap->opened) |= tag.kind;
		return;
	}
	reader->at++;
	*(sign <= ' ' ? &gap->has_space : &gap->has_sign) = true;
	gap->has_semicolon = gap->has_semicolon || sign == ';';
}

/*
 * Digits such as "¹" are a superscript without its tags, so the gap gets those.  True if one begins
 * or ends here.
 */
static bool
changes_height(McPieceReader *reader, uint32_t code)
{
	bool is_raised = code == u'¹' || code == u'²' || code == u'³' || code == u'⁰' ||
					 (code >= u'⁴' && code <= u'⁹');

	if (is_raised == reader->is_raised)
		return false;
	reader->is_raised = is_raised;
	*(is_raised ? &reader->gap.opened : &reader->gap.closed) |= MC_TAG_SUPERSCRIPT;
	return true;
}

/* Read a character beyond ASCII into its parts.  True if it ends a piece instead. */
static bool
read_parts(McPieceReader *reader)
{
	const char *next = reader->at;
	uint32_t code = mc_read_character(&next, reader->end);

	if (changes_height(reader, code))
		return true;
	reader->at = next;
	reader->next_part = 0;
	reader->part_count = 1;
	reader->parts[0] = code;
	if (mc_is_decomposed(code))
		reader->part_count = reader->decompose(code, reader->parts);
	return false;
}

/* The gap so far belongs to the piece whose first letter comes next. */
static void
begin_piece(McPieceReader *reader, McPiece *piece)
{
	if (piece->length > 0)
		return;
	piece->before = reader->gap;
	reader->gap = (McGap){0};
}

/* Take the next part of a decomposition.  True if it ends a piece. */
static bool
take_part(McPieceReader *reader, McPiece *piece)
{
	uint32_t code = reader->parts[reader->next_part];
	McCharacterKind kind = mc_character_kind(code);

	if (kind == MC_CHARACTER_SYLLABLE)
		reader->gap.has_sign = true;
	if (kind == MC_CHARACTER_SYLLABLE && piece->length > 0)
		return true;
	reader->next_part++;
	if (kind == MC_CHARACTER_LETTER || kind == MC_CHARACTER_SYLLABLE)
	{
		begin_piece(reader, piece);
		append_letter(piece, code);
	}
	if (kind == MC_CHARACTER_SYLLABLE || kind == MC_CHARACTER_LETTER ||
		kind == MC_CHARACTER_IGNORED)
		piece->end = reader->at;
	if (kind == MC_CHARACTER_LETTER || kind == MC_CHARACTER_IGNORED)
		return false;
	*(kind == MC_CHARACTER_SPACE ? &reader->gap.has_space : &reader->gap.has_sign) = true;
	return true;
}

/* Read the next piece, or return false at the end of the text. */
bool
mc_next_piece(McPieceReader *reader, McPiece *piece)
{
	bool is_ended = false;

	piece->length = 0;
	piece->is_cut = false;
	piece->start = reader->at;
	while (!is_ended || piece->length == 0)
	{
		if (reader->next_part < reader->part_count)
		{
			is_ended = take_part(reader, piece);
			continue;
		}
		if (reader->at == reader->end)
			break;
		if (piece->length == 0)
			piece->start = reader->at;
		is_ended = true;
		if ((unsigned char) *reader->at >= 0x80)
			is_ended = read_parts(reader);
		else if (reader->is_raised)
			changes_height(reader, 0);
		else if (!mc_fold_ascii(*reader->at))
			read_sign(reader);
		else
		{
			begin_piece(reader, piece);
			append_ascii_letters(reader, piece);
			is_ended = false;
		}
	}
	return piece->length > 0;
}
