"""Whether a sentence answers or denies the one before it, so that the two need one tree."""

import re
from collections.abc import Sequence

_LONGEST_ANSWER = 7  # tokens of any sentence after a question or a reported view
_LONGEST_REPLY = 30  # and of one that has the words of a reply
_ANSWER = re.compile(
    r"((\w+ ){1,2}[,:] )?(yes|yeah|yep|no|nope|not|never|none|hardly|absolutely|definitely)\b"
)
_REPORTING = re.compile(
    r"\b(says?|said|told|tells?|heard?|warned|claim(s|ed)?|promised|assured|reputation|supposed"
    r"|thought|figured|assumed|expect(ed|ing)|hop(ed|ing)|afraid|feared|worried|convinced)\b"
)
_AUXILIARY = "is|was|are|were|am|'s|'m|do|does|did|has|have|had|will|wo|can|ca|could|would"
_REPLY = re.compile(
    # A clause that ends in its auxiliary borrows the rest from the sentence before: "It wasn't."
    rf"^(\S+ ){{0,3}}(i|we|it|he|she|they|that|this|there|mine|ours)( \w+ly| sure)? ({_AUXILIARY})"
    r"( n't| not| never)?( \w+ly| at all| indeed| though)?( [.!,]| \.\.\.|$)"
    r"|^(\S+ ){0,2}(wrong|nope|correct|true|false|lies|nonsense|agreed|not so( much)?|not really"
    r"|not at all|not any ?more|not (for )?(me|us|mine|ours|here))( [.!,]| \.\.\.|$)"
    r"|\b((i|we|they) (was|were|'re|are)( \w+)? (wrong|right|mistaken)"
    r"|(was i|were we) (ever )?wrong|(i|we)( \S+){0,2} (dis)?agree|beg to differ"
    r"|(n't|not|never) (the case|true|(my|our) experience)|unfounded|the opposite|far from it"
    r"|no such (thing|luck)|so much for that|need(ed)? (n't|not) have worried)\b"
)


def is_reply(earlier: Sequence[str], sentence: Sequence[str]) -> bool:
    """Both are given as the forms of their words. A wrong yes only makes one tree of two."""
    if len(sentence) > _LONGEST_REPLY or "?" in sentence:
        return False
    text = " ".join(sentence)
    short = len(sentence) <= _LONGEST_ANSWER
    if earlier[-1] == "?" and (short or _ANSWER.match(text)):
        return True
    return bool(_REPLY.search(text) or (short and _REPORTING.search(" ".join(earlier))))
