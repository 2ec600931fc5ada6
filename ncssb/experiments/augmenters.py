"""The specs and the registry of augmentations."""

from collections.abc import Callable
from typing import ClassVar

from ncssb.experiments.specs import Spec, SpecRegistry
lazy from ncssb.augmentation.edits import Editor
lazy from ncssb.augmentation.spelling import misspell
lazy from ncssb.augmentation.tfidf import insert_by_tfidf, replace_by_tfidf
lazy from ncssb.augmentation.word2vec import insert_by_word2vec, replace_by_word2vec


class AugmenterSpec(Spec):
    """A way to edit the words of a triple.

    Attributes:
        fitted_model: The stem of the table in `augmentation/` that it reads, if any.
    """

    fitted_model: ClassVar[str | None] = None

    def get_editor_factory(self) -> Callable[..., Editor]:
        """Return the function from the table `fitted_model` to an editor."""
        raise NotImplementedError


class SpellingAugmenter(AugmenterSpec):
    name: str = "spelling"

    def get_editor_factory(self) -> Callable[..., Editor]:
        return misspell


class Word2VecInsertAugmenter(AugmenterSpec):
    name: str = "word2vecinsert"

    fitted_model = "word2vec"

    def get_editor_factory(self) -> Callable[..., Editor]:
        return insert_by_word2vec


class Word2VecReplaceAugmenter(AugmenterSpec):
    name: str = "word2vecreplace"

    fitted_model = "word2vec"

    def get_editor_factory(self) -> Callable[..., Editor]:
        return replace_by_word2vec


class TfidfInsertAugmenter(AugmenterSpec):
    name: str = "tfidfinsert"

    fitted_model = "tfidf"

    def get_editor_factory(self) -> Callable[..., Editor]:
        return insert_by_tfidf


class TfidfReplaceAugmenter(AugmenterSpec):
    name: str = "tfidfreplace"

    fitted_model = "tfidf"

    def get_editor_factory(self) -> Callable[..., Editor]:
        return replace_by_tfidf


AUGMENTERS: SpecRegistry[AugmenterSpec] = SpecRegistry(
    SpellingAugmenter,
    Word2VecInsertAugmenter,
    Word2VecReplaceAugmenter,
    TfidfInsertAugmenter,
    TfidfReplaceAugmenter,
)
