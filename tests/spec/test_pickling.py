import os
import pickle
import subprocess
import sys

import minder
from tests.lab import ROOT


def test_a_worker_can_spell_out_a_specification_whose_classes_it_has_never_used():
    architecture = minder.Architecture(value="hayek", learner="q-learning")
    code = "import pickle, sys; print(pickle.load(sys.stdin.buffer).table())"
    spelt = subprocess.check_output(
        [sys.executable, "-c", code],
        input=pickle.dumps(architecture),
        env=os.environ | {"PYTHONPATH": str(ROOT)},
    )
    assert spelt.decode().strip() == str(architecture.table())
