"""The help on features, which `train` and `extract-features` share."""

import textwrap

from crfseg.features.sets import DESCRIPTIONS, SETS

_SETS = "\n".join(f"  {name:<10}{text}" for name, text in DESCRIPTIONS.items())
_BASELINE = textwrap.indent(textwrap.dedent(SETS["baseline"]).strip(), "  ").replace("\n\n", "\n")

# click leaves a paragraph unwrapped after \b.
FEATURE_HELP = f"""\b
Feature sets, as in --features baseline+brown2+pmi:
{_SETS}
The last four need -r. Add 1, 2 or 3 to one for chunks of that length alone.

\b
A file for --templates has on each line a source, the offsets that it reads
from the character being labelled, and the shifts at which to repeat it.
This is baseline:
{_BASELINE}
"""
