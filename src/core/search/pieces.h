/*
 * Cuts a text into pieces: runs of letters and digits that no sign, space or tag interrupts.  Most
 * pieces are words.  words.c decides which of those that markup parts belong together.
 */
#ifndef MC_PIECES_H
#define MC_PIECES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Longer words are compared by this many bytes, which keeps each within an index entry. */
#define MC_MAX_WORD 255

/* Unicode's longest compatibility decomposition, that of U+FDFA. */
#define MC_MAX_DECOMPOSITION 18

/* Writes a character in the normal form NFKD, and returns how many characters that takes. */
typedef int (*McDecomposer)(uint32_t code, uint32_t *parts);

/* What lies between two pieces. */
typedef struct McGap
{
	unsigned opened; /* a set of McTagKind */
	unsigned closed;
	bool has_space;
	bool has_sign;
	bool has_semicolon;
} McGap;

typedef struct McPiece
{
	McGap before;
	const char *start; /* in the source, which alone shows the letters' case */
	const char *end;
	int length;
	bool is_cut; /* it did not fit */
	char text[MC_MAX_WORD];
} McPiece;

/* Start it with its first three members, over valid UTF-8 whose entities have been decoded. */
typedef struct McPieceReader
{
	const char *at;
	const char *end;
	McDecomposer decompose;

	/* What is left of the last character's decomposition. */
	uint32_t parts[MC_MAX_DECOMPOSITION];
	int next_part;
	int part_count;

	McGap gap;		/* since the last piece */
	bool is_raised; /* the last letter was a digit such as "¹" */
} McPieceReader;

extern bool mc_next_piece(McPieceReader *reader, McPiece *piece);

#endif
