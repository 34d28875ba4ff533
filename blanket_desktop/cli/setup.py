"""Fetch FoamTree and the text model, or adopt copies of them; safe to repeat."""

import argparse
from pathlib import Path

from ..errors import BlanketError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--foamtree",
        type=Path,
        metavar="FILE",
        help="use this copy of FoamTree (foamtree.js, or its .zip or .tgz) instead of fetching it",
    )
    parser.add_argument(
        "--text-model",
        type=Path,
        metavar="FOLDER",
        help="use the text model in this folder instead of fetching it",
    )


def run(arguments: argparse.Namespace) -> None:
    from ..assets import FOAMTREE, FOAMTREE_TERMS, TEXT_MODEL

    copies = {FOAMTREE: arguments.foamtree, TEXT_MODEL: arguments.text_model}
    # Whoever brings a copy is probably offline, so nothing else is fetched then.
    chosen = {asset: copy for asset, copy in copies.items() if copy} or copies
    problems = []
    for asset, copy in chosen.items():
        try:
            folder = asset.adopt(copy) if copy else asset.obtain(_announce)
        except BlanketError as error:
            problems.append(str(error))
            continue
        print(f"Ready: {asset.title}, in {folder}")
        if asset is FOAMTREE:
            print(f"  {FOAMTREE_TERMS}")
    if problems:
        raise BlanketError("\n".join(problems))


def _announce(stage: str, done: float) -> None:
    if done == 0:
        print(f"{stage}…", flush=True)
