"""CACHE (Lin, Wang, Wen and Mao), as one torch module.

Shapes: L distinct leaves, P distinct paths, M members, K paths in a tree, T = `tree_size`, n = 2T.
"""

import torch
from torch import Tensor, nn

from realfix_model.cache.features import PADDING, UNKNOWN
from realfix_model.cache.manifest import Config, Manifest


class Encoder(nn.Module):
    """A changed member's three trees -> one vector that compares its two versions."""

    def __init__(self, config: Config, subtokens: int, node_types: int) -> None:
        super().__init__()
        self.subtokens = nn.Embedding(subtokens, config.subtoken_size, padding_idx=PADDING)
        self.node_types = nn.Embedding(node_types, config.node_type_size, padding_idx=PADDING)
        self.lstm = nn.LSTM(config.node_type_size, config.lstm_size, bidirectional=True)
        # One dense layer over (leaf, path, leaf), in three blocks so that each runs once per distinct row.
        self.from_first = nn.Linear(config.subtoken_size, config.tree_size, bias=False)
        self.from_path = nn.Linear(2 * config.lstm_size, config.tree_size)
        self.from_last = nn.Linear(config.subtoken_size, config.tree_size, bias=False)
        self.attention = nn.Linear(config.tree_size, 1, bias=False)
        # A full bilinear map would have n^3 = 33 million weights, so it is factored.
        method_size = 2 * config.tree_size
        self.bilinear_buggy = nn.Linear(method_size, config.bilinear_rank, bias=False)
        self.bilinear_patched = nn.Linear(method_size, config.bilinear_rank, bias=False)
        self.bilinear_out = nn.Linear(config.bilinear_rank, method_size)
        self.dropout = nn.Dropout(config.dropout)
        with torch.no_grad():
            self.subtokens.weight *= 0.3

    def forward(self, leaves: Tensor, paths: Tensor, triples: Tensor) -> Tensor:
        trees = self.pool(self.embed_leaves(leaves), self.embed_paths(paths), triples)  # [3M, T]
        buggy, patched, context = trees.reshape(-1, 3, self.attention.in_features).unbind(1)
        comparisons = self.compare(torch.cat([buggy, context], 1), torch.cat([patched, context], 1))
        return torch.cat(list(comparisons.values()), 1)  # [M, 4n + 1]

    def embed_leaves(self, leaves: Tensor) -> Tensor:
        embedded: Tensor = self.subtokens(leaves) * (leaves != PADDING).unsqueeze(2)
        return embedded.sum(1)  # [L, subtoken_size]

    def embed_paths(self, paths: Tensor) -> Tensor:
        states, _ = self.lstm(self.node_types(paths.t()))  # [length, P, 2 * lstm_size]
        forward, backward = states.split(self.lstm.hidden_size, 2)
        last = (paths != PADDING).sum(1) - 1
        is_last = torch.arange(paths.shape[1], device=paths.device).unsqueeze(1) == last
        return torch.cat([(forward * is_last.unsqueeze(2)).sum(0), backward[0]], 1)  # [P, 2 * lstm_size]

    def pool(self, leaves: Tensor, paths: Tensor, triples: Tensor) -> Tensor:
        first, path, last = triples.unbind(2)  # [3M, K] each
        leaves, paths = self.dropout(leaves), self.dropout(paths)
        rows_of = nn.functional.embedding
        joined = torch.tanh(
            rows_of(first, self.from_first(leaves))
            + rows_of(path, self.from_path(paths))
            + rows_of(last, self.from_last(leaves))
        )  # [3M, K, T]
        # Padding takes no attention, and a tree with no paths pools to zero.
        real = path != PADDING
        weights = self.attend(joined).masked_fill(~real, -1e4).softmax(1) * real
        return torch.bmm(weights.unsqueeze(1), joined).squeeze(1)

    def attend(self, joined: Tensor) -> Tensor:
        scores: Tensor = self.attention(joined)
        return scores.squeeze(2)

    def compare(self, buggy: Tensor, patched: Tensor) -> dict[str, Tensor]:
        return {
            "sum": buggy + patched,
            "difference": buggy - patched,
            "Hadamard product": buggy * patched,
            "cosine": nn.functional.cosine_similarity(buggy, patched, eps=1e-6).unsqueeze(1),
            "bilinear": self.bilinear_out(self.bilinear_buggy(buggy) * self.bilinear_patched(patched)),
        }


class Classifier(nn.Module):
    """The sum of a patch's member vectors -> the logit that it overfits.

    One logit through a sigmoid is the paper's softmax over two classes.
    """

    def __init__(self, config: Config) -> None:
        super().__init__()
        size = 8 * config.tree_size + 1
        self.layers = nn.Sequential(
            # Without this, the sum over a large commit would pass for certainty.
            nn.LayerNorm(size, elementwise_affine=False),
            nn.Dropout(config.dropout),
            nn.Linear(size, config.hidden_size),
            nn.Tanh(),
            nn.Dropout(config.dropout),
            nn.Linear(config.hidden_size, 1),
        )

    def forward(self, patches: Tensor) -> Tensor:
        logits: Tensor = self.layers(patches)
        return logits.squeeze(1)  # [patches]


class Cache(nn.Module):
    def __init__(self, manifest: Manifest, encoder: type[Encoder] = Encoder) -> None:
        super().__init__()
        reserved = UNKNOWN + 1
        sizes = len(manifest.subtokens) + reserved, len(manifest.node_types) + reserved
        self.encoder = encoder(manifest.config, *sizes)
        self.classifier = Classifier(manifest.config)

    def forward(
        self, leaves: Tensor, paths: Tensor, triples: Tensor, membership: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Each patch's logit and vector. `membership` is [patches, M], with 1 where the member is its own."""
        patches = membership @ self.encoder(leaves, paths, triples)
        return self.classifier(patches), patches
