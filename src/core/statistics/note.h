/* The remarks that go with a statistic: why a figure is missing, or how to read it. */
#ifndef MC_NOTE_H
#define MC_NOTE_H

/* Room for every remark that one result can have at once. */
#define MC_NOTE_SIZE 1024

typedef struct McNote
{
	char text[MC_NOTE_SIZE]; /* empty when there is nothing to say */
} McNote;

extern void mc_note_add(McNote *note, const char *format, ...)
	__attribute__((format(printf, 2, 3)));

#endif
