#!/bin/sh
# The simulation of audits without groups, at the length whose figures docs/methods.md gives.
exec .build/test/unit/audit_coverage 4000
