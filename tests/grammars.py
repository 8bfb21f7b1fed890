"""The paper's grammars, and short names for their labels."""

from pathlib import Path

from semtree import read_grammar

FROZEN = Path(__file__).parent / "data" / "frozen"  # a model with the extended grammar
SENTIMENT, EXTENDED, GLUE = map(read_grammar, ("sentiment", "extended", "glue"))
INDEX, ROLES, polarity = EXTENDED.index, EXTENDED.roles, EXTENDED.polarity
WIDE = read_grammar("wide")
FEEDBACK = read_grammar("feedback")
