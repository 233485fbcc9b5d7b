"""Decision tables: their columns, the readers of files, and discretisation."""

from rslogic.table.column import DONT_CARE, LOST, Column
from rslogic.table.cuts import apply_cuts, candidate_cuts, check_cuts, read_cuts
from rslogic.table.decision_table import DecisionTable
from rslogic.table.interval import Cuts, Interval
from rslogic.table.readers.alike import is_reading, read_like, reading_of
from rslogic.table.readers.formats import FORMATS
from rslogic.table.readers.read import read_table
from rslogic.table.roles import DECLARED, Decision
from rslogic.table.source import Source
from rslogic.table.values import match_codes, same_value, value_from_json, value_key, value_to_json

__all__ = [
    "DECLARED",
    "DONT_CARE",
    "FORMATS",
    "LOST",
    "Column",
    "Cuts",
    "Decision",
    "DecisionTable",
    "Interval",
    "Source",
    "apply_cuts",
    "candidate_cuts",
    "check_cuts",
    "is_reading",
    "match_codes",
    "read_cuts",
    "read_like",
    "read_table",
    "reading_of",
    "same_value",
    "value_from_json",
    "value_key",
    "value_to_json",
]
