/* Draws and writes annotations, commoner than in life so that a small sample has some. */
#include "generator/annotations.h"

#include "generator/prediction.h"

const char *const model_names[MAX_DIRECT_LABELS] = {"opus", "gpt", "grok"};

static const char *const confidences[] = {"high", "high", "medium", "low"};

/* Draw each model's verdict on whether the work is in scope. */
static void
draw_screen(Annotations *annotations, Random *random)
{
	static const char *const tiers[] = {"T1", "T2", "T3"};
	static const char *const genres[] = {"empirical", "review", "book review, brief"};

	annotations->screened_in = 0;
	annotations->stratum = random_below(random, 2);
	for (int model = 0; model < SCREENERS; model++)
	{
		Screener *screener = &annotations->screeners[model];
		bool is_in = random_chance(random, 0.2);

		annotations->screened_in += is_in;
		screener->tier = is_in ? PICK(random, tiers) : "OUT";
		screener->genre = PICK(random, genres);
		screener->confidence = PICK(random, confidences);
		screener->about_ca = random_chance(random, 0.15);
	}
}

/* Draw a direct label.  Like real ones, it may name a domain without metaresearch. */
static void
draw_direct_label(DirectLabel *label, Random *random)
{
	for (int flag = 0; flag < FLAGS; flag++)
		label->flags[flag] = random_chance(random, flag == METARESEARCH ? 0.2 : 0.06);
	for (int head = 0; head < CHOICES; head++)
		label->labels[head] = random_share(random, choices[head].shares, choices[head].count);
	if (!label->flags[METARESEARCH] && random_chance(random, 0.97))
		label->labels[DOMAIN_HEAD] = NOT_METARESEARCH;
	label->confidence = PICK(random, confidences);
	label->is_partial = random_chance(random, 0.04);
}

/* Draw a work's annotations. */
void
annotations_draw(Annotations *annotations, const Work *work)
{
	static const char *const natures[] = {"Retraction", "Correction", "Expression of concern"};
	static const int label_counts[] = {1, 2, 2, 2, 3};
	Random random = random_stream(work->seed, work->index, STREAM_ANNOTATIONS);

	annotations->retraction_nature = random_chance(&random, 0.003) ? PICK(&random, natures) : NULL;
	annotations->is_retracted = annotations->retraction_nature == natures[0];

	annotations->is_screened = random_chance(&random, 0.003);
	if (annotations->is_screened)
		draw_screen(annotations, &random);

	annotations->label_count = random_chance(&random, 0.006) ? PICK(&random, label_counts) : 0;
	for (int i = 0; i < annotations->label_count; i++)
	{
		if (i > 0 && random_chance(&random, 0.6))
			annotations->labels[i] = annotations->labels[0];
		else
			draw_direct_label(&annotations->labels[i], &random);
	}
}

/* One head of a direct label, or NULL. */
static const char *
direct_choice(const DirectLabel *label, int head)
{
	return label->is_partial ? NULL : label_name(head, label->labels[head]);
}

/* Whether the direct labels share their categories and study design; NULL without any. */
const char *
label_agreement(const Annotations *annotations)
{
	const DirectLabel *labels = annotations->labels;

	if (annotations->label_count < 2)
		return annotations->label_count == 1 ? "single" : NULL;
	for (int i = 1; i < annotations->label_count; i++)
		if (memcmp(labels[i].flags, labels[0].flags, CATEGORIES * sizeof(bool)) != 0 ||
			direct_choice(&labels[i], STUDY_DESIGN) != direct_choice(&labels[0], STUDY_DESIGN))
			return "split";
	return "agree";
}

/* Write the retraction notice, or null. */
void
write_retraction(Output *out, const Annotations *annotations, Detail detail)
{
	if (annotations->retraction_nature == NULL)
	{
		put_null(out);
		return;
	}
	begin(out, "{");
	put_text(key(out, "nature"), annotations->retraction_nature);
	if (detail == DETAIL_FULL)
	{
		put_text(key(out, "reason"), "[synthetic] Error in data; Concerns about images");
		put_text(key(out, "date"), "3/14/2025 0:00");
	}
	put_bool(key(out, "openalex_flagged"), annotations->is_retracted);
	finish(out, "}");
}

/* Write one model's part of a screen, as a member of it. */
static void
write_screener(Output *out, const char *model, const Screener *screener)
{
	begin(key(out, model), "{");
	put_text(key(out, "tier"), screener->tier);
	put_text(key(out, "genre"), screener->genre);
	put_bool(key(out, "about_ca"), screener->about_ca);
	put_text(key(out, "confidence"), screener->confidence);
	put_text(key(out, "reason"), "[synthetic] Judged by the title and the abstract's \"methods\".");
	finish(out, "}");
}

/* Write the screen, or null. */
void
write_screen(Output *out, const Annotations *annotations, Detail detail)
{
	static const char *const tier_keys[SCREENERS] = {"opus_tier", "gpt_tier", "grok_tier"};

	if (!annotations->is_screened)
	{
		put_null(out);
		return;
	}
	begin(out, "{");
	put_integer(key(out, "n_in"), (uint64_t) annotations->screened_in);
	if (detail == DETAIL_FULL)
	{
		put_text(key(out, "stratum"), annotations->stratum == 0 ? "synthetic_a" : "synthetic_b");
		put(key(out, "weight"), annotations->stratum == 0 ? "1119.25" : "310.7");
	}
	for (int model = 0; model < SCREENERS; model++)
	{
		if (detail == DETAIL_FULL)
			write_screener(out, model_names[model], &annotations->screeners[model]);
		else
			put_text(key(out, tier_keys[model]), annotations->screeners[model].tier);
	}
	finish(out, "}");
}

/* Write the direct labels, as a JSON array. */
void
write_direct_labels(Output *out, const Annotations *annotations, Detail detail)
{
	begin(out, "[");
	for (int i = 0; i < annotations->label_count; i++)
	{
		const DirectLabel *label = &annotations->labels[i];

		begin(item(out), "{");
		put_text(key(out, "model"), model_names[i]);
		write_categories(key(out, "categories"), label->flags);
		for (int head = 0; head < CHOICES; head++)
			put_text(key(out, choices[head].name), direct_choice(label, head));
		for (int flag = CATEGORIES; flag < FLAGS; flag++)
		{
			if (label->is_partial)
				put_null(key(out, flag_names[flag]));
			else
				put_bool(key(out, flag_names[flag]), label->flags[flag]);
		}
		put_text(key(out, "confidence"), label->is_partial ? NULL : label->confidence);
		if (detail == DETAIL_FULL)
			put_text(key(out, "status"), "direct model label, unvalidated");
		finish(out, "}");
	}
	finish(out, "]");
}
