"""Expands overrides into settings: one choice from each group, with every value resolved."""

import copy
import dataclasses
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product, zip_longest
from typing import Any, cast

from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from mdabench.config.catalog import Catalog
from mdabench.config.compose import PLUGIN_KEY, compose_with, hydra_session, is_plain
from mdabench.config.overrides import MAX_RUNS, Overrides, parse
from mdabench.config.selection import GROUPS
from mdabench.core.errors import InputError, unknown_name
from mdabench.core.interfaces import YARDSTICK
from mdabench.core.training import Preset


@dataclass(frozen=True)
class Choice:
    """One option of a group, with its parameters."""

    label: str
    plugin: str
    values: Mapping[str, Any]
    given: frozenset[str]
    """The parameters that an override set."""


@dataclass(frozen=True)
class Setting:
    dataset: Choice
    similarity: Choice
    protocol: Choice
    predictor: Choice
    tune: Choice
    seed: int
    similarity_named: bool


@dataclass
class _Option:
    """A composed option, and the values that each of its parameters sweeps over."""

    label: str
    node: DictConfig
    sweeps: Overrides = dataclasses.field(default_factory=dict)

    @property
    def plugin(self) -> str:
        return str(self.node.get(PLUGIN_KEY, ""))


def expand(catalog: Catalog, overrides: Overrides, command: str = "compare") -> list[Setting]:
    """Every combination asked for. The command decides which predictors run when none is named."""
    settings: list[Setting] = []
    used: set[str] = set()
    with hydra_session(catalog):
        for experiment in overrides.get("experiment", [None]):
            chosen = {} if experiment is None else {"experiment": str(experiment)}
            base = compose_with(catalog, chosen)
            if "experiment" in base:
                raise InputError(
                    f"experiment/{experiment}.yaml needs '# @package _global_' as its first line."
                )
            for texts in cast(list[Any], OmegaConf.to_container(base.sweeps)):
                merged = parse(texts.split() if isinstance(texts, str) else texts, catalog) | overrides
                options = _compose_options(catalog, base, chosen, merged, command)
                used |= _assign(catalog, options, merged)
                seeds = merged.get("seed", [base.seed])
                named = "similarity" in merged or base.hydra.runtime.choices.similarity != "leak_free"
                named |= any(key.startswith("similarity.") for key in merged)
                if len(settings) + _count(options) * len(seeds) > MAX_RUNS:
                    raise InputError(f"The sweep has more than {MAX_RUNS:,} runs, the limit for one command.")
                settings += _combinations(catalog, options, seeds, named)
    for key in (key for key in overrides if "." in key and key not in used):
        scope = key.partition(".")[0]
        raise InputError(f"'{key}' has no effect, because '{scope}' is not among the options chosen.")
    return settings


def _compose_options(
    catalog: Catalog, base: DictConfig, chosen: dict[str, str], overrides: Overrides, command: str
) -> dict[str, list[_Option]]:
    defaults = {group: [base.hydra.runtime.choices[group]] for group in GROUPS}
    if defaults["predictor"] == [None]:
        own = catalog.registry.file_predictors
        bundled = list(base.default_predictors.get(command, []))
        defaults["predictor"] = bundled + own if command == "compare" else own or bundled or [YARDSTICK]
    labels = {group: list(dict.fromkeys(map(str, overrides.get(group, defaults[group])))) for group in GROUPS}

    # Composing is slow and groups are independent, so each pass composes one option of every group.
    options: dict[str, list[_Option]] = {group: [] for group in GROUPS}
    for row in zip_longest(*labels.values()):
        choices = {group: label for group, label in zip(GROUPS, row, strict=True) if label is not None}
        config = compose_with(catalog, chosen | choices)
        for group, label in choices.items():
            node = config[group]
            if group == "similarity":
                node = OmegaConf.merge(OmegaConf.structured(Preset), node)
            elif PLUGIN_KEY not in node:
                raise InputError(
                    f"{group}/{label}.yaml must name its plugin, as in 'defaults: [NAME, _self_]'."
                )
            options[group].append(_Option(label, node))
    return options


def _assign(catalog: Catalog, options: dict[str, list[_Option]], overrides: Overrides) -> set[str]:
    """Give each `scope.parameter` override to the options that it names. Return the keys that found one."""
    scopes = {*GROUPS, *(name for group in GROUPS for name in catalog.names(group))}
    chosen = [(group, option) for group in GROUPS for option in options[group]]
    used = set()
    for key in (key for key in overrides if "." in key):
        scope, _, path = key.partition(".")
        if scope not in scopes:
            raise unknown_name("option", scope, scopes)
        if scope == "predictor" and len(named := [o for o in options[scope] if o.plugin != YARDSTICK]) > 1:
            raise InputError(
                f"'{key}' is ambiguous with several predictors. Name the one you mean, as in "
                f"{named[0].label}.{path}=..."
            )
        offered: dict[str, None] | None = None
        for group, option in chosen:
            targets = _targets(catalog, group, option, scope)
            if targets is None:
                continue
            offered = (offered or {}) | dict.fromkeys(targets)
            name, dot, rest = path.partition(".")
            if name in targets:
                option.sweeps[targets[name] + dot + rest] = overrides[key]
                used.add(key)
        if offered is not None and key not in used:
            raise unknown_name(f"{scope} parameter", path, offered)
    return used


def _targets(catalog: Catalog, group: str, option: _Option, scope: str) -> dict[str, str] | None:
    """Parameter -> its key in the option's node, or None if the scope does not name this option."""
    own = {str(key): str(key) for key in option.node if key != PLUGIN_KEY}
    if group != "similarity":
        return own if scope in (group, option.label, option.plugin) else None
    similarities = catalog.registry.similarities
    if scope != group and scope not in similarities:
        return own if scope == option.label else None
    plugins = [option.node.mirna, option.node.disease] if scope == group else [scope]
    theirs = {
        field.name: f"params.{name}.{field.name}"
        for name in plugins
        if name in similarities
        for field in dataclasses.fields(similarities[name])
    }
    return theirs | own if scope == group else theirs


def _count(options: dict[str, list[_Option]]) -> int:
    return math.prod(
        sum(math.prod(map(len, option.sweeps.values())) for option in group) for group in options.values()
    )


def _combinations(
    catalog: Catalog, options: dict[str, list[_Option]], seeds: Sequence[Any], similarity_named: bool
) -> Iterator[Setting]:
    for seed in seeds:
        if not isinstance(seed, int) or isinstance(seed, bool) or seed < 0:
            raise InputError(f"seed must be a whole number, 0 or more, not {seed!r}.")
    variants = [[variant for option in options[group] for variant in _variants(option)] for group in GROUPS]
    for seed, *combination in product(seeds, *variants):
        chosen = dict(zip(GROUPS, combination, strict=True))
        root = OmegaConf.create({"seed": seed, **{group: option.node for group, option in chosen.items()}})
        # Options are known by name too, so that ${lsgsp.alpha} works as ${predictor.alpha} does.
        for group, option in chosen.items():
            if re.fullmatch(r"\w+", option.label) and option.label not in root:
                root[option.label] = f"${{{group}}}"
        choices = {group: _resolve(catalog, group, option, root[group]) for group, option in chosen.items()}
        yield Setting(**choices, seed=seed, similarity_named=similarity_named)


def _variants(option: _Option) -> Iterator[_Option]:
    for values in product(*option.sweeps.values()):
        node = copy.deepcopy(option.node)
        for key, value in zip(option.sweeps, values, strict=True):
            try:
                OmegaConf.update(node, key, value, merge=False, force_add=True)
            except OmegaConfBaseException as error:
                raise InputError(f"{option.label}.{key}: {str(error).splitlines()[0]}.") from error
        yield _Option(option.label, node, option.sweeps)


def _resolve(catalog: Catalog, group: str, option: _Option, node: DictConfig) -> Choice:
    for key in (key for key in node if OmegaConf.is_missing(node, key)):
        raise InputError(f"{option.label}.{key!s} has no default. Give it, as in {option.label}.{key!s}=...")
    values = cast(dict[str, Any], OmegaConf.to_container(node, resolve=True))
    values.pop(PLUGIN_KEY, None)
    label, given = catalog.instances.get((group, option.label), (option.label, {}))
    if group != "similarity":
        values |= {key: value for key, value in given.items() if not is_plain(value)}
    return Choice(label, option.plugin, values, frozenset(option.sweeps))
