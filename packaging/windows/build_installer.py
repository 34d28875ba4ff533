"""Wraps a Windows bundle in its installer. It needs NSIS, and runs on any system."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path, PureWindowsPath

HERE = Path(__file__).resolve().parent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bundle", type=Path, help="the folder that build_bundle.py made")
    bundle = parser.parse_args().bundle.resolve()
    if any(bundle.rglob("foamtree.js")):
        sys.exit("An installer is for passing on, so build the bundle with --without-foamtree.")
    installer = bundle.with_name(f"{bundle.name}-setup.exe")
    with tempfile.TemporaryDirectory() as scratch:
        listing = Path(scratch, "removals.nsh")
        listing.write_text("\n".join(removals(bundle)), encoding="utf-8")
        values = {
            "BUNDLE": bundle,
            "OUT": installer,
            "VERSION": bundle.name.split("-")[2],
            "ICON": bundle / "_internal" / "icon.ico",
            "KILOBYTES": sum(path.stat().st_size for path in bundle.rglob("*")) // 1024,
            "REMOVALS": listing,
        }
        defines = [f"-D{name}={value}" for name, value in values.items()]
        subprocess.run(["makensis", "-V2", "-WX", *defines, HERE / "installer.nsi"], check=True)
    print(f"{installer}: {installer.stat().st_size / 1e6:.0f} MB")


def removals(bundle: Path) -> list[str]:
    """A folder comes after all that is in it."""
    lines = []
    for path in sorted(bundle.rglob("*"), reverse=True):
        place = str(PureWindowsPath(path.relative_to(bundle))).replace("$", "$$")
        lines.append(f'{"RMDir" if path.is_dir() else "Delete"} "$INSTDIR\\{place}"')
    return lines


if __name__ == "__main__":
    main()
