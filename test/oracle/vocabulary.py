"""The labels in the publisher's order, written apart from the C that the tests check."""

CATEGORIES = """metaresearch metaepi_narrow metaepi_broad bibliometrics sts scholarly_communication
    open_science research_integrity insufficient_payload""".split()
ABOUT = ["about_ca_system", "about_ca_topic"]
CHOICES = {
    "domain": "not_metaresearch methods reporting reproducibility evaluation incentives".split(),
    "study_design": """randomized_trial nonrandomized_trial observational systematic_review
        meta_analysis case_report qualitative simulation_or_modeling bench_or_experimental
        theoretical_or_conceptual not_applicable design_other""".split(),
    "genre": """empirical review methods commentary editorial protocol dataset software
        other""".split(),
}
