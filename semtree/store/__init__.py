"""Model folders: where they are, what their settings hold, and how older formats are read."""

from semtree.store.folders import CARD as CARD
from semtree.store.folders import MODELS_VARIABLE as MODELS_VARIABLE
from semtree.store.folders import SETTINGS as SETTINGS
from semtree.store.folders import WEIGHTS as WEIGHTS
from semtree.store.folders import description as description
from semtree.store.folders import fingerprint as fingerprint
from semtree.store.folders import is_syntax as is_syntax
from semtree.store.folders import locate as locate
from semtree.store.folders import model_name as model_name
from semtree.store.folders import offered as offered
from semtree.store.folders import read_manifest as read_manifest
from semtree.store.folders import shipped as shipped
from semtree.store.manifests import FORMAT as FORMAT
from semtree.store.manifests import BaseIdentity as BaseIdentity
from semtree.store.manifests import Header as Header
from semtree.store.manifests import Manifest as Manifest
from semtree.store.manifests import ParserManifest as ParserManifest
from semtree.store.manifests import SyntaxManifest as SyntaxManifest
from semtree.util.paths import DEFAULT_MODEL as DEFAULT_MODEL
