"""Slimming a Linux bundle, which would otherwise be a third larger."""

import re
import subprocess
from pathlib import Path

# What a desktop may lack. It has the system's other libraries, and its own suit its drivers and fonts.
NOT_ON_EVERY_DESKTOP = re.compile(r"lib(python|xcb-|xkbcommon|ffi|bz2|lzma|uuid|mpdec)")
# The header of an ICU data package, and then a count of no items.
NO_ICU_DATA = ", ".join(
    map(str, [32, 0, 0xDA, 0x27, 20, 0, 0, 0, 0, 0, 2, 0, *b"ToCP", 1, *[0] * 47])
)


def is_the_desktops(name, kind):
    return kind == "BINARY" and "/" not in name and not NOT_ON_EVERY_DESKTOP.match(name)


def slim(folder):
    for path in [path for path in Path(folder).rglob("*.so*") if not path.is_symlink()]:
        version = path.name.partition(".so.")[2].split(".")[0]
        if path.name.startswith(
            "libicudata"
        ):  # 32 MB of calendars, old encodings and sorting rules
            _replace(
                path, f"_Alignas(16) const unsigned char icudt{version}_dat[] = {{{NO_ICU_DATA}}};"
            )
        elif path.name.startswith("libx265"):  # 23 MB that write HEIC, which we only read
            _replace(
                path,
                f"void *x265_api_get_{version}(int n) {{ return 0; }} void x265_cleanup() {{}}",
            )
        elif path.name.startswith("libpython") or path.parent.name == "lib-dynload":
            subprocess.run(
                ["strip", "--strip-unneeded", path], check=True
            )  # it can break a wheel's
    Path(folder, "Digit Lab").symlink_to("nnapp")


def _replace(library, source):
    """Other libraries will not load without it, but they manage when it has nothing to offer."""
    command = ["cc", "-shared", "-fPIC", "-nostdlib", f"-Wl,-soname,{library.name}", "-o", library]
    subprocess.run([*command, "-x", "c", "-"], input=source, text=True, check=True)
