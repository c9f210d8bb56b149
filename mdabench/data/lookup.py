"""From a name as a person types it to the name that a dataset, or else its thesaurus, has for it.

This is looser than `Vocabulary.key`, and so serves only queries, whose answer says which name was taken.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from functools import cached_property
from itertools import combinations, product

from mdabench.core.arrays import SIDES, Side
from mdabench.core.dataset import Dataset
from mdabench.core.errors import InputError
from mdabench.data.matching import places
from mdabench.data.names import disease_key, tidy
from mdabench.data.vocabulary import BRACKETED, rule_of, term_keys, vocabulary_of

_AMERICAN = {
    "[ao]e": "e",
    "(?<=..)our": "or",
    "is(ation|ed|ing)$": r"iz\1",
    "([bt])re$": r"\1er",
    "leuc": "leuk",
    "sulph": "sulf",
}
_NUMERALS = {"1": "i", "2": "ii", "3": "iii", "4": "iv", "i": "1", "ii": "2", "iii": "3", "iv": "4"}
_ENDINGS = ("disease", "syndrome")
_MOST_WORDS = 7  # every combination of their other forms is tried
_SUGGESTIONS = 5


def find_name(query: str, dataset: Dataset, side: Side) -> list[int]:
    """Where `query` and its twins stand, most pairs first. A near miss is an error with suggestions."""
    if found := places(dataset, side).get(rule_of(dataset).key(query, side)):
        return found
    raise _no_such_name(query, dataset, side)


def find_disease(typed: str, dataset: Dataset) -> str:
    """The dataset's name for the disease, or its heading if only the thesaurus has it."""
    finder = _DiseaseFinder(dataset)
    meanings = finder.meanings(typed)
    if len(meanings) > 1:
        raise InputError(f"'{typed}' can mean several diseases. Give one of: {_listed(meanings)}.")
    if not meanings:
        raise _no_such_name(typed, dataset, "disease", finder.guesses(typed))
    return meanings[0]


class _DiseaseFinder:
    def __init__(self, dataset: Dataset) -> None:
        self.dataset, self.rule, self.vocabulary = dataset, rule_of(dataset), vocabulary_of(dataset)
        self.thesaurus, self.columns = self.vocabulary.thesaurus, places(dataset, "disease")
        self._spellings = set(map(disease_key, dataset.diseases))

    def meanings(self, typed: str) -> list[str]:
        """What the name may stand for, by the strictest reading that finds anything."""
        name = tidy(self.vocabulary.renamed(typed))
        # The everyday sense comes before MeSH's own, in which "cirrhosis" is the fibrosis of any organ.
        is_own = disease_key(name) in self._spellings
        everyday = () if is_own else self.thesaurus.everyday_names.get(_key(name), ())
        if found := self._diseases(everyday) or self._diseases([typed]):
            return found
        if parts := BRACKETED.fullmatch(name):  # a bracket may repeat the name, but not narrow it
            return [own for own in self.meanings(parts[1]) if own in self.meanings(parts[2])]
        for variants in self._variants(name):
            names = [*variants]
            for key in term_keys(variants):
                names += [*self.thesaurus.everyday_names.get(key, ()), *self._own_names.get(key, ())]
            if found := self._diseases(names):
                return found
        return []

    def guesses(self, typed: str) -> list[str]:
        """What the name would mean with its typing errors mended, or else with a word or two left out."""
        words = self._respelt(_words(typed)[:_MOST_WORDS])
        for left_out in range(min(3, len(words))):
            phrases = map(" ".join, combinations(words, len(words) - left_out))
            if found := [name for phrase in phrases for name in self.meanings(phrase)]:
                return found
        return []

    def _respelt(self, words: Sequence[str]) -> list[str]:
        """With the nearest known word in place of each unknown one."""
        known = set(" ".join([*self.vocabulary.headings, *self._own_names]).split())
        known |= self.thesaurus.near_words.keys()
        respelt = []
        for word in words:
            alike = [] if _key(word) in known else [other for other in known if other[0] == word[0]]
            respelt += get_close_matches(word, alike, n=1, cutoff=0.75) or [word]
        return respelt

    def _diseases(self, names: Iterable[str]) -> list[str]:
        """Those of the names that the dataset or the thesaurus has, each as it spells them."""
        found = []
        for name in names:
            if columns := self.columns.get(self.rule.key(name, "disease")):
                found.append(self.dataset.diseases[columns[0]])
            elif (heading := self.vocabulary.heading(name)) in self.thesaurus.diseases:
                found += self._listed_otherwise(heading) or [heading]
        return list(dict.fromkeys(found))

    def _listed_otherwise(self, heading: str) -> list[str]:
        """The dataset's own names for a heading that it seems to lack, such as "NSCLC" or "leukaemia"."""
        names = self.dataset.diseases
        keys = term_keys(" ".join(map(_american, _words(name))) for name in names)
        return [
            name
            for name, key in zip(names, keys, strict=True)
            if [*self.thesaurus.everyday_names.get(key, [self.vocabulary.headings.get(key)])] == [heading]
        ]

    def _variants(self, name: str) -> list[list[str]]:
        """Other spellings of the name; then those with one word exchanged for a near one; and so on."""
        words = _words(name)
        if not 0 < len(words) <= _MOST_WORDS:
            return []
        by_exchanges = defaultdict(list)
        for forms in product(*map(self._forms, words)):
            by_exchanges[sum(is_near for _, is_near in forms)].append(" ".join(form for form, _ in forms))
        variants = [by_exchanges[count] for count in sorted(by_exchanges)]
        if words[-1].endswith("s") and not self.vocabulary.heading(name):  # "Crohn's", but not "lungs"
            variants.append([f"{name} {ending}" for ending in _ENDINGS])
        return variants

    def _forms(self, word: str) -> list[tuple[str, bool]]:
        """What may stand for a word, each with whether it is another word rather than another spelling."""
        apart = re.sub(r"(?<=[a-z])(?=\d)", " ", word)  # as in "covid19"
        spellings = dict.fromkeys([word, _american(word), _NUMERALS.get(word, word), apart])
        near = [other for key in term_keys(spellings) for other in self.thesaurus.near_words.get(key, ())]
        return [(form, False) for form in spellings] + [(form, True) for form in dict.fromkeys(near)]

    @cached_property
    def _own_names(self) -> dict[str, list[str]]:
        """The dataset's names by `term_keys`, for those that no vocabulary has."""
        found, names = defaultdict(list), self.dataset.diseases
        for key, name in zip(term_keys(map(tidy, names)), names, strict=True):
            found[key].append(name)
        return dict(found)


def _key(name: str) -> str:
    return term_keys([name])[0]


def _words(name: str) -> list[str]:
    return re.findall(r"[\w']+", tidy(name).lower())


def _american(word: str) -> str:
    for british, american in _AMERICAN.items():
        word = re.sub(british, american, word)
    return word


def _no_such_name(query: str, dataset: Dataset, side: Side, likely: Sequence[str] = ()) -> InputError:
    close = list(dict.fromkeys([*likely, *_suggestions(query, dataset.names(side))]))[:_SUGGESTIONS]
    hint = f"Did you mean {_listed(close)}?" if close else f"`mdabench data --names {side}` lists them."
    return InputError(f"The dataset has no {dataset.sides[SIDES.index(side)]} '{query}'. {hint}")


def _listed(names: Sequence[str]) -> str:
    return ", ".join(f"'{name}'" for name in names)


def _suggestions(query: str, names: Sequence[str]) -> list[str]:
    """Names that hold every word of the query, then names spelt much like it."""
    spelling, words = {disease_key(name): tidy(name) for name in names}, disease_key(query).split()
    holding = sorted((key for key in spelling if words and all(word in key for word in words)), key=len)
    alike = get_close_matches(disease_key(query), spelling, n=_SUGGESTIONS, cutoff=0.7)
    # One word may be right where the other is mistyped, as in "lung cancr".
    starts = {word[:4] for word in words}
    shared = {key: len(starts & {word[:4] for word in key.split()}) for key in spelling}
    sharing = sorted((key for key in spelling if shared[key]), key=lambda key: (-shared[key], len(key)))
    return [spelling[key] for key in holding + alike + sharing]
