"""Expands a request into combinations: one choice from each group, with every value resolved."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product, zip_longest
from typing import Any

from omegaconf import OmegaConf

from mdabench.config.catalog import DEFAULT_PRESET, DEFAULTS, Catalog, or_any_option
from mdabench.config.choice import Choice, fields_of, plain_parameters
from mdabench.config.compose import PLUGIN_KEY, Compose, hydra_session
from mdabench.config.overrides import MAX_RUNS, Overrides, hydra_refusal
from mdabench.config.request import GROUPS
from mdabench.config.stated import Stated, own_config, stated_in
from mdabench.core.errors import InputError, unknown_name

_OF_THE_BOARD = ("rank_by", "reference")
NO_EFFECT = {
    "compare": (),
    "predict": ("protocol", *_OF_THE_BOARD),
    "audit": ("tune", *_OF_THE_BOARD),
    "export": ("predictor", "tune", *_OF_THE_BOARD),
    "data": ("similarity", "protocol", "predictor", "tune", "seed", *_OF_THE_BOARD),
}
Options = dict[str, list[Choice]]


@dataclass(frozen=True)
class Combination:
    choices: Mapping[str, Choice]
    seed: int
    board: Mapping[str, Any]
    """The values of `rank_by` and `reference`, and of metrics' parameters."""
    preset_is_named: bool


def expand(
    catalog: Catalog, overrides: Overrides, flags: Mapping[str, Any], command: str
) -> list[Combination]:
    """Every combination asked for. What could have no effect in that command is refused."""
    combinations: list[Combination] = []
    unused = {key for key in overrides if "." in key} | flags.keys()
    with hydra_session(catalog) as compose:
        sweeps = list(_sweeps(catalog, compose, overrides, command))
        # An experiment's parameter is idle with good reason where the user has replaced its option.
        replaced = {name for group in GROUPS if group in overrides for name in catalog.names(group)}
        unused |= {key for _, asked in sweeps for key in asked if "." in key and _scope(key) not in replaced}
        for experiment, asked in sweeps:
            of_metrics = [
                key for key in asked if _scope(key) in catalog.registry.metrics and command == "compare"
            ]
            board = {key: asked.pop(key, [None]) for key in (*_OF_THE_BOARD, *of_metrics)}
            unused -= board.keys()
            options = _options(catalog, compose, experiment, asked, command)
            open_groups = [group for group in GROUPS if group not in NO_EFFECT[command]]
            unused -= _assign(catalog, options, asked, open_groups)
            seeds = asked.get("seed", [0])
            if wrong := [seed for seed in seeds if type(seed) is not int or seed < 0]:
                raise InputError(f"seed must be a whole number, 0 or more, not {wrong[0]!r}.")
            if swept := [key for key, values in board.items() if len(values) > 1]:
                raise InputError(
                    f"{swept[0]} takes one {'value' if '.' in swept[0] else 'name'}: it does not sweep."
                )
            settled = {key: values[0] for key, values in board.items()}
            if len(combinations) + _count(options) * len(seeds) > MAX_RUNS:
                raise InputError(f"The sweep has more than {MAX_RUNS:,} runs, the limit for one command.")
            is_named = any(_scope(key) == "similarity" for key in asked)
            for seed, variants in product(seeds, product(*(_variants(options[group]) for group in GROUPS))):
                choices = _resolved(dict(zip(GROUPS, variants, strict=True)), seed)
                unused -= _apply_flags(choices, flags, open_groups)
                combinations.append(Combination(choices, seed, settled, is_named))
    if unused:
        key = min(unused)
        if key in flags:
            raise InputError(f"--{key.replace('_', '-')} has no effect on the options chosen.")
        raise InputError(f"'{key}' has no effect, because '{_scope(key)}' is not among the options chosen.")
    return combinations


def _scope(key: str) -> str:
    return key.partition(".")[0]


def _sweeps(
    catalog: Catalog, compose: Compose, overrides: Overrides, command: str
) -> Iterator[tuple[dict[str, str], Overrides]]:
    """For each sweep, all that is asked for: the user's config, then the experiment, then the overrides."""
    base = own_config(catalog)
    for name in (base.settings | overrides).get("experiment", [None]):
        experiment = {} if name is None else {"experiment": str(name)}
        stated, composed = _experiment(catalog, compose, str(name)) if experiment else (Stated({}, []), set())
        for sweep in stated.sweeps or base.sweeps or [{}]:
            asked = stated.settings | (sweep if stated.sweeps else {})
            if refused := [key for key in asked | overrides if _scope(key) in NO_EFFECT[command]]:
                raise InputError(f"'{refused[0]}' has no effect in `{command}`.")
            # One config serves every command, and each takes what applies to it.
            below = {
                key: values
                for key, values in (base.settings | ({} if stated.sweeps else sweep)).items()
                if key not in composed and not _is_idle(key, catalog, command)
            }
            for layer in (asked, overrides):  # a key that is set again must also come last
                below = {key: values for key, values in below.items() if key not in layer} | layer
            yield experiment if composed else {}, below  # Hydra is needed only for what it composes


def _is_idle(key: str, catalog: Catalog, command: str) -> bool:
    idle = {name for group in NO_EFFECT[command] for name in (group, *catalog.names(group))}
    return _scope(key) in idle or (command != "compare" and _scope(key) in catalog.registry.metrics)


def _experiment(catalog: Catalog, compose: Compose, name: str) -> tuple[Stated, set[str]]:
    """What it states, and the parameters that Hydra sets for it as it composes each group."""
    config, plain, source = compose({"experiment": name}), compose({}), f"experiment/{name}.yaml"
    if "experiment" in config:
        raise InputError(f"{source} needs '# @package _global_' as its first line.")
    chosen, hydra = config.pop("chosen"), config.pop("hydra")
    if others := [group for group in _changed(chosen, plain["chosen"]) if group.startswith("hydra/")]:
        raise InputError(f"In {source}: {hydra_refusal(others[0])}")
    options = {group: chosen.get(group) for group in GROUPS}
    if "similarity" in config and not options["similarity"]:  # it changes the default preset
        options["similarity"] = DEFAULTS["options"]["similarity"][0]
    if named := [group for group in GROUPS if not isinstance(config.get(group, {}), dict)]:
        raise InputError(
            f"In {source}, choose the {named[0]} under 'defaults', as 'override /{named[0]}: NAME'."
        )
    composed = {f"{group}.{key}" for group in GROUPS for key in config.pop(group, {})}
    for settings in (hydra, plain["hydra"]):  # Hydra's notes on this very call
        del settings["runtime"], settings["overrides"], settings["job"]["override_dirname"]
    own = _changed(hydra, plain["hydra"])
    return stated_in(options | config | {"hydra": own}, catalog, source), composed


def _changed(values: Any, usual: Any) -> Any:
    if not (isinstance(values, dict) and isinstance(usual, dict)):
        return values
    return {key: _changed(own, usual.get(key)) for key, own in values.items() if own != usual.get(key)}


def _options(
    catalog: Catalog, compose: Compose, experiment: dict[str, str], asked: Overrides, command: str
) -> Options:
    defaults = DEFAULTS["options"] | DEFAULTS["commands"].get(command, {})
    own = [name for name, cls in catalog.registry.predictors.items() if cls in catalog.registry.from_files]
    if own and "predictor" not in NO_EFFECT[command]:
        defaults["predictor"] = defaults["predictor"] + own if command == "compare" else own
    options: Options = {group: [] for group in GROUPS}
    # Composing is slow and groups are independent, so each pass composes one option of every group.
    for row in zip_longest(*(asked.get(group, defaults[group]) for group in GROUPS), fillvalue=()):
        given = {group: option for group, option in zip(GROUPS, row, strict=True) if option != ()}
        labels = {group: str(getattr(option, "name", option)) for group, option in given.items()}
        config = compose(experiment | labels)
        for group, option in given.items():
            values, plugin = config[group], option if hasattr(option, "name") else None
            if group == "similarity":
                values = {**DEFAULT_PRESET, "leaky": False, "params": {}, **values}
            elif PLUGIN_KEY not in values:
                raise InputError(
                    f"{group}/{option}.yaml must name its plugin, as in 'defaults: [NAME, _self_]'."
                )
            else:
                cls = catalog.classes(group)[values.pop(PLUGIN_KEY)]
                plugin = cls if plugin is None else plugin
            options[group].append(Choice(labels[group], plugin, values))
    return options


def _assign(catalog: Catalog, options: Options, asked: Overrides, groups: Sequence[str]) -> set[str]:
    """Give each `scope.parameter` override to the options that it names. Return the keys that found one."""
    scopes = {*GROUPS, *(name for group in GROUPS for name in catalog.names(group))}
    used = set()
    for key in (key for key in asked if "." in key):
        scope, name, *deeper = key.split(".")
        if scope not in scopes:
            raise unknown_name("option", scope, scopes, or_any_option(GROUPS))
        methods = [choice.label for choice in options["predictor"] if not choice.plugin.yardstick]
        if scope == "predictor" and len(methods) > 1:
            raise InputError(
                f"'{key}' is ambiguous with several predictors. Name one, as in {methods[0]}.{name}=..."
            )
        offered: list[dict[str, str]] = []
        for group in groups:
            for index, choice in enumerate(options[group]):
                targets = _targets(catalog, group, choice, scope)
                offered += [] if targets is None else [targets]
                if targets and name in targets:
                    path = ".".join([targets[name], *deeper])
                    options[group][index] = replace(choice, sweeps={**choice.sweeps, path: asked[key]})
                    used.add(key)
        if offered and key not in used:
            raise unknown_name(f"{scope} parameter", name, set().union(*offered))
    return used


def _targets(catalog: Catalog, group: str, choice: Choice, scope: str) -> dict[str, str] | None:
    """Parameter -> its path among the choice's values, or None if the scope does not name this choice."""
    if group != "similarity":
        is_named = scope in (group, choice.label, choice.plugin.name)
        return {name: name for name in fields_of(choice.plugin)} if is_named else None
    own, similarities = {key: key for key in choice.values}, catalog.registry.similarities
    if scope != group and scope not in similarities:
        return own if scope == choice.label else None
    named = {choice.values["mirna"], choice.values["disease"]} if scope == group else {scope}
    theirs = {
        key: f"params.{name}.{key}"
        for name in sorted(named & similarities.keys())
        for key in fields_of(similarities[name])
    }
    return theirs | own if scope == group else theirs


def _count(options: Options) -> int:
    return math.prod(
        sum(math.prod(map(len, choice.sweeps.values())) for choice in group) for group in options.values()
    )


def _variants(choices: Sequence[Choice]) -> Iterator[Choice]:
    """A choice for each point of its sweeps."""
    for choice in choices:
        for point in product(*choice.sweeps.values()):
            yield replace(
                choice, sweeps={key: [value] for key, value in zip(choice.sweeps, point, strict=True)}
            )


def _resolved(choices: dict[str, Choice], seed: int) -> dict[str, Choice]:
    """Lays YAML and overrides over the defaults, which `${...}` and keys such as `params.C` may rely on."""
    root = OmegaConf.create({"seed": seed})
    for group, choice in choices.items():
        defaults = {} if group == "similarity" else plain_parameters(choice.plugin)
        root[group] = OmegaConf.merge(defaults, dict(choice.values))
        for key, (value,) in choice.sweeps.items():
            OmegaConf.update(root[group], key, value, merge=False)
    # Options are known by name too, so that ${lsgsp.alpha} works as ${predictor.alpha} does.
    for group, choice in choices.items():
        if re.fullmatch(r"\w+", choice.label) and choice.label not in root:
            root[choice.label] = f"${{{group}}}"
    resolved = {}
    for group, choice in choices.items():
        values: Any = OmegaConf.to_container(root[group], resolve=True, throw_on_missing=True)
        names = [*choice.values, *map(_scope, choice.sweeps)]
        resolved[group] = replace(choice, values={name: values[name] for name in names})
    return resolved


def _apply_flags(choices: dict[str, Choice], flags: Mapping[str, Any], groups: Sequence[str]) -> set[str]:
    """Set the parameters that declare one of these flags. Return the flags that found one."""
    used = set()
    for group in (group for group in groups if group != "similarity"):
        for name, own in fields_of(choices[group].plugin).items():
            if (flag := own.metadata.get("flag", "")) in flags:
                if name in choices[group].sweeps:
                    raise InputError(f"{choices[group].label}.{name} is given twice, once as a flag.")
                choices[group] = replace(choices[group], values={**choices[group].values, name: flags[flag]})
                used.add(flag)
    return used
