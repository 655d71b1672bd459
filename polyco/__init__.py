"""Find every person in English text and link each name, pronoun and description to the right one.

The names in `__all__` are the whole public Python interface. Every submodule is internal, but for
`polyco.langchain_transformer`.
"""

from polyco.api import Resolver, load, resolve
from polyco.document import Candidate, Entity, Mention, Quote
from polyco.errors import InputError, ModelError, PolycoError
from polyco.hints import Person
from polyco.result import Document
from polyco.study.api import pseudonymise_study
from polyco.study.report import StudyReport
from polyco.version import __version__
from polyco.views.cast.characters import Cast, Character, cast
from polyco.views.cast.network import Tie
from polyco.views.pseudonyms.hiding import pseudonymise
from polyco.views.quotations.table import Statement, quotations

__all__ = [
    "Candidate",
    "Cast",
    "Character",
    "Document",
    "Entity",
    "InputError",
    "Mention",
    "ModelError",
    "Person",
    "PolycoError",
    "Quote",
    "Resolver",
    "Statement",
    "StudyReport",
    "Tie",
    "__version__",
    "cast",
    "load",
    "pseudonymise",
    "pseudonymise_study",
    "quotations",
    "resolve",
]
