"""Reading a pickle as plain data. Nothing that it names is imported, and nothing is called.

A pickle is a program for a small stack machine. This machine knows only how to make numbers, text,
lists and dictionaries. Where the program would call something, it notes what and with what.
"""

import pickletools
from collections.abc import Callable
from dataclasses import dataclass
from typing import IO, Any

MOST_STEPS = 2_000_000
_CONSTANTS = {"NONE": None, "NEWTRUE": True, "NEWFALSE": False, "EMPTY_TUPLE": ()}
_LITERALS = ("INT", "LONG", "FLOAT", "STRING", "UNICODE", "BYTE")


@dataclass(frozen=True, eq=False)
class Call:
    """One that was never made. `name` is "stored" for data that is kept outside the pickle."""

    name: str
    arguments: Any


def read_inert(file: IO[bytes], check_name: Callable[[str], object]) -> Any:
    """`check_name` sees each function or class that is named, and may raise an error."""
    stack: list[Any] = []
    marks: list[int] = []
    memo: dict[Any, Any] = {}

    def popped(count: int | None = None) -> list[Any]:
        start = marks.pop() if count is None else len(stack) - count
        items, stack[start:] = stack[start:], []
        return items

    for number, (operation, value, _) in enumerate(pickletools.genops(file)):
        code = operation.name
        if number > MOST_STEPS:
            raise ValueError("it holds too many things")
        if code in _CONSTANTS or (
            any(word in code for word in _LITERALS) and code[-3:] not in ("GET", "PUT")
        ):
            stack.append(_CONSTANTS.get(code, value))
        elif code.endswith(("LIST", "DICT")):
            items = popped(0 if code.startswith("EMPTY") else None)
            stack.append(
                items if "LIST" in code else dict(zip(items[::2], items[1::2], strict=True))
            )
        elif code == "MARK":
            marks.append(len(stack))
        elif code.endswith("PUT") or code == "MEMOIZE":
            memo[len(memo) if value is None else value] = stack[-1]
        elif code.endswith("GET"):
            stack.append(memo[value])
        elif code.startswith("TUPLE"):
            stack.append(popped(int(code[5:]) if code[5:] else None))  # lists are never hashed
        elif code in ("APPEND", "APPENDS"):
            items = popped(1 if code == "APPEND" else None)
            stack[-1].extend(items)
        elif code in ("SETITEM", "SETITEMS"):
            items = popped(2 if code == "SETITEM" else None)
            stack[-1].update(zip(items[::2], items[1::2], strict=True))
        elif code in ("GLOBAL", "STACK_GLOBAL"):
            check_name(name := ".".join(popped(2) if value is None else str(value).split(" ")))
            stack.append(name)
        elif code in ("REDUCE", "NEWOBJ"):
            name, arguments = popped(2)
            is_dictionary = name in ("collections.OrderedDict", "collections.defaultdict")
            stack.append({} if is_dictionary else Call(name, arguments))
        elif code == "BINPERSID":
            stack.append(Call("stored", stack.pop()))
        elif code == "BUILD":
            stack.pop()  # an object's attributes are of no use here
        elif code not in ("PROTO", "FRAME", "STOP"):
            raise ValueError(f"its pickle has the instruction {code}")
    return stack.pop()
