"""Declares options once, as annotations on `Corpus` methods, for every interface to read."""

import inspect
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, wraps
from numbers import Integral, Real
from typing import (
    Annotated,
    Any,
    Literal,
    TypedDict,
    cast,
    get_args,
    get_origin,
)

from corpusdb.analysis import Analysis
from corpusdb.errors import UsageError, retried, suggestion

FilePath = str | os.PathLike[str]
Strings = str | Sequence[str]


@dataclass(frozen=True)
class Option:
    """The help text and the limits of an option."""

    help: str
    metavar: str | None = None
    minimum: float | None = None
    maximum: float | None = None
    default: Any = None  # For a member of a TypedDict, which cannot have one of its own.
    suffixes: tuple[str, ...] = ()  # For a file whose extension says what to write.


class Selection(TypedDict, total=False):
    """Which documents a command works on, and how they are ordered and grouped."""

    doc: Annotated[Strings | None, Option("Only this document; repeatable, and * matches.", "NAME")]
    where: Annotated[
        Strings | None,
        Option(
            """Only what satisfies, say, "year < 1850" or "voice = 'dialogue'"; repeatable.""",
            "SQL",
        ),
    ]
    by: Annotated[
        Strings | None,
        Option(
            "Group by a field, such as author or speaker, in a column `part`; repeatable.", "FIELD"
        ),
    ]
    order_by: Annotated[str | None, Option("Order of documents. [default: year, name]", "FIELD")]


@dataclass(frozen=True)
class Parameter:
    """One option of one command."""

    name: str
    type: Any
    option: Option
    default: Any = None
    kind: inspect._ParameterKind = inspect.Parameter.KEYWORD_ONLY

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    @property
    def choices(self) -> tuple[str, ...]:
        members = (self.type, *get_args(self.type))
        return next((get_args(each) for each in members if get_origin(each) is Literal), ())

    @property
    def scalar(self) -> type:
        """The type of one value: bool, int, float or str."""
        members = (self.type, *get_args(self.type))
        return next((each for each in (bool, int, float) if each in members), str)

    @property
    def repeatable(self) -> bool:
        variadic = self.kind is inspect.Parameter.VAR_POSITIONAL
        return variadic or Sequence[str] in get_args(self.type)

    def declared(self, info: object) -> inspect.Parameter:
        """A signature parameter for Typer or FastAPI, annotated with their `info` object."""
        literal, listed, annotated = cast(Any, (Literal, list, Annotated))  # Built at run time.
        type_ = literal[self.choices] if self.choices else self.scalar
        type_ = listed[type_] if self.repeatable else type_
        annotation = annotated[type_ | None if self.default is None else type_, info]
        kind = inspect.Parameter.KEYWORD_ONLY
        return inspect.Parameter(self.name, kind, default=self.default, annotation=annotation)

    def check(self, value: Any) -> None:
        """Raise UsageError if the value has the wrong type or is out of range."""
        if value is None and self.default is None:
            return
        low, high = self.option.minimum, self.option.maximum
        wanted = None
        if self.choices and value not in self.choices:
            wanted = f"one of {', '.join(self.choices)}"
        elif self.scalar is int and not isinstance(value, Integral):
            wanted = "a whole number"
        elif self.scalar is float and not isinstance(value, Real):
            wanted = "a number"
        elif (suffixes := self.option.suffixes) and not os.fspath(value).lower().endswith(suffixes):
            wanted = f"a file that ends in one of {', '.join(suffixes)}"
        elif low is not None and not value >= low:
            wanted = f"at least {low:,}"
        elif high is not None and not value <= high:
            wanted = f"at most {high:,}"
        if wanted:
            raise UsageError(f"{self.flag} must be {wanted}, not {value!r}.")


@cache
def parameters(method: Callable[..., Any]) -> dict[str, Parameter]:
    """A method's options, with the members of its `**options` spelled out."""
    found: dict[str, Parameter] = {}
    for each in list(inspect.signature(method).parameters.values())[1:]:
        if each.kind is each.VAR_KEYWORD:
            found |= _members(get_args(each.annotation)[0])
        else:
            declared, option = get_args(each.annotation)
            found[each.name] = Parameter(each.name, declared, option, each.default, each.kind)
    return found


def _members(group: type) -> dict[str, Parameter]:
    found = {}
    for name, hint in group.__annotations__.items():
        declared, option = get_args(hint)
        found[name] = Parameter(name, declared, option, option.default)
    # A command's own options come before those that all commands have.
    return dict(sorted(found.items(), key=lambda item: item[0] in Selection.__annotations__))


def completed[G](group: type[G], given: Mapping[str, Any]) -> G:
    """Fill in the defaults of a TypedDict of options, and drop the selection's options."""
    members = _members(group).values()
    own = (each for each in members if each.name not in Selection.__annotations__)
    return cast(G, {each.name: given.get(each.name, each.default) for each in own})


COMMANDS: dict[str, Callable[..., Any]] = {}
HTTP_COMMANDS: list[str] = []


def command[**P, R](
    analysis: Analysis | None = None, *, http: bool = False
) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """Make a method of `Corpus` a command, whose options are checked against their declarations.

    The server offers it only if `http` says so, or the analysis that it runs.
    """

    def register(method: Callable[P, R]) -> Callable[P, R]:
        @wraps(method)
        def checked(*args: P.args, **kwargs: P.kwargs) -> R:
            _check(checked, args[1:], kwargs)
            with cast(Any, args[0]):  # The corpus, whose file stays open for the whole command.
                return retried(lambda: method(*args, **kwargs))

        COMMANDS[method.__name__] = checked
        if http or (analysis and analysis.http):
            HTTP_COMMANDS.append(method.__name__)
        return checked

    return register


def _check(method: Callable[..., Any], args: Sequence[Any], kwargs: Mapping[str, Any]) -> None:
    known = parameters(method)
    positional = [p.name for p in known.values() if p.kind is p.kind.POSITIONAL_OR_KEYWORD]
    for name, value in [*zip(positional, args, strict=False), *kwargs.items()]:
        if name not in known:
            raise UsageError(f"{method.__name__} has no option {name}.{suggestion(name, known)}")
        known[name].check(value)


def as_list(values: Any) -> list[str]:
    """Flatten a string, a path, or nested lists of them into one list of strings."""
    if values is None:
        return []
    if isinstance(values, str | os.PathLike):
        return [os.fspath(values)]
    return [text for value in values for text in as_list(value)]
