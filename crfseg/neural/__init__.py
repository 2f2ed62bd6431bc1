"""Neural segmenters: the gap ConvNets, and pretrained encoders in the same framework."""

from crfseg.extras import require

require("torch", "neural")
