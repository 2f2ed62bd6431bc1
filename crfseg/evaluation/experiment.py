"""The public name of `recipes.experiment`."""

from crfseg.recipes.experiment import experiment as experiment
