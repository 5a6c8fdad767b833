"""The errors and the warning that Rowtell raises. Each message is one line that names the cause and the cure."""


class RowtellError(Exception):
    """Base of every error that bad input can cause."""


class TableError(RowtellError):
    """A table cannot be read, or lacks a column that was named."""


class PlanError(RowtellError):
    """A plan has a mistake, or does not fit its table."""


class ModelError(RowtellError):
    """A model cannot be found, fetched, loaded or trained."""


class OutputError(RowtellError):
    """A result cannot be written."""


class OptionError(RowtellError):
    """An option has a value that makes no sense, or needs an extra that is not installed."""


class RowtellWarning(UserWarning):
    """The work went on, but in a way that the user should know of."""


class RowtellNote(RowtellWarning):
    """Something was set aside or guessed. The command shows it as a note."""
