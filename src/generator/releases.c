/* Labels and thresholds, from MétaCan (Ahmad Sofi-Mahmudi, 2026, CC BY 4.0). */
#include "generator/releases.h"

const char *const flag_names[FLAGS] = {"metaresearch",
									   "metaepi_narrow",
									   "metaepi_broad",
									   "bibliometrics",
									   "sts",
									   "scholarly_communication",
									   "open_science",
									   "research_integrity",
									   "insufficient_payload",
									   "about_ca_system",
									   "about_ca_topic"};

const Choice choices[CHOICES] = {
	{"domain",
	 6,
	 {"not_metaresearch", "methods", "reporting", "reproducibility", "evaluation", "incentives"},
	 {0, 0.42, 0.14, 0.09, 0.24, 0.11}},
	{"study_design",
	 12,
	 {"randomized_trial", "nonrandomized_trial", "observational", "systematic_review",
	  "meta_analysis", "case_report", "qualitative", "simulation_or_modeling",
	  "bench_or_experimental", "theoretical_or_conceptual", "not_applicable", "design_other"},
	 {0.02, 0.01, 0.22, 0.02, 0.01, 0.02, 0.06, 0.11, 0.17, 0.10, 0.19, 0.07}},
	{"genre",
	 9,
	 {"empirical", "review", "methods", "commentary", "editorial", "protocol", "dataset",
	  "software", "other"},
	 {0.60, 0.08, 0.08, 0.04, 0.015, 0.005, 0.025, 0.005, 0.15}},
};

#define CODEX_QUOTA                                                                                \
	{                                                                                              \
		[METARESEARCH] = 0.18908706307411194, [INSUFFICIENT_PAYLOAD] = 0.29892387986183167,        \
		[ABOUT_CA_SYSTEM] = 0.13782568275928497, [ABOUT_CA_TOPIC] = 0.5029273629188538             \
	}

const Release releases[RELEASES] = {
	[RELEASE_HYBRID] = {"hybrid",
						"metacan-v3-hybrid-931329e0061c",
						RULE_HYBRID,
						{CODEX_QUOTA, {0}}},
	[RELEASE_QUOTA] = {"quota",
					   "metacan-v2-encoder-7f4a90baae60+policy-8ed616afcb56",
					   RULE_QUOTA,
					   {CODEX_QUOTA,
						{[METARESEARCH] = 0.165085107088089,
						 [INSUFFICIENT_PAYLOAD] = 0.3195744752883911,
						 [ABOUT_CA_SYSTEM] = 0.18465794622898102,
						 [ABOUT_CA_TOPIC] = 0.3994767367839813}}},
	[RELEASE_V1] = {"v1",
					"codex-gemma-dda1882f352a",
					RULE_SCORES,
					{{0.02885319743103003, 0.0012751925631315265, 0.014628865533292786,
					  0.01120712385878521, 0.0013001715731901617, 0.0010370191980155696,
					  0.005381362524676731, 0.0012965265330729871, 0.0009133004983053971,
					  0.0038241426346869176, 0.00661503616072302},
					 {0.008353062991327969, 0.00024522536106235944, 0.009915452995379851,
					  0.020813090344061664, 0.002714041772890342, 0.013793562760023234,
					  0.008022923377294574, 0.002301730118035874, 0.0007780096856492679,
					  0.005637115017835141, 0.017920393115983375}}},
	[RELEASE_V2] = {"v2",
					"metacan-v2-encoder-7f4a90baae60",
					RULE_SCORES,
					{{0.015654204413294792, 0.00677607674151659, 0.01285300962626934,
					  0.0445958711206913, 0.06053232401609421, 0.043488334864377975,
					  0.011169400997459888, 0.012897377833724022, 0.0656445175409317,
					  0.027093255892395973, 0.09103751927614212},
					 {0.014302846044301987, 0.0023446788545697927, 0.009360200725495815,
					  0.01666879840195179, 0.009509815834462643, 0.05761590227484703,
					  0.033323027193546295, 0.02345350943505764, 0.03273352235555649,
					  0.01802799291908741, 0.0747099444270134}}},
};
