"""The built-in lexicon of operators, and of words that never carry sentiment."""

from semtree.settings import Settings


class FunctionWords(Settings):
    """A model stores its own copy, so a change to the lists below never alters a saved model."""

    operators: dict[str, str] = {}  # word → the operator roles it may take, the usual one first
    neutral: tuple[str, ...] = ()


def _by_word(words_by_roles: dict[str, str]) -> dict[str, str]:
    return {word: roles for roles, words in words_by_roles.items() for word in words.split()}


# Table 7 of the paper.
PAPER = FunctionWords(
    operators=_by_word(
        {
            "+": "but however yet whereas still",
            "-": "although though despite regardless nevertheless nonetheless",
            "I": "could should would ought supposed if",
            "D": """no not n't neither nor never none lack without cannot aint arent barely cant
                couldnt didnt doesnt dont hardly havent few isnt merely nothing nobody shouldnt
                wasnt werent wont wouldnt""",
        }
    )
)

_NEUTRAL = """a an the this that these those i me my we us our you your he him his she her it its
    they them their who whom whose which am is are was were be been being 's 're 'm 've 'll s m re
    ve ll has have had having do does did will wo ca and or of to in on at by from with as than
    into about for because url . , ; : ' " ( ) [ ] - -- / & *"""

GUIDED = FunctionWords(
    operators=PAPER.operators
    | _by_word(
        {
            "+": "nevertheless nonetheless",
            "-+": "though",
            "-": "while whilst albeit spite notwithstanding admittedly",
            "I": "'d might wish wished hoped hoping expected expecting unless",
            "D": """lacks lacked lacking fail fails failed failing scarcely rarely seldom nowhere
                noone zero little less stop stops stopped unable impossible devoid far w/o hasnt
                hadnt can't don't doesn't didn't isn't aren't wasn't weren't won't wouldn't
                couldn't shouldn't hasn't haven't hadn't ain't""",
        }
    ),
    neutral=tuple(_NEUTRAL.split()),
)
