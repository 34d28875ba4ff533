"""Packs a text model as one file, for a computer that has no network."""

import argparse
import tempfile
import zipfile
from pathlib import Path

from blanket_desktop.assets import model_asset
from blanket_desktop.models.registry import MODELS

_LICENCE = Path(__file__).resolve().parent / "licences" / "Apache-2.0.txt"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", choices=MODELS)
    parser.add_argument("--out", type=Path, default=Path("dist"), help="default: dist/")
    arguments = parser.parse_args()
    model = MODELS[arguments.model]
    arguments.out.mkdir(parents=True, exist_ok=True)
    add_on = arguments.out / f"blanket-desktop-add-on-{model.name}.zip"
    with tempfile.TemporaryDirectory() as scratch:
        folder = model_asset(model).download(Path(scratch), lambda _: None)
        # The makers' own files, since those are what the app knows the checksums of.
        with zipfile.ZipFile(add_on, "w") as packed:
            for name in model.files:
                packed.write(folder / name, name)
            packed.write(_LICENCE, "LICENSE.txt")
    print(f"{add_on}: {add_on.stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
