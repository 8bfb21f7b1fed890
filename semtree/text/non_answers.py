"""Texts that answer nothing, such as "N/A" or "no comment". Forms make people type something."""

import re

_LONGEST = 60  # characters
_NOTHING = r"""
    n\ ?a|nil|null|nan|none|nada|nope|no|blank|skip|pass|tb[acd]|idk|dunno|ditto|test(ing)?|h+m+
  | not\ sure\ what\ to\ (put|say|write)
  | x{2,}|asdf\w*|qwerty\w*|[a-z]|same|unsure|unknown
  | not\ (applicable|sure|really|at\ (this\ time|the\ moment)|right\ now)
  | (does\ ?n\ ?t|does\ not)\ apply
  | (i\ )?(do\ ?n\ ?t|do\ not)\ know
  | (i\ have\ )?no\ (further\ |other\ |more\ |additional\ )?
    (comm?ents?|answer|response|opinion|idea|feedback|remarks?|suggestions?|thoughts)
  | (i\ have\ )?nothing(\ (else|more|further|really))?
    (\ (to\ (add|say|report|mention|comment)|comes\ to\ mind|(that\ )?i\ can\ think\ of))?
  | (i\ )?(ca\ ?n\ ?t|can\ ?not)\ think\ of\ any(thing)?
  | (see|as|same\ as)\ (my\ )?(above|before|below|previous|earlier|q\ ?\d+)(\ (answer|comment)s?)?
"""
_TRIMMINGS = r"""
    thanks|thank\ you|sorry|really|yet|here|to\ me|for\ now|right\ now|so\ far|in\ particular
  | at\ (this\ time|the\ moment|present)|either\ way
"""
_NON_ANSWER = re.compile(rf"({_NOTHING})(\ ({_TRIMMINGS}))*", re.VERBOSE)
_SEPARATORS = re.compile(r"[\s.,;!?/\\'’\"#_*–—-]+")


def is_non_answer(text: str) -> bool:
    """Whether the whole text only declines to answer, or is nothing but punctuation."""
    if len(text) > _LONGEST:
        return False
    words = _SEPARATORS.sub(" ", text.lower()).strip()
    return not words or bool(_NON_ANSWER.fullmatch(words))
