"""The manual's examples print what is shown."""

import re
import subprocess
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[2]
PAGE = (PROJECT / "docs" / "reference.md").read_text()
SEPARATOR = "--- next example ---"


def check_examples(db, page, at_least):
    examples = re.findall(r"```sql\n(.*?)```\n(?:```\n(.*?)```\n)?", page, re.DOTALL)
    script = f"\\echo {SEPARATOR}\n".join(commands for commands, _ in examples)
    printed = subprocess.run(["psql", "-Xq", db.info.dbname], input=script, cwd=PROJECT, text=True,
                             stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=True).stdout
    printed = re.sub(r" +$", "", printed, flags=re.MULTILINE)
    assert len(examples) >= at_least
    assert ([output.rstrip() for output in printed.split(SEPARATOR + "\n")]
            == [shown.rstrip() for _, shown in examples])


def test_reference_examples_print_what_is_shown(db):
    db.execute("DROP EXTENSION metacan")
    check_examples(db, PAGE, at_least=10)


@pytest.mark.parametrize("page, at_least", [("README.md", 2), ("docs/data.md", 2),
                                            ("docs/methods.md", 1), ("docs/research.md", 8)])
def test_examples_on_the_real_records_print_what_is_shown(db, page, at_least):
    db.execute("CALL metacan.setup()")
    subprocess.run(["metacan-load", "-d", db.info.dbname, "test/data/works"], cwd=PROJECT,
                   check=True)
    # The what-if examples need more works, and test_research_page.py runs them.
    check_examples(db, (PROJECT / page).read_text().partition("\n## What-if")[0], at_least)
