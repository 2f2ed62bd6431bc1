"""The public names of `recipes.kinds`."""

from crfseg.recipes.kinds import KINDS as KINDS
from crfseg.recipes.kinds import Kind as Kind
