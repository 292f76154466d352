/*
 * The leaves of a work record, which are the columns of the store's table of works.
 *
 * Whoever includes this file defines MC_LEAF(ID, column, kind, more members of McLeaf) first.  A
 * leaf's position is its bit in every stored row's mask, so a new one goes last, and none ever
 * moves.
 */

MC_LEAF(IS_RETRACTED, "is_retracted", MC_LEAF_BOOLEAN)
MC_LEAF(HAS_ABSTRACT, "has_abstract", MC_LEAF_BOOLEAN)
MC_LEAF(CA_AFF, "ca_aff", MC_LEAF_BOOLEAN, "routes", .flat = "route_ca_aff")
MC_LEAF(CA_FUND, "ca_fund", MC_LEAF_BOOLEAN, "routes", .flat = "route_ca_fund")
MC_LEAF(CA_VENUE, "ca_venue", MC_LEAF_BOOLEAN, "routes", .flat = "route_ca_venue")
MC_LEAF(ABOUT_CA, "about_ca", MC_LEAF_BOOLEAN, "routes", .flat = "route_about_ca")
MC_LEAF(PROVISIONAL, "provisional", MC_LEAF_BOOLEAN, "machine_scores")
MC_LEAF(BASELINE, "baseline", MC_LEAF_BOOLEAN, "machine_scores")
MC_LEAF(YEAR, "year", MC_LEAF_INTEGER)
MC_LEAF(CITED_BY, "cited_by", MC_LEAF_INTEGER)
MC_LEAF(SCORE_OPUS, "score_opus", MC_LEAF_DOUBLE, "machine_scores", .flat = "score_opus")
MC_LEAF(SCORE_GPT, "score_gpt", MC_LEAF_DOUBLE, "machine_scores", .flat = "score_gpt")
MC_LEAF(SCORE_SPREAD, "score_spread", MC_LEAF_DOUBLE, "machine_scores", .flat = "score_spread")
MC_LEAF(MATURITY_GATE_PASSED, "maturity_gate_passed", MC_LEAF_BOOLEAN, "machine_scores")
MC_LEAF(CA_INSTITUTIONS, "ca_institutions", MC_LEAF_TEXT)
MC_LEAF(FUNDERS, "funders", MC_LEAF_TEXT)
MC_LEAF(FIELD, "field", MC_LEAF_TEXT)
MC_LEAF(TITLE, "title", MC_LEAF_TEXT)
MC_LEAF(DOI, "doi", MC_LEAF_TEXT)
MC_LEAF(LANG, "lang", MC_LEAF_TEXT)
MC_LEAF(TYPE, "type", MC_LEAF_TEXT)
MC_LEAF(VENUE, "venue", MC_LEAF_TEXT)
MC_LEAF(TOPIC, "topic", MC_LEAF_TEXT)
MC_LEAF(KEYWORDS, "keywords", MC_LEAF_TEXT)
MC_LEAF(VALIDATION_STATUS, "validation_status", MC_LEAF_TEXT, "machine_scores",
		.flat = "validation_status", .usual = "score_only:v0-immature-baseline")
MC_LEAF(NOTE, "note", MC_LEAF_TEXT, "machine_scores",
		.usual = "Baseline scores from an immature model (maturity gate not passed). "
				 "Scores rank; they never assert a category.")
MC_LEAF(SCREEN_N_IN, "screen_n_in", MC_LEAF_INTEGER, "screen", .key = "n_in", .flat = "screen_n_in")
MC_LEAF(SCREEN, "screen", MC_LEAF_OBJECT)
MC_LEAF(RETRACTION, "retraction", MC_LEAF_OBJECT)
MC_LEAF(DIRECT_LABELS, "direct_labels", MC_LEAF_LIST, .flat = "labels")
MC_LEAF(EXTRA, "extra", MC_LEAF_OBJECT)
MC_LEAF(AUTHORS, "authors", MC_LEAF_JSON)
