"""The text of the standard ops that passes create, in custom or generic form."""

from typing import NamedTuple

from acc_lsp.dialect import types


class Writer(NamedTuple):
    generic: bool

    def constant(self, result: str, value: int, type_: str) -> str:
        literal = ("true" if value else "false") if type_ == "i1" else f"{value} : {type_}"
        if self.generic:
            return f'{result} = "arith.constant"() <{{value = {literal}}}> : () -> {type_}'
        return f"{result} = arith.constant {literal}"

    def index_cast(self, result: str, value: str, source: str, target: str) -> str:
        if self.generic:
            return f'{result} = "arith.index_cast"({value}) : ({source}) -> {target}'
        return f"{result} = arith.index_cast {value} : {source} to {target}"

    def index_arithmetic(self, result: str, name: str, left: str, right: str) -> str:
        """`name` is such as `addi`. It is taken not to overflow."""
        may_overflow = name != "divsi"
        if self.generic:
            flags = " <{overflowFlags = #arith.overflow<nsw>}>" * may_overflow
            return f'{result} = "arith.{name}"({left}, {right}){flags} : (index, index) -> index'
        return f"{result} = arith.{name} {left}, {right}{' overflow<nsw>' * may_overflow} : index"

    def load(self, result: str, address: str, pointer: str, element: str) -> str:
        is_memref = types.head(pointer) == "memref"
        name = "memref.load" if is_memref else "fir.load"
        if self.generic:
            return f'{result} = "{name}"({address}) : ({pointer}) -> {element}'
        return f"{result} = {name} {address}{'[]' * is_memref} : {pointer}"

    def store(self, value: str, address: str, pointer: str, element: str) -> str:
        dialect = types.head(pointer).lstrip("!").partition(".")[0]
        if self.generic:
            return f'"{dialect}.store"({value}, {address}) : ({element}, {pointer}) -> ()'
        if dialect == "llvm":
            return f"llvm.store {value}, {address} : {element}, {pointer}"
        if dialect == "fir":
            return f"fir.store {value} to {address} : {pointer}"
        return f"memref.store {value}, {address}[] : {pointer}"

    def memref_copy(self, source: str, target: str, type_: str) -> str:
        if self.generic:
            return f'"memref.copy"({source}, {target}) : ({type_}, {type_}) -> ()'
        return f"memref.copy {source}, {target} : {type_} to {type_}"

    def for_head(self, variable: str, lower: str, upper: str, step: str) -> list[str]:
        if self.generic:
            return [f'"scf.for"({lower}, {upper}, {step}) ({{', f"^bb0({variable}: index):"]
        return [f"scf.for {variable} = {lower} to {upper} step {step} {{"]

    @property
    def for_yield(self) -> list[str]:
        """The custom form leaves it out."""
        return [self.scf_yield] if self.generic else []

    @property
    def for_tail(self) -> str:
        return "}) : (index, index, index) -> ()" if self.generic else "}"

    @property
    def region_head(self) -> str:
        return '"scf.execute_region"() ({' if self.generic else "scf.execute_region {"

    @property
    def region_tail(self) -> str:
        return "}) : () -> ()" if self.generic else "}"

    @property
    def scf_yield(self) -> str:
        return '"scf.yield"() : () -> ()' if self.generic else "scf.yield"
