"""The predictor that trains a `Model`: its seed, its device, its training curves and when it stops."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from mdabench import InputError, PluginError, Predictor, Scores, Training, parameter
from mdabench.algebra import warm_cells
from mdabench.ranks import shares_among

if TYPE_CHECKING:
    from mdabench_deep.model import Model

EVERY = 10  # epochs from one point of a training curve to the next
_GENERATOR = threading.Lock()  # PyTorch has one generator for all the threads of a process


@dataclass(kw_only=True)
class Network(Predictor):
    """A predictor that trains a PyTorch model by full-batch steps. A subclass defines `build`."""

    epochs: int = parameter(300, "full-batch steps; with a validation split, the most", at_least=1)
    learning_rate: float = parameter(1e-3, "the optimiser's step size", above=0)
    weight_decay: float = parameter(0.0, "the L2 penalty, or AdamW's decay", at_least=0)
    validation: float = parameter(
        0.0, "share of the training pairs that chooses the number of epochs", at_least=0, below=1
    )
    patience: int = parameter(100, "epochs to wait for a better validation AUC", at_least=1)
    device: str = parameter("cpu", "auto is cuda where PyTorch finds a GPU", choices=("cpu", "cuda", "auto"))

    decoupled_decay: ClassVar[bool] = False
    """True for AdamW. Under Adam, `weight_decay` is an L2 penalty."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if find_spec("torch") is None:
            raise InputError(
                f'{self.name} needs PyTorch. In the mdabench folder, run: pip install ".[torch]"'
            )
        if not self.validation and "patience" in self.changed_parameters():
            raise InputError(f"{self.name}.patience has no effect unless {self.name}.validation is above 0.")

    def build(self, train: Training) -> "Model":
        """An untrained model of these pairs. PyTorch is seeded, and makes new tensors on the device."""
        raise NotImplementedError

    def optimiser(self, parameters: Sequence[Any]) -> Any:
        """The PyTorch optimiser of the model's parameters: Adam, or AdamW under `decoupled_decay`."""
        import torch

        adam = torch.optim.AdamW if self.decoupled_decay else torch.optim.Adam
        return adam(parameters, lr=self.learning_rate, weight_decay=self.weight_decay, fused=True)

    def has_settled(self, losses: Sequence[float]) -> bool:
        """Whether these training losses, one for each epoch so far, end the training early."""
        return False

    def score(self, train: Training) -> Scores:
        with self._seeded(train):
            if not train.associations.any():
                return np.zeros(train.associations.shape)
            epochs = self._best_epoch(train) if self.validation else self.epochs
            model = self._built(train)
            for epoch, loss in self._points(model, epochs):
                train.log("loss", loss, epoch)
            return model.scores()

    def _best_epoch(self, train: Training) -> int:
        """Of a first model, whose graphs and similarities are built without the validation pairs."""
        known = train.associations
        pairs = np.flatnonzero(known)
        held = train.rng.choice(pairs, round(self.validation * len(pairs)), replace=False)
        inner = train.without(*np.divmod(held, known.shape[1]))
        # An empty row or column would give a validation pair away.
        warm = warm_cells(inner.associations)
        held, candidates = held[warm.flat[held]], warm & (known == 0)
        if not (len(held) and candidates.any()):
            raise InputError(
                f"{self.name}.validation={self.validation} of {len(pairs)} training pairs "
                "leaves nothing to rank. Choose another share, or 0."
            )
        model, best_auc, best_epoch = self._built(inner), -1.0, 0
        for epoch, _ in self._points(model, self.epochs):
            scores = model.scores()
            auc = float(shares_among(np.sort(scores[candidates]), scores.flat[held]).mean())
            train.log("validation_auc", auc, epoch)
            if auc > best_auc:
                best_auc, best_epoch = auc, epoch
            if epoch - best_epoch >= self.patience:
                break
        return best_epoch

    def _built(self, train: Training) -> "Model":
        from mdabench_deep.model import Model

        model = self.build(train)
        if not isinstance(model, Model):
            raise PluginError(f"build() returned {type(model).__name__}, not a mdabench_deep.model.Model")
        return model

    def _points(self, model: "Model", epochs: int) -> Iterator[tuple[int, float]]:
        """Trains, and pauses with (epoch, loss) at each point of the curve. The last epoch is one."""
        optimiser = self.optimiser([tensor for tensor in model.parameters() if tensor.requires_grad])
        losses: list[float] = []
        for epoch in range(1, epochs + 1):
            optimiser.zero_grad()
            loss = model.loss()
            losses.append(loss.item())
            if not np.isfinite(losses[-1]):
                raise PluginError(f"its loss is {losses[-1]} at epoch {epoch}. Try a lower learning_rate.")
            loss.backward()
            optimiser.step()
            is_last = epoch == epochs or self.has_settled(losses)
            if is_last or epoch % EVERY == 0:
                yield epoch, losses[-1]
            if is_last:
                return

    @contextmanager
    def _seeded(self, train: Training) -> Iterator[None]:
        """PyTorch on one thread, on the device and seeded from the fold. Afterwards it is as it was."""
        import torch

        use_gpu = self.device != "cpu" and torch.cuda.is_available()
        if self.device == "cuda" and not use_gpu:
            raise InputError(f"{self.name}.device is cuda, but PyTorch finds no GPU. Use cpu or auto.")
        gpus = [torch.cuda.current_device()] if use_gpu else []
        with _GENERATOR, torch.random.fork_rng(gpus), torch.device("cuda") if use_gpu else nullcontext():
            seed, threads = int(train.rng.integers(2**63)), torch.get_num_threads()
            torch.default_generator.manual_seed(seed)
            if use_gpu:
                torch.cuda.manual_seed(seed)
            torch.set_num_threads(1)  # the order of a parallel sum would change the scores
            try:
                yield
            finally:
                torch.set_num_threads(threads)
