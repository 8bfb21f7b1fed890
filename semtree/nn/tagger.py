"""An encoder with no tree: one head gives a text's class, and another each word's."""

import torch
from torch import Tensor, nn

from semtree.core.grammar import CLASSES
from semtree.core.settings import TaggerSettings
from semtree.nn.dropout import Dropout
from semtree.nn.encoding import Sentences
from semtree.nn.transformer import TransformerEncoder
from semtree.nn.weights import StoredModule, Weights
from semtree.store import BaseIdentity


class TaggerNetwork(StoredModule):
    def __init__(
        self,
        settings: TaggerSettings,
        base: str | None = None,
        expected_base: BaseIdentity | None = None,
    ) -> None:
        super().__init__()
        self.encoder = TransformerEncoder(settings.encoder, base, expected_base)
        self.dropout = Dropout(settings.dropout)
        self.of_text = nn.Linear(self.encoder.top_size, len(CLASSES))
        self.of_word = nn.Linear(self.encoder.top_size, len(CLASSES))

    def forward(self, texts: Sentences) -> tuple[Tensor, Tensor]:
        """Return the log probabilities of each text [text, class] and word [text, word, class].

        A word's class is that of the opinion that it is part of, and neutral outside any.
        """
        top = self.dropout(self.encoder(texts).top)
        lengths = torch.tensor([len(forms) for forms in texts], device=top.device)
        verdicts = self.of_text(top.sum(1) / lengths[:, None])
        return verdicts.log_softmax(-1), self.of_word(top).log_softmax(-1)

    def own_weights(self) -> Weights:
        return {name: w.detach() for name, w in self.named_parameters() if w.requires_grad}
