"""A passage is a few sentences. Each combination of its cells' states is composed once, and kept as a form to fill."""

from collections.abc import Iterator, Sequence

from rowtell.render.composer import Composer
from rowtell.render.forms import Form
from rowtell.render.layout import Sentence
from rowtell.render.pieces import Pieces, is_silent, merged

# The combinations grow as a power of the columns, so a wide table is cut into many passages.
_COLUMNS_IN_A_PASSAGE = 8
_FORMS_IN_ALL = 40_000

# What has been written of a row before a passage.
NOTHING, UNNAMED, NAMED = range(3)


class Passage(dict[tuple[int, ...], Form]):
    """Maps the row's progress, followed by the state of each of `columns`, to a form."""

    def __init__(self, composer: Composer, sentences: Sequence[Sentence], is_last: bool, capacity: int) -> None:
        self._composer, self._sentences, self._is_last, self._capacity = composer, sentences, is_last, capacity
        self._needs = [composer.needs(sentence) for sentence in sentences]
        self.columns = list(dict.fromkeys(column for needs in self._needs for column in needs))
        self._composed: dict[tuple[int, ...], tuple[Pieces, bool]] = {}

    def __missing__(self, key: tuple[int, ...]) -> Form:
        if len(self) >= self._capacity:
            self.clear()
        if len(self._composed) >= self._capacity:
            self._composed.clear()
        progress, states = key[0], dict(zip(self.columns, key[1:], strict=True))
        pieces: Pieces = []
        for number, (sentence, needs) in enumerate(zip(self._sentences, self._needs, strict=True)):
            own_key = (number, progress == NAMED, *map(states.__getitem__, needs))
            if own_key not in self._composed:
                self._composed[own_key] = self._composer.compose(sentence, states, progress == NAMED)
            words, is_named = self._composed[own_key]
            if all(map(is_silent, words)):
                pieces += words
            else:
                pieces += [" " if progress else "", *words]
                progress = NAMED if is_named else UNNAMED
        if self._is_last and progress != NAMED:
            pieces += [" " if progress else "", *self._composer.closing(states)]
        form = self[key] = Form(merged(pieces), self.columns, progress)
        return form


def passages_of(composer: Composer, sentences: Sequence[Sentence]) -> list[Passage]:
    groups = list(_grouped(sentences or [Sentence(())]))
    capacity = min(4096, max(64, _FORMS_IN_ALL // len(groups)))
    return [Passage(composer, group, group is groups[-1], capacity) for group in groups]


def _grouped(sentences: Sequence[Sentence]) -> Iterator[list[Sentence]]:
    group: list[Sentence] = []
    for sentence in sentences:
        if group and sum(len(member.columns) for member in (*group, sentence)) > _COLUMNS_IN_A_PASSAGE:
            yield group
            group = []
        group.append(sentence)
    yield group
