"""The architecture of the phrase models of earlier releases."""

ARCH = "phrases"
