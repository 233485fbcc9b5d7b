"""Weka's JRip, with its default settings. Its jar is in WEKA_JAR, or where Debian puts it."""

import os
import re
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

JAR = Path(os.environ.get("WEKA_JAR", "/usr/share/java/weka.jar"))


def is_installed():
    return JAR.is_file() and shutil.which("java") is not None


def cross_validate(table, fold):
    """The accuracy in percent, and the mean number of conditions."""
    head, rows = _arff(table)
    right = conditions = 0
    for at in range(fold.max() + 1):
        with TemporaryDirectory() as folder:
            files = Path(folder, "training.arff"), Path(folder, "held_out.arff")
            for path, is_in in zip(files, (fold != at, fold == at), strict=True):
                path.write_text("\n".join([*head, *(rows[row] for row in is_in.nonzero()[0])]))
            java = "java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", JAR
            command = *java, "weka.classifiers.rules.JRip", "-v", "-t", files[0], "-T", files[1]
            text = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        right += int(re.findall(r"Correctly Classified Instances +(\d+)", text)[-1])
        conditions += len(re.findall(r"\(a\d+ [<>]?= ", text))
    return 100 * right / len(table), conditions / (fold.max() + 1)


def _arff(table):
    """With numbers as numbers, and gaps as gaps."""
    head, columns = ["@relation table"], []
    for at, column in enumerate(table.columns):
        is_number = column.numeric and column is not table.target
        values = [str(each if is_number else code) for code, each in enumerate(column.values)]
        head.append(f"@attribute a{at} " + ("numeric" if is_number else f"{{{','.join(values)}}}"))
        columns.append([values[code] if code >= 0 else "?" for code in column.codes.tolist()])
    return [*head, "@data"], list(map(",".join, zip(*columns, strict=True)))
