"""Rules with exceptions, from the command."""


def test_the_command_joins_automatic_bins(command, tmp_path):
    rows = "".join(f"{x},{'y' if 20 <= x < 80 and x != 50 else 'n'}\n" for x in range(100))
    (table := tmp_path / "t.csv").write_text("x,d\n" + rows)
    options = "--discretize", "auto", "--min-confidence", "0.95"
    lines = command("rules", table, *options).out.splitlines()
    assert lines[0].startswith("3 probable rules (missing: lost; min_confidence: 0.95")
    assert " ".join(lines[3].split()).startswith("1 20 <= x <= 79 d = y 59/60 [0.91, 1.00]")
