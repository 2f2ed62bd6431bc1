"""Compiles the kernels: the modules that import from cython."""

import os
import re
from pathlib import Path

from Cython.Build import cythonize
from setuptools import setup

# A checked build, for fuzzing, verifies every index into a typed array.
CHECKED = bool(os.environ.get("CRFSEG_CHECKED"))

kernels = [
    path.as_posix()
    for package in ("crfseg", "cluster_tools")
    for path in sorted(Path(package).rglob("*.py"))
    if re.search(r"^(import|from) cython\b", path.read_text(encoding="utf-8"), re.MULTILINE)
]
directives = {
    "language_level": 3,
    "boundscheck": CHECKED,
    "initializedcheck": CHECKED,
    "wraparound": False,
    "cdivision": True,
}
extensions = cythonize(kernels, compiler_directives=directives, build_dir="build/cython")
if os.name != "nt":
    for extension in extensions:
        # Some Pythons build at -O2, which leaves the decoder's rows unvectorised.
        extension.extra_compile_args = ["-O3", "-g0"]
setup(ext_modules=extensions, options={"build_ext": {"parallel": True}})
