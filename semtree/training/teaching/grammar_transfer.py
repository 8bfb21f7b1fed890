"""Transfer a network's weights to another grammar."""

from semtree.core.grammar.definition import Grammar
from semtree.models.semantic.model import Model
from semtree.nn.network import Network
from semtree.nn.weights import by_rows, copy_fitting

# A new role starts from the neutral one's score, plus one of these.
_LISTED_ROLE = 6.0  # where only the words listed for it can take it, and they usually do
_CONTEXTUAL_ROLE = 0.0  # where listed words take it now and then
_OPEN_ROLE = -9.0  # where any word could take it: it must first be taught


def transferred(network: Network, grammar: Grammar, base: str | None = None) -> Network:
    """Return a network for `grammar`, with the weights of the labels and rules that remain.

    A new rule has its starting score, and a new label scores like the plain one of its class.
    """
    settings = network.settings.model_copy(update={"grammar": grammar.name})
    new = Network(settings, grammar, base, network.encoder.base).to(network.binary.device)
    weights = by_rows(network.own_weights(), network.named_rows())
    for name in copy_fitting(weights, new):
        weight, _, row = name.partition("/")
        place, _, symbol = row.rpartition(" ")  # "leaf X", "phrase X" or "X"
        if weight.startswith("heads.word"):
            neutral = weights[f"{weight}/{network.grammar.neutral}"]
            weights[name] = neutral + _role_offset(new, symbol) * weight.endswith("bias")
        elif weight.startswith("heads."):
            similar = network.grammar.plain[grammar.polarity(symbol)]
            weights[name] = weights[f"{weight}/{f'{place} {similar}'.strip()}"]
    copy_fitting(weights, new)
    return new.eval()


def with_grammar(model: Model, grammar: Grammar) -> Model:
    """Return a model that uses another grammar with the present weights, and no training."""
    return Model(model.name, transferred(model.network, grammar))


def _role_offset(network: Network, role: str) -> float:
    label = network.grammar.labels[role]
    is_open = isinstance(label.words, str) or label.unlisted is not None
    if is_open or not network.settings.closed_classes:
        return _OPEN_ROLE
    return _LISTED_ROLE if label.words else _CONTEXTUAL_ROLE
