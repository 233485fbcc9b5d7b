"""The peer for rules under an order. RULELEARN_PATH is ruleLearn's class path; it needs a JDK."""

import json
import os
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.harness import NOT_RUN, Run

_DOMLEM = """
import org.rulelearn.data.*;

class Main {
    public static void main(String[] files) throws Exception {
        long best = Long.MAX_VALUE, rules = 0;
        for (int round = 0; round < 3; round++) {
            var table = InformationTableBuilder.buildFromCSVFile(files[0], files[1]);
            long start = System.nanoTime();
            rules = new org.rulelearn.wrappers.VCDomLEMWrapper().induceRules(table).size();
            best = Math.min(best, System.nanoTime() - start);
        }
        System.out.println(best + " " + rules);
    }
}
"""


def rulelearn_rules(table):
    """The size of VC-DomLEM's covering of a table of gain criteria; best of three in one JVM."""
    path = os.environ.get("RULELEARN_PATH")
    if not path or not shutil.which("javac"):
        return NOT_RUN
    common = {"active": True, "valueType": "real", "preferenceType": "gain"}
    columns = [
        common | {"name": each.name, "type": "decision" if each is table.target else "condition"}
        for each in table.columns
    ]
    rows = zip(*(each.cells() for each in table.columns), strict=True)
    lines = (",".join("?" if cell is None else str(cell) for cell in row) for row in rows)
    texts = {
        "Main.java": _DOMLEM,
        "columns.json": json.dumps(columns),
        "rows.csv": "\n".join(lines),
    }
    with TemporaryDirectory() as folder:
        for name, text in texts.items():
            Path(folder, name).write_text(text)
        said = subprocess.check_output(["java", "-cp", path, *(Path(folder, n) for n in texts)])
    nanoseconds, rules = map(int, said.split())
    return Run(nanoseconds / 1e9, rules)
