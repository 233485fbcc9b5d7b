import sys

from tests.report.samples import Page


def test_a_page_is_written(command, flu, tmp_path):
    path = tmp_path / "report.html"
    options = ["--drop", "patient", "--missing", "value", "--method", "mlem2", "--title", "Flu"]
    code, out, err = command("report", flu, *options, "-o", path)
    assert (code, out) == (0, "") and "(missing: value), complete" in err
    page = Page(path.read_text(encoding="utf-8"))
    assert "Flu" in page.texts and "mlem2 rules" in page.sections["rules"]


def test_out_of_time_still_gives_a_page(command, flu):
    code, out, err = command("report", flu, "--timeout", 0)
    assert code == 3 and "Some parts are partial" in out and "core (timeout)" in err
    assert "had 0 s in all" in out
    assert "flu.csv" in Page(out).texts and str(flu.parent) not in out


def test_the_input_is_not_replaced(command, flu, tmp_path):
    copy = tmp_path / "flu.csv"
    copy.write_bytes(flu.read_bytes())
    assert command("report", copy, "-o", copy).code == 2
    assert copy.read_bytes() == flu.read_bytes()


def test_a_terminal_is_not_sent_a_page(command, flu, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    code, out, err = command("report", flu)
    assert (code, out) == (2, "") and "-o report.html" in err


def test_exact_cuts_follow_the_semantics_and_the_timeout(command, undrawn, tmp_path):
    (table := tmp_path / "gap.csv").write_text("u,v,d\n0,0,n\n1,?,y\n")
    arguments = "report", table, "--discretize", "exact"
    assert "with 1 cut" in command(*arguments).err
    assert "with 0 cuts" in command(*arguments, "--missing", "value").err
    ending = command(*arguments, "--timeout", "0")
    assert ending.code == 3 and "fewest cuts" in ending.err


def test_every_note_of_the_terminal_is_on_the_page(command, undrawn, tmp_path):
    rows = [f"p{at},{at * 7 % 20 / 3},{at if at else 'n.d.'},{'ny'[at % 2]}" for at in range(20)]
    (table := tmp_path / "notes.csv").write_text("\n".join(["name,dose,level,d", *rows]))
    for options in [["--discretize", "mdl"], ["--raw"]]:
        _, out, err = command("report", table, *options)
        notes = [line[7:] for line in err.splitlines() if line.startswith("note: ")]
        assert len(notes) >= 2 and all(each in Page(out).sections["notes"] for each in notes)
