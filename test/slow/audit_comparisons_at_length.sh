#!/bin/sh
# The simulation of audits within groups, at the length whose figures docs/methods.md gives.
exec .build/test/unit/audit_comparisons 20000
