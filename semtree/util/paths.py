"""Where the files that ship beside the code are, in a checkout and in an installed wheel."""

import os
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
_BUNDLE = _PACKAGE / "bundle"

ROOT = _BUNDLE if _BUNDLE.is_dir() else _PACKAGE.parent
APP = ROOT / "app.py"
RECIPES = ROOT / "recipes"
TRAINED_MODELS = ROOT / "trained_models"
DEFAULT_MODEL = "mini"  # the name of a folder there
MINILM = TRAINED_MODELS / "minilm"
THEME_ENCODER = TRAINED_MODELS / "themes"
PARSER = TRAINED_MODELS / "parser"
STUDY = TRAINED_MODELS / "study"
VECTORS = TRAINED_MODELS / "vectors" / "vectors.safetensors"
DATA_VARIABLE = "SEMTREE_DATA"


def corpora() -> Path:
    """Where the app looks for corpora. It works without them."""
    return Path(os.environ.get(DATA_VARIABLE) or ROOT.parent / "shared" / "data")
