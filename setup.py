"""Compiles the kernels: the modules that import from cython."""

import os
import re
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

# A checked build, for fuzzing, verifies every index into a typed array.
CHECKED = bool(os.environ.get("CRFSEG_CHECKED"))

directives = {
    "language_level": 3,
    "boundscheck": CHECKED,
    "initializedcheck": CHECKED,
    "wraparound": False,
    "cdivision": True,
}


def kernels(package: str) -> list[Extension]:
    """With one module for Cython's own support code, which each would otherwise compile anew."""
    shared = f"{package}._cython_support"
    paths = [
        path.as_posix()
        for path in sorted(Path(package).rglob("*.py"))
        if re.search(r"^(import|from) cython\b", path.read_text(encoding="utf-8"), re.MULTILINE)
    ]
    return cythonize(
        [*paths, Extension(shared, [])],
        compiler_directives=directives,
        build_dir="build/cython",
        shared_utility_qualified_name=shared,
    )


extensions = kernels("crfseg") + kernels("cluster_tools")
if os.name != "nt":
    for extension in extensions:
        # Some Pythons build at -O2, which leaves the decoder's rows unvectorised.
        extension.extra_compile_args = ["-O3", "-g0"]
setup(ext_modules=extensions, options={"build_ext": {"parallel": True}})
