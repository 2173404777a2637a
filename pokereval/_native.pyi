"""Type stubs for the cffi extension. csrc/api.h documents each name of `lib`."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol, type_check_only

@type_check_only
class Pointer: ...

@type_check_only
class Plan(Pointer):
    deck: int

type Cards = bytes | Pointer

@type_check_only
class Rule(Protocol):
    size: int
    is_low: int
    is_ace_low: int
    has_flushes: int
    is_badugi: int
    min_rank: int
    max_face: int

@type_check_only
class BuiltKernel(Protocol):
    sources: Pointer
    digest: Pointer
    entry: Pointer

@type_check_only
class CType(Protocol):
    args: Sequence[CType]

@type_check_only
class FFI(Protocol):
    def new(self, c_type: str, fields: Mapping[str, object]) -> Plan: ...
    def from_buffer(self, c_type: str, buffer: object) -> Plan: ...
    def buffer(self, pointer: Pointer) -> memoryview: ...
    def sizeof(self, c_type: str | CType) -> int: ...
    def typeof(self, pointer: Pointer) -> CType: ...
    def addressof(self, library: Library, name: str) -> Pointer: ...
    def cast(self, c_type: str, pointer: Pointer) -> Any: ...
    def string(self, pointer: Pointer) -> bytes: ...

@type_check_only
class Library(Protocol):
    PE_PORTABLE: int
    PE_AVX2: int
    PE_AVX512: int
    PE_JOKER: int
    PE_UNKNOWN: int
    PE_SUITLESS: int
    PE_ABSENT: int
    PE_MAX_TEXT_CARDS: int
    PE_MAX_HAND: int
    PE_MAX_USES: int
    PE_ANY_MIX: int
    PE_RANKING_COUNT: int
    PE_HALF_BITS: int
    PE_SUIT_SHIFT: int
    PE_COUNT_SHIFT: int
    pe_wild_key: int
    pe_bug_key: int
    pe_rules: Sequence[Rule]
    def pe_prepare_table(self, table_id: int) -> int: ...
    def pe_get_value(self, table_id: int, strength: int) -> int: ...
    def pe_lookup(self, table_id: int, key: int, suit_mask: int) -> int: ...
    def pe_find_invalid_row(
        self, deck_mask: int, cards: Cards, row_count: int, width: int, required_count: int
    ) -> int: ...
    def pe_evaluate_plan(
        self,
        plan: Plan,
        hole_cards: Cards,
        hole_count: int,
        board_cards: Cards,
        board_count: int,
        extra_wild_mask: int,
        chosen_use: int,
    ) -> int: ...
    def pe_evaluate_any_mix(
        self, table_id: int, cards: Cards, card_count: int, wild_mask: int, bug_mask: int
    ) -> int: ...
    def pe_evaluate_array(
        self,
        table_id: int,
        address: int,
        item_count: int,
        stride: int,
        item_size: int,
        is_signed: int,
    ) -> int: ...
    def pe_evaluate_plan_rows(
        self,
        plan: Plan,
        cards: Cards,
        row_count: int,
        width: int,
        hole_count: int,
        strengths: Pointer,
    ) -> None: ...
    def pe_lookup_product(
        self,
        table_id: int,
        hands: Cards,
        hand_count: int,
        hand_width: int,
        boards: Cards,
        board_count: int,
        board_width: int,
        strengths: Pointer,
    ) -> None: ...
    def pe_find_kernel(self, symbol: bytes) -> BuiltKernel: ...
    def pe_has_path(self, path: int) -> int: ...
    def pe_evaluate_batch(
        self, path: int, plan: Plan, cards: Cards, row_count: int, width: int, strengths: Pointer
    ) -> int: ...
    def pe_export(self, module_name: bytes, function_name: bytes, docstring: bytes) -> int: ...

ffi: FFI
lib: Library
