"""docs/reference.md is true: its examples print what it shows, and its views have those columns."""

import re
import subprocess
from pathlib import Path

PROJECT = Path(__file__).parents[2]
PAGE = (PROJECT / "docs" / "reference.md").read_text()
SEPARATOR = "--- next example ---"


def test_examples_print_what_is_shown(db):
    db.execute("DROP EXTENSION metacan")
    examples = re.findall(r"```sql\n(.*?)```\n(?:```\n(.*?)```\n)?", PAGE, re.DOTALL)
    script = f"\\echo {SEPARATOR}\n".join(commands for commands, _ in examples)
    printed = subprocess.run(["psql", "-Xq", db.info.dbname], input=script, cwd=PROJECT, text=True,
                             stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=True).stdout
    printed = re.sub(r" +$", "", printed, flags=re.MULTILINE)
    assert len(examples) > 10
    assert ([output.rstrip() for output in printed.split(SEPARATOR + "\n")]
            == [shown.rstrip() for _, shown in examples])


def test_views_have_the_columns_listed(db):
    db.execute("CALL metacan.setup()")
    listed = re.findall(r"^\| `(\w+)` \| [^|`]+ \| `(\w+, [\w, ]+)`", PAGE, re.MULTILINE)
    assert len(listed) > 10
    for view, columns in listed:
        actual = [column.name for column in db.execute(f"TABLE metacan.{view}").description]
        assert ", ".join(actual).removesuffix(", model_version, prediction_status") == columns
