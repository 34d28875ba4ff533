"""Fetch FoamTree and the text models, or adopt copies of them; safe to repeat."""

import argparse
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
        metavar="FOLDER",
        help="use this copy of MiniLM, or of the model that --embedding names, instead of fetching",
    )


def run(arguments: argparse.Namespace) -> None:
    from ..assets import FOAMTREE, FOAMTREE_TERMS, TEXT_MODEL, adopt_own_model, model_asset

    names = arguments.embedding or ([MINILM.name] if arguments.text_model else [])
    models = [MODELS.get(name.lower()) or adopt_own_model(Path(name)) for name in names]
    # Whoever brings a copy is probably offline, so nothing else is fetched then.
    chosen = {FOAMTREE: arguments.foamtree} if arguments.foamtree else {}
    chosen |= {model_asset(model): arguments.text_model for model in models}
    problems = []
    for asset, copy in (chosen or dict.fromkeys([FOAMTREE, TEXT_MODEL])).items():
        try:
            with progress_bar() as bar:
                folder = asset.adopt(copy) if copy else asset.obtain(partial(_announce, bar))
        except BlanketError as error:
            problems.append(str(error))
            continue
        print(f"Ready: {asset.title}, in {folder}")
        if asset is FOAMTREE:
            print(f"  {FOAMTREE_TERMS}")
    if problems:
        raise BlanketError("\n".join(problems))


def _announce(bar: Progress, stage: str, done: float) -> None:
    if done == 0:
        print(f"{stage}…", flush=True)
    bar("Fetching", done)
