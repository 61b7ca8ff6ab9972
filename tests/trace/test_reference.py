"""A trace stored in format 1, which every later release must read as this one does."""

import pytest

import minder
from minder.running.simulation import MODEL_VERSION
from tests.lab import ROOT

PATH = ROOT / "traces" / "reference" / "mourning-v1.parquet"
