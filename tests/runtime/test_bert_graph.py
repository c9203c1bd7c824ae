import numpy as np
import pytest
import torch
import transformers

from spanbridge.network.encoder import Encoder
from spanbridge.network.export import encoder_adapters
from spanbridge.runtime import bert_graph
from spanbridge.runtime.graphs import open_graph
from tests import tiny

PIECES = np.array([[0, 5, 9, 7, 12, 6, 2]])


@pytest.mark.parametrize("kind", ["Bert", "Roberta"])
def test_smoothing_tames_a_large_channel_and_the_weights_read_back(tmp_path, kind):
    model = transformers.AutoModel.from_pretrained(tiny.write_encoder(tmp_path, kind)).eval()
    weights = model.state_dict()
    weights["embeddings.LayerNorm.bias"][3] = 60
    weights["encoder.layer.0.attention.output.LayerNorm.weight"][3] = 0.1
    for part in ("query", "key", "value"):
        weights[f"encoder.layer.0.attention.self.{part}.weight"][:, 3] /= 60
    encoder = Encoder(model, [1, 2]).eval()
    with torch.no_grad():
        expected = encoder(torch.from_numpy(PIECES)).states.numpy()
    errors = []
    for adapters in ({}, encoder_adapters(encoder, [PIECES])):
        graph = bert_graph.build_encoder(
            lambda name: weights[name].numpy(), model.config.to_dict(), [1, 2], adapters
        )
        found = open_graph(graph.SerializeToString(), "")(pieces=PIECES)["states"]
        errors.append(np.abs(found - expected).mean())
        restored = bert_graph.read_weights(graph)
        assert set(restored) == {name for name in weights if "pooler" not in name}
        for name, value in restored.items():
            np.testing.assert_allclose(value, weights[name], atol=0.02)
    assert errors[1] < min(0.02, 0.8 * errors[0])
