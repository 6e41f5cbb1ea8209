"""T5, with one addition: its output can point at a place in its input."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from transformers import EncoderDecoderCache, GenerationConfig, T5Config, T5ForConditionalGeneration
from transformers.modeling_outputs import Seq2SeqLMOutput

from realfix_model.generate.card import Config
from realfix_model.generate.language import END, LONGEST_INPUT, LONGEST_OUTPUT, PAD

_NEVER = -1e4
_LONGEST_CUT = 31

# cuDNN plans attention anew for each shape, and nearly every batch has its own.
torch.backends.cuda.enable_cudnn_sdp(False)


class PointingT5(T5ForConditionalGeneration):
    def __init__(self, config: Config, words: int) -> None:
        settings: dict[str, Any] = {
            "vocab_size": words + LONGEST_INPUT,
            "d_model": config.size,
            "d_ff": 4 * config.size,
            "d_kv": config.size // config.heads,
            "num_heads": config.heads,
            "num_layers": config.encoder_layers,
            "num_decoder_layers": config.decoder_layers,
            "dropout_rate": config.dropout,
            "pad_token_id": PAD,
            "eos_token_id": END,
            "decoder_start_token_id": PAD,
        }
        super().__init__(T5Config(**settings))
        self.words = words
        self.query = nn.Linear(config.size, config.size, bias=False)
        self.pointed_at = nn.Linear(config.size, config.size, bias=False)
        self.lengths = nn.Linear(config.size, _LONGEST_CUT + 1)  # how far one place is from the one before
        # T5 knows order only through these biases. Each head starts out looking near, to one side.
        for stack in (self.encoder, self.decoder):
            bias = stack.get_parameter("block.0.layer.0.SelfAttention.relative_attention_bias.weight")
            bias.data = _near_first(len(bias), config.heads, both_ways=stack is self.encoder)

    def read(self, inputs: Tensor) -> Tensor:
        states: Tensor = self.encoder(input_ids=inputs, attention_mask=inputs != PAD).last_hidden_state
        return states  # [batch, input, size]

    def forward(
        self,
        encoder_outputs: Sequence[Tensor],
        attention_mask: Tensor,
        decoder_input_ids: Tensor,
        past_key_values: Any = None,
        use_cache: bool = False,
        **_: Any,
    ) -> Seq2SeqLMOutput:
        states = encoder_outputs[0]
        places = (decoder_input_ids - self.words).clamp(0, states.shape[1] - 1)
        pointed_at = self.pointed_at(states.gather(1, places[..., None].expand(-1, -1, states.shape[2])))
        is_place = (decoder_input_ids >= self.words)[..., None]
        decoded = self.decoder(
            inputs_embeds=self.shared(decoder_input_ids.clamp(max=self.words)) + is_place * pointed_at,
            encoder_hidden_states=states,
            encoder_attention_mask=attention_mask,
            past_key_values=past_key_values,
            use_cache=use_cache,
        )
        hidden = decoded.last_hidden_state * self.model_dim**-0.5  # [batch, output, size]
        for_words = hidden @ self.shared.weight[: self.words].T
        distances = torch.arange(states.shape[1], device=states.device) - places[..., None]
        lengths = self.lengths(decoded.last_hidden_state).gather(2, distances.clamp(0, _LONGEST_CUT))
        for_places = self.query(hidden) @ states.mT + is_place * lengths
        for_places = for_places.masked_fill((attention_mask[:, None] == 0) | (distances < 0), _NEVER)
        for_places = nn.functional.pad(for_places, (0, LONGEST_INPUT - states.shape[1]), value=_NEVER)
        logits: Any = torch.cat([for_words, for_places], dim=2).float()
        return Seq2SeqLMOutput(logits=logits, past_key_values=decoded.past_key_values)

    def loss(self, inputs: Tensor, states: Tensor, outputs: Tensor) -> Tensor:
        so_far = nn.functional.pad(outputs[:, :-1], (1, 0), value=PAD)
        logits = self((states,), inputs != PAD, so_far).logits
        return nn.functional.cross_entropy(logits.flatten(0, 1), outputs.flatten(), ignore_index=PAD)

    @torch.inference_mode()
    def search(self, inputs: Sequence[Sequence[int]], beams: int) -> list[list[tuple[list[int], float]]]:
        """For each input, the likeliest outputs and their probabilities."""
        batch = padded(inputs).to(self.device)
        options: dict[str, Any] = {"length_penalty": 0.0, "output_scores": True} if beams > 1 else {}
        settings = GenerationConfig(  # type: ignore[no-untyped-call]
            num_beams=beams,
            num_return_sequences=beams,
            max_new_tokens=LONGEST_OUTPUT,
            return_dict_in_generate=True,
            **options,
        )
        with precision(self.device):
            found: Any = self.generate(batch, settings, attention_mask=(batch != PAD).long())  # type: ignore[misc]
        outputs = found.sequences[:, 1:].tolist()
        scores = found.sequences_scores.exp().tolist() if beams > 1 else [1.0] * len(outputs)
        scored = list(zip(outputs, scores, strict=True))
        return [scored[start : start + beams] for start in range(0, len(scored), beams)]

    def _reorder_cache(self, cache: EncoderDecoderCache, beams: torch.LongTensor) -> EncoderDecoderCache:
        """`generate` calls this at each step. An input's beams all hold the same of it, so that stays put."""
        cache.self_attention_cache.reorder_cache(beams)
        return cache


def _near_first(buckets: int, heads: int, both_ways: bool) -> Tensor:
    bucket, head = torch.arange(buckets)[:, None], torch.arange(heads)
    if not both_ways:
        return -bucket / 2.0**head
    side, distance = bucket // (buckets // 2), bucket % (buckets // 2)
    return -(distance - 1).abs() * 2.0 / 4 ** (head // 2) - 3.0 * (side != head % 2)


def padded(rows: Sequence[Sequence[int]]) -> Tensor:
    lengths = np.array([len(row) for row in rows])
    batch = np.full((len(rows), lengths.max()), PAD, np.int64)
    batch[np.arange(lengths.max()) < lengths[:, None]] = np.fromiter(chain.from_iterable(rows), np.int64)
    return torch.from_numpy(batch)


def precision(device: torch.device) -> torch.autocast:
    return torch.autocast(device.type, torch.bfloat16, enabled=device.type == "cuda")
