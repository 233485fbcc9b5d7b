"""`rslogic verify`."""

from pathlib import Path

import rslogic as rs
from rslogic.cli.keeping import Keeping
from rslogic.cli.lists import read_sets
from rslogic.cli.options import File, Reading, Searching, Texts, names_in
from rslogic.cli.output import Output
from rslogic.cli.streams import note
from rslogic.cli.systems import read_table_or_system
from rslogic.errors import OptionError
from rslogic.output.grids import shown
from rslogic.reducts.certificates import check_folder

NEGATIVE = 1


def verify(
    file: File,
    /,
    *,
    attributes: Texts = None,
    reducts: str | None = None,
    no_shortest: bool = False,
    certificate: str | None = None,
    keeping: Keeping = Keeping(),
    reading: Reading = Reading(),
    searching: Searching = Searching(),
    output: Output = Output(),
) -> int:
    """Prove whether a set is a reduct, and a shortest one. Exits with 1 if it is no reduct.

    Args:
        attributes: The set, separated by commas.
        reducts: A file of sets, one a line, or as `rslogic reducts` wrote them.
        no_shortest: Do not look for a shorter reduct.
        certificate: A folder for a DRUP proof: with --attributes, that no reduct is shorter; with
            --reducts, that the list is complete. Exits with 1 if that is false.
    """
    if (attributes is None) == (reducts is None):
        raise OptionError("give either --attributes a,b,c or --reducts FILE")
    if certificate is not None:
        if keeping.has_loss:
            raise OptionError("--certificate is for exact reducts; omit --epsilon and --loss")
        check_folder(Path(certificate))
    table = read_table_or_system(file, reading, keeping.semantics, searching)
    family = [names_in(attributes)] if reducts is None else read_sets(reducts, table.attributes)
    question = keeping.keywords(table)
    with searching.options() as options:
        verdicts = rs.verify_reducts(table, family, not no_shortest, **question, **options)
    if code := output.show(verdicts[0] if reducts is None else verdicts):
        return code
    if not all(each.is_reduct for each in verdicts):
        if certificate is not None:
            note("no certificate is written for what is not a reduct")
        return NEGATIVE
    if certificate is None:
        return 0
    question |= searching.effort()
    if reducts is not None:
        claim = "the list is complete"
        other = rs.certify_complete(table, family, certificate, **question)
    else:
        claim, size = "no reduct is shorter", len(verdicts[0].attributes)
        other = verdicts[0].shorter or rs.certify_shortest(table, size, certificate, **question)
    if other is not None:
        note(f"no certificate: it is false that {claim}, as this reduct shows: {shown(other)}")
        return NEGATIVE
    note(f"wrote to {certificate} a proof that {claim}")
    return 0
