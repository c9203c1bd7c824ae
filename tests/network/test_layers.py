import pytest
import torch

from spanbridge.network.adapters import AdaptedLinear
from spanbridge.network.layers import Dropout


def test_dropout_keeps_the_mean_and_draws_anew():
    dropout, ones = Dropout(0.25), torch.ones(200, 300)
    torch.manual_seed(0)
    first, second = dropout(ones), dropout(ones)
    assert (first == 0).float().mean() == pytest.approx(0.25, abs=0.01)
    assert first.mean() == pytest.approx(1, abs=0.02)
    assert ((first == 0) & (second == 0)).float().mean() == pytest.approx(0.25**2, abs=0.01)
    assert dropout.eval()(ones) is ones


@pytest.mark.parametrize("low", [False, True])
def test_an_adapter_adds_its_product_to_the_matrix(low):
    torch.manual_seed(0)
    linear, values = torch.nn.Linear(6, 4).requires_grad_(False), torch.randn(1, 5, 6)
    adapted = AdaptedLinear(linear, 2)
    torch.testing.assert_close(adapted(values), linear(values))
    torch.nn.init.normal_(adapted.up)
    expected = values @ (linear.weight + adapted.up @ adapted.down).T + linear.bias
    with torch.autocast("cpu", torch.bfloat16, enabled=low):
        found = adapted(values)
    torch.testing.assert_close(found.float(), expected, atol=0.05 if low else 1e-5, rtol=0)
