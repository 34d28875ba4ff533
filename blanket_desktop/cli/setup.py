"""Fetch FoamTree and the text models, or adopt copies of them; safe to repeat."""

import argparse
import sys
from functools import partial
from pathlib import Path

from ..errors import BlanketError
from ..models.registry import MINILM, MODELS
from ..progress import Progress
from .options import progress_bar


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--foamtree",
        type=Path,
        metavar="FILE",
        help="use this copy of FoamTree (foamtree.js, or its .zip or .tgz) instead of fetching it",
    )
    parser.add_argument(
        "--embedding",
        nargs="+",
        default=[],
        metavar="|".join([*MODELS, "FOLDER"]),
        help="get just these text models ready; a folder holds a model of your own",
    )
    parser.add_argument(
        "--text-model",
        type=Path,
        metavar="FOLDER|FILE",
        help="use this copy (a folder or an add-on's .zip) of MiniLM, or of the model that "
        "--embedding names, instead of fetching it",
    )


def run(arguments: argparse.Namespace) -> None:
    from ..assets import FOAMTREE, TEXT_MODEL, adopt_own_model, model_asset

    names = arguments.embedding or ([MINILM.name] if arguments.text_model else [])
    models = [MODELS.get(name.lower()) or adopt_own_model(Path(name)) for name in names]
    # Whoever brings a copy is probably offline, so nothing else is fetched then.
    chosen = {FOAMTREE: arguments.foamtree} if arguments.foamtree else {}
    chosen |= {model_asset(model): arguments.text_model for model in models}
    problems = []
    for asset, copy in (chosen or dict.fromkeys([FOAMTREE, TEXT_MODEL])).items():
        if asset is FOAMTREE and not _accepts_foamtree(is_at_hand=bool(copy or asset.folder())):
            print(f"FoamTree was left out. {FOAMTREE.without}")
            continue
        try:
            with progress_bar() as bar:
                folder = asset.adopt(copy) if copy else asset.obtain(partial(_announce, bar))
        except BlanketError as error:
            problems.append(str(error))
            continue
        print(f"Ready: {asset.title}, in {folder}")
    if problems:
        raise BlanketError("\n".join(problems))


def _accepts_foamtree(is_at_hand: bool) -> bool:
    """Its licence binds on download. A script that runs this command has asked for that."""
    from ..assets import FOAMTREE_AGREEMENT, FOAMTREE_TERMS, can_fetch_foamtree

    if is_at_hand or not can_fetch_foamtree():
        print(FOAMTREE_TERMS)
        return True
    print(FOAMTREE_AGREEMENT, flush=True)
    if not (sys.stdin and sys.stdin.isatty()):
        return True
    print("Accept the licence and fetch FoamTree? [y/N] ", end="", flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def _announce(bar: Progress, stage: str, done: float) -> None:
    if done == 0:
        print(f"{stage}…", flush=True)
    bar("Fetching", done)
