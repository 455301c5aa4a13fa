"""Decides whether a row changed between two runs by more than the measurement noise."""

from dataclasses import dataclass
from enum import Enum

from suite.results import Row, Run

MIN_CHANGE_MS = 0.02
MIN_ROUND_COUNT = 3
FEW_ROUNDS_TOLERANCE_FACTOR = 3

RULE_DESCRIPTION = f"""A row has changed if its median differs by more than the tolerance and by more than
{MIN_CHANGE_MS} ms, and every round of one run is slower than every round of the other. With fewer than
{MIN_ROUND_COUNT} rounds the noise is unknown, so the tolerance is multiplied by {FEW_ROUNDS_TOLERANCE_FACTOR}."""


class ChangeKind(Enum):
    SAME = "same"
    FASTER = "faster"
    REGRESSION = "REGRESSION"
    FAILED = "FAILED"
    PEER_CHANGED = "peer changed"
    DIFFERENT_SEQUENCES = "different sequences"
    NOT_MEASURED = "not measured"


@dataclass(frozen=True)
class Change:
    old: Row | None
    new: Row | None
    kind: ChangeKind


def is_slower(row: Row, reference: Row, tolerance: float) -> bool:
    if min(len(row.round_medians_ms), len(reference.round_medians_ms)) < MIN_ROUND_COUNT:
        tolerance *= FEW_ROUNDS_TOLERANCE_FACTOR
    exceeds_tolerance = row.median_ms - reference.median_ms > max(tolerance * reference.median_ms, MIN_CHANGE_MS)
    return exceeds_tolerance and min(row.round_medians_ms) > max(reference.round_medians_ms)


def classify_change(old: Row, new: Row | None, tolerance: float) -> ChangeKind:
    """`tolerance` is a fraction of the faster row's median."""
    if new is None or not new.sample_count:
        return ChangeKind.NOT_MEASURED
    if old.sequence_medians_ms.keys() != new.sequence_medians_ms.keys():
        return ChangeKind.DIFFERENT_SEQUENCES
    became_slower, became_faster = is_slower(new, old, tolerance), is_slower(old, new, tolerance)
    if not became_slower and not became_faster:
        return ChangeKind.SAME
    if new.is_peer:
        return ChangeKind.PEER_CHANGED
    return ChangeKind.REGRESSION if became_slower else ChangeKind.FASTER


def compare_runs(old: Run, new: Run, tolerance: float) -> list[Change]:
    """Return a change for each failure in `new` and for each row that `old` measured."""
    changes = [Change(None, row, ChangeKind.FAILED) for row in new.rows if row.failure_reason]
    for old_row in old.rows:
        if old_row.sample_count:
            new_row = new.find_row(old_row.group, old_row.label)
            changes.append(Change(old_row, new_row, classify_change(old_row, new_row, tolerance)))
    return changes
