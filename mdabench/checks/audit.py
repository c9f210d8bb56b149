"""An audit: the contract checks and the leak tests, on the chosen dataset and similarities."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal
from unittest import SkipTest

from rich.console import Console
from rich.text import Text

from mdabench.checks import leaks
from mdabench.checks.additive import more_than_additive
from mdabench.checks.contract import Check, bound, checks, trial_checks
from mdabench.checks.fresh import NewProcess
from mdabench.checks.leak_effect import LeakEffect, leak_effect
from mdabench.checks.trial import Trial
from mdabench.config.specs import Configuration
from mdabench.core.arrays import SIDES
from mdabench.core.errors import InputError, PluginError
from mdabench.core.plugins import Predictor
from mdabench.core.spec import RunSpec
from mdabench.core.training import Similarity, Training
from mdabench.core.watch import watching
from mdabench.run.dependencies import Inspector, Observed
from mdabench.run.inputs import with_inputs
from mdabench.run.preflight import preflight
from mdabench.run.record import manifest_of
from mdabench.run.split import Split, split_of

# After one of these fails, the other checks would only repeat the same fault under other names.
_DECISIVE = ("shape_and_finite", "keeps_no_state", "splits", "gives_a_number")
_LEAK_TESTS = leaks.shuffled_pairs, leaks.empty_lines_not_first, leaks.ignores_names
_SIMILARITY_SHAPE = 120, 90  # the checks compute it a dozen times, and aligning sequences is slow


@dataclass(frozen=True)
class Finding:
    check: str
    status: Literal["ok", "skip", "note", "FAIL"]
    detail: str = ""


@dataclass(frozen=True)
class Audit:
    subject: str
    findings: Sequence[Finding]
    effect: LeakEffect | None = None

    @property
    def ok(self) -> bool:
        return all(finding.status != "FAIL" for finding in self.findings)


def audits(config: Configuration) -> Iterator[Audit]:
    """One for each protocol, metric and similarity that the user brought, then one for each predictor."""
    registry = config.registry
    if registry.broken_files:
        raise PluginError(f"The audit failed: {registry.broken_files[0]} could not be imported.")
    with watching():  # a plugin may read its files as it is set up
        specs = config.run_specs()
    if external := [spec.label for spec in specs if spec.predictor.external]:
        raise InputError(f"'{external[0]}' returns scores made elsewhere, which cannot be audited.")

    # All of these are made before any fit, while each plugin is still as it was imported.
    similarities = {}
    for spec, combination in zip(specs, config.combinations, strict=True):
        named = [spec.preset.of(side) for side in SIDES] if combination.preset_is_named else []
        for name, plugin in spec.preset.similarities.items():
            if name in named or type(plugin) in registry.from_files:
                trial = _trial(plugin, spec).cropped(*_SIMILARITY_SHAPE)
                similarities[spec.dataset, spec.preset, name] = NewProcess(trial)
    predictors = [NewProcess(_trial(spec.predictor, spec)) for spec in specs]

    for kind in ("protocol", "metric"):
        for name, cls in registry.of(kind).items():
            if cls in registry.from_files:
                own = next((spec.protocol for spec in specs if type(spec.protocol) is cls), cls)
                yield Audit(
                    f"{kind} {name} on {specs[0].dataset.name}", _findings(checks(own, specs[0].dataset))
                )
    splits = [split_of(spec.protocol, spec.dataset, spec.seed) for spec in specs]
    if any(plugin.changed_parameters() for spec in specs for plugin in spec.preset.similarities.values()):
        preflight(
            [
                (s, Training.of(s.dataset, s.preset), own.folds[0])
                for s, own in zip(specs, splits, strict=True)
            ]
        )
    for (dataset, _, name), process in similarities.items():
        own_checks = trial_checks(process) + bound(process.trial.plugin, [leaks.loads_no_dataset], process)
        yield Audit(f"similarity {name} on {dataset.name}", _findings(own_checks))
    for spec, process, split in zip(specs, predictors, splits, strict=True):
        yield _of_predictor(spec, process, split)


def _trial(plugin: Predictor | Similarity, spec: RunSpec) -> Trial:
    if spec.dataset.pairs < 5:
        raise InputError(f"An audit needs at least 5 pairs; {spec.dataset.name} has {spec.dataset.pairs}.")
    return Trial(plugin, spec.dataset, spec.preset, spec.seed)


def _of_predictor(spec: RunSpec, process: NewProcess, split: Split) -> Audit:
    trial, effect = process.trial, None
    own_checks = trial_checks(process) + bound(trial.plugin, [leaks.loads_no_dataset], process)
    findings = _findings(own_checks + bound(trial.plugin, [*_LEAK_TESTS, more_than_additive], trial))
    if not any(finding.status == "FAIL" and finding.check in _DECISIVE for finding in findings):
        try:
            with Console(stderr=True).status(Text(f"{spec.label}: {spec.protocol.name}")):
                effect = leak_effect(trial, spec.protocol.name, split)
        except (InputError, PluginError) as error:
            findings.append(Finding(spec.protocol.name, "FAIL", str(error)))
    attributes, similarities = trial.full.usage.names()
    # Each fit was watched, and what it read is remembered under the plugin's code.
    dependencies = Inspector().dependencies(spec, similarities, Observed())
    run = with_inputs(manifest_of(spec), spec, attributes, similarities, split.is_later, dependencies)
    if run.inputs != "clean":
        read = ", ".join(f"{name} ({origin})" for name, origin in run.read.items() if origin != "independent")
        findings.append(
            Finding("inputs", "note", f"its results will be marked {run.inputs}: it reads {read}.")
        )
    given = "".join(f" {key}={run.params[key]}" for key in sorted(spec.fixed))
    data = f"{run.dataset} (simulated)" if run.simulated else run.dataset
    return Audit(
        f"{spec.label}{given} on {data}, similarity={run.similarity}, seed={spec.seed}", findings, effect
    )


def _findings(own_checks: Sequence[Check]) -> list[Finding]:
    findings = []
    for check in own_checks:
        try:
            with Console(stderr=True).status(Text(f"{check.plugin}: {check.name}")):
                findings.append(Finding(check.name, "ok", check() or ""))
        except SkipTest as reason:
            if check is own_checks[0]:  # the data lack what it needs, so nothing at all could be checked
                raise InputError(str(reason)) from reason
            findings.append(Finding(check.name, "skip", str(reason)))
        except leaks.Inconclusive as reason:
            findings.append(Finding(check.name, "note", str(reason)))
        except AssertionError as failure:
            findings.append(Finding(check.name, "FAIL", str(failure)))
            if check.name in _DECISIVE:
                return [*findings, Finding("the other checks", "skip", "they need this one to pass")]
    return findings
