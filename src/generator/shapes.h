/* The shapes in which users download records. */
#ifndef GENERATOR_SHAPES_H
#define GENERATOR_SHAPES_H

#include "generator/annotations.h"
#include "generator/prediction.h"

typedef struct Record
{
	Work work;
	Annotations annotations;
	const Prediction *prediction; /* NULL if the work has none */
} Record;

typedef enum Framing
{
	FRAMING_LINES,
	FRAMING_PAGE,
	FRAMING_EXPORT,
	FRAMING_CSV
} Framing;

typedef struct Shape
{
	const char *option; /* as --shape spells it */
	Framing framing;
	const char *csv_header;
	void (*write_members)(Output *out, const Record *record);
} Shape;

extern const Shape *shape_named(const char *option);
extern void write_opening(Output *out, const Shape *shape, uint64_t works, bool truth);
extern void write_record(Output *out, const Shape *shape, const Record *record, bool truth);
extern void write_closing(Output *out, const Shape *shape);

#endif
