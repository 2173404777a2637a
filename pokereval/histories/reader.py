"""The public function `read_all_ins`, which counts each all-in once and lists what it skips."""

import os
from collections.abc import Iterable
from pathlib import Path

from ..cards import format_cards
from ..errors import PokerError, format_count, format_value
from ..execution.runner import Progress, read_runner
from . import grammar
from .all_in import AllIn, parse_all_in
from .expectation import compute_expectations
from .files import iterate_blocks, list_files
from .grammar import HUNDREDTHS
from .report import AllInResult, AllIns, SkippedHand

type PathLike = str | os.PathLike[str]

_BATCH_SIZE = 5000
"""The all-ins in a batch. More would spread its setup further, but delay the progress bar."""
_STREET_BY_BOARD_SIZE = {3: "flop", 4: "turn"}


class _Reader:
    """Collects the results of several files. It keeps nothing of a valid hand with no all-in."""

    def __init__(self, threads: int | None) -> None:
        self.results: list[AllInResult] = []
        self.read_count = 0
        self.copy_count = 0
        self._threads = threads
        self._skipped_hands: dict[object, SkippedHand] = {}
        self._deal_keys: set[tuple[str, str, bytes]] = set()
        self._pending: dict[tuple[str, str, bytes], tuple[AllIn, Path]] = {}

    def read_texts(self, texts: list[str], path: Path) -> None:
        for text in texts:
            self._read_text(text, path)
        if len(self._pending) >= _BATCH_SIZE:
            self.solve_pending()

    def _read_text(self, text: str, path: Path) -> None:
        header = grammar.HEADER.match(text)
        # Each hand has one summary, so a further one belongs to a hand with an unknown header.
        unknown_count = text.count("\n*** SUMMARY ***") - (1 if header else 0)
        for _ in range(unknown_count):
            reason = "its first line is not that of a PokerStars or GGPoker hand in English"
            self._skipped_hands[object()] = SkippedHand("", reason, path)
        if not header:
            return
        self.read_count += 1
        try:
            all_in = parse_all_in(header)
        except PokerError as error:
            self._skip_hand(header["site"], header["number"], str(error), path)
            return
        if all_in:
            # Names are not in the key, since GGPoker changes them from one download to the next.
            key = all_in.site, all_in.number, all_in.hole_cards + all_in.final_boards[0]
            if key in self._deal_keys or key in self._pending:
                self.copy_count += 1
            else:
                self._pending[key] = all_in, path

    def _skip_hand(self, site: str, number: str, reason: str, path: Path) -> None:
        self._skipped_hands.setdefault((site, number), SkippedHand(number, reason, path))

    def solve_pending(self) -> None:
        """Add the results of the all-ins that have been parsed since the last call."""
        all_ins = [all_in for all_in, _ in self._pending.values()]
        expectations = compute_expectations(all_ins, self._threads)
        for (key, (all_in, path)), expected_amounts in zip(self._pending.items(), expectations):
            if expected_amounts is None:
                reason = f"the pot was not paid as the cards decide it in {all_in.game}"
                self._skip_hand(all_in.site, all_in.number, reason, path)
            else:
                self._deal_keys.add(key)
                self.results += _list_results(all_in, expected_amounts)
        self._pending.clear()

    def list_skipped_hands(self) -> list[SkippedHand]:
        """Return the skipped hands, apart from those of which another copy was counted."""
        counted_ids = {(site, number) for site, number, _ in self._deal_keys}
        return [hand for key, hand in self._skipped_hands.items() if key not in counted_ids]


def _list_results(all_in: AllIn, expected_amounts: list[float]) -> list[AllInResult]:
    board = format_cards(all_in.board)
    return [
        AllInResult(
            hand=all_in.number,
            time=all_in.time,
            tournament=all_in.tournament,
            game=all_in.game,
            currency=all_in.currency,
            big_blind=all_in.big_blind / HUNDREDTHS,
            player=stake.player,
            street=_STREET_BY_BOARD_SIZE.get(len(all_in.board), "preflop"),
            cards=format_cards(stake.hole_cards),
            board=board,
            stake=stake.amount / HUNDREDTHS,
            won=stake.won / HUNDREDTHS,
            expected=expected / HUNDREDTHS,
        )
        for stake, expected in zip(all_in.live_stakes, expected_amounts)
    ]


def read_all_ins(
    path: PathLike | Iterable[PathLike], *, threads: int | None = None, progress: Progress = None
) -> AllIns:
    """Return what each player won and could expect to win, in every all-in before the river.

    `path` is a PokerStars or GGPoker text history, a directory of them, or a list of either. A hand
    that cannot be counted is in the result's `skipped_hands`, with the reason.

    >>> report = pe.read_all_ins("examples/histories/cash")
    >>> round(report.ev_difference["Hero"], 2)
    -8.6
    """
    runner = read_runner(threads, None, progress)
    files, skipped_files = list_files(path)
    sizes = [file.stat().st_size for file in files]
    total_size = sum(sizes) or 1
    reader = _Reader(runner.threads)
    with runner.report_progress("hands") as report:
        offset = 0
        for file, size in zip(files, sizes):
            previous_count = reader.read_count
            for texts, position in iterate_blocks(file):
                reader.read_texts(texts, file)
                report(min((offset + position) / total_size, 1))
            if reader.read_count == previous_count:
                skipped_files.append(file)
            offset += size
        reader.solve_pending()
    if not reader.read_count:
        example = f", such as {format_value(str(skipped_files[0]))}" if skipped_files else ""
        raise PokerError(
            f"no PokerStars or GGPoker hand is in {format_count(len(skipped_files), 'file')}"
            f"{example}; a history is a .txt file in English and UTF-8, so extract any .zip file"
        )
    results = sorted(reader.results, key=lambda result: (result.time, result.hand))
    return AllIns(
        results, reader.list_skipped_hands(), skipped_files, reader.read_count, reader.copy_count
    )
