"""An audit: the contract checks and the leak tests, on the chosen dataset and similarities."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from unittest import SkipTest

from rich.console import Console
from rich.status import Status
from rich.text import Text

from mdabench.config.selection import Selection
from mdabench.core.arrays import SIDES
from mdabench.core.errors import InputError, PluginError
from mdabench.core.interfaces import Predictor, Similarity
from mdabench.evaluation.audit import leaks
from mdabench.evaluation.audit.fresh import NewProcess
from mdabench.evaluation.audit.trial import Trial
from mdabench.evaluation.audit.worth import Worth, leak_worth
from mdabench.evaluation.fit import describe_failure
from mdabench.testing.contract import Check, trial_checks
from mdabench.workflows.load import Builder, Model

# After one of these fails, the other checks would only repeat the same fault under other names.
_DECISIVE = ("shape_and_finite", "keeps_no_state")
_SIMILARITY_SHAPE = 120, 90  # the checks compute it a dozen times, and aligning sequences is slow


@dataclass(frozen=True)
class Finding:
    check: str
    status: str
    """One of ok, skip, note and FAIL."""
    detail: str = ""


@dataclass(frozen=True)
class Audit:
    subject: str
    findings: Sequence[Finding]
    worth: Worth | None = None

    @property
    def ok(self) -> bool:
        return all(finding.status != "FAIL" for finding in self.findings)


def audits(selection: Selection) -> Iterator[Audit]:
    """One for each similarity that the user brought or named, then one for each predictor."""
    builder = Builder.of(selection)
    for path in builder.catalog.registry.broken_files:
        raise PluginError(f"The audit failed: {path} could not be imported.")
    builder.overrides.setdefault("protocol", ["kfold"])
    models = builder.models("audit")
    for model in (model for model in models if model.predictor.external):
        raise InputError(f"'{model.predictor.name}' returns scores made elsewhere, which cannot be audited.")

    # All of these are made before any fit, while each plugin is still as it was imported.
    similarities = {
        (model.dataset, model.context, plugin.name): NewProcess(
            _trial(plugin, model).cropped(*_SIMILARITY_SHAPE)
        )
        for model in {model.context: model for model in models}.values()
        for plugin in _own_similarities(model, selection)
    }
    predictors = [NewProcess(_trial(model.predictor, model)) for model in models]
    protocols = [builder.option("protocol", model.setting.protocol) for model in models]
    splits = [p.split(m.dataset, m.seed, m.loader) for p, m in zip(protocols, models, strict=True)]

    for (dataset, _, name), process in similarities.items():
        checks = [*trial_checks(process), Check.of(name, leaks.loads_no_dataset, process)]
        yield Audit(f"similarity {name} on {dataset.name}", list(_findings(checks)))
    for model, process, protocol, split in zip(models, predictors, protocols, splits, strict=True):
        findings, worth = list(_findings(_predictor_checks(process))), None
        if model.context.preset.leaky:
            findings.append(Finding("similarities", "note", "this preset was computed from the test pairs."))
        if not any(f.status == "FAIL" and f.check in _DECISIVE for f in findings):
            try:
                with _working(f"{model.predictor.name}: {protocol.name}"):
                    worth = leak_worth(process.trial, protocol, split)
            except (Exception, SystemExit) as error:
                findings.append(Finding(protocol.name, "FAIL", describe_failure(error)))
        yield Audit(_subject(model), findings, worth)


def _trial(plugin: Predictor | Similarity, model: Model) -> Trial:
    if model.dataset.pairs < 5:
        raise InputError(f"An audit needs at least 5 pairs; {model.dataset.name} has {model.dataset.pairs}.")
    return Trial(plugin, model.dataset, model.context.similarities, model.context.preset, model.seed)


def _own_similarities(model: Model, selection: Selection) -> Iterator[Similarity]:
    files = {str(Path(file).resolve()) for file in selection.plugins}
    in_use = [getattr(model.context.preset, side) for side in SIDES] if model.setting.similarity_named else []
    for name, plugin in model.context.similarities.items():
        if name in in_use or getattr(sys.modules.get(plugin.__module__), "__file__", None) in files:
            yield plugin


def _predictor_checks(process: NewProcess) -> list[Check]:
    trial = process.trial
    tests = leaks.shuffled_pairs, leaks.empty_lines_not_first, leaks.ignores_names
    return [
        *trial_checks(process),
        Check.of(trial.plugin.name, leaks.loads_no_dataset, process),
        *(Check.of(trial.plugin.name, test, trial) for test in tests),
    ]


def _findings(checks: Sequence[Check]) -> Iterator[Finding]:
    for check in checks:
        try:
            with _working(f"{check.plugin}: {check.name}"):
                detail = check()
            yield Finding(check.name, "ok", detail or "")
        except SkipTest as reason:
            if check is checks[0]:  # the data lack what it needs, so nothing at all could be checked
                raise InputError(str(reason)) from reason
            yield Finding(check.name, "skip", str(reason))
        except leaks.Doubt as doubt:
            yield Finding(check.name, "note", str(doubt))
        except AssertionError as failure:
            yield Finding(check.name, "FAIL", str(failure))
            if check.name in _DECISIVE:
                yield Finding("the other checks", "skip", "they need this one to pass")
                return


def _working(step: str) -> Status:
    return Console(stderr=True).status(Text(step))


def _subject(model: Model) -> str:
    choice = model.setting.predictor
    given = "".join(f" {key}={choice.values[key]}" for key in sorted(choice.given) if key in choice.values)
    data = f"{model.dataset.name} (simulated)" if model.dataset.simulated else model.dataset.name
    return f"{choice.label}{given} on {data}, similarity={model.setting.similarity.label}, seed={model.seed}"
