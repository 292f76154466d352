# The long simulations run the unit tests' programs with more audits.
test/slow/audit_comparisons_at_length.sh: $(BUILD)/test/unit/audit_comparisons
test/slow/audit_coverage_at_length.sh: $(BUILD)/test/unit/audit_coverage
